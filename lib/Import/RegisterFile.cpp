//===- RegisterFile.cpp - PTX registers as SSA values ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RegisterFile.h"
#include "Expand.h"
#include "ptx2spv/IR/Promote.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace ptx2spv;

unsigned RegisterFile::add(unsigned Bits) {
  Slots.push_back({.Bits = Bits});
  return Slots.size() - 1;
}

void RegisterFile::beginRun() {
  RunStart = B.GetInsertBlock();
  ++Run;
}

AllocaInst *RegisterFile::allocate(Type *T, Align Alignment) {
  auto *Alloca = new AllocaInst(T, /*AddrSpace=*/0, nullptr, Alignment);
  BasicBlock &Entry = F.getEntryBlock();
  Alloca->insertInto(&Entry, Entry.begin());
  return Allocas.emplace_back(Alloca);
}

Value *RegisterFile::read(unsigned Register, Type *Hint) {
  Slot &S = Slots[Register];
  if (S.Run == Run)
    return S.Latest;
  if (!S.Home)
    S.Home = allocate(
        Hint->getPrimitiveSizeInBits() == S.Bits ? Hint : B.getIntNTy(S.Bits),
        Align(1));
  // At the start of the run, the load dominates all of it.
  auto *Load = new LoadInst(S.Home->getAllocatedType(), S.Home, "",
                            /*isVolatile=*/false, Align(1));
  Load->insertInto(RunStart, RunStart->begin());
  S.Run = Run;
  return S.Latest = Load;
}

void RegisterFile::write(unsigned Register, Value *V) {
  if (Guarded) {
    GuardedWrites.emplace_back(Register, V);
    return;
  }
  Slot &S = Slots[Register];
  S.Run = Run;
  S.Latest = V;
  if (S.LastWrite && Writes[S.LastWrite - 1].Block == B.GetInsertBlock()) {
    Writes[S.LastWrite - 1].Written = V;
    return;
  }
  Writes.push_back({Register, V, B.GetInsertBlock()});
  S.LastWrite = Writes.size();
}

void RegisterFile::endGuarded(function_ref<Value *(Value *, Value *)> Join) {
  Guarded = false;
  for (auto &[Register, V] : GuardedWrites)
    V = Join(V, read(Register, V->getType()));
  for (auto [Register, V] : GuardedWrites)
    write(Register, V);
  GuardedWrites.clear();
}

void RegisterFile::storeLiveValues() {
  for (const Write &W : Writes)
    if (AllocaInst *Home = Slots[W.Register].Home) {
      B.SetInsertPoint(W.Block->getTerminator());
      B.CreateAlignedStore(reinterpret(B, W.Written, Home->getAllocatedType()),
                           Home, Align(1));
    }
}

bool RegisterFile::promote() {
  EliminateUnreachableBlocks(F);
  erase_if(Allocas, [](AllocaInst *A) {
    return !isAllocaPromotable(A) ||
           !all_of(A->users(), IsaPred<LoadInst, StoreInst>);
  });
  if (Allocas.empty())
    return true;
  DominatorTree Dominators(F);
  return promoteVariables(Allocas, Dominators);
}
