//===- Helpers.cpp - What matrix instructions become ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Helpers.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/PTXCall.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::matrix;

Helpers::Kind &Helpers::kindOf(const PTXCall &Call) {
  return Kinds[{Call.Op.str(), Call.Call->getFunctionType()}];
}

const Collective *Helpers::describe(const PTXCall &Call) {
  using ptx::Opcode;
  const ptx::Operation &Op = Call.Op;
  if (!is_contained({Opcode::Mma, Opcode::Wmma, Opcode::Ldmatrix,
                     Opcode::Stmatrix, Opcode::Movmatrix},
                    Op.opcode()) ||
      Op.support() != ptx::Support::Translated)
    return nullptr;
  Collective &Steps = kindOf(Call).Steps;
  if (!Steps.Compute)
    Steps = Op.opcode() == Opcode::Mma || Op.has(ptx::Mod::Mma)
                ? describeProduct(Call)
                : describeTransfer(Call);
  return &Steps;
}

static FunctionType *typeFor(Type *Result, ArrayRef<Value *> Arguments) {
  return FunctionType::get(
      Result, map_to_vector(Arguments, [](Value *V) { return V->getType(); }),
      /*isVarArg=*/false);
}

Function *Helpers::create(const Twine &Name, FunctionType *Ty) {
  Function *F = Function::Create(Ty, GlobalValue::InternalLinkage,
                                 ReservedPrefix + Name, M);
  F->setDoesNotThrow();
  BasicBlock::Create(M.getContext(), "entry", F);
  return F;
}

/// An address is posted as its 32-bit offset in shared memory.
unsigned Helpers::postedBytes(ArrayRef<Value *> Registers) {
  return Registers.size() * (Registers[0]->getType()->isDoubleTy() ? 8 : 4);
}

static void definePoster(Function &F, unsigned Bytes) {
  IRBuilder<> B(&F.getEntryBlock());
  Value *Own = B.CreateMul(F.getArg(1), B.getInt32(Bytes));
  Own = B.CreatePtrAdd(F.getArg(0), B.CreateAdd(F.getArg(2), Own));
  for (auto [Index, Register] : enumerate(drop_begin(F.args(), 3))) {
    Value *V = &Register;
    if (V->getType()->isPointerTy())
      V = B.CreatePtrToInt(B.CreateAddrSpaceCast(V, B.getPtrTy(nvvm::Shared)),
                           B.getInt32Ty());
    B.CreateStore(V, B.CreateConstGEP1_32(V->getType(), Own, Index));
  }
  B.CreateRetVoid();
}

void Helpers::post(IRBuilderBase &B, WarpPlace At, unsigned Offset,
                   ArrayRef<Value *> Registers) {
  SmallVector<Value *> Arguments{At.Scratch, At.Lane, B.getInt32(Offset)};
  append_range(Arguments, Registers);
  FunctionType *Ty = typeFor(B.getVoidTy(), Arguments);
  Function *&Poster = Posters[Ty];
  if (!Poster) {
    Poster = create("post", Ty);
    definePoster(*Poster, postedBytes(Registers));
  }
  B.CreateCall(Poster, Arguments);
}

/// The sources of \p Call that each lane keeps to itself.
static SmallVector<PTXCall::Span> ownOperands(const PTXCall &Call,
                                              const Collective &Steps) {
  return to_vector(make_filter_range(Call.spans(), [&](PTXCall::Span S) {
    return !S.IsResult && none_of(Steps.Posted, [&](Collective::Fragment F) {
      return F.Operand == S.Name;
    });
  }));
}

/// The parameters are the lane, the scratch memory and the fragments' offsets
/// if there are any, and the operands that are not posted.
static void defineCompute(Function &F, const Collective &Steps,
                          ArrayRef<PTXCall::Span> Own) {
  IRBuilder<> B(&F.getEntryBlock());
  Argument *Next = F.arg_begin();
  LaneView View;
  View.Lane = Next++;
  Value *Scratch = Steps.Posted.empty() ? nullptr : Next++;
  while (View.Fragments.size() != Steps.Posted.size())
    View.Fragments.push_back(B.CreatePtrAdd(Scratch, Next++));
  for (PTXCall::Span S : Own)
    while (View.Operands[S.Name].size() != S.Count)
      View.Operands[S.Name].push_back(Next++);

  Values Results = Steps.Compute(B, View);
  Type *Ty = F.getReturnType();
  for (auto [I, Result] : enumerate(Results))
    Result = B.CreateBitCast(
        Result, Ty->isStructTy() ? Ty->getStructElementType(I) : Ty);
  if (Ty->isStructTy())
    B.CreateAggregateRet(Results.data(), Results.size());
  else
    B.CreateRet(Results.empty() ? nullptr : Results.front());
}

Value *Helpers::compute(IRBuilderBase &B, WarpPlace At, const PTXCall &Call,
                        ArrayRef<unsigned> Offsets) {
  Kind &K = kindOf(Call);
  SmallVector<Value *> Arguments{At.Lane};
  if (!Offsets.empty())
    Arguments.push_back(At.Scratch);
  for (unsigned Offset : Offsets)
    Arguments.push_back(B.getInt32(Offset));
  SmallVector<PTXCall::Span> Own = ownOperands(Call, K.Steps);
  for (PTXCall::Span S : Own)
    append_range(Arguments, Call.operands(S.Name));

  if (!K.Compute) {
    K.Compute = create(Call.Op.str(), typeFor(Call.Call->getType(), Arguments));
    K.Compute->addFnAttr(Attribute::NoInline);
    defineCompute(*K.Compute, K.Steps, Own);
  }
  return B.CreateCall(K.Compute, Arguments);
}
