//===- Places.cpp - Whose word a block waits at ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A scan waits at the places below its own. Their blocks have started only if
// places rise in the order in which blocks start. They do not if they count
// from the end of the grid, or if a block has several:
//
//   for (tile = blockIdx.x; tile < tiles; tile += gridDim.x)
//
//===----------------------------------------------------------------------===//

#include "Places.h"
#include "Loops.h"
#include "Meeting.h"
#include "Origin.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

static constexpr unsigned MaxDepth = 64;

namespace {
/// What a value rises with. It has none of these if it is alike in all blocks.
enum Term : unsigned {
  /// `blockIdx.x`, the other two, and `gridDim.x`.
  Column = 1,
  Row = 2,
  Width = 4,
  Ticket = 8,
  Unknown = 16,
};

class Terms {
public:
  explicit Terms(const CycleInfo &Loops) : Loops(Loops) {}
  unsigned of(Value *V);

private:
  unsigned ofAll(auto &&Values) {
    unsigned All = 0;
    for (Value *V : Values)
      All |= of(V);
    return All;
  }
  unsigned ofArgument(Argument &Parameter);
  unsigned ofLoad(LoadInst &Load);
  unsigned ofPhi(PHINode &Phi);
  unsigned ofInstruction(Instruction &I);

  const CycleInfo &Loops;
  DenseMap<Value *, unsigned> Known;
  unsigned Depth = 0;
};
} // namespace

static unsigned termsOf(RegisterRead Read) {
  bool IsX = Read.Component == RegisterRead::X;
  if (Read.Register == SpecialRegister::Ctaid)
    return IsX ? Column : Row;
  return Read.Register == SpecialRegister::Nctaid && IsX ? Width : 0;
}

unsigned Terms::ofArgument(Argument &Parameter) {
  if (isKernel(*Parameter.getParent()))
    return 0;
  return ofAll(map_range(callsOf(*Parameter.getParent()), [&](CallInst *Call) {
    return Call->getArgOperand(Parameter.getArgNo());
  }));
}

unsigned Terms::ofLoad(LoadInst &Load) {
  auto Split = [](Instruction &I) {
    return splitAddress(addressOf(I), I.getDataLayout());
  };
  // A block passes its place round in shared memory.
  Memory In = originOf(Load.getPointerOperand()).In;
  SmallVector<Value *> Stored;
  if (In <= Memory::Shared)
    for (Instruction &I : instructions(*Load.getFunction()))
      if (isa<StoreInst>(I) && Split(I) == Split(Load))
        Stored.push_back(I.getOperand(0));
  if (!Stored.empty())
    return ofAll(Stored);
  return In == Memory::Shared || of(Load.getPointerOperand()) ? Unknown : 0;
}

unsigned Terms::ofPhi(PHINode &Phi) {
  const Cycle *Loop = Loops.getCycle(Phi.getParent());
  bool WalksDown = Loop && int32_t(stepOf(&Phi, *Loop).value_or(0)) < 0;
  return ofAll(make_filter_range(Phi.incoming_values(), [&](Use &U) {
    return !WalksDown || !Loop->contains(Phi.getIncomingBlock(U));
  }));
}

static bool countsUp(Instruction &I) {
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  return Update && (Update->getOperation() == AtomicRMWInst::UIncWrap ||
                    (Update->getOperation() == AtomicRMWInst::Add &&
                     match(Update->getValOperand(), m_StrictlyPositive())));
}

static bool isSurelyPositive(Value *Factor) {
  match(Factor, m_ZExtOrSExt(m_Value(Factor)));
  return match(Factor, m_StrictlyPositive()) || matchSpecialRegister(*Factor);
}

unsigned Terms::ofInstruction(Instruction &I) {
  if (std::optional<RegisterRead> Read = matchSpecialRegister(I))
    return termsOf(*Read);
  if (I.isAtomic())
    return countsUp(I) ? Ticket : Unknown;
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return ofLoad(*Load);
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return ofPhi(*Phi);
  if (isa<SelectInst>(I))
    return ofAll(drop_begin(I.operand_values()));
  if (std::optional<Meeting> M = Meeting::match(I))
    return of(M->value());

  unsigned All = ofAll(I.operand_values());
  if (isa<CastInst, GetElementPtrInst, FreezeInst, ExtractValueInst,
          MinMaxIntrinsic>(I))
    return All;
  switch (I.getOpcode()) {
  case Instruction::Add:
  case Instruction::Or:
    return All;
  case Instruction::Mul:
    if (any_of(I.operand_values(), [&](Value *Factor) {
          return !of(Factor) && !isSurelyPositive(Factor);
        }))
      break;
    // This numbers the blocks of several rows.
    return All == (Row | Width) ? Row : All;
  case Instruction::Sub:
  case Instruction::Shl:
  case Instruction::LShr:
  case Instruction::AShr:
    if (!of(I.getOperand(1)))
      return All;
    break;
  default:
    break;
  }
  return All ? Unknown : 0;
}

unsigned Terms::of(Value *V) {
  if (!isa<Instruction, Argument>(V))
    return 0;
  // What depends on itself changes from turn to turn of a loop.
  if (auto [Entry, IsNew] = Known.try_emplace(V, Unknown);
      !IsNew || Depth == MaxDepth)
    return Entry->second;
  ++Depth;
  unsigned Found = isa<Argument>(V) ? ofArgument(*cast<Argument>(V))
                                    : ofInstruction(*cast<Instruction>(V));
  --Depth;
  return Known[V] = Found;
}

Place ptx2spv::placeOf(Value *Address, const CycleInfo &Loops) {
  unsigned Found = Terms(Loops).of(Address);
  if (Found == Ticket)
    return Place::ByTicket;
  return Found && !(Found & ~(Column | Row)) ? Place::ById : Place::Unordered;
}
