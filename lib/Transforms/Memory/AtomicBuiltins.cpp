//===- AtomicBuiltins.cpp - Atomics that keep their scope -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The Khronos translator drops the scope of LLVM's atomics and fences, and the
// memory that they order. So they become calls that spell both out:
//
//   %old = atomicrmw add ptr addrspace(1) %p, i32 1 syncscope("block") acquire
//
// becomes
//
//   %old = call i32 @__spirv_AtomicIAdd(%p, Workgroup,
//              Acquire | WorkgroupMemory | CrossWorkgroupMemory, i32 1)
//
// As in PTX, an order covers shared and global memory alike, whichever of them
// the operation itself is in.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Scopes.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace ptx2spv;

static Value *semanticsOf(IRBuilderBase &B, AtomicOrdering Order) {
  auto Ordering = [&](spirv::Semantics Bits) {
    return B.getInt32(Bits | spirv::WorkgroupMemory |
                      spirv::CrossWorkgroupMemory);
  };
  switch (Order) {
  case AtomicOrdering::Acquire:
    return Ordering(spirv::Acquire);
  case AtomicOrdering::Release:
    return Ordering(spirv::Release);
  case AtomicOrdering::AcquireRelease:
    return Ordering(spirv::AcquireRelease);
  case AtomicOrdering::SequentiallyConsistent:
    return Ordering(spirv::SequentiallyConsistent);
  default:
    return B.getInt32(spirv::Relaxed);
  }
}

static spirv::Scope scopeOf(const Instruction &I, bool IsInLocalMemory) {
  // ClusterAddresses.cpp has widened the scopes of a cluster of several blocks,
  // and OpenCL has no narrower scope for atomics.
  if (scopeOf(I) <= Scope::Cluster || IsInLocalMemory)
    return spirv::Workgroup;
  return scopeOf(I) == Scope::System ? spirv::CrossDevice : spirv::Device;
}

static StringRef builtinFor(AtomicRMWInst::BinOp Operation) {
  switch (Operation) {
  case AtomicRMWInst::Xchg:
    return "AtomicExchange";
  case AtomicRMWInst::Add:
    return "AtomicIAdd";
  case AtomicRMWInst::Sub:
    return "AtomicISub";
  case AtomicRMWInst::And:
    return "AtomicAnd";
  case AtomicRMWInst::Or:
    return "AtomicOr";
  case AtomicRMWInst::Xor:
    return "AtomicXor";
  case AtomicRMWInst::Min:
    return "AtomicSMin";
  case AtomicRMWInst::Max:
    return "AtomicSMax";
  case AtomicRMWInst::UMin:
    return "AtomicUMin";
  case AtomicRMWInst::UMax:
    return "AtomicUMax";
  case AtomicRMWInst::FAdd:
    return "AtomicFAddEXT";
  default:
    return {};
  }
}

/// No other thread can see private memory, and SPIR-V has no atomics on it.
static void makePlain(Instruction &I) {
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
    lowerAtomicRMWInst(Update);
  else if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    lowerAtomicCmpXchgInst(Exchange);
  else if (auto *Load = dyn_cast<LoadInst>(&I))
    Load->setAtomic(AtomicOrdering::NotAtomic);
  else
    cast<StoreInst>(I).setAtomic(AtomicOrdering::NotAtomic);
}

static void lowerExchange(IRBuilderBase &B, AtomicCmpXchgInst &I,
                          Value *Scope) {
  Value *Expected = I.getCompareOperand();
  Value *Old = spirv::callBuiltin(
      B, "AtomicCompareExchange", Expected->getType(),
      {I.getPointerOperand(), Scope, semanticsOf(B, I.getMergedOrdering()),
       semanticsOf(B, I.getFailureOrdering()), I.getNewValOperand(), Expected});
  replaceResults(I, {Old, B.CreateICmpEQ(Old, Expected)});
}

static void lowerAtomic(Instruction &I, const LoweringOptions &Options) {
  IRBuilder<> B(&I);
  if (auto *Fence = dyn_cast<FenceInst>(&I)) {
    spirv::callBuiltin(B, "MemoryBarrier", nullptr,
                       {B.getInt32(scopeOf(I, /*IsInLocalMemory=*/false)),
                        semanticsOf(B, Fence->getOrdering())});
    I.eraseFromParent();
    return;
  }

  Value *Pointer = addressOf(I);
  if (Pointer->getType()->getPointerAddressSpace() == spirv::Private)
    return makePlain(I);
  Type *Ty = accessedType(I);
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  bool IsFloatAdd = Update && Update->getOperation() == AtomicRMWInst::FAdd;
  if ((!IsFloatAdd && !Ty->isIntegerTy(32) && !Ty->isIntegerTy(64)) ||
      (Update && builtinFor(Update->getOperation()).empty()))
    return refuse(I, "SPIR-V has no such atomic operation");

  // Other blocks may reach the shared memory of a resident one.
  Value *Scope = B.getInt32(
      scopeOf(I, Pointer->getType()->getPointerAddressSpace() == spirv::Local &&
                     !Options.Resident));
  if (Update)
    I.replaceAllUsesWith(spirv::callBuiltin(
        B, builtinFor(Update->getOperation()), Ty,
        {Pointer, Scope, semanticsOf(B, Update->getOrdering()),
         Update->getValOperand()}));
  else if (auto *Load = dyn_cast<LoadInst>(&I))
    I.replaceAllUsesWith(spirv::callBuiltin(
        B, "AtomicLoad", Ty,
        {Pointer, Scope, semanticsOf(B, Load->getOrdering())}));
  else if (auto *Store = dyn_cast<StoreInst>(&I))
    spirv::callBuiltin(B, "AtomicStore", nullptr,
                       {Pointer, Scope, semanticsOf(B, Store->getOrdering()),
                        Store->getValueOperand()});
  else
    lowerExchange(B, cast<AtomicCmpXchgInst>(I), Scope);
  I.eraseFromParent();
}

/// Unless the host passes -cl-std, Intel's runtime reads the atomics of other
/// languages as OpenCL 1.2's, which have no order and take no generic pointer.
static void declareOpenCLCxx(Module &M) {
  constexpr unsigned Language = 4, Version = 100000;
  auto Number = [&](unsigned N) {
    return ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(M.getContext()), N));
  };
  NamedMDNode *Source = M.getOrInsertNamedMetadata("spirv.Source");
  Source->clearOperands();
  Source->addOperand(
      MDNode::get(M.getContext(), {Number(Language), Number(Version)}));
}

bool AtomicBuiltinsPass::lower(Module &M, ModuleAnalysisManager &AM) {
  SmallVector<Instruction *> Atomics = RareInstructions::of(M, AM).select(
      [](Instruction &I) { return I.isAtomic(); });
  if (Atomics.empty())
    return false;
  for (Instruction *I : Atomics)
    lowerAtomic(*I, Options);
  if (Options.Device.has(Quirk::OldAtomics))
    declareOpenCLCxx(M);
  return true;
}
