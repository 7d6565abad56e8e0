//===- ElementIndices.cpp - Addresses as array indices --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// PTX counts bytes. A compiler that runs neighbouring threads as one vector
// then fails to see that they touch neighbouring elements, and gathers:
//
//   %bytes = mul i64 %i, 4
//   %p = getelementptr i8, ptr addrspace(1) %a, i64 %bytes
//   %x = load float, ptr addrspace(1) %p
//
// So %p becomes `getelementptr float, ptr addrspace(1) %a, i64 %i`, which also
// spares the Khronos translator a multiplication and a cast.
//
// A shared offset is 32 bits wide, and `4 * i` may wrap where `i` does not, so
// there only the thread's own index is taken out. That is small, and so is a
// valid offset, which leaves a rest that cannot have wrapped.
//
// SPIR-V's pointers have types, and the translator casts a base again for each
// use that disagrees with it. So such uses share one address of their own type.
// That, and constant indices, save more time than they take, so -O0 has them.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/DeadInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

/// The 64-bit `%tid.x` that \p V is the low half of, if it is.
static Value *threadIndexIn(Value *V) {
  auto *Cast = dyn_cast<TruncInst>(V);
  auto *Call = Cast ? dyn_cast<CallInst>(Cast->getOperand(0)) : nullptr;
  if (Call && V->getType()->isIntegerTy(32) &&
      spirv::calledBuiltin(*Call) == "BuiltInLocalInvocationId" &&
      match(Call->getArgOperand(0), m_Zero()))
    return Call;
  return nullptr;
}

/// Matches `X * Factor` and `X << log2(Factor)`.
static bool isScaled(Value *V, Value *&X, uint64_t &Factor) {
  if (match(V, m_Mul(m_Value(X), m_ConstantInt(Factor))))
    return true;
  uint64_t Count = 0;
  if (!match(V, m_Shl(m_Value(X), m_ConstantInt(Count))) || Count > 31)
    return false;
  Factor = uint64_t(1) << Count;
  return true;
}

namespace {
class Indexer {
public:
  Indexer(Function &F, OptLevel Level)
      : F(F), Level(Level), B(F.getContext()) {}
  bool run();

private:
  static constexpr unsigned MaxDepth = 8;

  /// An offset as `Step * %tid.x + rest`.
  struct Stride {
    uint32_t Step = 0;
    Value *Thread = nullptr;
  };

  Stride strideOf(Value *Offset, unsigned Depth = 0);
  Value *restOf(Value *Offset);
  Value *rewrite(GetElementPtrInst &Address, Type *Element);
  void shareCasts();

  Function &F;
  OptLevel Level;
  IRBuilder<> B;
  DenseMap<Value *, Stride> Strides;
  DenseMap<Value *, Value *> Rests;
  SmallVector<GetElementPtrInst *> Indexed;
};
} // namespace

Indexer::Stride Indexer::strideOf(Value *Offset, unsigned Depth) {
  if (auto Known = Strides.find(Offset); Known != Strides.end())
    return Known->second;
  Stride Result;
  Value *X = nullptr, *Y = nullptr;
  uint64_t Factor = 0;
  if (Value *Thread = threadIndexIn(Offset)) {
    Result = {1, Thread};
  } else if (Depth < MaxDepth && isScaled(Offset, X, Factor)) {
    Result = strideOf(X, Depth + 1);
    Result.Step *= Factor;
  } else if (Depth < MaxDepth && match(Offset, m_Add(m_Value(X), m_Value(Y)))) {
    Stride First = strideOf(X, Depth + 1), Second = strideOf(Y, Depth + 1);
    Result = {First.Step + Second.Step,
              First.Step ? First.Thread : Second.Thread};
  }
  return Strides[Offset] = Result;
}

/// \p Offset for thread 0, computed beside it.
Value *Indexer::restOf(Value *Offset) {
  if (!Strides.lookup(Offset).Step)
    return Offset;
  if (threadIndexIn(Offset))
    return B.getInt32(0);
  if (Value *Known = Rests.lookup(Offset))
    return Known;
  auto *Operation = cast<BinaryOperator>(Offset);
  Value *X = restOf(Operation->getOperand(0));
  Value *Y = restOf(Operation->getOperand(1));
  if (Operation->getOpcode() == Instruction::Add && match(X, m_Zero()))
    return Y;
  if (Operation->getOpcode() == Instruction::Add && match(Y, m_Zero()))
    return X;
  return Rests[Offset] =
             IRBuilder<>(Operation).CreateBinOp(Operation->getOpcode(), X, Y);
}

