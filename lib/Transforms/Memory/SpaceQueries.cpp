//===- SpaceQueries.cpp - isspacep ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenCL's `to_local` cannot answer `isspacep`: on CPUs it says yes to any
// address. Comparing ranges cannot either, because a kernel does not know where
// its dynamic shared memory or its callers' stack objects end.
//
// So in the rare module that asks about an address of unknown origin, generic
// addresses carry their space in bits 58 to 60. A cast to generic sets them,
// and they are restored before the address is used. On devices those bits are
// copies of bit 57: addresses have at most 57 bits, and GPUs that tag generic
// pointers themselves use the top three.
//
//===----------------------------------------------------------------------===//

#include "Passes.h"
#include "Rewriting.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Support/NVVM.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
/// A global address keeps its own bits, which are all 0 or all 1.
enum Tag : uint64_t { Global, Shared, Local, Const, Param };
} // namespace

static constexpr unsigned TagShift = 58;
static constexpr uint64_t TagMask = 7ULL << TagShift;

static Tag tagOf(unsigned Space) {
  switch (Space) {
  case nvvm::Shared:
    return Shared;
  case nvvm::Local:
    return Local;
  case nvvm::Const:
    return Const;
  case nvvm::Param:
    return Param;
  default:
    return Global;
  }
}

static Value *answer(IRBuilderBase &B, ptx::Space Asked, Value *Found) {
  switch (Asked) {
  case ptx::Space::Shared:
    return B.CreateICmpEQ(Found, B.getInt64(Shared));
  case ptx::Space::Local:
    return B.CreateICmpEQ(Found, B.getInt64(Local));
  case ptx::Space::Const:
    return B.CreateICmpEQ(Found, B.getInt64(Const));
  case ptx::Space::Param:
    return B.CreateICmpEQ(Found, B.getInt64(Param));
  default:
    // The parameters' window is inside the global one.
    return B.CreateICmpUGT(B.CreateSub(Found, B.getInt64(Shared)),
                           B.getInt64(Const - Shared));
  }
}

static std::optional<Tag> knownTag(Value *Address) {
  auto *Number = dyn_cast<PtrToIntInst>(Address);
  if (!Number)
    return std::nullopt;
  if (Number->getPointerAddressSpace() == nvvm::Global)
    return Global;
  auto *Cast = dyn_cast<AddrSpaceCastInst>(Number->getPointerOperand());
  if (!Cast || Cast->getDestAddressSpace() != nvvm::Generic)
    return std::nullopt;
  return tagOf(Cast->getSrcAddressSpace());
}

static Value *withTagBits(IRBuilderBase &B, Value *Address, Value *Bits,
                          Type *Ty) {
  return B.CreateBitOrPointerCast(
      B.CreateOr(B.CreateAnd(Address, ~TagMask), Bits), Ty);
}

/// Whether the device reads the address in \p U, and not just its bits.
static bool reachesDevice(const Use &U) {
  if (isa<Constant>(U))
    return false;
  // A `cvta.to.global` has become this.
  if (const auto *Cast = dyn_cast<IntToPtrInst>(U.getUser()))
    return Cast->getAddressSpace() == nvvm::Global &&
           U->getType()->isIntegerTy(64);
  if (U->getType() != PointerType::get(U->getContext(), nvvm::Generic))
    return false;
  const auto *Call = dyn_cast<CallInst>(U.getUser());
  return isAccessedAddress(U) || isa<AddrSpaceCastInst>(U.getUser()) ||
         (Call && Call->getCalledFunction() &&
          Call->getCalledFunction()->isDeclaration());
}

static void tagAddresses(Function &F) {
  SmallVector<AddrSpaceCastInst *> Casts;
  SmallVector<Use *> Uses;
  for (Instruction &I : instructions(F)) {
    if (auto *Cast = dyn_cast<AddrSpaceCastInst>(&I);
        Cast && Cast->getDestAddressSpace() == nvvm::Generic &&
        tagOf(Cast->getSrcAddressSpace()) != Global)
      Casts.push_back(Cast);
    for (Use &U : I.operands())
      if (reachesDevice(U))
        Uses.push_back(&U);
  }

  InstructionBuilder B(F.getContext());
  for (AddrSpaceCastInst *Cast : Casts) {
    moveAfterDefinition(B, *Cast, F);
    Value *Address = B.CreatePtrToInt(Cast, B.getInt64Ty());
    Value *Tagged = withTagBits(
        B, Address, B.getInt64(tagOf(Cast->getSrcAddressSpace()) << TagShift),
        Cast->getType());
    Cast->replaceUsesWithIf(Tagged,
                            [&](Use &U) { return U.getUser() != Address; });
  }
  for (Use *U : Uses) {
    B.SetInsertPoint(cast<Instruction>(U->getUser()));
    Value *Address = B.CreateBitOrPointerCast(*U, B.getInt64Ty());
    Value *Copies = B.CreateAShr(B.CreateShl(Address, 64 - TagShift), 63);
    *U = withTagBits(B, Address, B.CreateAnd(Copies, TagMask),
                     U->get()->getType());
  }
}

bool SpaceQueriesPass::lower(Module &M, ModuleAnalysisManager &AM) {
  bool NeedsTags = false;
  SetVector<Function *> Asking;
  for (const PTXCall &Query : Census::of(M, AM).ptxCalls()) {
    if (Query.Op.opcode() != ptx::Opcode::Isspacep)
      continue;
    IRBuilder<> B(Query.Call);
    Value *Address = Query.argument(0);
    if (Address->getType()->isPointerTy())
      Address = B.CreatePtrToInt(Address, B.getInt64Ty());
    Value *Found;
    if (!Address->getType()->isIntegerTy(64)) {
      refuse(*Query.Call, "32-bit generic addresses are not supported");
      continue;
    }
    if (std::optional<Tag> Known = knownTag(Address)) {
      Found = B.getInt64(*Known);
    } else {
      if (Options.Linkable)
        refuse(*Query.Call, "a linkable module cannot tell which state space "
                            "this generic address is in");
      Found = B.CreateLShr(B.CreateAnd(Address, TagMask), TagShift);
      NeedsTags = true;
    }
    Asking.insert(Query.Call->getFunction());
    Query.replaceWith(answer(B, Query.Op.space(), Found));
  }
  for (Function *F : Asking)
    removeDeadInstructions(*F);
  if (NeedsTags)
    for (Function &F : M)
      tagAddresses(F);
  return !Asking.empty();
}
