//===- Atomic.cpp - Atomic operations -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"

constexpr llvm::StringLiteral ptx2spv::ptx::AtomicText = R"(
= Atomic operations
.order = relaxed|acquire|release|acq_rel

never with .L2::cache_hint.anyShared
never with .logic without .b32|b64
never with .inc|dec without .u32
never with .add.b32|b64|s64
never with .min|max.b32|b64|f32|f64
needs 1.1 sm_11
needs 1.2 sm_12 with .anyShared|size64
needs 2.0 sm_20 without .global|anyShared
needs 2.0 sm_20 with .f32
needs 2.0 sm_20 with .anyShared.size64
needs 3.1 sm_32 with .logic|min|max.size64
needs 5.0 sm_60 with .scope|f64
needs 6.0 sm_70 with .order
needs 6.2 sm_60 with .f16x2
needs 6.3 sm_70 with .f16|b16
needs 7.8 sm_90 with .bfloat
needs 8.1 sm_90 with .v2|v4|v8
needs 8.3 sm_90 with .b128
needs 8.4 with .sys.b128
refused "128-bit atomics at system scope" with .sys.b128
needs 9.4 sm_90 with .noftz.f32

atom{.order}{.scope}{.global|anyShared}.logic|add|inc|dec|min|max
    {.L2::cache_hint}.size32|size64
    d?, [at], b{, policy:b64 with .L2::cache_hint}
atom{.order}{.scope}{.global|anyShared}.cas.bits|b128  d?, [at], b, c
atom{.order}{.scope}{.global|anyShared}.exch{.L2::cache_hint}.b32|b64|b128
    d?, [at], b{, policy:b64 with .L2::cache_hint}
atom{.order}{.scope}{.global|anyShared}.add.noftz{.L2::cache_hint}
    .half|bfloat|f32  d?, [at], b{, policy:b64 with .L2::cache_hint}
atom{.order}{.scope}{.global}.add{.noftz}{.L2::cache_hint}.v2|v4.f32
    d*vec?, [at], b*vec{, policy:b64 with .L2::cache_hint}
atom{.order}{.scope}{.global}.add|min|max.noftz{.L2::cache_hint}.v2|v4|v8
    .half|bfloat  d*vec?, [at], b*vec{, policy:b64 with .L2::cache_hint}
  never with .v8.f16x2|bf16x2

needs 1.2

red{.relaxed|release}{.scope}{.global|anyShared}.logic|add|inc|dec|min|max
    {.L2::cache_hint}.size32|size64  [at], b{, policy:b64 with .L2::cache_hint}
red{.relaxed|release}{.scope}{.global|anyShared}.add.noftz{.L2::cache_hint}
    .half|bfloat|f32  [at], b{, policy:b64 with .L2::cache_hint}
red{.relaxed|release}{.scope}{.global}.add{.noftz}{.L2::cache_hint}.v2|v4.f32
    [at], b*vec{, policy:b64 with .L2::cache_hint}
red{.relaxed|release}{.scope}{.global}.add|min|max.noftz{.L2::cache_hint}
    .v2|v4|v8.half|bfloat  [at], b*vec{, policy:b64 with .L2::cache_hint}
  never with .v8.f16x2|bf16x2

= Fences
.restricted = sync_restrict::shared::cta|sync_restrict::shared::cluster
  |sync_restrict::shared::cluster::read

membar.cta|gl|sys
  needs 1.4
  needs 2.0 sm_20 with .sys
membar.proxy.alias
  needs 7.5 sm_60

needs 6.0 sm_70
needs 8.6 sm_90 with .restricted
never with .acquire.sync_restrict::shared::cta
never with .acquire.sync_restrict::shared::cluster::read
never with .release.sync_restrict::shared::cluster

fence{.sc|acq_rel|acquire|release}.scope
  needs 8.6 sm_90 with .acquire|release
fence.acquire|release.sync_restrict::shared::cta|sync_restrict::shared::cluster
    .cluster
fence.mbarrier_init.release.cluster
  needs 8.0
fence.proxy.alias{.acquire|release.sys}
  needs 7.5
  needs 9.4 sm_90 with .sys
fence.proxy.async{.global|shared::cta|shared::cluster}
  needs 8.0 sm_90
fence.proxy.async::generic.acquire|release.restricted.cluster
  needs 9.4 with .sync_restrict::shared::cluster::read
)";
