//===- Failures.cpp - Telling the host that a thread failed ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/Failures.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/Scopes.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Support/Status.h"
#include "ptx2spv/Transforms/Utils/Variables.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;

GlobalVariable *ptx2spv::getOrCreateStatus(Module &M) {
  static_assert(uint32_t(Status::Ok) == 0);
  GlobalVariable *Variable = getOrCreateGlobal(
      M, StatusVariable, Type::getInt32Ty(M.getContext()), Align(4));
  // It must outlast the removal of dead code until the variable kernel uses it.
  Variable->setLinkage(GlobalValue::ExternalLinkage);
  return Variable;
}

void ptx2spv::emitStatus(IRBuilderBase &B, Status Why) {
  B.CreateAtomicCmpXchg(getOrCreateStatus(*B.GetInsertBlock()->getModule()),
                        B.getInt32(0), B.getInt32(uint32_t(Why)), Align(4),
                        AtomicOrdering::Monotonic, AtomicOrdering::Monotonic,
                        syncScope(B.getContext(), Scope::Device));
}

void ptx2spv::emitStop(IRBuilderBase &B, Status Why) {
  emitStatus(B, Why);
  emitPTX(B, {ptx::Opcode::Exit});
}

void ptx2spv::stopIf(IRBuilderBase &B, Value *Condition, Status Why) {
  if (Condition == B.getFalse())
    return;
  Instruction *Next = &*B.GetInsertPoint();
  B.SetInsertPoint(
      SplitBlockAndInsertIfThen(Condition, Next, /*Unreachable=*/true));
  emitStop(B, Why);
  B.SetInsertPoint(Next);
}

GlobalVariable *ptx2spv::getOrCreateOutput(Module &M) {
  return getOrCreateGlobal(M, OutputVariable, Type::getInt32Ty(M.getContext()),
                           Align(4));
}

void ptx2spv::emitLastReport(IRBuilderBase &B, StringRef Routine,
                             ArrayRef<Value *> Arguments) {
  Module &M = *B.GetInsertBlock()->getModule();
  SmallVector<Value *> All{getOrCreateStatus(M), getOrCreateOutput(M)};
  append_range(All, Arguments);
  // A routine that read these itself would have to be inlined.
  for (SpecialRegister Id : {SpecialRegister::Ctaid, SpecialRegister::Tid})
    for (auto Axis : {RegisterRead::X, RegisterRead::Y, RegisterRead::Z})
      All.push_back(readSpecialRegister(B, {Id, Axis}));
  marks::LastReport.set(*callDeviceLib(B, Routine, B.getVoidTy(), All));
}

bool ptx2spv::isPartOfCheck(const Instruction &I) {
  auto IsRoutine = [](StringRef Name) {
    return Name.consume_front(ReservedPrefix) && Name.starts_with("check_");
  };
  const auto *Call = dyn_cast<CallInst>(&I);
  return IsRoutine(I.getFunction()->getName()) ||
         (Call && IsRoutine(Call->getCalledOperand()->getName()));
}

static bool reportsCheck(const BasicBlock &BB) {
  return isa<UnreachableInst>(BB.back()) &&
         any_of(BB, [](const Instruction &I) {
           return marks::LastReport.isOn(I) && isPartOfCheck(I);
         });
}

/// LLVM builds the tree only from a real CFG, so the edges to reports, which
/// Sites::stopIf() makes the first of two, are bent aside for that time.
PostDominatorTree ptx2spv::postDominatorsWithoutChecks(Function &F) {
  SmallVector<std::pair<Instruction *, BasicBlock *>> Hidden;
  for (BasicBlock &Failing : make_filter_range(F, reportsCheck)) {
    BasicBlock *Fork = Failing.getSinglePredecessor();
    if (!Fork || succ_size(Fork) != 2 || *succ_begin(Fork) != &Failing)
      continue;
    Instruction *Test = Fork->getTerminator();
    Hidden.emplace_back(Test, &Failing);
    Test->setSuccessor(0, Test->getSuccessor(1));
  }
  PostDominatorTree Result(F);
  for (auto [Test, Failing] : Hidden)
    Test->setSuccessor(0, Failing);
  return Result;
}
