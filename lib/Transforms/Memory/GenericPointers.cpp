//===- GenericPointers.cpp - A branch for each window ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Some devices lack generic pointers, and others compile them wrongly. So one
// whose origin is still unknown is a global pointer or a number in a window,
// and each access through it tests which:
//
//   %v = load i32, ptr %p
//
// becomes
//
//   %a = ptrtoint ptr %p to i64
//   %v = %a in the shared window ? load i32, (inttoptr %a to ptr addrspace(3))
//                                : load i32, ptr %p
//
// A window is open in a kernel only if the kernel casts one of its addresses to
// generic. Most open none, and so have no branch. A function gets a copy for
// each set of windows that it is called with, so that no kernel pays for
// another's.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "ptx2spv/Transforms/Utils/Windows.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;

/// A set of windows, with a bit for each of these.
using WindowSet = unsigned;
static constexpr unsigned WindowSpaces[] = {nvvm::Shared, nvvm::Local,
                                            nvvm::Param};

static WindowSet setOf(unsigned Space) {
  return 1U << (find(WindowSpaces, Space) - WindowSpaces);
}

/// Turns \p Cast into arithmetic, and returns the window that this opens.
static WindowSet lowerCast(AddrSpaceCastInst &Cast) {
  unsigned From = Cast.getSrcAddressSpace(), To = Cast.getDestAddressSpace();
  if ((!hasWindow(From) && !hasWindow(To)) ||
      (isLocalSpace(From) && isLocalSpace(To)))
    return 0;
  if (Cast.getType()->isVectorTy()) {
    refuse(Cast, "a cast of a vector of addresses is not supported here");
    return 0;
  }
  InstructionBuilder B(&Cast);
  Value *Address = B.CreatePtrToInt(Cast.getPointerOperand(), B.getInt64Ty());
  Address =
      hasWindow(To)
          ? B.CreateTrunc(Address, B.getInt32Ty())
          : B.CreateAdd(Address, B.getInt64(uint64_t{windowOf(From)} << 32));
  Cast.replaceAllUsesWith(B.CreateIntToPtr(Address, Cast.getType()));
  Cast.eraseFromParent();
  return hasWindow(To) ? 0 : setOf(From);
}

/// The windows among \p Open that \p U may access.
static WindowSet windowsAt(const Use &U, WindowSet Open) {
  if (!U->getType()->isPointerTy() || isa<Constant>(U) || !isAccessedAddress(U))
    return 0;
  unsigned Space = U->getType()->getPointerAddressSpace();
  if (Space == nvvm::Generic)
    return Open;
  // The manual lets a kernel read its parameters as global memory.
  Open &= setOf(nvvm::Param);
  if (!Open || Space != nvvm::Global || !isa<LoadInst, CallInst>(U.getUser()))
    return 0;
  const Value *Object = getUnderlyingObject(U);
  const auto *Parameter = dyn_cast<Argument>(Object);
  return isa<GlobalVariable>(Object) ||
                 (Parameter && isKernel(*Parameter->getParent()) &&
                  !Parameter->hasByValAttr())
             ? 0
             : Open;
}

/// Branches on the window of each operand of \p Access from \p First on.
static void dispatch(Instruction &Access, WindowSet Open, unsigned First = 0) {
  for (Use &U : drop_begin(Access.operands(), First)) {
    WindowSet Possible = windowsAt(U, Open);
    if (!Possible)
      continue;
    InstructionBuilder B(&Access);
    Value *Address = B.CreatePtrToInt(U, B.getInt64Ty());
    for (unsigned Space : WindowSpaces) {
      if (!(Possible & setOf(Space)))
        continue;
      B.SetInsertPoint(&Access);
      Instruction &Copy = runCopyIf(isInWindow(B, Address, Space), Access);
      B.SetInsertPoint(&Copy);
      Copy.setOperand(U.getOperandNo(),
                      B.CreateIntToPtr(Address, B.getPtrTy(Space)));
      if (auto *Call = dyn_cast<IntrinsicInst>(&Copy))
        redeclareIntrinsic(*Call);
      dispatch(Copy, Open, U.getOperandNo() + 1);
    }
  }
}

static SmallVector<Instruction *> findAccesses(Function &F, WindowSet Open) {
  SmallVector<Instruction *> Accesses;
  for (Instruction &I : instructions(F))
    if (I.mayReadOrWriteMemory() &&
        any_of(I.operands(), [&](Use &U) { return windowsAt(U, Open); }))
      Accesses.push_back(&I);
  return Accesses;
}

/// A device's own code would take an address in a window for a global one.
static void checkBuiltin(CallInst &Call) {
  if (spirv::calledBuiltin(Call).empty())
    return;
  for (Use &U : Call.args())
    if (U->getType() == PointerType::get(Call.getContext(), nvvm::Generic) &&
        !isAccessedAddress(U))
      refuse(Call, "this function cannot be given a generic address");
}

bool GenericPointersPass::lower(Module &M, ModuleAnalysisManager &) {
  if (Options.Linkable)
    return false;
  SmallVector<Function *> Order = functionsCalleesFirst(M);

  // What each function opens, itself or through those that it calls.
  DenseMap<Function *, WindowSet> Open;
  WindowSet Anywhere = 0;
  for (Function *F : Order) {
    WindowSet Own = Open.lookup(F);
    for (Instruction &I : make_early_inc_range(instructions(*F)))
      if (auto *Cast = dyn_cast<AddrSpaceCastInst>(&I))
        Own |= lowerCast(*Cast);
      else if (auto *Call = dyn_cast<CallInst>(&I))
        checkBuiltin(*Call);
    Open[F] = Own;
    for (CallInst *Call : callsOf(*F))
      Open[Call->getFunction()] |= Own;
    Anywhere |= Own;
  }
  if (!Anywhere)
    return true;

  SmallPtrSet<Function *, 16> Branching;
  for (Function *F : Order)
    if (Branching.contains(F) || !findAccesses(*F, Anywhere).empty()) {
      Branching.insert(F);
      for (CallInst *Call : callsOf(*F))
        Branching.insert(Call->getFunction());
    }

  // From here on, Open holds what is open while a function runs.
  for (Function *F : reverse(Order)) {
    if (!Branching.contains(F))
      continue;
    auto OpenAt = [&](CallInst &Call) {
      return Open.lookup(Call.getFunction());
    };
    for (Function *Copy : copyForCallers(*F, [&](CallInst &A, CallInst &B) {
           return OpenAt(A) == OpenAt(B);
         })) {
      SmallVector<CallInst *> Calls = callsOf(*Copy);
      WindowSet Windows = Calls.empty() ? Open.lookup(F) : OpenAt(*Calls[0]);
      Open[Copy] = Windows;
      // Last first, so that no instruction changes blocks twice.
      SmallVector<Instruction *> Accesses = findAccesses(*Copy, Windows);
      for (Instruction *Access : reverse(Accesses))
        dispatch(*Access, Windows);
    }
  }
  return true;
}
