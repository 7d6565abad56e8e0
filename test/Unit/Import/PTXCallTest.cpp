//===- PTXCallTest.cpp - Building calls, and reading them by role ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/IR/Refusal.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "llvm/IR/Module.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
class PTXCallTest : public testing::Test {
protected:
  PTXCallTest() {
    F = Function::Create(FunctionType::get(B.getVoidTy(), false),
                         Function::ExternalLinkage, "f", M);
    B.SetInsertPoint(BasicBlock::Create(Context, "", F));
  }

  /// Emits the instruction, and finds it again from the IR alone.
  PTXCall roundTrip(StringRef Name, ArrayRef<Value *> Sources,
                    unsigned Results) {
    emitPTX(B, ptx::Mnemonic::parse(Name).value(), Sources, Results);
    return findPTXCalls(*F).back();
  }
  Value *real(float X) { return ConstantFP::get(B.getFloatTy(), X); }

  LLVMContext Context;
  Module M{"test", Context};
  IRBuilder<> B{Context};
  Function *F;
};
} // namespace

TEST_F(PTXCallTest, OptionalOperandShiftsNothing) {
  Value *Id = B.getInt32(1), *Threads = B.getInt32(64), *Vote = B.getTrue();
  PTXCall Without = roundTrip("bar.red.popc.u32", {Id, Vote}, 1);
  EXPECT_FALSE(Without.has(Role::Threads));
  EXPECT_EQ(Without.operand(Role::C), Vote);

  PTXCall With = roundTrip("bar.red.popc.u32", {Id, Threads, Vote}, 1);
  EXPECT_EQ(With.operand(Role::Threads), Threads);
  EXPECT_EQ(With.operand(Role::C), Vote);
}

TEST_F(PTXCallTest, TupleHasARoleForEachPart) {
  Value *Texture = B.getInt64(7);
  PTXCall Fetch = roundTrip("tex.level.2d.v4.f32.f32",
                            {Texture, real(1), real(2), real(3)}, 4);
  EXPECT_EQ(Fetch.operand(Role::Texture), Texture);
  EXPECT_FALSE(Fetch.has(Role::Sampler));
  EXPECT_EQ(Fetch.operands(Role::Coordinates), (Values{real(1), real(2)}));
  EXPECT_EQ(Fetch.operand(Role::Level), real(3));
  EXPECT_EQ(Fetch.span(Role::D).Count, 4);
}

TEST_F(PTXCallTest, OnlyWhatTheTableCallsPureIs) {
  EXPECT_TRUE(roundTrip("add.rz.f32", {real(1), real(2)}, 1)
                  .Call->doesNotAccessMemory());
  EXPECT_TRUE(roundTrip("activemask.b32", {}, 1).Call->mayHaveSideEffects());
}

TEST_F(PTXCallTest, FormThatTheTableLacksIsRefused) {
  Context.setDiagnosticHandlerCallBack([](const DiagnosticInfo *, void *) {});
  Value *Sum = emitPTX(B, {ptx::Opcode::Add, {ptx::Type::F32}}, {real(1)});
  EXPECT_TRUE(isRefused(M));
  EXPECT_TRUE(Sum->getType()->isFloatTy());
}

TEST_F(PTXCallTest, RegistersReadBack) {
  for (RegisterRead Read : {sreg::TidY, sreg::LaneId})
    EXPECT_EQ(matchSpecialRegister(*readSpecialRegister(B, Read)), Read);
}
