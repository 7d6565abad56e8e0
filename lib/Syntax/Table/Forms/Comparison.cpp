//===- Comparison.cpp - Comparison and selection --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"

constexpr llvm::StringLiteral ptx2spv::ptx::ComparisonText = R"(
= Comparison and selection
pure
.ordered = eq|ne|lt|le|gt|ge
.unsignedOrder = lo|ls|hi|hs
.floatOrder = equ|neu|ltu|leu|gtu|geu|num|nan
.integerTest = ordered|unsignedOrder
.floatTest = ordered|floatOrder

selp.bits|integer|f32|f64  d, a, b, c:pred
slct.bits|integer|f32|f64.s32  d, a, b, c:2
slct{.ftz}.bits|integer|f32|f64.f32  d, a, b, c:2

setp.integerTest{.logic}.bits|integer  p?{|q?}, a, b{, c:pred with .logic}
  never with .bits without .eq|ne
  never with .signed.unsignedOrder
setp.floatTest{.logic}{.ftz}.f32|f64  p?{|q?}, a, b{, c:pred with .logic}
  never with .ftz.f64

set.eq|ne{.logic}.word|f32.bits  d, a:2, b:2{, c:pred with .logic}
set.ordered{.logic}.word|f32.signed  d, a:2, b:2{, c:pred with .logic}
set.integerTest{.logic}.word|f32.unsigned  d, a:2, b:2{, c:pred with .logic}
set.floatTest{.logic}{.ftz}.word|f32.f32|f64  d, a:2, b:2{, c:pred with .logic}
  never with .ftz.f64
set.integerTest.u8x4|s8x4|u16x2|s16x2  d, a, b
  never with .s8x4|s16x2.unsignedOrder
  needs 9.4 sm_107f

= Half-precision comparison
pure
needs 4.2 sm_53
needs 7.8 sm_90 with .bfloat
never with .ftz.bfloat|f64

setp.floatTest{.logic}{.ftz}.f16|bf16  p?, a, b{, c:pred with .logic}
setp.floatTest{.logic}{.ftz}.f16x2|bf16x2  p?|q?, a, b{, c:pred with .logic}

set.integerTest{.logic}.f16|bf16.bits|integer  d, a:2, b:2{, c:pred with .logic}
  never with .signed.unsignedOrder
  never with .bits without .eq|ne
set.floatTest{.logic}{.ftz}.f16|bf16.f16|f32|f64
    d, a:2, b:2{, c:pred with .logic}
set.floatTest{.logic}{.ftz}.u16|s16|word.f16|bf16
    d, a:2, b:2{, c:pred with .logic}
  needs 6.5
set.floatTest{.logic}{.ftz}.f16x2|word.f16x2  d, a:2, b:2{, c:pred with .logic}
  needs 6.5 with .word
set.floatTest{.logic}.bf16x2|word.bf16x2  d, a:2, b:2{, c:pred with .logic}
)";
