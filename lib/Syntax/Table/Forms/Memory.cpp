//===- Memory.cpp - Moves, loads, stores and addresses --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"

constexpr llvm::StringLiteral ptx2spv::ptx::MemoryText = R"(
= Moves
.size32 = b32|u32|s32|f32
.size64 = b64|u64|s64|f64

mov.pred|bits|b128|integer|f32|f64  d, a&
mov.v2|v4.bits|integer|f32|f64  d*vec?, a*vec
  never with .v4.size64
mov.bits|b128  d, a:half*2
mov.bits|b128  d:half*2?, a&
mov.b32|b64|b128  d, a:quarter*4
mov.b32|b64|b128  d:quarter*4?, a&

= Loads and stores
.stored = b8|bits|b128|u8|s8|integer|f32|f64
.evictL1 = L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last
  |L1::no_allocate
.evictL2 = L2::evict_normal|L2::evict_first|L2::evict_last
.cacheOp = ca|cg|cs|lu|cv|wb|wt
.notGlobal = const|local|param|param::entry|param::func|anyShared

never with .b128.v2|v4|v8
never with .v8.size64
never with .v8.size32.notGlobal
never with .v4.size64.notGlobal
never with .notGlobal.evictL1|evictL2|L2::cache_hint|prefetchSize
never with .cacheOp.evictL1
never with .evictL2 without .v4|v8
never with .evictL2.v4 without .size64
never with .evictL2.v8 without .size32
needs 2.0 sm_20 without .global|notGlobal
needs 2.0 sm_20 with .cacheOp
needs 6.0 sm_70 with .weak|scope
needs 7.4 sm_70 with .evictL1
needs 8.2 sm_70 with .mmio
needs 8.4 with .sys.b128
refused "128-bit atomics at system scope" with .sys.b128
needs 8.8 sm_100 with .v8.size32
needs 8.8 sm_100 with .v4.size64
needs 9.1 with .volatile.local

ld{.weak}{.global|notGlobal}{.ca|cg|cs|lu|cv}{.evictL1}{.evictL2}
    {.L2::cache_hint}{.prefetchSize}{.v2|v4|v8}.stored
    d*vec+?, [at]{, policy:b64 with .L2::cache_hint}
ld.volatile{.global|local|anyShared}{.evictL2}{.prefetchSize}{.v2|v4|v8}.stored
    d*vec+?, [at]
ld.relaxed|acquire.scope{.global|anyShared}{.evictL1}{.evictL2}
    {.L2::cache_hint}{.prefetchSize}{.v2|v4|v8}.stored
    d*vec+?, [at]{, policy:b64 with .L2::cache_hint}
ld.mmio.relaxed|acquire.sys{.global}.stored  d+, [at]
  needs 9.3 with .acquire
ld{.global}.stored.proxy::readonly  d+, [at]
  never with .b128
  needs 9.4 sm_90
ld.global{.ca|cg|cs}.nc{.evictL1}{.evictL2}{.L2::cache_hint}{.prefetchSize}
    {.v2|v4|v8}.stored  d*vec+?, [at]{, policy:b64 with .L2::cache_hint}
  needs 3.1 sm_32
ldu{.global}{.v2|v4}.stored  d*vec+?, [at]
  never with .v4.size64
  needs 2.0

st{.weak}{.global|local|param|param::func|anyShared}{.wb|cg|cs|wt}{.evictL1}
    {.evictL2}{.L2::cache_hint}{.v2|v4|v8}.stored
    [at], b*vec+?{, policy:b64 with .L2::cache_hint}
st.volatile{.global|local|anyShared}{.evictL2}{.v2|v4|v8}.stored  [at], b*vec+?
st.relaxed|release.scope{.global|anyShared}{.evictL1}{.evictL2}
    {.L2::cache_hint}{.v2|v4|v8}.stored
    [at], b*vec+?{, policy:b64 with .L2::cache_hint}
st.mmio.relaxed|release.sys{.global}.stored  [at], b+
  needs 9.3 with .release

= Addresses
.window = const|global|local|anyShared|param|param::entry
needs 2.0 sm_20
needs 3.1 with .const
needs 7.7 sm_70 with .param|param::entry

isspacep.window  p, a:u64
  pure
isspacep.window  p, a:u32
  pure
  refused "32-bit generic addresses"
cvta.window.u32|u64  d, a&
  pure
  refused "32-bit generic addresses" with .u32
cvta.to.window.u32|u64  d, a
  pure
  refused "32-bit generic addresses" with .u32

needs 7.8 sm_90

mapa{.shared::cluster}.u32|u64  d, a&, rank:u32
getctarank{.shared::cluster}.u32|u64  d:u32, a&

= The stack
needs 7.3 sm_52

stacksave.u32|u64  d
stackrestore.u32|u64  a
alloca.u32|u64  d, size{, #alignment}

= Cache hints
hint

prefetch{.global|local}.L1|L2  [at]
  needs 2.0 sm_20
prefetch{.global}.L2::evict_last|L2::evict_normal  [at]
  needs 7.4 sm_80
prefetch{.const|param}.tensormap  [at]
  needs 8.0 sm_90
prefetch{.global}.L1::32B.valid_addr  [at]
  needs 9.4 sm_90
prefetchu.L1  [at]
  needs 2.0 sm_20

.primary = evictL2|L2::evict_unchanged
.secondary = L2::evict_first|L2::evict_unchanged
needs 7.4 sm_80

applypriority{.global}.L2::evict_normal  [at], #size=128
discard{.global}.L2  [at], #size=128
createpolicy.range{.global}.primary{.secondary}.b64
    d, [at], primarySize:u32, totalSize:u32
createpolicy.fractional.primary{.secondary}.b64  d{, fraction:f32}
createpolicy.cvt.L2.b64  d, property
)";
