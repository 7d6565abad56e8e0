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

#include "../../DeviceLib/Async/Barriers.h"
#include "Async.h"
#include "Passes.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/Support/NVVM.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Mod;
namespace field = device::mbarrier;

bool ptx2spv::replacePTXCalls(
    const Census &All,
    function_ref<std::optional<Values>(IRBuilderBase &, const PTXCall &)>
        Lower) {
  bool Changed = false;
  for (const PTXCall &Call : All.ptxCalls()) {
    if (Call.Op.support() == ptx::Support::Refused)
      continue;
    IRBuilder<> B(Call.Call);
    if (std::optional<Values> Results = Lower(B, Call)) {
      Call.replaceWith(*Results);
      Changed = true;
    }
  }
  return Changed;
}

static Value *inShared(IRBuilderBase &B, Value *Address) {
  return B.CreateAddrSpaceCast(Address, B.getPtrTy(nvvm::Shared));
}

static Value *update(IRBuilderBase &B, Value *Barrier, Value *Arrivals,
                     Value *Drops, Value *Bytes) {
  noteEmulation(*B.GetInsertBlock()->getParent(), "mbarrier");
  return callDeviceLib(B, "mbarrier_update", B.getInt64Ty(),
                       {inShared(B, Barrier), Arrivals, Drops, Bytes});
}

void ptx2spv::completeTransaction(IRBuilderBase &B, Value *Barrier,
                                  Value *Bytes) {
  update(B, Barrier, B.getInt32(0), B.getInt32(0), B.CreateNeg(Bytes));
}

/// The count of arrivals or bytes that \p Call gives; 1 if it gives none.
static Value *amount(IRBuilderBase &B, const PTXCall &Call) {
  bool Multicast = Call.Op.has(Mod::MulticastCluster32b);
  unsigned Count = Call.argumentCount();
  Value *Amount = Count > 1U + Multicast ? Call.argument(1) : B.getInt32(1);
  return Multicast ? ifOwnBlock(B, Call.argument(Count - 1), Amount) : Amount;
}

static Value *arrive(IRBuilderBase &B, const PTXCall &Call) {
  Value *Zero = B.getInt32(0), *Count = amount(B, Call), *Bytes = Zero;
  if (Call.Op.has(Mod::ExpectTx)) {
    Bytes = std::exchange(Count, B.getInt32(1));
    if (Call.Op.has(Mod::MulticastCluster32b))
      Count = ifOwnBlock(B, Call.argument(2), Count);
  }
  return update(B, Call.argument(0), Count,
                Call.Op.has(Mod::ArriveDrop) ? Count : Zero, Bytes);
}

/// Whether bit \p Field of the object differs from that of \p Other.
static Value *differs(IRBuilderBase &B, const PTXCall &Call, Value *Other,
                      unsigned Field) {
  Value *State =
      emitPTX(B,
              Call.Op.has(Mod::Relaxed) ? "ld.relaxed.cta.shared.b64"
                                        : "ld.acquire.cta.shared.b64",
              B.getInt64Ty(), {inShared(B, Call.argument(0))});
  return B.CreateIsNotNull(
      B.CreateAnd(B.CreateXor(State, Other), uint64_t(1) << Field));
}

/// A phase is complete once the object's parity is no longer that phase's.
static Values wait(IRBuilderBase &B, const PTXCall &Call) {
  Value *Awaited = Call.argument(1);
  if (Call.Op.has(Mod::Parity))
    Awaited = B.CreateShl(B.CreateZExt(Awaited, B.getInt64Ty()), field::Phase);
  Values Results{differs(B, Call, Awaited, field::Phase)};
  // The report is always empty.
  if (auto *Ty = dyn_cast<StructType>(Call.Call->getType()))
    for (Type *Report : drop_begin(Ty->elements()))
      Results.push_back(Constant::getNullValue(Report));
  return Results;
}

static std::optional<Values> lowerCall(IRBuilderBase &B, const PTXCall &Call) {
  const ptx::Operation &Op = Call.Op;
  Value *Zero = B.getInt32(0);
  if (Op.opcode() == ptx::Opcode::Cp && Op.has(Mod::Arrive)) {
    // The copies are complete already. Without an arrival, this only releases.
    update(B, Call.argument(0), B.getInt32(Op.has(Mod::Noinc)), Zero, Zero);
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
        B.CreateAnd(B.CreateLShr(Call.argument(0), field::Pending),
                    field::CountMask),
        B.getInt32Ty())};

  if (Op.has(Mod::Init)) {
    Value *Count = B.CreateZExt(Call.argument(1), B.getInt64Ty());
    Value *Counts = B.CreateMul(
        Count, B.getInt64(1 << field::Pending | 1 << field::Expected));
    B.CreateStore(B.CreateOr(Counts, Layout), inShared(B, Call.argument(0)));
  } else if (Op.has(Mod::ExpectTx)) {
    update(B, Call.argument(0), Zero, Zero, amount(B, Call));
  } else if (Op.has(Mod::CompleteTx)) {
    completeTransaction(B, Call.argument(0), amount(B, Call));
  } else if (!Op.has(Mod::Inval)) {
    return std::nullopt;
  }
  return Values();
}

bool MBarriersPass::lower(Module &M, ModuleAnalysisManager &AM) {
  return replacePTXCalls(Census::of(M, AM), lowerCall);
}
