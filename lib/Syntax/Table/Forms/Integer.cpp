//===- Integer.cpp - Integer, logic and shift instructions ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"

constexpr llvm::StringLiteral ptx2spv::ptx::IntegerText = R"(
= Integer arithmetic
pure

add{.sat}.integer|u16x2|s16x2|u8x4|s8x4  d, a, b
  never with .sat.u16|u64|s16|s64
  needs 8.0 sm_90 with .u16x2|s16x2
  needs 9.2 sm_107f sm_120f with .u8x4|s8x4
  needs 9.2 sm_107f sm_120f with .sat without .s32
sub{.sat}.integer|u8x4|s8x4  d, a, b
  never with .sat.unsigned|s16|s64
  needs 9.2 sm_107f sm_120f with .u8x4|s8x4

mul.hi|lo.integer  d, a, b
mul.wide.u16|u32|s16|s32  d:wide, a, b
mad.hi|lo{.sat}.integer  d, a, b, c
  never with .sat.lo
  never with .sat without .s32
mad.wide.u16|u32|s16|s32  d:wide, a, b, c:wide
clmad.hi|lo.u64  d, a, b, c
  needs 9.3 sm_80
mul24.hi|lo.word  d, a, b
mad24.hi|lo{.sat}.word  d, a, b, c
  never with .sat.lo|u32
sad.integer  d, a, b, c
div|rem.integer  d, a, b

abs.signed  d, a
neg.signed|s8x4  d, a
  needs 9.2 sm_107f sm_120f with .s8x4
min|max{.relu}.integer|u16x2|s16x2|u8x4|s8x4  d, a, b
  never with .relu without .s32|s16x2|s8x4
  needs 8.0 sm_90 with .relu|u16x2|s16x2
  needs 9.2 sm_107f sm_120f with .u8x4|s8x4

dp4a.word.word  d:u32, a, b:2, c:u32
  needs 5.0 sm_61
dp2a.hi|lo.word.word  d:u32, a, b:2, c:u32
  needs 5.0 sm_61

= Carry chains
pure
needs 4.3 sm_20 with .cc.u64|s64

add|sub.cc.word|u64|s64  d, a, b
  needs 1.2
addc|subc{.cc}.word|u64|s64  d, a, b
  needs 1.2
mad.hi|lo.cc.word|u64|s64  d, a, b, c
  needs 3.0 sm_20
madc.hi|lo{.cc}.word|u64|s64  d, a, b, c
  needs 3.0 sm_20

= Logic and shifts
pure

and|or|xor.pred|bits  d, a, b
not.pred|bits  d, a
cnot.bits  d, a
lop3.b32  d, a, b, c, #lut=0..255
  needs 4.3 sm_50
lop3.and|or.b32  d?|p, a, b, c, #lut=0..255, e:pred
  needs 8.2 sm_70
shf.l|r.clamp|wrap.b32  d, a, b, c:u32
  needs 3.1 sm_32
shl.bits  d, a, b:u32
shr.bits|integer  d, a, b:u32

= Bit fields
pure
needs 2.0 sm_20

popc|clz.b32|b64  d:u32, a
bfind{.shiftamt}.word|u64|s64  d:u32, a
fns.b32  d, mask, base, offset:s32
  needs 6.0 sm_30
brev.b32|b64  d, a
bfe.word|u64|s64  d, a, start:u32=0..255, length:u32=0..255
bfi.b32|b64  d, a, b, start:u32=0..255, length:u32=0..255
szext.clamp|wrap.word  d, a, b:u32
  needs 7.6 sm_70
bmsk.clamp|wrap.b32  d, a, b
  needs 7.6 sm_70
prmt.b32{.f4e|b4e|rc8|ecl|ecr|rc16}  d, a, b, c
)";
