//===- Requirements.cpp - What a module needs of a device -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The list is read off the final IR, so that no pass can forget to add to it,
// and what a pass has optimised away is not asked for.
//
//===----------------------------------------------------------------------===//

#include "Requirements.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/Support/Reflection.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/Subnormals.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace ptx2spv;

using Names = std::set<StringRef>;

static void addType(Names &Needs, const Type *Ty) {
  if (Ty->isDoubleTy())
    Needs.insert(capability::F64);
  else if (Ty->isHalfTy())
    Needs.insert(capability::F16);
  else if (Ty->isPointerTy() && Ty->getPointerAddressSpace() == spirv::Generic)
    Needs.insert(capability::GenericPointers);
  for (const Type *Part : Ty->subtypes())
    addType(Needs, Part);
}

/// Every device has work-group scope, relaxed atomics, and fences that acquire
/// and release. A relaxed atomic at device scope is what OpenCL 1.2 has.
static void addOrdering(Names &Needs, const CallInst &Call, bool IsFence) {
  auto Operand = [&](unsigned Index) -> uint64_t {
    auto *C = dyn_cast<ConstantInt>(Call.getArgOperand(Index + !IsFence));
    return C ? C->getZExtValue() : 0;
  };
  uint64_t Scope = Operand(0), Semantics = Operand(1);
  if (Scope == spirv::Device && Semantics != spirv::Relaxed)
    Needs.insert(capability::DeviceScope);
  else if (Scope == spirv::CrossDevice)
    Needs.insert(capability::SystemScope);
  if (Semantics & spirv::SequentiallyConsistent)
    Needs.insert(capability::SequentialConsistency);
  else if (!IsFence && Semantics & (spirv::Acquire | spirv::Release |
                                    spirv::AcquireRelease))
    Needs.insert(capability::AcquireRelease);
}

static void addBuiltin(Names &Needs, const Function &F) {
  StringRef Name = spirv::builtinName(F);
  if (Name.starts_with("GroupNonUniform") || Name.contains("Subgroup")) {
    Needs.insert(capability::SubGroups);
    if (marks::IndependentSubGroups.isOn(*F.getParent()))
      Needs.insert(capability::IndependentSubGroups);
  }
  bool IsFence = Name == "MemoryBarrier";
  if (!IsFence && !Name.starts_with("Atomic"))
    return;
  if (F.getReturnType()->isFloatingPointTy())
    Needs.insert(capability::FloatAtomics);
  else if (any_of(F.getFunctionType()->subtypes(),
                  [](Type *Ty) { return Ty->isIntegerTy(64); }))
    Needs.insert(capability::Int64Atomics);
  for (const User *U : F.users())
    if (const auto *Call = dyn_cast<CallInst>(U))
      addOrdering(Needs, *Call, IsFence);
}

static bool needsDenormals(const Function &F) {
  SubnormalAnalysis Analysis;
  return !isFlushProof(F) && any_of(instructions(F), [&](const Instruction &I) {
    return Analysis.dependsOnSubnormals(I);
  });
}

Names ptx2spv::requirementsOf(const Module &M) {
  Names Needs;
  SmallPtrSet<const Type *, 16> Types;
  for (const GlobalVariable &Variable : M.globals()) {
    Types.insert(Variable.getValueType());
    if (Variable.getAddressSpace() == spirv::Global)
      Needs.insert(capability::ModuleVariables);
  }

  auto Note = [&](const Type *Ty) {
    if (!Ty->isIntegerTy() && !Ty->isFloatTy() && !Ty->isVoidTy())
      Types.insert(Ty);
  };
  for (const Function &F : M) {
    if (F.isDeclaration() && F.use_empty())
      continue;
    Types.insert(F.getFunctionType());
    addBuiltin(Needs, F);
    if (is_contained(emulationsOf(F), capability::PrintfStrings))
      Needs.insert(capability::PrintfStrings);
    for (const Instruction &I : instructions(F)) {
      Note(I.getType());
      if (isa<StoreInst, CmpInst, CastInst>(I))
        Note(I.getOperand(0)->getType());
      else if (const auto *Call = dyn_cast<CallInst>(&I))
        for (const Value *Argument : Call->args())
          Note(Argument->getType());
    }
  }
  for (const Type *Ty : Types)
    addType(Needs, Ty);
  if (!marks::FastMath.isOn(M) && !marks::SoftDenormals.isOn(M) &&
      any_of(M, needsDenormals))
    Needs.insert(capability::F32Denormals);
  if (marks::RoundedDivideSqrt.isOn(M))
    Needs.insert(capability::RoundedDivideSqrt);
  if (std::optional<StringRef> Driver = marks::OnlyDriver.get(M))
    Needs.insert(*Driver);
  return Needs;
}
