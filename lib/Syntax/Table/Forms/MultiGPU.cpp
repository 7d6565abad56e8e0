//===- MultiGPU.cpp - Operations on several GPUs --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"

constexpr llvm::StringLiteral ptx2spv::ptx::MultiGPUText = R"(
= Multimem addresses
.f8Packs = f8|f8x2|f8x4
.multimemFloat = half|bfloat|f32|f64|f8Packs
refused "multimem addresses"
never with .logic without .b32|b64
never with .inc|dec without .u32
never with .add.b32|b64|s64
never with .min|max.b32|b64|f32|f64
needs 8.1 sm_90

multimem.st.async.release.gpu|sys{.global}.b8|bits|anyInteger|f32|f64  [at], b+
  needs 9.3 sm_100
multimem.red.async.release.gpu|sys{.global}.add.word|u64  [at], b
  needs 9.3 sm_100
multimem.cp.async.bulk{.weak}{.relaxed.scope.b128}.global.shared::cta.bulk_group
    {.cp_mask}  [at], [from]:2, size:u32{, bytes:b16 with .cp_mask}
  never with .weak.relaxed
  needs 9.1
  needs 9.1 sm_100 with .cp_mask
  needs 9.3 with .weak|relaxed
multimem.cp.reduce.async.bulk{.relaxed.scope}.global.shared::cta.bulk_group
    .logic|add|inc|dec|min|max{.noftz}.f16|bf16|size32|size64
    [at], [from]:2, size:u32
  never with .noftz without .add
  never with .noftz without .f16|bf16|f32
  never with .add.f16|bf16 without .noftz
  needs 9.1
  needs 9.3 with .relaxed
  needs 9.4 with .noftz.f32

// A value has 32, 64 or 128 bits.
never with .v2|v4|v8.b32|b64|integer|f64
never with .f16|bf16|f8|f8x2 without .v2|v4|v8
never with .v2.f8
never with .v8.f16x2|bf16x2|f32|f8x4
never with .weak.scope
needs 8.6 sm_100f sm_110f sm_120a sm_121a with .f8Packs

multimem.ld_reduce{.weak}{.relaxed|acquire.scope}{.global}.logic|add|min|max
    {.acc::f32|acc::f16}{.v2|v4|v8}.b32|b64|word|u64|s64|multimemFloat
    d*vec, [at]
  never with .acc::* without .add
  never with .acc::f32 without .half|bfloat
  never with .acc::f16 without .f8Packs
  needs 8.2 with .acc::f32
multimem.st{.weak}{.relaxed|release.scope}{.global}{.v2|v4|v8}
    .b32|b64|word|u64|s64|multimemFloat  [at], b*vec
multimem.red{.relaxed|release.scope}{.global}.logic|add|min|max{.v2|v4|v8}
    .size32|size64|half|bfloat  [at], b*vec
  never with .min|max.half|bfloat

= Fabric operations
refused "fabric operations"
never with .logic without .b32|b64|tensor
never with .add.b32|b64|s32|s64
never with .min|max.b32|b64|f32|f64
needs 9.3 sm_100
$handle = [endpoint:u32, offset:u64{, counter:u64 with .counted::bytes}]

createpolicy.range.fabric.primary{.secondary}.b64
    d, $handle, primarySize:u32, totalSize:u32
  needs 9.4
fence.proxy.generic::fabric|fabric::generic|fabric::fabric.alias.acquire|release
    .sys
fabric.submit{.op_restrict::fetching}
fabric.wait.sync_restrict::reads
fabric.try_get.async.shared::cta.mbarrier::complete_tx::bytes
    .mbarrier::report::fabric{.L2::cache_hint}.relaxed.sys.b128
    [at], $handle, size:u32, [mbar]{, policy:b64 with .L2::cache_hint}
fabric.try_put.async{.multimem}.shared::cta.mbarrier::complete_tx::16B
    .mbarrier::report::fabric{.counted::bytes|cp_mask}{.L2::cache_hint}
    .relaxed.sys.b128  $handle, [at], size:u32, [mbar]
    {, bytes:b16 with .cp_mask}{, policy:b64 with .L2::cache_hint}
fabric.try_red.async{.multimem}.shared::cta.mbarrier::complete_tx::16B
    .mbarrier::report::fabric{.counted::bytes}{.L2::cache_hint}.relaxed.sys
    .logic|add|min|max.size32|size64|f16|bf16
    $handle, [at], size:u32, [mbar]{, policy:b64 with .L2::cache_hint}
fabric.try_pullred.async.multimem.shared::cta.mbarrier::complete_tx::bytes
    .mbarrier::report::fabric.relaxed.sys.logic|add|min|max{.acc::f16|acc::f32}
    .size32|b64|u64|s64|f16|bf16|f8.sync
    [at], $handle, size:u32, [mbar], #members=4294967295
  never with .acc::* without .add
  never with .acc::f32 without .f16|bf16
  never with .acc::f16 without .f8
  never with .add.f8 without .acc::f16
  needs 9.3 sm_100f sm_110f sm_120a sm_121a with .acc::*|f8
fabric.try_atom.async.shared::cta.mbarrier::complete_tx::16B
    .mbarrier::report::fabric{.L2::cache_hint}.relaxed.sys
    .logic|exch|cas|add|min|max.b32|b64|b128|u32|u64|f16x2|bf16x2|f32|f64
    $handle, [at], [from], [mbar]{, policy:b64 with .L2::cache_hint}
  never with .exch|cas without .b32|b64|b128
  never with .b128 without .exch|cas
  needs 9.4

never with .override::global_dim without .1d
never with .newStrides.1d
needs 9.4 sm_107f
$remoteTensor = [map:u64&, endpoint:u32, offset:u64
  {, counter:u64 with .counted::bytes} $overrides, point:s32*rank]

fabric.try_get.async.tensor.dim.shared::cta{.tile}.mbarrier::complete_tx::bytes
    .mbarrier::report::fabric{.L2::cache_hint}.newAddress{.newSizes}
    .relaxed.sys.b128
    [at], $remoteTensor, [mbar]{, policy:b64 with .L2::cache_hint}
fabric.try_put.async.tensor{.multimem}.dim.shared::cta{.tile}
    .mbarrier::complete_tx::16B.mbarrier::report::fabric{.counted::bytes}
    {.L2::cache_hint}.newAddress{.newSizes}.relaxed.sys.b128
    $remoteTensor, [at], size:u32, [mbar]{, policy:b64 with .L2::cache_hint}
fabric.try_red.async.tensor{.multimem}.dim.shared::cta{.tile}
    .mbarrier::complete_tx::16B.mbarrier::report::fabric{.counted::bytes}
    {.L2::cache_hint}.newAddress{.newSizes}.relaxed.sys.and|or|xor|add|min|max
    $remoteTensor, [at], size:u32, [mbar]{, policy:b64 with .L2::cache_hint}
)";
