//===- Scopes.cpp - The threads that an atomic orders ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Scopes.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace ptx2spv;

/// A name for each Scope.
using Names = std::array<StringRef, 5>;
static constexpr Names Upstream = {"singlethread", "block", "cluster", "device",
                                   ""};
static constexpr Names FrontEnd = {"singlethread", "block", "cluster", "",
                                   "sys"};

static Scope scopeIn(const Names &Spelling, const Instruction &Atomic) {
  LLVMContext &Context = Atomic.getContext();
  for (const Names &Known : {Spelling, FrontEnd})
    for (auto [Index, Name] : enumerate(Known))
      if (getAtomicSyncScopeID(&Atomic) == Context.getOrInsertSyncScopeID(Name))
        return Scope(Index);
  return Scope::Device;
}

SyncScope::ID ptx2spv::syncScope(LLVMContext &Context, Scope S) {
  return Context.getOrInsertSyncScopeID(Upstream[size_t(S)]);
}

Scope ptx2spv::scopeOf(const Instruction &Atomic) {
  return scopeIn(Upstream, Atomic);
}

static void renameScopes(Function &F, const Names &From, const Names &To) {
  for (Instruction &I : instructions(F))
    if (I.isAtomic())
      TypeSwitch<Instruction *>(&I)
          .Case<LoadInst, StoreInst, FenceInst, AtomicRMWInst,
                AtomicCmpXchgInst>([&](auto *Atomic) {
            Atomic->setSyncScopeID(F.getContext().getOrInsertSyncScopeID(
                To[size_t(scopeIn(From, I))]));
          });
}

void ptx2spv::importScopes(Function &F) { renameScopes(F, FrontEnd, Upstream); }

void ptx2spv::exportScopes(Function &F) { renameScopes(F, Upstream, FrontEnd); }
