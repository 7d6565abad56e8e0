//===- Notation.h - The notation of the instruction table -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The table is text, in Forms/, close to the manual's:
//
//   .rnd = rn|rz|rm|rp                     a named set of words
//   $abc = a, b, c                         a named run of operands
//
//   = Floating-point arithmetic            a section
//   needs 2.0                              a rule for the rest of the section
//   add|sub{.rnd}.f32|f32x2  d, a, b       a form of each opcode
//     needs 8.6 sm_100 with .f32x2         a rule for that form
//
// Other indented lines continue the line before, and `//` starts a comment.
//
// In a mnemonic, `|` separates choices, `*` is a wildcard, and braces hold what
// may be left out, all of it together. Rules are:
//
//   needs VERSION [TARGET...] [CONDITION]  any one of the targets will do
//   demands .WORD since VERSION TARGET     only older PTX may leave it out
//   removed VERSION                        only older PTX has the form
//   never CONDITION
//   refused "FEATURE" [CONDITION]
//   hint                                   translates to nothing
//   pure                                   see Operation::isPure()
//
// The condition `with .a|b.c without .d` holds if the mnemonic has a or b, and
// c, but not d.
//
// An operand's name is its role, from Roles.def; d, p and q are destinations.
// It has the first type of its instruction, p and q aside, which are
// predicates.
//
//   a:u32  a:2         has this type, or the instruction's second
//   a:wide  a:half     has twice the width, half, or a `quarter`
//   a*4  a*vec         a vector, of a length that Lengths.cpp may compute
//   #n  #n=4|8..16     a literal, with its possible values
//   n%32               is a multiple of 32 if it is a literal
//   a+  d?  a&  {-}a   may be wider; `_`; a variable; negative
//   a~bytes            may have a video selector
//   [a]  [a]:2         an address in the first or second state space named
//   [a]:tmem           an address in tensor memory
//   [a:u64, b*2]       a tuple
//   {, c}  d{|p}       optional
//   {, c CONDITION}    there if, and only if, the condition holds
//   {, c only CONDITION}   optional if it holds, and else absent
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_SYNTAX_TABLE_NOTATION_H
#define PTX2SPV_LIB_SYNTAX_TABLE_NOTATION_H

#include "Form.h"
#include "llvm/ADT/StringMap.h"

namespace ptx2spv::ptx {

/// The text of each named set of words or run of operands.
using NamedSets = llvm::StringMap<llvm::StringRef>;

/// Whether \p Line starts with the keyword of a rule.
bool isRule(llvm::StringRef Line);

/// Adds to \p F the rules in \p Text, after a form's syntax if it starts with
/// that. A mistake in the text is fatal.
void readNotation(llvm::StringRef Text, const NamedSets &Sets, Form &F);

} // namespace ptx2spv::ptx

#endif // PTX2SPV_LIB_SYNTAX_TABLE_NOTATION_H
