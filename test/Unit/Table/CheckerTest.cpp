//===- CheckerTest.cpp - What the checker says of operands ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Syntax/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

using namespace ptx2spv::ptx;

namespace {

/// `=` marks a destination, and brackets hold an address's state space.
std::string describe(const Operand &O) {
  if (O.OperandKind == Operand::Kind::Address)
    return "[" + spelling(O.AddressSpace).str() + "]";
  if (O.Elements.empty() && O.OperandKind != Operand::Kind::List)
    return (O.IsDestination ? "=" : "") + spelling(O.ValueType).str();
  std::vector<std::string> Parts;
  for (const Operand &Element : O.Elements)
    Parts.push_back(describe(Element));
  return "{" + llvm::join(Parts, " ") + "}";
}

std::string roles(const std::string &Statement) {
  std::string Source = R"(.version 9.0
.target sm_100a
.address_size 64
.shared .u32 s[4];
.func (.reg .f32 y) fn(.reg .s16 x, .param .f64 z) { ret; }
.entry k() {
  .reg .pred p;
  .reg .b16 h;
  .reg .b32 r;
  .reg .b64 a;
  .reg .v2 .b32 v;
)" + Statement + "; }";
  ptx2spv::DiagnosticEngine Diags;
  std::unique_ptr<Module> M = parse({Source, "test"}, Diags);
  if (!M)
    return Diags.take().front().Message;
  std::vector<std::string> Parts;
  for (const Operand &O :
       llvm::cast<Function>(M->Symbols.back())->Instructions.front().Operands)
    Parts.push_back(describe(O));
  return llvm::join(Parts, " ");
}

TEST(Checker, GivesEachOperandItsType) {
  EXPECT_EQ(roles("mad.wide.s32 a, r, 1, 2"), "=s64 s32 s32 s64");
  EXPECT_EQ(roles("shr.s64 a, a, 3"), "=s64 s64 u32");
  EXPECT_EQ(roles("popc.b64 r, a"), "=u32 b64");
  EXPECT_EQ(roles("slct.b16.f32 h, h, 1, 1.0"), "=b16 b16 b16 f32");
  EXPECT_EQ(roles("cvt.rn.f16x2.f32 r, r, 1.0"), "=f16x2 f32 f32");
  EXPECT_EQ(roles("fma.rn.f32.bf16 r, h, h, r"), "=f32 bf16 bf16 f32");
  EXPECT_EQ(roles("setp.lt.and.s16 p|_, h, 0, !p"),
            "{=pred =pred} s16 s16 pred");
}

TEST(Checker, KeepsTheInstructionsTypeForAWiderRegister) {
  EXPECT_EQ(roles("ld.shared.s8 a, [r]"), "=s8 [shared]");
  EXPECT_EQ(roles("st.v2.u16 [s], {r, 7}"), "[generic] {u16 u16}");
  EXPECT_EQ(roles("cvt.u8.s16 r, a"), "=u8 s16");
}

TEST(Checker, GivesThePartsOfAMoveTheirOwnWidth) {
  EXPECT_EQ(roles("mov.b64 a, {r, 0}"), "=b64 {b32 b32}");
  EXPECT_EQ(roles("mov.b64 {h, _, _, h}, a"), "{=b16 =b16 =b16 =b16} b64");
  EXPECT_EQ(roles("mov.b64 a, v"), "=b64 b32");
}

TEST(Checker, SimplifiesOtherSpellings) {
  EXPECT_EQ(roles("ld.global.b32 {r}, [a]"), "=b32 [global]");
  EXPECT_EQ(roles("mov.u32 r, s[2]"), "=u32 u32");
}

TEST(Checker, ChoosesAFormByItsOperands) {
  EXPECT_EQ(roles("cp.async.ca.shared.global [r], [a], 4, r"),
            "[shared] [global] u32 u32");
  EXPECT_EQ(roles("cp.async.ca.shared.global [r], [a], 4, p"),
            "[shared] [global] u32 pred");
  EXPECT_EQ(roles("isspacep.local p, r"), "=pred u32");
}

TEST(Checker, GivesFragmentsTheirContainersType) {
  EXPECT_EQ(roles("mma.sync.aligned.m16n8k8.row.col.f32.bf16.bf16.f32 "
                  "{r, r, r, r}, v, {r}, {r, r, r, 0.0}"),
            "{=f32 =f32 =f32 =f32} b32 {b32} {f32 f32 f32 f32}");
  EXPECT_EQ(roles("ldmatrix.sync.aligned.m8n8.x2.b16 {r, r}, [a]"),
            "{=b32 =b32} [generic]");
}

TEST(Checker, TakesACallsTypesFromTheCallee) {
  EXPECT_EQ(roles("call (r), fn, (1, 2.0)"), "{=f32} u64 {s16 f64}");
}

} // namespace