Value *Indexer::rewrite(GetElementPtrInst &Address, Type *Element) {
  int64_t Size = F.getDataLayout().getTypeAllocSize(Element);
  Value *Base = Address.getPointerOperand();
  Value *Offset = Address.getOperand(1);
  auto Index = [&](Value *From, Value *Number) {
    return Indexed.emplace_back(
        B.Insert(GetElementPtrInst::Create(Element, From, Number)));
  };
  B.SetInsertPoint(&Address);

  if (auto *Bytes = dyn_cast<ConstantInt>(Offset))
    return Bytes->getSExtValue() % Size
               ? nullptr
               : Index(Base, B.getInt64(Bytes->getSExtValue() / Size));

  if (Level == OptLevel::O0)
    return nullptr;
  if (Offset->getType()->isIntegerTy(64)) {
    Value *Number = nullptr;
    uint64_t Factor = 0;
    if (!isScaled(Offset, Number, Factor) || Factor != uint64_t(Size))
      return nullptr;
    Value *Narrow = nullptr;
    if (match(Number, m_ZExtOrSExt(m_Value(Narrow))) && threadIndexIn(Narrow))
      Number = threadIndexIn(Narrow);
    return Index(Base, Number);
  }

  if (Address.getAddressSpace() != spirv::Local ||
      !Offset->getType()->isIntegerTy(32))
    return nullptr;
  Stride S = strideOf(Offset);
  if (S.Step != Size)
    return nullptr;
  if (Value *Rest = restOf(Offset); !match(Rest, m_Zero()))
    Base = B.Insert(GetElementPtrInst::Create(B.getInt8Ty(), Base, Rest));
  return Index(Base, S.Thread);
}

/// Whether \p T is of more than a byte, and later passes keep it as it is.
static bool isPlainElement(Type *T) {
  auto *Vector = dyn_cast<FixedVectorType>(T);
  unsigned Bits = T->getScalarSizeInBits();
  return (is_contained({16U, 32U, 64U}, Bits) || (Vector && Bits == 8)) &&
         (!Vector || is_contained({2U, 4U}, Vector->getNumElements()));
}

/// What is accessed at \p Address, or at the addresses made from it.
static Type *elementAt(GetElementPtrInst &Address) {
  for (User *U : Address.users()) {
    Type *T = nullptr;
    if (getLoadStorePointerOperand(U) == &Address)
      T = getLoadStoreType(U);
    else if (auto *Next = dyn_cast<GetElementPtrInst>(U))
      T = Next->getSourceElementType();
    if (T && isPlainElement(T))
      return T;
  }
  return nullptr;
}

/// Whether the translator is likely to give \p Base a type other than
/// \p Element. A parameter takes the type of its first use.
static bool needsCast(Value *Base, Type *Element) {
  if (auto *Address = dyn_cast<GetElementPtrInst>(Base))
    return Address->getSourceElementType() != Element;
  return isa<GlobalVariable, AllocaInst, PHINode>(Base);
}

void Indexer::shareCasts() {
  MapVector<std::pair<Value *, Type *>, SmallVector<Instruction *, 4>> Uses;
  for (GetElementPtrInst *Address : Indexed) {
    std::pair Key(Address->getPointerOperand(),
                  Address->getSourceElementType());
    if (needsCast(Key.first, Key.second))
      Uses[Key].push_back(Address);
  }
  for (auto &[Key, Addresses] : Uses) {
    // The shared address is itself two instructions.
    if (Addresses.size() < 3)
      continue;
    auto [Base, Element] = Key;
    moveAfterDefinition(B, *Base, F);
    Value *Typed =
        B.Insert(GetElementPtrInst::Create(Element, Base, B.getInt64(0)));
    for (Instruction *Address : Addresses)
      Address->setOperand(0, Typed);
  }
}

bool Indexer::run() {
  SmallVector<Value *> Offsets;
  // Backwards, so that an address knows what those made from it point to.
  for (BasicBlock &Block : reverse(F))
    for (Instruction &I : make_early_inc_range(reverse(Block))) {
      auto *Address = dyn_cast<GetElementPtrInst>(&I);
      if (!Address || !Address->getSourceElementType()->isIntegerTy(8) ||
          Address->getNumIndices() != 1 || Address->getType()->isVectorTy() ||
          Address->getOperand(1)->getType()->getIntegerBitWidth() > 64)
        continue;
      Type *Element = elementAt(*Address);
      if (Value *New = Element ? rewrite(*Address, Element) : nullptr) {
        Offsets.push_back(Address->getOperand(1));
        Address->replaceAllUsesWith(New);
        Address->eraseFromParent();
      }
    }
  shareCasts();
  removeDeadInstructions(Offsets);
  return !Offsets.empty();
}

bool ElementIndicesPass::lower(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (Function &F : M)
    Changed |= Indexer(F, Options.Optimize).run();
  return Changed;
}
