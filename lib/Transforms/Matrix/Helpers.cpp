//===- Helpers.cpp - What matrix instructions become ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Helpers.h"
#include "Packs.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::matrix;

/// Inlined calls share their loads, but each takes time to compile.
static constexpr unsigned MaxInlinedCalls = 32;
static constexpr unsigned MaxInlinedPosts = 256;

Helpers::Kind &Helpers::kindOf(const PTXCall &Call) {
  std::string Name = Call.Op.str();
  for (Role R :
       {Role::NegateA, Role::NegateB, Role::TransposeA, Role::TransposeB})
    if (Value *Literal = Call.operand(R))
      Name += cast<ConstantInt>(Literal)->isOne() ? '1' : '0';
  return Kinds[{Name, Call.Call->getFunctionType()}];
}

const Collective *Helpers::describe(const PTXCall &Call) {
  using ptx::Opcode;
  const ptx::Operation &Op = Call.Op;
  if (!is_contained({Opcode::Mma, Opcode::Wmma, Opcode::Wgmma, Opcode::Ldmatrix,
                     Opcode::Stmatrix, Opcode::Movmatrix},
                    Op.opcode()) ||
      Op.support() != ptx::Support::Translated)
    return nullptr;
  Collective &Steps = kindOf(Call).Steps;
  if (!Steps.Compute)
    Steps = Op.opcode() == Opcode::Mma ||
                    Op.hasAny(ptx::Mod::Mma, ptx::Mod::MmaAsync)
                ? describeProduct(Call, GPU)
                : describeTransfer(Call);
  return &Steps;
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

/// The parameters are the scratch memory, the lane, the offset and the
/// fragment.
static void definePoster(Function &F) {
  IRBuilder<> B(&F.getEntryBlock());
  Value *Start = B.CreatePtrAdd(F.getArg(0), F.getArg(2));
  for (auto [Index, V] : enumerate(unpack(B, F.getArg(3)))) {
    if (V->getType()->isPointerTy())
      V = B.CreatePtrToInt(B.CreateAddrSpaceCast(V, B.getPtrTy(nvvm::Shared)),
                           B.getInt32Ty());
    Value *Own = B.CreateGEP(V->getType(), Start, F.getArg(1));
    B.CreateStore(V, B.CreateConstGEP1_32(V->getType(), Own, Index * WarpSize));
  }
  B.CreateRetVoid();
}

CallInst *Helpers::post(IRBuilderBase &B, WarpPlace At, unsigned Offset,
                        ArrayRef<Value *> Registers) {
  Value *Arguments[] = {At.Scratch, At.Lane, B.getInt32(Offset),
                        pack(B, Registers)};
  FunctionType *Ty = typeTaking(B.getVoidTy(), Arguments);
  Function *&Poster = Posters[Ty];
  if (!Poster) {
    Poster = create("post", Ty);
    definePoster(*Poster);
    Inlinable[Poster].MaxCalls = MaxInlinedPosts;
  }
  return B.CreateCall(Poster, Arguments);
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
  for (Collective::Fragment Posted : Steps.Posted)
    View.Fragments[Posted.Operand] = B.CreatePtrAdd(Scratch, Next++);
  for (PTXCall::Span S : Own)
    View.Operands[S.Name] = unpack(B, Next++);

  Values Results = Steps.Compute(B, View);
  for (Value *&Result : Results)
    Result = B.CreateBitCast(Result, F.getReturnType()->getScalarType());
  B.CreateRet(Results.empty() ? nullptr : pack(B, Results));
}

static Type *resultType(const PTXCall &Call, const Collective &Steps) {
  Type *Ty = Call.Call->getType();
  return Ty->isStructTy()
             ? packedType(Ty->getStructElementType(0), Steps.Results)
             : Ty;
}

CallInst *Helpers::replace(const PTXCall &Call, WarpPlace At,
                           ArrayRef<unsigned> Offsets) {
  IRBuilder<> B(Call.Call);
  Kind &K = kindOf(Call);
  SmallVector<Value *> Arguments{At.Lane};
  if (!Offsets.empty())
    Arguments.push_back(At.Scratch);
  for (unsigned Offset : Offsets)
    Arguments.push_back(B.getInt32(Offset));
  SmallVector<PTXCall::Span> Own = ownOperands(Call, K.Steps);
  bool IsWarpgroup = Call.Op.opcode() == ptx::Opcode::Wgmma;
  for (PTXCall::Span S : Own) {
    Value *V = pack(B, Call.operands(S.Name));
    bool IsDescriptor = IsWarpgroup && V->getType()->isIntegerTy(64);
    Arguments.push_back(
        IsDescriptor && At.Zero
            ? B.CreateAdd(V, B.CreateZExt(At.Zero, V->getType()))
            : V);
  }

  if (!K.Compute) {
    K.Compute =
        create(Call.Op.str(), typeTaking(resultType(Call, K.Steps), Arguments));
    defineCompute(*K.Compute, K.Steps, Own);
    // Those of wgmma are long, and have no loads in common.
    if (IsWarpgroup)
      K.Compute->addFnAttr(Attribute::NoInline);
    else
      Inlinable[K.Compute].MaxCalls = MaxInlinedCalls;
  }
  CallInst *Computed = B.CreateCall(K.Compute, Arguments);
  Values Results = unpack(B, Computed);
  while (Results.size() < Call.span(Role::D).Count)
    Results.push_back(Results[Results.size() - K.Steps.Results]);
  Call.replaceWith(Results);
  return Computed;
}

void Helpers::limitInlining(ArrayRef<Function *> Functions) {
  MapVector<Function *, SmallVector<CallInst *>> CallsOf;
  for (Function *F : Functions)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call && Inlinable.contains(Call->getCalledFunction()))
        CallsOf[Call->getCalledFunction()].push_back(Call);
  for (auto &[Helper, Calls] : CallsOf) {
    auto &[MaxCalls, Apart] = Inlinable[Helper];
    if (Calls.size() <= MaxCalls)
      continue;
    if (!Apart) {
      ValueToValueMapTy Copies;
      Apart = CloneFunction(Helper, Copies);
      Apart->addFnAttr(Attribute::NoInline);
    }
    for (CallInst *Call : Calls)
      Call->setCalledFunction(Apart);
  }
}
