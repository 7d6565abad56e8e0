//===- Float.cpp - Floating-point arithmetic ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"

constexpr llvm::StringLiteral ptx2spv::ptx::FloatText = R"(
= Floating-point arithmetic
pure
needs 8.6 sm_100 with .f32x2

testp.finite|infinite|number|notanumber|normal|subnormal.f32|f64  p, a
  needs 2.0 sm_20
copysign.f32|f64  d, a, b
  needs 2.0 sm_20

abs|neg{.ftz}.f32|f64  d, a
  never with .ftz.f64

min|max{.ftz}{.NaN}{.xorsign.abs}.f32  d, a, b
  needs 7.0 sm_80 with .NaN
  needs 7.2 sm_86 with .xorsign
min|max{.ftz}{.NaN}{.abs}.f32  d, a, b, c
  needs 8.8 sm_100
min|max.f64  d, a, b

div.approx|full{.ftz}.f32  d, a, b
rcp|sqrt|sin|cos|lg2|ex2.approx{.ftz}.f32  d, a
rcp.approx.ftz.f64  d, a
  needs 2.1 sm_20
rsqrt.approx{.ftz}.f32|f64  d, a
  needs 4.0 sm_20 with .ftz.f64
tanh.approx.f32  d, a
  needs 7.0 sm_75

never with .ftz.f64
never with .sat without .f32

add|sub|mul{.rnd}{.ftz}{.sat}.f32|f64|f32x2  d, a, b
  needs 2.0 sm_20 with .rm|rp.f32
fma.rnd{.ftz}{.sat}.f32|f64|f32x2  d, a, b, c
  needs 2.0 sm_20 with .f32
mad.rnd{.ftz}{.sat}.f32|f64  d, a, b, c
div.rnd{.ftz}.f32|f64  d, a, b
  needs 2.0 sm_20 with .f32|rz|rm|rp
rcp|sqrt.rnd{.ftz}.f32|f64  d, a
  needs 2.0 sm_20 with .f32|rz|rm|rp

= Half-precision arithmetic
pure
.half = f16|f16x2
.bfloat = bf16|bf16x2
needs 4.2 sm_53
needs 7.0 sm_80 with .bfloat

ex2.approx.half  d, a
  needs 7.0 sm_75
ex2.approx.ftz.bfloat  d, a
  needs 7.8 sm_90

never with .bfloat.ftz|sat

add|sub|mul{.rn}{.ftz}{.sat}.half|bfloat  d, a, b
  needs 7.8 sm_90 with .bfloat
fma.rn{.ftz}{.sat|relu}.half|bfloat  d, a, b, c
  needs 7.0 sm_80 with .relu
fma.rn.oob{.relu}.half|bfloat  d, a, b, c
  needs 8.1 sm_90
  refused "out-of-bounds values of tensors"
neg{.ftz}.half|bfloat  d, a
  needs 6.0
abs{.ftz}.half|bfloat  d, a
  needs 6.5
min|max{.ftz}{.NaN}{.xorsign.abs}.half|bfloat  d, a, b
  needs 7.0 sm_80
  needs 7.2 sm_86 with .xorsign
tanh.approx.half|bfloat  d, a
  needs 7.0 sm_75
  needs 7.8 sm_90 with .bfloat

= Mixed-precision arithmetic
pure
needs 8.6 sm_100

add|sub{.rnd}{.sat}.f32.f16|bf16  d, a:2, b
fma.rnd{.sat}.f32.f16|bf16  d, a:2, b:2, c

needs 9.4 sm_107f

add|sub{.rnd}.f32x2.f16x2|bf16x2.f32x2  d, a:2, b:3
add|sub.rz.ftz.f16x2.f32x2.f32x2  d, a:2, b:3
add|sub.rz.bf16x2.f32x2.f32x2  d, a:2, b:3
mul.ftz.rz.f16x2.f32x2.f32x2  d, a:2, b:3
mul.rz.bf16x2.f32x2.f32x2  d, a:2, b:3
mul.bf16x2.bf16x2.f16x2  d, a:2, b:3
mul.f16x2.f16x2.bf16x2  d, a:2, b:3
fma.rnd.f32x2.f16x2|bf16x2.f32x2.f32x2  d, a:2, b:3, c:4

= Arithmetic on 8-, 6- and 4-bit floats
pure
.f8x4 = e4m3x4|e5m2x4
.narrowx4 = f8x4|e3m2x4|e2m3x4|e2m1x4|e2m1p4x4|ue8m0x4
needs 9.4 sm_100a sm_103a

add|sub{.rn}{.satfinite}.f8x4.narrowx4  d, a:2, b
mul{.rn}{.satfinite}.f8x4.narrowx4.narrowx4  d, a:2, b:3
fma{.rn}{.satfinite}.f8x4.narrowx4.narrowx4  d, a:2, b:3, c
)";
