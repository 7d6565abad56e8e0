//===- Frame.cpp - What a thread keeps while it waits ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A value is stored once, where it is defined, and loaded in the blocks that
// need it after a resumption. That is linear in the size of the kernel, which
// saving everything live at each meeting is not. Values whose lives do not
// overlap share a slot, so the frame stays small however many meetings there
// are.
//
//===----------------------------------------------------------------------===//

#include "Frame.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include <queue>

using namespace llvm;
using namespace ptx2spv;

BlockOrder::BlockOrder(Function &F) {
  Loops.compute(F);
  // For each loop, its own blocks and the headers of its children.
  DenseMap<const Cycle *, SmallVector<BasicBlock *>> Parts;
  auto LoopHeadedBy = [&](BasicBlock *BB) {
    const Cycle *Loop = Loops.getCycle(BB);
    return Loop && Loop->getHeader() == BB ? Loop : nullptr;
  };
  for (BasicBlock *BB : post_order(&F)) {
    const Cycle *Headed = LoopHeadedBy(BB);
    Parts[Headed ? Headed->getParentCycle() : Loops.getCycle(BB)].push_back(BB);
  }

  SmallVector<BasicBlock *> Stack = Parts[nullptr];
  while (!Stack.empty()) {
    BasicBlock *BB = Stack.pop_back_val();
    Positions[BB] = Blocks.size();
    Blocks.push_back(BB);
    if (const Cycle *Loop = LoopHeadedBy(BB))
      append_range(Stack, Parts[Loop]);
  }
}

uint64_t Area::add(uint64_t Bytes, Align At) {
  uint64_t Offset = alignTo(Size, At);
  Size = Offset + Bytes;
  Alignment = std::max(Alignment, At);
  return Offset;
}

namespace {
class Spiller {
public:
  Spiller(Function &F, const BlockOrder &Order, Value *Frame)
      : Order(Order), Frame(Frame), Entry(F.getEntryBlock().getTerminator()),
        Layout(F.getDataLayout()), Dominators(F), B(F.getContext()) {}
  Area run();

private:
  void spill(Instruction &I);
  bool canRepeat(Value *V) const;
  Value *repeat(Value *V);
  unsigned lastPosition(Instruction &I, ArrayRef<Use *> Uses) const;
  uint64_t takeSlot(Type *Ty, unsigned From, unsigned To);

  Type *storedType(Type *Ty) const;
  void store(Value *V, uint64_t Offset);
  Value *load(Type *Ty, uint64_t Offset);
  Value *address(uint64_t Offset);

  const BlockOrder &Order;
  Value *Frame;
  IRBuilder<> Entry;
  DenseMap<uint64_t, Value *> Addresses;
  const DataLayout &Layout;
  DominatorTree Dominators;
  IRBuilder<> B;
  Area Used;
  /// For each type, its slots as (last position in use, offset), earliest
  /// first.
  using Slot = std::pair<unsigned, uint64_t>;
  DenseMap<Type *, std::priority_queue<Slot, std::vector<Slot>, std::greater<>>>
      Slots;
};
} // namespace

/// The block at whose end, for a phi, or else within which \p U happens.
static BasicBlock *blockOf(const Use &U) {
  if (auto *Phi = dyn_cast<PHINode>(U.getUser()))
    return Phi->getIncomingBlock(U);
  return cast<Instruction>(U.getUser())->getParent();
}

/// The types and offsets of the members of an aggregate.
static SmallVector<std::pair<Type *, uint64_t>>
membersOf(Type *Ty, const DataLayout &DL) {
  SmallVector<std::pair<Type *, uint64_t>> Members;
  if (auto *Struct = dyn_cast<StructType>(Ty))
    for (auto [Index, Member] : enumerate(Struct->elements()))
      Members.emplace_back(Member,
                           DL.getStructLayout(Struct)->getElementOffset(Index));
  else
    for (uint64_t I = 0; I != Ty->getArrayNumElements(); ++I)
      Members.emplace_back(Ty->getArrayElementType(),
                           I * DL.getTypeAllocSize(Ty->getArrayElementType()));
  return Members;
}

/// Pointers are kept as integers, since their types will still change.
Type *Spiller::storedType(Type *Ty) const {
  if (Ty->isPtrOrPtrVectorTy())
    return Layout.getIntPtrType(Ty);
  return Ty->isIntOrIntVectorTy(1) ? Ty->getWithNewBitWidth(8) : Ty;
}

