//===- MBarriers.cpp - mbarrier objects -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An mbarrier object is one word of shared memory, which the device library
// updates. A wait never blocks; it only looks at the phase:
//
//   mbarrier.try_wait.parity p, [a], n   =>   p = phase(ld.acquire [a]) != n
//
// The program's loop around it then polls memory, and the Threads stage lets
// the other threads run while it does.
//
//===----------------------------------------------------------------------===//

#include "Async.h"
#include "ptx2spv/DeviceLib/Barriers.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Mod;
namespace field = device::mbarrier;

static Value *inShared(IRBuilderBase &B, Value *Address) {
  return B.CreateAddrSpaceCast(Address, B.getPtrTy(nvvm::Shared));
}

static Value *update(IRBuilderBase &B, Value *Barrier, Value *Arrivals,
                     Value *Drops, Value *Bytes) {
  noteEmulation(*B.GetInsertBlock()->getParent(), "mbarrier");
  return callDeviceLib(B, "mbarrier_update", B.getInt64Ty(),
                       {inShared(B, Barrier), Arrivals, Drops, Bytes});
}

void ptx2spv::completeTransaction(IRBuilderBase &B, const PTXCall &Call,
                                  Value *Bytes, AddressMap InTarget) {
  if (Value *Barrier = Call.operand(Role::Barrier))
    update(B, InTarget ? InTarget(Barrier) : Barrier, B.getInt32(0),
           B.getInt32(0), B.CreateNeg(Bytes));
}

static Value *arrive(IRBuilderBase &B, const PTXCall &Call) {
  Value *Zero = B.getInt32(0);
  Value *Bytes = Call.has(Role::Bytes) ? Call.operand(Role::Bytes) : Zero;
  Value *Count =
      Call.has(Role::Count) ? Call.operand(Role::Count) : B.getInt32(1);
  // A multicast has no result, so nothing uses this outside its loop.
  Value *State = nullptr;
  forEachTarget(B, Call, [&](AddressMap InTarget) {
    State = update(B, InTarget(Call.operand(Role::Barrier)), Count,
                   Call.Op.has(Mod::ArriveDrop) ? Count : Zero, Bytes);
  });
  return State;
}

/// Whether bit \p Field of the object differs from that of \p Other.
static Value *differs(IRBuilderBase &B, const PTXCall &Call, Value *Other,
                      unsigned Field) {
  Mod Order = Call.Op.has(Mod::Relaxed) ? Mod::Relaxed : Mod::Acquire;
  Value *State = emitPTX(
      B, {ptx::Opcode::Ld, {Order, Mod::Cta, Mod::Shared, ptx::Type::B64}},
      inShared(B, Call.operand(Role::Barrier)));
  return B.CreateIsNotNull(
      B.CreateAnd(B.CreateXor(State, Other), uint64_t(1) << Field));
}

/// A phase is complete once the object's parity is no longer that phase's.
static Values wait(IRBuilderBase &B, const PTXCall &Call) {
  Value *Awaited = Call.operand(Role::State);
  if (Value *Parity = Call.operand(Role::Phase))
    Awaited = B.CreateShl(B.CreateZExt(Parity, B.getInt64Ty()), field::Phase);
  Values Results{differs(B, Call, Awaited, field::Phase)};
  // The report is always empty.
  if (auto *Ty = dyn_cast<StructType>(Call.Call->getType()))
    for (Type *Report : drop_begin(Ty->elements()))
      Results.push_back(Constant::getNullValue(Report));
  return Results;
}

static std::optional<Values> lowerCall(IRBuilderBase &B, const PTXCall &Call) {
  const ptx::Operation &Op = Call.Op;
  Value *Zero = B.getInt32(0), *Barrier = Call.operand(Role::Barrier);
  if (Op.opcode() == ptx::Opcode::Cp && Op.has(Mod::Arrive)) {
    // The copies are complete already. Without an arrival, this only releases.
    update(B, Barrier, B.getInt32(Op.has(Mod::Noinc)), Zero, Zero);
    return Values();
  }
  if (Op.opcode() != ptx::Opcode::Mbarrier)
    return std::nullopt;

  if (Op.hasAny(Mod::Arrive, Mod::ArriveDrop))
    return Values{arrive(B, Call)};
  if (Op.hasAny(Mod::TestWait, Mod::TryWait))
    return wait(B, Call);
  uint64_t Layout = uint64_t(Op.has(Mod::LayoutV1)) << field::Layout;
  if (Op.has(Mod::CheckLayout))
    return Values{differs(B, Call, B.getInt64(~Layout), field::Layout)};
  if (Op.has(Mod::PendingCount))
    return Values{B.CreateTrunc(
        B.CreateAnd(B.CreateLShr(Call.operand(Role::State), field::Pending),
                    field::CountMask),
        B.getInt32Ty())};

  if (Op.has(Mod::Init)) {
    Value *Count = B.CreateZExt(Call.operand(Role::Count), B.getInt64Ty());
    Value *Counts = B.CreateMul(
        Count, B.getInt64(1 << field::Pending | 1 << field::Expected));
    B.CreateStore(B.CreateOr(Counts, Layout), inShared(B, Barrier));
  } else if (Op.has(Mod::ExpectTx)) {
    forEachTarget(B, Call, [&](AddressMap InTarget) {
      update(B, InTarget(Barrier), Zero, Zero, Call.operand(Role::Bytes));
    });
  } else if (Op.has(Mod::CompleteTx)) {
    forEachTarget(B, Call, [&](AddressMap InTarget) {
      completeTransaction(B, Call, Call.operand(Role::Bytes), InTarget);
    });
  } else if (!Op.has(Mod::Inval)) {
    return std::nullopt;
  }
  return Values();
}

bool MBarriersPass::lower(Module &M, ModuleAnalysisManager &AM) {
  return replacePTXCalls(RareInstructions::of(M, AM).ptxCalls(), lowerCall);
}
