//===- SpaceQueries.cpp - isspacep ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenCL's `to_local` cannot answer `isspacep`: on CPUs it says yes to any
// address. So the answer comes from the address's origin where that is known,
// and otherwise from its window.
//
//===----------------------------------------------------------------------===//

#include "ConstantSpace.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/DeadInstructions.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Windows.h"

using namespace llvm;
using namespace ptx2spv;

static std::optional<unsigned> knownSpace(Value *Address) {
  auto *Number = dyn_cast<PtrToIntInst>(Address);
  if (!Number)
    return std::nullopt;
  if (Number->getPointerAddressSpace() == nvvm::Global)
    return nvvm::Global;
  auto *Cast = dyn_cast<AddrSpaceCastInst>(Number->getPointerOperand());
  if (!Cast || Cast->getDestAddressSpace() != nvvm::Generic)
    return std::nullopt;
  return Cast->getSrcAddressSpace();
}

static Value *isInSpace(IRBuilderBase &B, Value *Address, unsigned Space) {
  if (std::optional<unsigned> Known = knownSpace(Address))
    return B.getInt1(*Known == Space);
  return Space == nvvm::Const ? isConstantAddress(B, Address)
                              : isInWindow(B, Address, Space);
}

static Value *answer(IRBuilderBase &B, Value *Address, ptx::Space Asked) {
  switch (Asked) {
  case ptx::Space::Shared:
    return isInSpace(B, Address, nvvm::Shared);
  case ptx::Space::Local:
    return isInSpace(B, Address, nvvm::Local);
  case ptx::Space::Const:
    return isInSpace(B, Address, nvvm::Const);
  case ptx::Space::Param:
    return isInSpace(B, Address, nvvm::Param);
  default:
    // The manual counts the parameters' window as a part of the global one.
    return B.CreateNot(B.CreateOr({isInSpace(B, Address, nvvm::Shared),
                                   isInSpace(B, Address, nvvm::Local),
                                   isInSpace(B, Address, nvvm::Const)}));
  }
}

bool SpaceQueriesPass::lower(Module &M, ModuleAnalysisManager &AM) {
  SetVector<Function *> Asking;
  auto Lower = [&](IRBuilderBase &B,
                   const PTXCall &Query) -> std::optional<Values> {
    if (Query.Op.opcode() != ptx::Opcode::Isspacep)
      return std::nullopt;
    Value *Address = Query.operand(Role::A);
    if (Address->getType()->isPointerTy())
      Address = B.CreatePtrToInt(Address, B.getInt64Ty());
    if (!Address->getType()->isIntegerTy(64)) {
      refuse(*Query.Call, "32-bit generic addresses are not supported");
    } else if (Options.Linkable && !knownSpace(Address)) {
      refuse(*Query.Call, "a linkable module cannot tell which state space "
                          "this generic address is in");
    } else {
      Asking.insert(Query.Call->getFunction());
      return Values{answer(B, Address, Query.Op.space())};
    }
    return std::nullopt;
  };
  replacePTXCalls(RareInstructions::of(M, AM).ptxCalls(), Lower);
  for (Function *F : Asking)
    removeDeadInstructions(*F);
  return !Asking.empty();
}