Value *Spiller::address(uint64_t Offset) {
  Value *&Address = Addresses[Offset];
  if (!Address)
    Address = Entry.CreateConstGEP1_64(B.getInt8Ty(), Frame, Offset);
  return Address;
}

void Spiller::store(Value *V, uint64_t Offset) {
  Type *Ty = V->getType();
  if (Ty->isAggregateType()) {
    for (auto [Index, Member] : enumerate(membersOf(Ty, Layout)))
      store(B.CreateExtractValue(V, Index), Offset + Member.second);
    return;
  }
  V = Ty->isPtrOrPtrVectorTy() ? B.CreatePtrToInt(V, storedType(Ty))
                               : B.CreateZExt(V, storedType(Ty));
  B.CreateStore(V, address(Offset));
}

Value *Spiller::load(Type *Ty, uint64_t Offset) {
  if (Ty->isAggregateType()) {
    Value *V = PoisonValue::get(Ty);
    for (auto [Index, Member] : enumerate(membersOf(Ty, Layout)))
      V = B.CreateInsertValue(V, load(Member.first, Offset + Member.second),
                              Index);
    return V;
  }
  Value *V = B.CreateLoad(storedType(Ty), address(Offset));
  return Ty->isPtrOrPtrVectorTy() ? B.CreateIntToPtr(V, Ty)
                                  : B.CreateTrunc(V, Ty);
}

/// A cast of a parameter is cheaper to repeat than to keep, and still shows
/// later passes where an address comes from.
bool Spiller::canRepeat(Value *V) const {
  for (unsigned Depth = 0; Depth != 4; ++Depth) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I || I->getParent()->isEntryBlock())
      return true;
    if (!isa<CastInst>(I))
      return false;
    V = I->getOperand(0);
  }
  return false;
}

Value *Spiller::repeat(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || I->getParent()->isEntryBlock())
    return V;
  Instruction *Copy = I->clone();
  Copy->setOperand(0, repeat(I->getOperand(0)));
  return B.Insert(Copy);
}

/// A value lives to its last use, and throughout any loop that uses it without
/// defining it.
unsigned Spiller::lastPosition(Instruction &I, ArrayRef<Use *> Uses) const {
  unsigned Last = 0;
  for (Use *U : Uses) {
    Last = std::max(Last, Order.position(blockOf(*U)));
    for (const Cycle *Loop = Order.loops().getCycle(blockOf(*U));
         Loop && !Loop->contains(I.getParent()); Loop = Loop->getParentCycle())
      Last = std::max(Last, Order.end(*Loop));
  }
  return Last;
}

uint64_t Spiller::takeSlot(Type *Ty, unsigned From, unsigned To) {
  auto &Queue = Slots[Ty];
  uint64_t Offset = 0;
  if (!Queue.empty() && Queue.top().first < From) {
    Offset = Queue.top().second;
    Queue.pop();
  } else {
    Offset = Used.add(Layout.getTypeAllocSize(Ty), Layout.getABITypeAlign(Ty));
  }
  Queue.emplace(To, Offset);
  return Offset;
}

void Spiller::spill(Instruction &I) {
  SmallVector<Use *> Lost;
  for (Use &U : I.uses())
    if (!Dominators.dominates(I.getParent(), blockOf(U)))
      Lost.push_back(&U);
  if (Lost.empty())
    return;

  std::optional<uint64_t> Offset;
  if (!canRepeat(&I)) {
    Offset = takeSlot(storedType(I.getType()), Order.position(I.getParent()),
                      lastPosition(I, Lost));
    B.SetInsertPoint(*I.getInsertionPointAfterDef());
    store(&I, *Offset);
  }
  SmallDenseMap<BasicBlock *, Value *> Restored;
  for (Use *U : Lost) {
    BasicBlock *BB = blockOf(*U);
    Value *&V = Restored[BB];
    if (!V) {
      B.SetInsertPoint(BB->getFirstInsertionPt());
      V = Offset ? load(I.getType(), *Offset) : repeat(&I);
    }
    U->set(V);
  }
}

Area Spiller::run() {
  SmallVector<Instruction *> Originals;
  for (BasicBlock *BB : Order.blocks())
    append_range(Originals, make_pointer_range(*BB));
  for (Instruction *I : Originals)
    spill(*I);
  return Used;
}

Area ptx2spv::spillToFrame(Function &F, const BlockOrder &Order, Value *Frame) {
  return Spiller(F, Order, Frame).run();
}
