//===- Memory.cpp - Loads, stores and atomics -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// llc has no ordered loads or stores and drops the scope of an atomic, so the
// forms with an order or a scope of their own stay PTX calls.
//
//===----------------------------------------------------------------------===//

#include "Expand.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/IR/Scopes.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Mod;
using ptx::Opcode;

static Align naturalAlignment(const ptx::Operation &Op) {
  return Align(bitsOf(Op.type()) / 8 * Op.vectorWidth());
}

template <typename AccessT>
static void applyCacheOperator(const ptx::Operation &Op, AccessT *Access) {
  if (Op.hasAny(Mod::Cg, Mod::Wt) && !Op.has(Mod::Nc) &&
      is_contained({nvvm::Generic, nvvm::Global},
                   Access->getPointerAddressSpace())) {
    Access->setVolatile(true);
    marks::CacheHint.set(*Access);
  }
  if (!Op.hasAny(Mod::Cs, Mod::Lu, Mod::L1EvictFirst, Mod::L1NoAllocate))
    return;
  LLVMContext &Context = Access->getContext();
  Constant *One = ConstantInt::get(Type::getInt32Ty(Context), 1);
  Access->setMetadata(LLVMContext::MD_nontemporal,
                      MDNode::get(Context, ConstantAsMetadata::get(One)));
}

static void load(IRBuilderBase &B, const ptx::Operation &Op, Value *Address,
                 Expansion &Results) {
  Type *T = exactType(B.getContext(), Op.type());
  unsigned Width = Op.vectorWidth();
  LoadInst *Load = B.CreateAlignedLoad(
      Width == 1 ? T : FixedVectorType::get(T, Width), Address,
      naturalAlignment(Op), Op.hasAny(Mod::Volatile, Mod::Cv));
  applyCacheOperator(Op, Load);
  for (unsigned I : seq(Width))
    Results.push_back(Width == 1 ? Load
                                 : B.CreateExtractElement(Load, B.getInt32(I)));
}

static void store(IRBuilderBase &B, const ptx::Operation &Op, Value *Address,
                  Arguments Elements) {
  Type *T = exactType(B.getContext(), Op.type());
  unsigned Width = Op.vectorWidth();
  Value *Stored = nullptr;
  if (Width == 1) {
    Stored = reinterpret(B, Elements[0], T);
  } else {
    Stored = PoisonValue::get(FixedVectorType::get(T, Width));
    for (unsigned I : seq(Width))
      Stored = B.CreateInsertElement(Stored, reinterpret(B, Elements[I], T),
                                     B.getInt32(I));
  }
  applyCacheOperator(Op,
                     B.CreateAlignedStore(Stored, Address, naturalAlignment(Op),
                                          Op.has(Mod::Volatile)));
}

/// Returns the old value, or null for a form that LLVM has no equal of.
static Value *atomic(IRBuilderBase &B, const ptx::Operation &Op,
                     Arguments Args) {
  if (!isScalarInteger(Op.type()) ||
      !is_contained({32U, 64U}, bitsOf(Op.type())) ||
      Op.hasAny(Mod::Cta, Mod::Cluster, Mod::Sys))
    return nullptr;
  constexpr AtomicOrdering Relaxed = AtomicOrdering::Monotonic;
  SyncScope::ID Device = syncScope(B.getContext(), Scope::Device);
  if (Op.has(Mod::Cas))
    return B.CreateExtractValue(B.CreateAtomicCmpXchg(Args[0], Args[1], Args[2],
                                                      naturalAlignment(Op),
                                                      Relaxed, Relaxed, Device),
                                0);
  bool Signed = isSigned(Op.type());
  const std::pair<Mod, AtomicRMWInst::BinOp> Kinds[] = {
      {Mod::Add, AtomicRMWInst::Add},
      {Mod::And, AtomicRMWInst::And},
      {Mod::Or, AtomicRMWInst::Or},
      {Mod::Xor, AtomicRMWInst::Xor},
      {Mod::Exch, AtomicRMWInst::Xchg},
      {Mod::Min, Signed ? AtomicRMWInst::Min : AtomicRMWInst::UMin},
      {Mod::Max, Signed ? AtomicRMWInst::Max : AtomicRMWInst::UMax}};
  for (auto [Name, Kind] : Kinds)
    if (Op.has(Name))
      return B.CreateAtomicRMW(Kind, Args[0], Args[1], naturalAlignment(Op),
                               Relaxed, Device);
  return nullptr;
}

bool ptx2spv::expandMemory(IRBuilderBase &B, const ptx::Operation &Op,
                           Arguments Args, Expansion &Results) {
  if (Op.hasAny(Mod::Acquire, Mod::Release, Mod::AcqRel, Mod::Async, Mod::Bulk))
    return false;

  if (Op.opcode() == Opcode::Atom || Op.opcode() == Opcode::Red) {
    Value *Old = atomic(B, Op, Args);
    if (Old && Op.opcode() == Opcode::Atom)
      Results.push_back(Old);
    return Old;
  }

  if (Op.has(Mod::Relaxed))
    return false;
  if (Op.opcode() == Opcode::St)
    store(B, Op, Args[0], Args.drop_front());
  else
    load(B, Op, Args[0], Results);
  return true;
}
