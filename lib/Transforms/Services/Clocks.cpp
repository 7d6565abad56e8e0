//===- Clocks.cpp - %clock and %globaltimer -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The devices have no clock that a kernel can read. A counter that each read
// advances keeps what programs rely on: time never runs backwards, between
// threads either, and a loop that waits for it ends.
//
//   %t = %clock64   =>   %t = atomicrmw add @__ptx2spv_clock, 256
//
//===----------------------------------------------------------------------===//

#include "ServiceCalls.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/Scopes.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Variables.h"

using namespace llvm;
using namespace ptx2spv;

/// Large enough that long waits end soon, and small enough that the 32-bit
/// clocks wrap only after millions of reads.
static constexpr uint64_t TicksPerRead = 256;

static void lowerRead(Instruction &Read, SpecialRegister Clock) {
  IRBuilder<> B(&Read);
  Value *Counter = getOrCreateGlobal(*Read.getModule(), ClockVariable,
                                     B.getInt64Ty(), Align(8));
  Value *Step = B.getInt64(TicksPerRead);
  // Programs take a time of 0 for "not measured".
  Value *Time =
      B.CreateAdd(B.CreateAtomicRMW(AtomicRMWInst::Add, Counter, Step, Align(8),
                                    AtomicOrdering::Monotonic,
                                    syncScope(B.getContext(), Scope::Device)),
                  Step);
  if (Clock == SpecialRegister::ClockHi ||
      Clock == SpecialRegister::GlobaltimerHi)
    Time = B.CreateLShr(Time, 32);
  noteEmulation(*Read.getFunction(), "clock");
  Read.replaceAllUsesWith(B.CreateTrunc(Time, Read.getType()));
  Read.eraseFromParent();
}

bool ClocksPass::lower(Module &M, ModuleAnalysisManager &AM) {
  bool Changed = false;
  for (Instruction *I : RareInstructions::of(M, AM).all()) {
    std::optional<RegisterRead> Read = matchSpecialRegister(*I);
    if (Read && isClock(Read->Register)) {
      lowerRead(*I, Read->Register);
      Changed = true;
    }
  }
  return Changed;
}
