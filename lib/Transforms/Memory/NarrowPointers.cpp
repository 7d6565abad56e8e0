//===- NarrowPointers.cpp - Generic pointers of known origin --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An access through a generic pointer has to ask which space that is in. Where
// every origin of one is in the same space, this uses that space:
//
//   %g = addrspacecast ptr addrspace(3) %p to ptr
//   %q = getelementptr i8, ptr %g, i64 4
//   store i32 0, ptr %q
//
// becomes
//
//   %q = getelementptr i8, ptr addrspace(3) %p, i64 4
//   store i32 0, ptr addrspace(3) %q
//
// Unlike LLVM's InferAddressSpaces, it needs no target, and it follows pointers
// into the functions that they are passed to. A function that is given pointers
// to different spaces gets a copy for each.
//
//===----------------------------------------------------------------------===//

#include "SpaceInference.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/DeadInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace ptx2spv;

/// Bounds how much larger the copies can make a module.
static constexpr size_t MaxCopies = 64;

static bool isGeneric(const Type *Ty) {
  return Ty->isPointerTy() && Ty->getPointerAddressSpace() == nvvm::Generic;
}

static bool isInput(const Use &U) {
  return U.getUser()->getType()->isPointerTy() &&
         (isChoice(U) ||
          (isa<GetElementPtrInst>(U.getUser()) && U.getOperandNo() == 0));
}

/// Elsewhere, null may be an address that is in use.
static bool fitsNull(unsigned Space) { return Space == nvvm::Global; }

/// Whether the two spaces are one in SPIR-V.
static bool isSameMemory(unsigned Space, unsigned Other) {
  auto Memory = [](unsigned S) -> unsigned {
    return S == nvvm::Param ? nvvm::Local : S == nvvm::Const ? nvvm::Global : S;
  };
  return Memory(Space) == Memory(Other);
}

/// Whether the user of \p U means the same if given a pointer into \p Space.
static bool acceptsSpace(const Use &U, unsigned Space, const SpaceMap &Spaces) {
  User *I = U.getUser();
  if (isInput(U))
    return Spaces.contains(I);
  if (auto *Cast = dyn_cast<AddrSpaceCastInst>(I))
    return isSameMemory(Cast->getDestAddressSpace(), Space);
  if (isa<PtrToIntInst>(I))
    return Space == nvvm::Global;
  if (isa<ICmpInst>(I)) {
    Value *Other = I->getOperand(1 - U.getOperandNo());
    return isa<ConstantPointerNull>(Other) ? fitsNull(Space)
                                           : Spaces.lookup(Other) == Space;
  }
  return isAccessedAddress(U);
}

static void retypeConstants(User &I, Type *Ty) {
  for (Use &U : I.operands())
    if (isa<ConstantData>(U) && isGeneric(U->getType()))
      U = Constant::getNullValue(Ty);
}

/// Folds the casts that an earlier `cvta` of an unknown address leaves.
static void foldGlobalCasts(ArrayRef<Instruction *> Casts) {
  for (Instruction &I : make_pointee_range(Casts)) {
    auto *Source = dyn_cast<IntToPtrInst>(I.getOperand(0));
    if (!Source || !Source->getSrcTy()->isIntegerTy(64) ||
        !haveSameAddresses(Source->getAddressSpace(), nvvm::Global))
      continue;
    Value *Address = Source->getOperand(0);
    if (isa<PtrToIntInst>(I) && I.getType() == Address->getType())
      I.replaceAllUsesWith(Address);
    else if (isa<AddrSpaceCastInst>(I) &&
             I.getType()->getPointerAddressSpace() == nvvm::Global)
      I.replaceAllUsesWith(
          InstructionBuilder(&I).CreateIntToPtr(Address, I.getType()));
  }
}

static void narrowBody(Function &F) {
  SpaceMap Origins;
  SmallVector<Instruction *> Casts;
  for (Instruction &I : instructions(F)) {
    if (isa<AddrSpaceCastInst, PtrToIntInst>(I))
      Casts.push_back(&I);
    if (isa<AddrSpaceCastInst>(I) && isGeneric(I.getType()))
      Origins[&I] = cast<AddrSpaceCastInst>(I).getSrcAddressSpace();
  }
  SpaceMap Spaces = inferSpaces(std::move(Origins), isInput, fitsNull);

  // Each use is judged before any operand changes.
  SmallVector<Use *> Narrow, Wide;
  for (auto [V, Space] : Spaces)
    for (Use &U : V->uses())
      (acceptsSpace(U, Space, Spaces) ? Narrow : Wide).push_back(&U);

  InstructionBuilder B(F.getContext());
  for (auto [V, Space] : Spaces)
    if (!isa<AddrSpaceCastInst>(V)) {
      V->mutateType(B.getPtrTy(Space));
      retypeConstants(*cast<User>(V), V->getType());
    }

  DenseMap<Value *, Value *> Widened;
  for (Use *U : Wide) {
    if (isGeneric(U->get()->getType()))
      continue;
    Value *&Generic = Widened[*U];
    if (!Generic) {
      moveAfterDefinition(B, **U, F);
      Generic = B.CreateAddrSpaceCast(*U, B.getPtrTy(nvvm::Generic));
    }
    *U = Generic;
  }

  for (Use *U : Narrow)
    if (auto *Origin = dyn_cast<AddrSpaceCastInst>(*U))
      *U = Origin->getPointerOperand();
  for (Use *U : Narrow) {
    User *I = U->getUser();
    if (auto *Call = dyn_cast<IntrinsicInst>(I))
      redeclareIntrinsic(*Call);
    else if (isa<ICmpInst>(I))
      retypeConstants(*I, U->get()->getType());
    else if (isa<AddrSpaceCastInst>(I) && I->getType() == U->get()->getType())
      I->replaceAllUsesWith(*U);
  }
  foldGlobalCasts(Casts);
  removeDeadInstructions(to_vector_of<Value *>(Casts));
}

/// The type of the pointer that \p Argument was before it became generic.
static Type *sourceType(Value *Argument) {
  auto *Cast = dyn_cast<AddrSpaceCastInst>(Argument);
  return Cast && isGeneric(Cast->getType()) ? Cast->getSrcTy()
                                            : Argument->getType();
}

static bool passSameSpaces(CallInst &First, CallInst &Second) {
  return equal(map_range(First.args(), sourceType),
               map_range(Second.args(), sourceType));
}

static Function &narrowParameters(Function &F) {
  SmallVector<CallInst *> Calls = callsOf(F);
  SmallVector<Type *> Types(F.getFunctionType()->params());
  for (auto [Index, Ty] : enumerate(Types)) {
    auto Sources = map_range(Calls, [Index = Index](CallInst *Call) {
      return sourceType(Call->getArgOperand(Index));
    });
    if (isGeneric(Ty) && !Calls.empty() && all_equal(Sources))
      Ty = *Sources.begin();
  }
  return changeParameterSpaces(F, Types);
}

bool NarrowPointersPass::lower(Module &M, ModuleAnalysisManager &) {
  SmallVector<Function *> Order = functionsCalleesFirst(M);
  for (Function *F : reverse(Order)) {
    if (!hasOnlyKnownCallers(*F, Options.Linkable)) {
      narrowBody(*F);
      continue;
    }
    for (Function *Copy : copyForCallers(*F, passSameSpaces, MaxCopies))
      narrowBody(narrowParameters(*Copy));
  }
  return !Order.empty();
}
