//===- Scopes.cpp - The threads that an atomic orders ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/IR/Scopes.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace ptx2spv;

/// A name for each Scope.
static constexpr StringLiteral Names[] = {"singlethread", "block", "cluster",
                                          "device", "sys"};

/// \p Default is the scope that goes without a name.
static Scope readScope(const Instruction &Atomic, Scope Default) {
  std::optional<SyncScope::ID> ID = getAtomicSyncScopeID(&Atomic);
  if (ID == SyncScope::System)
    return Default;
  for (auto [Index, Name] : enumerate(Names))
    if (ID == Atomic.getContext().getOrInsertSyncScopeID(Name))
      return Scope(Index);
  return Scope::Device;
}

static SyncScope::ID spellScope(LLVMContext &Context, Scope S, Scope Default) {
  return Context.getOrInsertSyncScopeID(S == Default ? "" : Names[size_t(S)]);
}

SyncScope::ID ptx2spv::syncScope(LLVMContext &Context, Scope S) {
  return spellScope(Context, S, Scope::System);
}

Scope ptx2spv::scopeOf(const Instruction &Atomic) {
  return readScope(Atomic, Scope::System);
}

/// The scope that llc gives \p Atomic if it names none.
static Scope frontEndDefault(const Instruction &Atomic) {
  bool IsDevice =
      isa<AtomicRMWInst>(Atomic) ||
      (!PlainExchangeIsSystemWide && isa<AtomicCmpXchgInst>(Atomic));
  return IsDevice ? Scope::Device : Scope::System;
}

static void renameScopes(Function &F,
                         function_ref<SyncScope::ID(Instruction &)> Rename) {
  for (Instruction &I : instructions(F))
    if (I.isAtomic())
      TypeSwitch<Instruction *>(&I)
          .Case<LoadInst, StoreInst, FenceInst, AtomicRMWInst,
                AtomicCmpXchgInst>(
              [&](auto *Atomic) { Atomic->setSyncScopeID(Rename(I)); });
}

void ptx2spv::widenScopesForCluster(Function &F) {
  renameScopes(F, [&](Instruction &I) {
    Scope S = scopeOf(I);
    return syncScope(F.getContext(),
                     S == Scope::Thread ? S : std::max(S, Scope::Device));
  });
}

void ptx2spv::importScopes(Function &F) {
  renameScopes(F, [](Instruction &I) {
    return syncScope(I.getContext(), readScope(I, frontEndDefault(I)));
  });
}

void ptx2spv::exportScopes(Function &F) {
  renameScopes(F, [](Instruction &I) {
    return spellScope(I.getContext(), scopeOf(I), frontEndDefault(I));
  });
}

void ptx2spv::importLibraryScopes(Function &F) {
  renameScopes(F, [](Instruction &I) {
    return syncScope(I.getContext(), readScope(I, Scope::Device));
  });
}
