//===- ThreadVariables.cpp - Module-scope local variables -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each thread has its own copy of such a variable, which SPIR-V for OpenCL
// cannot declare. So each kernel allocates those that it reaches as one object,
// and hands its address down:
//
//   @v = addrspace(5) global i32          define @f(ptr addrspace(5) %all)
//   define @f() { ... @v ... }      ->    define @k() { %all = alloca [4 x i8]
//   define @k() { call @f() }                           call @f(%all) }
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Frames.h"
#include "ptx2spv/Transforms/Utils/References.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/SeparateKernels.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace ptx2spv;

static GlobalVariable *asThreadVariable(Value *V) {
  auto *Variable = dyn_cast<GlobalVariable>(V);
  return Variable && Variable->getAddressSpace() == nvvm::Local ? Variable
                                                                : nullptr;
}

namespace {
/// The variables of one kernel.
class Storage {
public:
  explicit Storage(Function &Kernel);
  Value *start() const { return Start; }

  /// Replaces the variables that \p F names with offsets from \p Base.
  void resolve(Function &F, Value *Base);

private:
  uint64_t offsetOf(GlobalVariable &Variable);

  AllocaInst *Object;
  Instruction *Start;
  FrameLayout Used;
  DenseMap<GlobalVariable *, uint64_t> Offsets;
};
} // namespace

Storage::Storage(Function &Kernel) {
  IRBuilder<> B(&Kernel.getEntryBlock().front());
  Object = B.CreateAlloca(B.getInt8Ty());
  B.SetInsertPoint(&startOf(Kernel));
  Start = B.Insert(new AddrSpaceCastInst(Object, B.getPtrTy(nvvm::Local)));
}

uint64_t Storage::offsetOf(GlobalVariable &Variable) {
  auto [Known, IsNew] = Offsets.try_emplace(&Variable);
  if (!IsNew)
    return Known->second;
  const DataLayout &DL = Variable.getDataLayout();
  Type *Ty = Variable.getValueType();
  Align Alignment = DL.getValueOrABITypeAlignment(Variable.getAlign(), Ty);
  uint64_t Offset = Used.add(DL.getTypeAllocSize(Ty), Alignment);

  IRBuilder<> B(Start->getNextNode());
  Object->setAllocatedType(ArrayType::get(B.getInt8Ty(), Used.Size));
  Object->setAlignment(Used.Alignment);
  if (!isa<UndefValue>(Variable.getInitializer()))
    B.CreateAlignedStore(Variable.getInitializer(),
                         B.CreatePtrAdd(Start, B.getInt64(Offset)), Alignment);
  return Known->second = Offset;
}

void Storage::resolve(Function &F, Value *Base) {
  MapVector<GlobalVariable *, SmallVector<Use *, 2>> Uses;
  for (Instruction &I : instructions(F))
    for (Use &U : I.operands())
      if (GlobalVariable *Variable = asThreadVariable(U))
        Uses[Variable].push_back(&U);
  IRBuilder<> B(F.getContext());
  for (auto &[Variable, Own] : Uses) {
    moveAfterDefinition(B, *Base, F);
    Value *Address = B.CreatePtrAdd(Base, B.getInt64(offsetOf(*Variable)));
    for (Use *U : Own)
      *U = Address;
  }
}

static void moveToKernel(KernelFunctions &Own) {
  Storage Variables(*Own.front());
  for (Function *&F : drop_begin(Own))
    F = &appendParameter(*F, Variables.start()->getType(), "variables");
  auto BaseIn = [&](Function &F) -> Value * {
    return isKernel(F) ? Variables.start() : &lastParameter(F);
  };
  for (Function *F : drop_begin(Own))
    passLastArgument(*F, BaseIn);
  for (Function *F : Own)
    Variables.resolve(*F, BaseIn(*F));
}

bool ThreadVariablesPass::lower(Module &M, ModuleAnalysisManager &) {
  SmallVector<Value *> Variables;
  for (GlobalVariable &Variable : M.globals())
    if (asThreadVariable(&Variable))
      Variables.push_back(&Variable);
  if (Variables.empty())
    return false;

  eraseUnreached(M, Options.Linkable, Unreached::Functions);
  for (Value *V : Variables) {
    auto &Variable = *cast<GlobalVariable>(V);
    convertUsersOfConstantsToInstructions(&Variable);
    Variable.removeDeadConstantUsers();
    if (!all_of(Variable.users(), IsaPred<Instruction>))
      refuse(Variable, "a local address cannot be part of a constant");
    else if (Variable.isDeclaration() && !Variable.use_empty())
      refuse(Variable, "a local variable must be defined in the module");
  }
  SetVector<Function *> Users = functionsReaching(Variables);
  for (Function *F : Users)
    if (!isKernel(*F) && !hasOnlyKnownCallers(*F, Options.Linkable))
      refuse(*F, "a function that uses a module-scope local variable cannot "
                 "be exported");
  if (isRefused(M))
    return true;

  for (KernelFunctions &Own : separateKernels(Users.getArrayRef()))
    moveToKernel(Own);
  for (Value *Variable : Variables)
    cast<GlobalVariable>(Variable)->eraseFromParent();
  return true;
}
