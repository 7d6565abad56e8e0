//===- Sites.cpp - The accesses that a kernel may report ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Sites.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "ptx2spv/Transforms/Utils/Grid.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::checks;

uint32_t Sites::add(const Access &A) {
  CheckSite &Site = All.emplace_back();
  for (DILocation *At = A.By->getDebugLoc(); At; At = At->getInlinedAt())
    if (At->getLine())
      Site.Lines.push_back(
          {At->getFilename().str(), At->getLine(), At->getColumn()});
  Site.Action = A.Action;
  if (auto *Known = dyn_cast<ConstantInt>(A.Bytes))
    Site.Bytes = Known->getZExtValue();
  Site.Alignment = A.Alignment.value();
  return All.size() - 1;
}

void Sites::stopIf(IRBuilderBase &B, Value *Condition, Value *What,
                   Value *Where) {
  Instruction *Next = &*B.GetInsertPoint();
  Value *&Launch = LaunchIds[Next->getFunction()];
  if (!Launch) {
    IRBuilder<> Entry(&startOf(*Next->getFunction()));
    Launch = readHiddenArgument(Entry, HiddenArgument::GridId);
  }
  // Under masks, the way out of a loop is taken only once all have left it.
  if (IsAwaited) {
    B.SetInsertPoint(
        SplitBlockAndInsertIfThen(Condition, Next, /*Unreachable=*/false));
    callDeviceLib(B, "check_alarm", B.getVoidTy(),
                  getOrCreateStatus(*Next->getModule()));
  }
  B.SetInsertPoint(
      SplitBlockAndInsertIfThen(Condition, Next, /*Unreachable=*/true));
  emitLastReport(B, "check_report", {Launch, What, Where});
  emitPTX(B, {ptx::Opcode::Exit});
  B.SetInsertPoint(Next);
}

CheckedObject checks::describeObject(const Value &Object) {
  using Kind = CheckedObject::Kind;
  if (const auto *Parameter = dyn_cast<Argument>(&Object))
    return {Parameter->hasByValAttr() ? Kind::Parameter : Kind::Buffer, "",
            Parameter->getArgNo(),
            Parameter->getPassPointeeByValueCopySize(
                Parameter->getParent()->getDataLayout())};
  if (const auto *Local = dyn_cast<AllocaInst>(&Object))
    return {.Is = Kind::Local,
            .Size = *Local->getAllocationSize(Local->getDataLayout())};
  const auto &Variable = cast<GlobalVariable>(Object);
  uint64_t Size =
      Variable.isDeclaration()
          ? 0
          : Variable.getDataLayout().getTypeAllocSize(Variable.getValueType());
  return {Variable.getAddressSpace() != nvvm::Shared ? Kind::Global
          : Size                                     ? Kind::Shared
                                                     : Kind::DynamicShared,
          Variable.getName().str(), 0, Size};
}
