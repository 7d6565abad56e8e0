//===- Conversion.cpp - Conversions ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"

constexpr llvm::StringLiteral ptx2spv::ptx::ConversionText = R"(
= Conversion
pure
.irnd = rni|rzi|rmi|rpi
.anyInteger = u8|s8|integer

// Between integers, .sat is allowed only where a value may not fit.
cvt.anyInteger.anyInteger  d+, a:2+
cvt.sat.u8.s8|integer  d+, a:2+
cvt.sat.s8.u8|integer  d+, a:2+
cvt.sat.u16.s8|signed|u32|u64  d+, a:2+
cvt.sat.s16.unsigned|s32|s64  d+, a:2+
cvt.sat.u32.s8|signed|u64  d+, a:2+
cvt.sat.s32.u32|u64|s64  d+, a:2+
cvt.sat.u64.s8|signed  d+, a:2+
cvt.sat.s64.u64  d+, a:2+

never with .ftz without .f32

cvt.rnd{.ftz}{.sat}.f16|f32|f64.anyInteger  d+, a:2+
cvt.irnd{.ftz}{.sat}.anyInteger.f16|f32|f64  d+, a:2+

cvt{.irnd}{.sat}.f16.f16  d+, a:2+
cvt{.irnd}{.ftz}{.sat}.f32.f32  d+, a:2+
cvt{.irnd}{.sat}.f64.f64  d+, a:2+
cvt{.ftz}{.sat}.f32|f64.f16  d+, a:2+
cvt{.ftz}{.sat}.f64.f32  d+, a:2+
cvt.rnd{.ftz}{.sat}.f16|f32.f64  d+, a:2+
cvt.rnd{.ftz}{.sat}.f16.f32  d+, a:2+

cvt.pack.sat.u16|s16.s32  d:u32+, a:2+, b:2+
  needs 6.5 sm_72
cvt.pack.sat.u2|s2|u4|s4|u8|s8.s32.b32  d:u32+, a:2+, b:2+, c:3+
  needs 6.5 sm_72
  needs 6.5 sm_75 with .u2|s2|u4|s4

= Conversion of bfloat16, tf32 and pairs
pure
needs 7.0 sm_80 with .relu|bfloat|f16x2|tf32
needs 8.1 sm_70 with .satfinite
needs 9.4 sm_107f with .pzo

cvt.rn|rz{.relu}{.satfinite}{.pzo}.f16.f32  d+, a:2+
  never without .relu|satfinite|pzo
cvt.rn|rz{.relu}{.satfinite}{.pzo}.f16x2.f32  d+, a:2+, b:2+
cvt.rn|rz{.relu}{.satfinite}{.pzo}.bf16.f32  d, a:2
cvt.rn|rz{.relu}{.satfinite}{.pzo}.bf16x2.f32  d, a:2, b:2
cvt.rnd{.ftz}.bf16.f32  d, a:2
  never with .rn|rz without .ftz
  needs 7.8 sm_90 with .ftz
cvt.rs{.relu}{.satfinite}.f16x2|bf16x2.f32  d, a:2, b:2, random:b32
  needs 8.7 sm_100a sm_103a sm_107a
cvt.rna{.satfinite}.tf32.f32  d, a:2
cvt.rn|rz{.satfinite}{.relu}{.pzo}.tf32.f32  d, a:2
  needs 7.8 sm_90
  needs 8.6 sm_100 with .satfinite
cvt{.rnd}{.ftz}.f32.bf16  d, a:2
  needs 7.1
  needs 7.8 sm_90 with .ftz

needs 7.8 sm_90

cvt.rnd.bf16.anyInteger|f64  d, a:2+
cvt.irnd.anyInteger.bf16  d+, a:2
cvt{.irnd}.bf16.bf16  d, a:2
cvt{.rnd}.bf16.f16  d, a:2
cvt{.rnd}.f16|f64.bf16  d, a:2

