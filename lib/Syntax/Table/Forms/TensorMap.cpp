//===- TensorMap.cpp - Tensor maps and tensor copies ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"

constexpr llvm::StringLiteral ptx2spv::ptx::TensorMapText = R"(
= Tensor maps
needs 8.3 sm_90

fence.proxy.tensormap::generic.release.scope
fence.proxy.tensormap::generic.acquire.scope  [at], #size=128
tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.scope
    .sync.aligned  [at], [from]:2, #size=128

needs 8.3 sm_90a sm_100f sm_110f sm_120f

tensormap.replace.tile.global_address{.global|shared::cta}.b1024.b64  [at], b
tensormap.replace.tile.rank{.global|shared::cta}.b1024.b32  [at], b
tensormap.replace.tile.box_dim|global_dim|element_stride{.global|shared::cta}
    .b1024.b32  [at], #dimension=0..4, b
tensormap.replace.tile.global_stride{.global|shared::cta}.b1024.b64
    [at], #dimension=0..4, b
tensormap.replace.tile.elemtype|interleave_layout|swizzle_mode|fill_mode
    |swizzle_atomicity{.global|shared::cta}.b1024.b32  [at]
    {, #value=0..15 with .elemtype}{, #value=0..2 with .interleave_layout}
    {, #value=0..4 with .swizzle_mode}{, #value=0..1 with .fill_mode}
    {, #value=0..3 with .swizzle_atomicity}
  needs 8.6 sm_100f sm_110f sm_120f with .swizzle_atomicity

= Tensor copies
.dim = 1d|2d|3d|4d|5d
.ctaGroup = cta_group::1|cta_group::2
.withOffsets = im2col|im2col::w|im2col::w::128
.loadMode = tile|tile::gather4|withOffsets
.newAddress = override::global_address
.newSizes = override::global_dim|override::global_dim_stride
.newStrides = override::global_dim_stride
never with .tile::*4 without .2d
never with .im2col*.1d|2d
never with .newSizes without .newAddress
never with .newSizes.tile::*4|im2col*|mask16
never with .override::global_dim without .1d
never with .newStrides.1d
needs 8.0 sm_90
needs 8.6 sm_100 with .tile::gather4|im2col::w
needs 8.6 sm_100f sm_110f with .tile::gather4|im2col::w without .shared::cta
needs 8.6 sm_100f sm_110f with .tile::scatter4|im2col::w::128|ctaGroup
needs 9.4 sm_107f with .newAddress|report|im2col_no_offs::w|evictL2
refused "wide im2col copies"
  with .im2col::w|im2col::w::128|im2col_no_offs::w without .prefetch|L2::evict_normal
refused "overrides of tensor maps"
  with .newAddress without .prefetch|L2::evict_normal
refused "bulk copies with reports" with .report

cp.async.bulk.tensor.dim.shared::cta|shared::cluster.global{.loadMode}
    .mbarrier::complete_tx::bytes{.report}{.multicast}{.ctaGroup}
    {.L2::cache_hint}{.newAddress}{.newSizes}
    [at], $map, [mbar]{, offsets:u16*im2col with .withOffsets}
    {, blocks:b16 with .mask16}{, blocks:b32 with .multicast::cluster::32b}
    {, policy:b64 with .L2::cache_hint}
  never with .shared::cta.multicast
  needs 8.6 with .shared::cta
cp.async.bulk.tensor.dim.global.shared::cta{.tile|tile::scatter4|im2col_no*}
    .bulk_group{.L2::cache_hint}{.newAddress}{.newSizes}
    $map, [from]:2{, policy:b64 with .L2::cache_hint}
cp.reduce.async.bulk.tensor.dim.global.shared::cta.logic|add|inc|dec|min|max
    {.tile|im2col_no*}.bulk_group{.L2::cache_hint}{.newAddress}{.newSizes}
    $map, [from]:2{, policy:b64 with .L2::cache_hint}
cp.async.bulk.prefetch.tensor.dim.L2.global{.loadMode}
    {.L2::cache_hint|L2::evict_last}{.newAddress}{.newSizes}
    $map{, offsets:u16*im2col with .withOffsets}
    {, policy:b64 with .L2::cache_hint}
  hint
applypriority.async.bulk.tensor.dim{.global}.bulk_group{.loadMode}
    .L2::evict_normal{.newAddress}{.newSizes}
    $map{, offsets:u16*im2col with .withOffsets}
  hint

$overrides = {, sizes:b8*rank+ with .newSizes}
  {, low:b32*strides with .newStrides}{, high:b16 with .newStrides}
$map = [map:u64&{, base:u64 with .newAddress} $overrides, point:s32*tensor]
)";
