//===- Video.cpp - Video instructions -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"

constexpr llvm::StringLiteral ptx2spv::ptx::VideoText = R"(
= Scalar video instructions
pure
// With no second operation and no selector on the destination, c is ignored.
.second = add|min|max
needs 2.0 sm_20

vadd|vsub|vabsdiff|vmin|vmax.word.word.word{.sat}  d, a:2~part, b:3~part
vadd|vsub|vabsdiff|vmin|vmax.word.word.word{.sat}.second
    d, a:2~part, b:3~part, c
vadd|vsub|vabsdiff|vmin|vmax.word.word.word{.sat}
    d~part, a:2~part, b:3~part, c
vshl|vshr.word.word.u32{.sat}.clamp|wrap  d, a:2~part, b:3~part
vshl|vshr.word.word.u32{.sat}.clamp|wrap.second  d, a:2~part, b:3~part, c
vshl|vshr.word.word.u32{.sat}.clamp|wrap  d~part, a:2~part, b:3~part, c
vset.word.word.ordered  d:u32, a~part, b:2~part
vset.word.word.ordered.second  d:u32, a~part, b:2~part, c:u32
vset.word.word.ordered  d:u32~part, a~part, b:2~part, c:u32
vmad.word.word.word{.sat}{.shr7|shr15}  d, {-}a:2~part, {-}b:3~part, {-}c
vmad.word.word.word.po{.sat}{.shr7|shr15}  d, a:2~part, b:3~part, c

= SIMD video instructions
pure
needs 3.0 sm_30

vadd2|vsub2|vavrg2|vabsdiff2|vmin2|vmax2.word.word.word{.sat|add}
    d~halfmask, a:2~halves, b:3~halves, c
vset2.word.word.ordered{.add}  d:u32~halfmask, a~halves, b:2~halves, c:u32

vadd4|vsub4|vavrg4|vabsdiff4|vmin4|vmax4.word.word.word{.sat|add}
    d~bytemask, a:2~bytes, b:3~bytes, c
vset4.word.word.ordered{.add}  d:u32~bytemask, a~bytes, b:2~bytes, c:u32
)";
