//===- TensorCore.cpp - Warpgroup and tensor-memory instructions ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"

constexpr llvm::StringLiteral ptx2spv::ptx::TensorCoreText = R"(
= Warpgroup matrix products
needs 8.0 sm_90a
needs 8.2 with .sp

wgmma.fence|commit_group.sync.aligned
wgmma.wait_group.sync.aligned  #pending

// A is a descriptor of shared memory, or else in registers.
$afterA = b:b64{, metadata:b32 with .sp}{, #selector=0..1 with .sp}, addD:pred
  {, #negateA:s32=-1|1 without .s32}{, #negateB:s32=-1|1 without .s32}

wgmma.mma_async{.sp}.sync{.aligned}.m64n*k16|m64n*k32
    .accumulator.f16|bf16.f16|bf16
    d*C, a:b64, $afterA, #transposeA=0..1, #transposeB=0..1
  never with .f16.bf16
  never with .sp.m64n*k16
  never with .m64n*k32 without .sp
wgmma.mma_async{.sp}.sync{.aligned}.m64n*k16|m64n*k32
    .accumulator.f16|bf16.f16|bf16  d*C, a:2*A, $afterA, #transposeB=0..1
  never with .f16.bf16
  never with .sp.m64n*k16
  never with .m64n*k32 without .sp

never with .sp.m64n*k8|m64n*k32
never with .m64n*k16|m64n*k64 without .sp
never with .s32.m64n40k*|m64n56k*|m64n72k*|m64n88k*|m64n104k*|m64n120k*
  |m64n136k*|m64n152k*|m64n168k*|m64n184k*|m64n200k*|m64n216k*|m64n232k*
  |m64n248k*
needs 8.4 with .u8.s8

wgmma.mma_async{.sp}.sync{.aligned}.m64n*k8|m64n*k16.f32.tf32.tf32
    d*C, a:b64, $afterA
wgmma.mma_async{.sp}.sync{.aligned}.m64n*k8|m64n*k16.f32.tf32.tf32
    d*C, a:2*A, $afterA
wgmma.mma_async{.sp}.sync{.aligned}.m64n*k32|m64n*k64.accumulator.f8.f8
    d*C, a:b64, $afterA
wgmma.mma_async{.sp}.sync{.aligned}.m64n*k32|m64n*k64.accumulator.f8.f8
    d*C, a:2*A, $afterA
wgmma.mma_async{.sp}.sync{.aligned}.m64n*k32|m64n*k64{.satfinite}.s32.int8.int8
    d*C, a:b64, $afterA
wgmma.mma_async{.sp}.sync{.aligned}.m64n*k32|m64n*k64{.satfinite}.s32.int8.int8
    d*C, a:2*A, $afterA
wgmma.mma_async.sync{.aligned}.m64n*k256.s32.b1.b1.and.popc
    d*C, a:b64, $afterA
wgmma.mma_async.sync{.aligned}.m64n*k256.s32.b1.b1.and.popc
    d*C, a:2*A, $afterA

= Tensor memory
.laneShape = 16x64b|16x128b|16x256b|32x32b|16x32bx2
needs 8.6 sm_100f sm_110f
needs 9.4 with .exclusive
never with .16x128b|16x256b.x128
never with .16x256b.x64
refused "shifts in tensor memory" with .shift|ashift|4x256b
refused "additions of PTX 9.4 to tensor memory"
  with .exclusive|spcompress|kind::ti16|decompress::lut::b

tcgen05.alloc{.exclusive}.ctaGroup.sync.aligned{.shared::cta}.b32
    [at], columns:u32
tcgen05.dealloc{.exclusive}.ctaGroup.sync.aligned.b32  base, columns:u32
tcgen05.relinquish_alloc_permit.ctaGroup.sync.aligned
tcgen05.ld.sync.aligned.laneShape.upTo64|x128{.pack::16b}.b32
    d*tmem, [at]:tmem{, #split with .16x32bx2}
tcgen05.ld.red.sync.aligned.32x32b|16x32bx2.upTo64|x128.min|max{.abs}{.NaN}
    .word|f32  d*tmem, d, [at]:tmem{, #split with .16x32bx2}
  never with .x1
  never with .abs|NaN.word
  needs 8.8 sm_103f sm_110f
tcgen05.ld{.red}.spcompress.sync.aligned.32x32b.upTo64|x128.min|max.sp::2:4
    {.abs}{.NaN}.f32.b2
    d:b32*tmemIndices, d*tmemKept{, d with .red}, [at]:tmem
  never with .x1|x2
  never with .NaN without .red
  needs 9.4 sm_107a
tcgen05.st.sync.aligned.laneShape.upTo64|x128{.unpack::16b}.b32
    [at]:tmem{, #split with .16x32bx2}, b*tmem
tcgen05.wait::ld|wait::st.sync.aligned
tcgen05.cp.ctaGroup.128x256b|4x256b|128x128b|64x128b|32x128b{.warpx2::*|warpx4}
    {.b8x16.packedSource}  [at]:tmem, descriptor:b64
  never with .64x128b without .warpx2::*
  never with .warpx2::* without .64x128b
  never with .32x128b without .warpx4
  never with .warpx4 without .32x128b
tcgen05.shift.ctaGroup.down  [at]:tmem
  needs 8.6 sm_100a sm_103a sm_107a sm_110a
tcgen05.fence::before_thread_sync|fence::after_thread_sync
tcgen05.commit.ctaGroup.mbarrier::arrive::one
    {.sync_restrict::shared::read::mma::a}{.shared::cluster}{.multicast}.b64
    [mbar]{, blocks:b16 with .mask16}
    {, blocks:b32 with .multicast::cluster::32b}
  needs 9.4 sm_107f with .sync_restrict::shared::read::mma::a

.plainKind = kind::f16|kind::tf32|kind::f8f6f4|kind::i8|kind::ti16
.scaledKind = kind::mxf8f6f4|kind::mxf4|kind::mxf4nvf4
.scaleSize = scale_vec::*|block16|block32
.lut = decompress::lut::b
never with .lut.sp
never with .lut without .kind::f8f6f4|kind::mxf8f6f4
never with .lut.ashift|scale_vec::*
never with .ashift.collector::a::use|collector::a::fill
never with .kind::i8.collector::b::*
never with .kind::mxf8f6f4.scale_vec::2X|scale_vec::4X|block16
never with .kind::mxf4.scale_vec::4X|block16
never with .kind::mxf4|kind::mxf4nvf4.scale_vec::1X
never with .kind::mxf4nvf4 without .scaleSize
needs 8.6 sm_100a sm_110a with .kind::i8
needs 8.6 sm_100a sm_103a sm_107a sm_110a with .sp.kind::mxf4|kind::mxf4nvf4
needs 8.6 sm_100a sm_103a sm_107a sm_110a with .scale_vec::*
needs 8.7 with .kind::mxf4nvf4
needs 8.8 with .block16|block32
needs 9.4 sm_107f with .kind::ti16|lut|collector::b::*
$fromB = b:b64{, [metadata]:tmem with .sp|lut}, instruction:b32

tcgen05.mma{.sp}.ctaGroup.plainKind{.lut}{.collector::a::*}{.collector::b::*}
    [d]:tmem, a:b64, $fromB{, disabled:b32*lanes}, addD:pred
tcgen05.mma{.sp}.ctaGroup.plainKind{.lut}{.ashift}{.collector::a::*}
    {.collector::b::*}
    [d]:tmem, [a]:tmem, $fromB{, disabled:b32*lanes}, addD:pred
tcgen05.mma{.sp}.ctaGroup.kind::f16|kind::tf32{.collector::a::*}
    {.collector::b::*}
    [d]:tmem, a:b64, $fromB{, disabled:b32*lanes}, addD:pred,
    #scaleD=0..15
  needs 8.6 sm_100f
tcgen05.mma{.sp}.ctaGroup.kind::f16|kind::tf32{.ashift}{.collector::a::*}
    {.collector::b::*}
    [d]:tmem, [a]:tmem, $fromB{, disabled:b32*lanes}, addD:pred,
    #scaleD=0..15
  needs 8.6 sm_100f
tcgen05.mma{.sp}.ctaGroup.scaledKind.block_scale{.lut}{.scaleSize}
    {.collector::a::*}{.collector::b::*}
    [d]:tmem, a:b64, $fromB, [scaleA]:tmem, [scaleB]:tmem, addD:pred
tcgen05.mma{.sp}.ctaGroup.scaledKind.block_scale{.lut}{.scaleSize}
    {.collector::a::*}{.collector::b::*}
    [d]:tmem, [a]:tmem, $fromB, [scaleA]:tmem, [scaleB]:tmem, addD:pred

.buffer = collector::b0::*|collector::b1::*|collector::b2::*|collector::b3::*

tcgen05.mma.ws{.sp}.cta_group::1.plainKind{.buffer}
    [d]:tmem, a:b64, $fromB, addD:pred{, zeroColumns:b64}
tcgen05.mma.ws{.sp}.cta_group::1.plainKind{.buffer}
    [d]:tmem, [a]:tmem, $fromB, addD:pred{, zeroColumns:b64}
)";
