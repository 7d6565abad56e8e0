//===- PTXCall.cpp - Reading PTX calls ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Import/PTXCall.h"
#include "Expand.h"
#include "ptx2spv/IR/Marks.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace ptx2spv;

Type *ptx2spv::valueType(LLVMContext &Context, ptx::Type T) {
  Type *Exact = exactType(Context, T);
  return Exact->isIntegerTy(8) ? Type::getInt16Ty(Context) : Exact;
}

StringRef ptx2spv::textOf(const CallInst &Call) {
  StringRef Text = cast<InlineAsm>(Call.getCalledOperand())->getAsmString();
  return Text.rtrim(';');
}

void ptx2spv::forEachOperand(
    ArrayRef<ptx::OperandShape> Operands,
    function_ref<void(const ptx::OperandShape &)> Visit) {
  for (const ptx::OperandShape &S : Operands)
    if (!S.Elements.empty())
      forEachOperand(S.Elements, Visit);
    else if (S.ShapeKind != ptx::OperandShape::Kind::Sink)
      Visit(S);
}

PTXCall::PTXCall(CallInst &Call, const ptx::Operation &Op)
    : Call(&Call), Op(Op) {
  uint16_t Results = 0, Arguments = 0;
  forEachOperand(Op.operands(), [&](const ptx::OperandShape &S) {
    uint16_t &Next = S.IsDestination ? Results : Arguments;
    Spans.push_back({S.Name, S.IsDestination, Next, uint16_t(S.Length)});
    Next += S.Length;
  });
  if (accumulates(Op))
    Spans.push_back({Role::C, /*IsResult=*/false, Arguments, Results});
}

std::optional<PTXCall> PTXCall::match(Value &V) {
  auto *Call = dyn_cast<CallInst>(&V);
  if (Call && Call->isInlineAsm())
    if (std::optional<uint64_t> Variant = marks::PTXVariant.get(*Call))
      if (std::optional<ptx::Operation> Op =
              ptx::Operation::parse(textOf(*Call).split(' ').first, *Variant))
        return PTXCall(*Call, *Op);
  return std::nullopt;
}

bool PTXCall::is(Value &V, ptx::Opcode Code) {
  auto *Call = dyn_cast<CallInst>(&V);
  return Call && Call->isInlineAsm() &&
         textOf(*Call).take_while(isAlnum) == spelling(Code) &&
         marks::PTXVariant.get(*Call);
}

std::optional<PTXCall> PTXCallMatcher::matchAsm(CallInst &Call) {
  auto [Entry, IsNew] =
      Known.try_emplace({Call.getCalledOperand(), Call.getAttributes()});
  std::optional<PTXCall> &Alike = Entry->second;
  if (IsNew)
    Alike = PTXCall::match(Call);
  if (Alike)
    Alike->Call = &Call;
  return Alike;
}

PTXCall::Span PTXCall::span(Role R) const {
  for (Span S : Spans)
    if (S.Name == R)
      return S;
  return {R, false, 0, 0};
}

Value *PTXCall::operand(Role R) const {
  Span S = span(R);
  assert(!S.IsResult && S.Count <= 1 && "not a single source");
  return S.Count ? Call->getArgOperand(S.First) : nullptr;
}

Values PTXCall::operands(Role R) const {
  Span S = span(R);
  assert(!S.IsResult && "not a source");
  return {Call->arg_begin() + S.First, Call->arg_begin() + S.First + S.Count};
}

PTXCall::Selector PTXCall::selector(Role R) const {
  // Each operand of a video instruction is one register.
  SmallVector<StringRef, 4> Operands;
  textOf(*Call).split(' ').second.split(Operands, ", ");
  for (auto [S, Text] : zip(Spans, Operands))
    if (S.Name == R)
      return {Text.starts_with('-'), Text.split('.').second};
  return {};
}

void ptx2spv::replaceResults(Instruction &I, ArrayRef<Value *> Results) {
  if (!I.getType()->isStructTy()) {
    if (!I.use_empty())
      I.replaceAllUsesWith(Results.front());
    return;
  }
  for (User *U : make_early_inc_range(I.users()))
    if (auto *Extract = dyn_cast<ExtractValueInst>(U)) {
      Extract->replaceAllUsesWith(Results[Extract->getIndices()[0]]);
      Extract->eraseFromParent();
    }
  if (I.use_empty())
    return;
  IRBuilder<> B(&I);
  Value *Whole = PoisonValue::get(I.getType());
  for (unsigned Index : seq(I.getType()->getStructNumElements()))
    Whole = B.CreateInsertValue(Whole, Results[Index], Index);
  I.replaceAllUsesWith(Whole);
}

void PTXCall::replaceWith(ArrayRef<Value *> Results) const {
  replaceResults(*Call, Results);
  Call->eraseFromParent();
}

SmallVector<PTXCall> ptx2spv::findPTXCalls(Function &F) {
  SmallVector<PTXCall> Calls;
  PTXCallMatcher Matcher;
  for (Instruction &I : instructions(F))
    if (auto Call = Matcher.match(I))
      Calls.push_back(*Call);
  return Calls;
}
