//===- Texture.cpp - Textures and surfaces --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"

constexpr llvm::StringLiteral ptx2spv::ptx::TextureText = R"(
= Textures
.layered = a1d|a2d|acube|2dms|a2dms
.sampling = filter_mode|addr_mode_0|addr_mode_1|addr_mode_2
refused "multi-sample textures" with .2dms|a2dms

txq.width|height|depth|channel_data_type|channel_order|normalized_coords
    |array_size|num_mipmap_levels|num_samples|sampling.b32  d, [texture:texref]
  needs 1.5
  needs 4.1 with .array_size|num_mipmap_levels
  needs 4.1 sm_30 with .num_samples
txq.force_unnormalized_coords|sampling.b32  d, [sampler:samplerref]
  needs 1.5
txq.level.width|height|depth.b32  d, [texture:texref], level:s32
  needs 4.3 sm_30
istypep.texref|samplerref|surfref  p, a:u64
  needs 4.0 sm_30

// The coordinates of a layered texture start with an integer.
$texel = [texture:texref{, sampler:samplerref}
  {, point:2*coordinates without .layered}
  {, point:b32*coordinates with .layered}]
$offset = {, offset:s32*dimensions only without .cube|acube}
$compare = {, depth:f32 only without .3d}
$detail = {, level:2 with .level}{, dx:f32*dimensions with .grad}
  {, dy:f32*dimensions with .grad}

tld4.r|g|b|a.2d|a2d|cube|acube.v4.word|f32.f32  d*4?, $texel
  needs 2.2 sm_20
  needs 4.3 sm_30 without .2d
tld4.r|g|b|a.2d|a2d|cube|acube.v4.word|f32.f32  d*4?, $texel $offset $compare
  needs 4.3 sm_30
tld4.r|g|b|a.2d|a2d|cube|acube.v4.word|f32.f32  d*4?|p, $texel $offset $compare
  needs 7.1 sm_60

.mipmap = base|level|grad
.byFloat = 1d|2d|3d|a1d|a2d|cube|acube
.byInteger = 1d|2d|3d|a1d|a2d|2dms|a2dms
never with .2dms|a2dms.level|grad
never with .v2 without .f16x2
never with .v4.f16x2
needs 2.3 sm_20 with .a1d|a2d
needs 3.0 sm_20 with .cube|acube
needs 3.1 sm_20 with .mipmap
needs 3.2 sm_30 with .2dms|a2dms
needs 4.2 sm_53 with .half
needs 4.3 with .grad.cube|acube

tex{.mipmap}.byFloat.v2|v4.word|half|f32.f32  d*vec?, $texel $detail
tex{.mipmap}.byInteger.v2|v4.word|half|f32.s32  d*vec?, $texel $detail
// Older code gives four coordinates, whatever the geometry.
tex{.mipmap}.1d|2d|a1d.v2|v4.word|half|f32.s32|f32
    d*vec?, [texture:texref{, sampler:samplerref}, point:b32*4] $detail

needs 4.3 sm_30

tex{.mipmap}.byFloat.v2|v4.word|half|f32.f32
    d*vec?, $texel $detail $offset $compare
tex{.mipmap}.byInteger.v2|v4.word|half|f32.s32  d*vec?, $texel $detail $offset

needs 7.1 sm_60

tex{.mipmap}.byFloat.v2|v4.word|half|f32.f32
    d*vec?|p, $texel $detail $offset $compare
tex{.mipmap}.byInteger.v2|v4.word|half|f32.s32  d*vec?|p, $texel $detail $offset

= Surfaces
.surface = 1d|2d|3d|a1d|a2d
.outOfRange = trap|clamp|zero
never with .v4.b64
needs 1.5
needs 2.0 sm_20 with .3d|clamp|zero|p|cacheOp
needs 3.0 sm_20 with .a1d|a2d

suld.b.surface{.ca|cg|cs|cv}{.v2|v4}.b8|bits.outOfRange
    d*texel+?, [surface:surfref, point:s32*coordinates]
sust.b.surface{.wb|cg|cs|wt}{.v2|v4}.b8|bits.outOfRange
    [surface:surfref, point:s32*coordinates], c*texel+
sust.p.surface{.wb|cg|cs|wt}{.v2|v4}.b32.outOfRange
    [surface:surfref, point:s32*coordinates], c*texel+
  needs 4.1 sm_30 with .a1d|a2d
sured.b.add|min|max|and|or.1d|2d|3d.word|u64|s64|b32.outOfRange
    [surface:surfref, point:s32*coordinates], c+
  never with .and|or without .b32
  never with .add|min|max.b32
  never with .add.s64
  needs 2.0 sm_20
  needs 8.1 sm_50 with .min|max.u64|s64
sured.p.add|min|max|and|or.1d|2d|3d.b32|b64.outOfRange
    [surface:surfref, point:s32*coordinates], c+
  never with .b64 without .min|max
  needs 8.1 sm_50 with .b64
suq.width|height|depth|channel_data_type|channel_order|array_size|memory_layout
    .b32  d, [surface:surfref]
  needs 4.1 with .array_size
  needs 4.2 with .memory_layout
)";
