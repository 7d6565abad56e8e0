//===- Matrix.cpp - Warp-level matrix instructions ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"

constexpr llvm::StringLiteral ptx2spv::ptx::MatrixText = R"(
= Matrix loads and stores
.count = x1|x2|x4
.packedSource = b6x16_p32|b4x16_p64

ldmatrix.sync.aligned.m8n8.count{.trans}{.ownShared}.b16  d:b32*matrices, [at]
  needs 6.5 sm_75
stmatrix.sync.aligned.m8n8.count{.trans}{.ownShared}.b16  [at], b:b32*matrices
  needs 7.8 sm_90
movmatrix.sync.aligned.m8n8.trans.b16  d:b32, a:b32
  needs 7.8 sm_75

needs 8.6 sm_100f sm_110f sm_120f

ldmatrix.sync.aligned.m16n16.x1|x2.trans{.ownShared}.b8  d:b32*matrices, [at]
ldmatrix.sync.aligned.m16n16.x1|x2.trans{.ownShared}.b8x16.packedSource
    d:b32*matrices, [at]
ldmatrix.sync.aligned.m8n16.count{.ownShared}.b8x16.packedSource
    d:b32*matrices, [at]
ldmatrix.sync.aligned.m8n16.count{.ownShared}.s8.s4  d:b32*matrices, [at]
  needs 9.4
  refused "matrix loads that extend signs"
stmatrix.sync.aligned.m16n8.count.trans{.ownShared}.b8  [at], b:b32*matrices

= Matrix products with wmma
.layout = row|col
.wmmaShape = m16n16k16|m8n32k16|m32n8k16
.int8 = u8|s8
.int4 = u4|s4
$product = d*C, a:2*A, b:3*B, c:4*C
needs 6.0 sm_70
needs 6.1 with .m8n32k16|m32n8k16
needs 6.3 with .aligned
demands .aligned since 6.3 sm_70
never with .int8|s32|int4|b1|bf16|m16n16k8|f64|shared::cta without .aligned
needs 6.3 sm_72 with .int8|s32
needs 6.3 sm_75 with .m8n8k32|m8n8k128
needs 7.0 sm_80 with .bf16|m16n16k8|f64

wmma.load.a|b.sync{.aligned}.layout.wmmaShape{.global|ownShared}.f16|bf16|int8
    d*fragment, [at]{, stride:u32}
wmma.load.a|b.sync{.aligned}.layout.m16n16k8{.global|ownShared}.tf32
    d*fragment, [at]{, stride:u32}
wmma.load.a|b.sync{.aligned}.layout.m8n8k32|m8n8k128{.global|ownShared}.int4|b1
    d*fragment, [at]{, stride:u32}
  never with .a.col
  never with .b.row
  never with .m8n8k32.b1
  never with .m8n8k128.int4
wmma.load.a|b|c.sync{.aligned}.layout.m8n8k4{.global|ownShared}.f64
    d*fragment, [at]{, stride:u32}
wmma.load.c.sync{.aligned}.layout.wmmaShape|m16n16k8|m8n8k32|m8n8k128
    {.global|ownShared}.f16|f32|s32  d*C, [at]{, stride:u32}
  never with .m16n16k8 without .f32
  never with .m8n8k32|m8n8k128 without .s32
wmma.store.d.sync{.aligned}.layout.wmmaShape|m16n16k8|m8n8k32|m8n8k128
    {.global|ownShared}.f16|f32|s32  [at], b*C{, stride:u32}
  never with .m16n16k8 without .f32
  never with .m8n8k32|m8n8k128 without .s32
wmma.store.d.sync{.aligned}.layout.m8n8k4{.global|ownShared}.f64
    [at], b*C{, stride:u32}

wmma.mma.sync{.aligned}.layout.layout.wmmaShape.f16|f32.f16|f32
    d*C, a:f16*A, b:f16*B, c:2*C
wmma.mma.sync{.aligned}.layout.layout.wmmaShape.f16|f32.f16|f32.satfinite
    d*C, a:f16*A, b:f16*B, c:2*C
  removed 6.5
wmma.mma.sync{.aligned}.layout.layout.wmmaShape.s32.int8.int8.s32{.satfinite}
    $product
  never with .u8.s8
wmma.mma.sync{.aligned}.layout.layout.wmmaShape.f32.bf16.bf16.f32  $product
wmma.mma.sync{.aligned}.layout.layout.m16n16k8.f32.tf32.tf32.f32  $product
wmma.mma.sync{.aligned}.layout.layout.m8n8k4{.rnd}.f64.f64.f64.f64  $product
wmma.mma.sync{.aligned}.row.col.m8n8k32.s32.int4.int4.s32{.satfinite}  $product
  never with .u4.s4
wmma.mma.xor|and.popc.sync{.aligned}.row.col.m8n8k128.s32.b1.b1.s32  $product
  needs 7.1 sm_80 with .and

= Matrix products with mma
.f8 = e4m3|e5m2
.f8f6f4 = f8|e3m2|e2m3|e2m1
.accumulator = f16|f32

mma.sync.aligned.m8n8k4.layout.layout.accumulator.f16.f16.f16  $product
  needs 6.4 sm_70
mma.sync.aligned.m8n8k4.layout.layout.f32.f16.f16.f32  $product
  needs 6.4 sm_70

needs 6.5 sm_75

