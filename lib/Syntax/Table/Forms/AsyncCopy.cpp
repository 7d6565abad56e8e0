//===- AsyncCopy.cpp - Asynchronous copies --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"

constexpr llvm::StringLiteral ptx2spv::ptx::AsyncCopyText = R"(
= Asynchronous copies
needs 7.0 sm_80

cp.async.ca.ownShared.global{.L2::cache_hint}{.prefetchSize}
    [at], [from]:2, #size=4|8|16{, read:u32}{, policy:b64 with .L2::cache_hint}
cp.async.cg.ownShared.global{.L2::cache_hint}{.prefetchSize}
    [at], [from]:2, #size=16{, read:u32}{, policy:b64 with .L2::cache_hint}
cp.async.ca.ownShared.global{.L2::cache_hint}{.prefetchSize}
    [at], [from]:2, #size=4|8|16, ignore:pred{, policy:b64 with .L2::cache_hint}
  needs 7.5
cp.async.cg.ownShared.global{.L2::cache_hint}{.prefetchSize}
    [at], [from]:2, #size=16, ignore:pred{, policy:b64 with .L2::cache_hint}
  needs 7.5
cp.async.commit_group
cp.async.wait_group  #pending
cp.async.wait_all
cp.async.mbarrier.arrive{.noinc}{.ownShared}.b64  [mbar]
  needs 7.8 with .shared::cta

= Bulk copies
.report = mbarrier::report::disabled|mbarrier::report::validity::*
.mask16 = multicast::cluster|multicast::cluster::16b
needs 8.0 sm_90

cp.async.bulk.commit_group
cp.async.bulk.wait_group{.read}  #pending
cp.async.bulk.prefetch.L2.global{.L2::cache_hint|L2::evict_last}
    [at], size:u32{, policy:b64 with .L2::cache_hint}
  needs 9.4 sm_107f with .L2::evict_last
  hint
applypriority.async.bulk{.global}.bulk_group.L2::evict_normal  [at], size:u32
  needs 9.4 sm_107f
  hint
st.bulk{.weak}{.shared::cta}  [at], size:u64, #value=0
  needs 8.6 sm_100
st.bulk{.weak}{.shared::cta}  [at], size:u32, #value=0
  needs 9.0 sm_100

never with .weak.relaxed
needs 9.3 with .weak|relaxed
needs 9.4 sm_107f with .report
refused "bulk copies with reports" with .report
refused "atomic bulk copies" with .relaxed

cp.async.bulk{.weak}{.relaxed.scope.b128}.shared::cta.global
    .mbarrier::complete_tx::bytes{.report}{.L2::cache_hint}{.ignore_oob}
    [at], [from]:2, size:u32{, left:u32=0..15 with .ignore_oob}
    {, right:u32=0..15 with .ignore_oob}, [mbar]
    {, policy:b64 with .L2::cache_hint}
  never with .ignore_oob.mbarrier::report::validity::*
  needs 8.6
  needs 9.2 with .ignore_oob
cp.async.bulk{.weak}{.relaxed.scope.b128}.shared::cluster.global
    .mbarrier::complete_tx::bytes{.report}{.multicast}{.L2::cache_hint}
    [at], [from]:2, size:u32, [mbar]{, blocks:b16 with .mask16}
    {, blocks:b32 with .multicast::cluster::32b}
    {, policy:b64 with .L2::cache_hint}
  needs 9.3 sm_90a sm_100f sm_110f with .relaxed
cp.async.bulk{.weak}{.relaxed.cta|cluster.b128}.shared::cluster.shared::cta
    .mbarrier::complete_tx::bytes  [at], [from]:2, size:u32, [mbar]
cp.async.bulk{.weak}{.relaxed.scope.b128}.global.shared::cta.bulk_group
    {.L2::cache_hint}{.cp_mask}  [at], [from]:2, size:u32
    {, policy:b64 with .L2::cache_hint}{, bytes:b16 with .cp_mask}
  needs 8.6 sm_100 with .cp_mask

never with .logic without .b32|b64
never with .inc|dec without .u32
never with .add.b32|b64|s64
never with .min|max.b32|b64|f32|f64

cp.reduce.async.bulk{.relaxed.cta|cluster}.shared::cluster.shared::cta
    .mbarrier::complete_tx::bytes.logic|add|inc|dec|min|max.word|u64|b32
    [at], [from]:2, size:u32, [mbar]
  never with .u64 without .add
cp.reduce.async.bulk{.relaxed.scope}.global.shared::cta.bulk_group
    {.L2::cache_hint}.logic|add|inc|dec|min|max{.noftz}.f16|bf16|size32|size64
    [at], [from]:2, size:u32{, policy:b64 with .L2::cache_hint}
  never with .noftz without .add
  never with .noftz without .f16|bf16|f32
  never with .add.f16|bf16 without .noftz
  needs 9.4 with .noftz.f32

= Asynchronous stores and reductions
needs 8.1 sm_90
needs 8.7 sm_100 with .release
never with .mmio.gpu

st.async{.weak}{.shared::cluster}.mbarrier::complete_tx::bytes{.v2|v4}
    .size32|size64|b128  [at], b*vec, [mbar]
  never with .b128.v2|v4
  never with .v4.size64
  needs 9.2 with .b128
st.async{.mmio}.release.gpu|sys{.global}.b8|bits|anyInteger|f32|f64  [at], b+
red.async.relaxed.cluster{.shared::cluster}.mbarrier::complete_tx::bytes
    .logic|add|inc|dec|min|max.word|u64|b32  [at], b, [mbar]
  never with .logic without .b32
  never with .b32 without .logic
  never with .inc|dec without .u32
  never with .u64 without .add
red.async{.mmio}.release.gpu|sys{.global}.add.word|u64|s64  [at], b
)";