= Conversion of 8-, 6- and 4-bit floats
pure
.f8x2 = e4m3x2|e5m2x2
.f6x2 = e2m3x2|e3m2x2
.narrowx2 = f8x2|f6x2|e2m1x2
needs 7.8 sm_89
needs 8.6 sm_100f sm_110f sm_120f with .f6x2|e2m1x2|ue8m0x2
needs 9.1 sm_100a sm_103a sm_107a sm_110a sm_120a sm_121a with .s2f6x2
needs 9.4 sm_107f with .pzo|scaled::n1::ue8m0|ue5m3x2
needs 9.4 sm_107f with .rz.narrowx2|s2f6x2

cvt.rn|rz.satfinite{.relu}{.pzo}{.scaled::n1::ue8m0}.narrowx2.f32
    d, a:2, b:2{, scale:b8 with .scaled::n1::ue8m0}
cvt.rn|rz.satfinite{.relu}{.pzo}{.scaled::n1::ue8m0}.narrowx2.f16x2|bf16x2
    d, a:2{, scale:b8 with .scaled::n1::ue8m0}
  needs 9.1 sm_100f sm_110f sm_120f with .bf16x2|f6x2|e2m1x2
cvt.rn{.relu}.f16x2.narrowx2  d, a:2
cvt.rn{.relu}{.satfinite}{.scaled::n2::ue8m0}.bf16x2.narrowx2|s2f6x2
    d, a:2{, scale:b16 with .scaled::n2::ue8m0}
  needs 9.2 sm_100f sm_110f sm_120f without .s2f6x2
cvt.rs{.relu}.satfinite.f8x4|e2m3x4|e3m2x4|e2m1x4.f32  d, a:2*4, random:b32
  needs 8.7 sm_100a sm_103a sm_107a

cvt.rz|rp{.satfinite}.ue8m0x2.f32  d, a:2, b:2
cvt.rz|rp{.satfinite}.ue8m0x2.bf16x2  d, a:2
cvt.rn.bf16x2.ue8m0x2  d, a:2

cvt.rn|rz.satfinite{.relu}{.scaled::n2::ue8m0}.s2f6x2.f32
    d, a:2, b:2{, scale:b16 with .scaled::n2::ue8m0}
cvt.rn|rz.satfinite{.relu}{.scaled::n2::ue8m0}.s2f6x2.bf16x2
    d, a:2{, scale:b16 with .scaled::n2::ue8m0}

cvt.rn|rz|rp{.satfinite}{.scaled::n1::ue8m0}.ue5m3x2.f32
    d, a:2, b:2{, scale:b8 with .scaled::n1::ue8m0}
  never with .rp.scaled::n1::ue8m0
cvt.rn|rz|rp{.satfinite}{.scaled::n1::ue8m0}.ue5m3x2.f16x2|bf16x2
    d, a:2{, scale:b8 with .scaled::n1::ue8m0}
  never with .rp.scaled::n1::ue8m0
cvt.rn.f16x2.ue5m3x2  d, a:2
cvt.rn{.satfinite}{.scaled::n2::ue8m0}.bf16x2.ue5m3x2
    d, a:2{, scale:b16 with .scaled::n2::ue8m0}

= Sparse vectors
.upTo64 = x1|x2|x4|x8|x16|x32|x64
needs 9.4 sm_107a
refused "sparse vectors"

spcompress.b8|b16.b2|b4.sp::2:4.upTo64
    d:b32*selections, d:b32*num, data:b32*uncompressed, descriptor:b32
spdecompress.b8|b16.b2|b4.sp::1:*|sp::2:*|sp::4:*.upTo64
    d:b32*dense, indices:b32*indices, data:b32*sparse
  never with .b16.sp::4:*
  never with .b2 without .sp::1:2|sp::1:4|sp::2:4
  never with .b8.sp::1:2.x1
  never with .x64.sp::*:16
  never with .x64.b16.sp::*:8
  never with .x32.b16.sp::*:16
)";
