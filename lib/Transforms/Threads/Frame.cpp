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
#include "ptx2spv/Transforms/Utils/Aggregates.h"
#include "ptx2spv/Transforms/Utils/Frames.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include <queue>

using namespace llvm;
using namespace ptx2spv;

namespace {
class Spiller {
public:
  Spiller(Function &F, const BlockOrder &Order, Value *Frame)
      : Order(Order), Frame(Frame), Entry(F.getEntryBlock().getTerminator()),
        Layout(F.getDataLayout()) {}

  Restorer keep(IRBuilderBase &B, Instruction &I, ArrayRef<Use *> Lost);

  FrameLayout Used = {0, Align(4)};

private:
  unsigned lastPosition(Instruction &I, ArrayRef<Use *> Uses) const;
  uint64_t takeSlot(Type *Ty, unsigned From, unsigned To);

  Value *address(uint64_t Offset);

  const BlockOrder &Order;
  Value *Frame;
  IRBuilder<> Entry;
  DenseMap<uint64_t, Value *> Addresses;
  const DataLayout &Layout;
  /// For each type, its slots as (last position in use, offset), earliest
  /// first.
  using Slot = std::pair<unsigned, uint64_t>;
  DenseMap<Type *, std::priority_queue<Slot, std::vector<Slot>, std::greater<>>>
      Slots;
};
} // namespace

Type *ptx2spv::storedType(Type *Ty, const DataLayout &Layout) {
  if (Ty->isPtrOrPtrVectorTy())
    return Layout.getIntPtrType(Ty);
  return Ty->isIntOrIntVectorTy(1) ? Ty->getWithNewBitWidth(8) : Ty;
}

Value *ptx2spv::toStored(IRBuilderBase &B, Value *V) {
  Type *Stored = storedType(V->getType(), B.GetInsertBlock()->getDataLayout());
  return V->getType()->isPtrOrPtrVectorTy() ? B.CreatePtrToInt(V, Stored)
                                            : B.CreateZExt(V, Stored);
}

Value *ptx2spv::fromStored(IRBuilderBase &B, Value *V, Type *Ty) {
  return Ty->isPtrOrPtrVectorTy() ? B.CreateIntToPtr(V, Ty)
                                  : B.CreateTrunc(V, Ty);
}

Value *Spiller::address(uint64_t Offset) {
  Value *&Address = Addresses[Offset];
  if (!Address)
    Address = Entry.CreateConstGEP1_64(Entry.getInt8Ty(), Frame, Offset);
  return Address;
}

/// A cast of a parameter is cheaper to repeat than to keep, and still shows
/// later passes where an address comes from.
static bool canRepeat(Value *V) {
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

static Value *repeat(IRBuilderBase &B, Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || I->getParent()->isEntryBlock())
    return V;
  Instruction *Copy = I->clone();
  Copy->setOperand(0, repeat(B, I->getOperand(0)));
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

Restorer Spiller::keep(IRBuilderBase &B, Instruction &I, ArrayRef<Use *> Lost) {
  if (canRepeat(&I))
    return [&I](IRBuilderBase &B) { return repeat(B, &I); };
  uint64_t Slot =
      takeSlot(storedType(I.getType(), Layout), Order.position(I.getParent()),
               lastPosition(I, Lost));
  disassemble(B, &I, [&](Value *V, const Leaf &L) {
    B.CreateStore(toStored(B, V), address(Slot + L.Offset));
  });
  return [this, &I, Slot](IRBuilderBase &B) {
    return assemble(B, I.getType(), [&](const Leaf &L) {
      return fromStored(
          B, B.CreateLoad(storedType(L.Ty, Layout), address(Slot + L.Offset)),
          L.Ty);
    });
  };
}

FrameLayout ptx2spv::spillToFrame(Function &F, const BlockOrder &Order,
                                  Value *Frame) {
  Spiller Slots(F, Order, Frame);
  spillLostValues(Order.blocks(), DominatorTree(F),
                  std::bind_front(&Spiller::keep, &Slots));
  return Slots.Used;
}