mma.sync.aligned.m16n8k8|m16n8k16.row.col.f16.f16.f16.f16  $product
  needs 7.0 sm_80 with .m16n8k16
mma.sync.aligned.m16n8k8|m16n8k16.row.col.f32.f16|bf16.f16|bf16.f32  $product
  never with .f16.bf16
  needs 7.0 sm_80 with .m16n8k16|bf16
mma.sync.aligned.m8n8k16|m16n8k16|m16n8k32.row.col{.satfinite}.s32.int8.int8.s32
    $product
  needs 7.0 sm_80 without .m8n8k16
mma.sync.aligned.m8n8k32|m16n8k32|m16n8k64.row.col{.satfinite}.s32.int4.int4.s32
    $product
  needs 7.0 sm_80 without .m8n8k32
mma.sync.aligned.m8n8k128|m16n8k128|m16n8k256.row.col.s32.b1.b1.s32.xor|and.popc
    $product
  needs 7.0
  needs 7.0 sm_80 without .m8n8k128
  needs 7.1 sm_80 with .and

needs 7.0 sm_80

mma.sync.aligned.m16n8k4|m16n8k8.row.col.f32.tf32.tf32.f32  $product
mma.sync.aligned.m8n8k4|m16n8k4|m16n8k8|m16n8k16.row.col{.rnd}.f64.f64.f64.f64
    $product
  needs 7.8 sm_90 without .m8n8k4
mma.sync.aligned.m16n8k16|m16n8k32.row.col.accumulator.f8.f8.accumulator
    $product
  never with .f16.f32
  needs 8.4 sm_89
  needs 8.7 with .f16|m16n8k16

= Sparse matrix products
.sparse = sp|sp::ordered_metadata
needs 7.1 sm_80
needs 8.5 with .sp::ordered_metadata

mma.sparse.sync.aligned.m16n8k16|m16n8k32.row.col.f16.f16.f16.f16
    $product, metadata:b32{, #selector=0..3 with .m16n8k16}
    {, #selector=0..1 with .m16n8k32}
mma.sparse.sync.aligned.m16n8k16|m16n8k32.row.col.f32.f16|bf16.f16|bf16.f32
    $product, metadata:b32{, #selector=0..3 with .m16n8k16}
    {, #selector=0..1 with .m16n8k32}
  never with .f16.bf16
mma.sparse.sync.aligned.m16n8k8|m16n8k16.row.col.f32.tf32.tf32.f32
    $product, metadata:b32{, #selector=0..3 with .m16n8k8}
    {, #selector=0..1 with .m16n8k16}
mma.sparse.sync.aligned.m16n8k32|m16n8k64.row.col{.satfinite}.s32.int8.int8.s32
    $product, metadata:b32{, #selector=0..1 with .m16n8k32}
    {, #selector=0 with .m16n8k64}
mma.sparse.sync.aligned.m16n8k64|m16n8k128.row.col{.satfinite}.s32.int4.int4.s32
    $product, metadata:b32{, #selector=0..1 with .m16n8k64}
    {, #selector=0 with .m16n8k128}
mma.sparse.sync.aligned.m16n8k64.row.col.f32.f8.f8.f32
    $product, metadata:b32, #selector=0
  needs 8.4 sm_89

= Matrix products of 6- and 4-bit floats, and with block scaling
needs 8.6 sm_100f sm_110f sm_120f
needs 8.7 sm_120f with .e3m2|e2m3|e2m1|block_scale
needs 8.7 sm_120f with .sparse.f16
needs 8.7 with .f16

mma.sync.aligned.m16n8k32.row.col.kind::f8f6f4
    .accumulator.f8f6f4.f8f6f4.accumulator  $product
  never with .f16.f32
mma.sp::ordered_metadata.sync.aligned.m16n8k64.row.col.kind::f8f6f4
    .accumulator.f8f6f4.f8f6f4.accumulator
    $product, metadata:b32, #selector=0
  never with .f16.f32

never with .m16n8k32|m16n8k64.kind::mxf4|kind::mxf4nvf4.sp::ordered_metadata
never with .m16n8k128 without .sp::ordered_metadata

mma{.sp::ordered_metadata}.sync.aligned.m16n8k32|m16n8k64.row.col
    .kind::mxf8f6f4.block_scale{.scale_vec::1X}.f32.f8f6f4.f8f6f4.f32.ue8m0
    $product{, metadata:b32 with .sparse}
    {, #selector=0 with .sparse}, scaleA:b32, idsA:u16*2, scaleB:b32, idsB:u16*2
  never with .m16n8k32.sparse
  never with .m16n8k64 without .sparse
mma{.sp::ordered_metadata}.sync.aligned.m16n8k64|m16n8k128.row.col
    .kind::mxf4|kind::mxf4nvf4.block_scale{.scale_vec::2X|scale_vec::4X}
    .f32.e2m1.e2m1.f32.ue8m0|ue4m3
    $product{, metadata:b32 with .sparse}
    {, #selector=0 with .sparse}, scaleA:b32, idsA:u16*2, scaleB:b32, idsB:u16*2
  never with .kind::mxf4.scale_vec::4X
  never with .kind::mxf4nvf4 without .scale_vec::2X|scale_vec::4X
  never with .ue4m3 without .scale_vec::4X
  needs 8.7 sm_120a sm_121a with .sparse
  needs 9.1 with .scale_vec::4X.ue8m0
)";
