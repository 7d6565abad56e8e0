//===- Bounds.cpp - Checks of where an access is --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Most addresses are an offset from one object, and need only be compared with
// its size, which a device can do for many threads at once:
//
//   store float %x, ptr %p   =>   %offset = %p - %buffer
//                                 if (%offset > %size - 4 || %offset & 3) stop
//                                 store float %x, ptr %p
//
// Loads at constant distances from each other share one check. Other addresses
// are looked up among all allocations.
//
//===----------------------------------------------------------------------===//

#include "Bounds.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Windows.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;
using namespace ptx2spv::checks;
using Kind = CheckedObject::Kind;

/// Whether only the low half of an address in \p Space counts.
static bool isNarrow(unsigned Space) {
  return hasWindow(Space) || Space == nvvm::Const;
}

Bounds::Bounds(Function &F, Sites &Table, Allocations &Allocated,
               const Variables &Named, const ExtentMap &Extents,
               const CheckOptions &Options)
    : DL(F.getDataLayout()), Table(Table), Allocated(Allocated), Named(Named),
      Extents(Extents), Options(Options), Traced(F) {
  for (BasicBlock &BB : F)
    findFollowers(BB);
}

/// Null unless \p A is in a space that its object can be reached through.
Value *Bounds::objectOf(const Access &A) const {
  Value *Object = Traced.of(A.Operand).Object;
  if (!Object && A.space() == nvvm::Shared)
    Object = Named.onlyShared();
  if (!Object)
    return nullptr;
  bool IsGeneric = A.space() == nvvm::Generic;
  switch (describeObject(*Object).Is) {
  case Kind::Buffer:
  case Kind::Global:
    return hasWindow(A.space()) ? nullptr : Object;
  case Kind::Shared:
  case Kind::DynamicShared:
    return (IsGeneric || A.space() == nvvm::Shared) && !Named.spansBlocks()
               ? Object
               : nullptr;
  case Kind::Local:
  case Kind::Parameter:
    return IsGeneric || isLocalSpace(A.space()) ? Object : nullptr;
  }
  llvm_unreachable("every kind is handled");
}

/// Whether a right program may get from \p Object to another one in \p A.
bool Bounds::mayLeave(const Access &A, const Value &Object) const {
  Reach Goes = Traced.of(A.Operand).Goes;
  if (describeObject(Object).Is != Kind::Buffer)
    return Goes == Reach::Anywhere;
  return Goes != Reach::Near || !Options.PointsToStarts;
}

Align Bounds::alignmentOf(const Value &Object) const {
  if (describeObject(Object).Is != Kind::Buffer)
    return Object.getPointerAlignment(DL);
  return Align(Options.PointsToStarts ? CheckOptions::StartAlignment : 1);
}

bool Bounds::isSurelyRight(const Access &A, const Value &Object) const {
  auto [Base, Offset] = splitAddress(A.Pointer, DL);
  auto *Bytes = dyn_cast<ConstantInt>(A.Bytes);
  return Base == &Object && Bytes && Offset >= 0 &&
         SaturatingAdd<uint64_t>(Offset, Bytes->getZExtValue()) <=
             describeObject(Object).Size &&
         commonAlignment(alignmentOf(Object), Offset) >= A.Alignment;
}

/// Like splitAddress(), but also within the 32 bits that may be all that count.
static std::pair<Value *, int64_t> split(const Access &A,
                                         const DataLayout &DL) {
  auto [Base, Offset] = splitAddress(A.Pointer, DL);
  Value *Low, *Rest;
  const APInt *Step;
  if (!hasWindow(A.space()) || !match(Base, m_ZExtOrSExt(m_Value(Low))) ||
      !Low->getType()->isIntegerTy(32))
    return {Base, Offset};
  if (match(Low, m_Add(m_Value(Rest), m_APInt(Step))))
    return {Rest, Offset + Step->getSExtValue()};
  return {Low, Offset};
}

/// A thread may stop at the first load for a later one, if it would have done
/// nothing that shows in between.
void Bounds::findFollowers(BasicBlock &BB) {
  SmallDenseMap<std::pair<Value *, unsigned>, Follower> Leaders;
  for (Instruction &I : BB) {
    if (I.mayHaveSideEffects() || I.isVolatile())
      Leaders.clear();
    if (auto *Load = dyn_cast<LoadInst>(&I); !Load || !Load->isSimple())
      continue;
    Access A = simpleAccess(I);
    Value *Object = objectOf(A);
    auto [Base, Offset] = split(A, DL);
    if (!Object || isSurelyRight(A, *Object) || !isInt<30>(Offset))
      continue;
    auto [Found, IsFirst] = Leaders.try_emplace({Base, A.space()}, &I, Offset);
    auto [Leader, Start] = Found->second;
    if (!IsFirst &&
        A.Alignment <=
            commonAlignment(simpleAccess(*Leader).Alignment, Offset - Start)) {
      Followers[Leader].emplace_back(&I, Offset - Start);
      Following.insert(&I);
    }
  }
}

uint32_t Bounds::addSites(const Access &A, const Value *Object) {
  uint32_t Leader = Table.add(A);
  for (auto [Load, Offset] : Followers.lookup(A.By)) {
    Table[Table.add(simpleAccess(*Load))].Offset = Offset;
    ++Table[Leader].Followers;
  }
  if (Object)
    Table[Leader].Object = describeObject(*Object);
  return Leader;
}

Value *Bounds::sizeOf(IRBuilderBase &B, Value &Object, Type *Ty) const {
  CheckedObject Described = describeObject(Object);
  if (Described.Is == Kind::DynamicShared)
    return B.CreateZExt(readDynamicBytes(B), Ty);
  return Described.Is == Kind::Buffer ? Extents.lookup(&Object)
                                      : ConstantInt::get(Ty, Described.Size);
}

/// As wide as the part of the address that counts.
static Value *offsetInto(IRBuilderBase &B, Value &Object, const Access &A) {
  bool IsLow = isNarrow(A.space()) && describeObject(Object).Is != Kind::Buffer;
  Value *Start = &Object;
  if (!IsLow && hasWindow(Start->getType()->getPointerAddressSpace()))
    Start = B.Insert(new AddrSpaceCastInst(Start, B.getPtrTy()));
  auto Number = [&](Value *Pointer) {
    return B.Insert(new PtrToIntInst(Pointer, B.getIntNTy(IsLow ? 32 : 64)));
  };
  Value *Address = Number(A.Pointer);
  return B.CreateSub(Address, Number(Start));
}

Value *Bounds::isInside(IRBuilderBase &B, const Access &A, Value &Object,
                        Value *Offset) {
  Value *Bytes = A.Bytes;
  int64_t Low = 0;
  if (auto Found = Followers.find(A.By); Found != Followers.end()) {
    auto EndOf = [](const Access &Load, int64_t Start) {
      return Start + cast<ConstantInt>(Load.Bytes)->getSExtValue();
    };
    int64_t High = EndOf(A, 0);
    for (auto [Load, Start] : Found->second) {
      Low = std::min(Low, Start);
      High = std::max(High, EndOf(simpleAccess(*Load), Start));
    }
    Bytes = B.getInt64(High - Low);
  }
  Type *Ty = Offset->getType();
  Value *First = B.CreateAdd(Offset, ConstantInt::getSigned(Ty, Low));
  Value *Size = sizeOf(B, Object, Ty);
  Value *Fits =
      fits(B, First, Ty->isIntegerTy(32) ? narrowBytes(B, Bytes) : Bytes, Size);
  if (!mayLeave(A, Object))
    return Fits;

  BasicBlock *Head = B.GetInsertBlock();
  B.SetInsertPoint(SplitBlockAndInsertIfThen(B.CreateNot(Fits), A.By,
                                             /*Unreachable=*/false));
  BasicBlock *Search = B.GetInsertBlock();
  Value *IsElsewhere =
      Allocated.hold(B, B.CreatePtrAdd(A.Pointer, B.getInt64(Low)), Bytes);
  B.SetInsertPoint(A.By);
  PHINode *Either = B.CreatePHI(B.getInt1Ty(), 2);
  Either->addIncoming(B.getTrue(), Head);
  Either->addIncoming(IsElsewhere, Search);
  return Either;
}

void Bounds::check(IRBuilderBase &B, const Access &A, Skips *Skipping) {
  Value *Object = objectOf(A);
  if (Following.contains(A.By) || A.Bytes == B.getInt64(0) ||
      (Object && isSurelyRight(A, *Object)))
    return;
  Value *Where =
      Object ? offsetInto(B, *Object, A) : genericAddress(B, A.Pointer);
  Value *IsRight = Object ? isInside(B, A, *Object, Where)
                          : Allocated.hold(B, A.Pointer, A.Bytes);
  Value *What = B.getInt64(addSites(A, Object));
  if (!Object)
    What = B.CreateSelect(IsRight, B.CreateOr(What, device::finding::IsInside),
                          What);
  if (A.Alignment > 1) {
    // A compiler often knows the low bits of an offset.
    Value *Bits = !Object || alignmentOf(*Object) >= A.Alignment
                      ? Where
                      : genericAddress(B, A.Pointer);
    IsRight = B.CreateAnd(
        IsRight, B.CreateIsNull(B.CreateAnd(Bits, A.Alignment.value() - 1)));
  }
  if (!isa<Constant>(A.Bytes)) {
    IsRight = B.CreateOr(IsRight, B.CreateIsNull(A.Bytes));
    Value *Bytes = B.CreateZExt(narrowBytes(B, A.Bytes), B.getInt64Ty());
    What = B.CreateOr(B.CreateShl(Bytes, device::finding::BytesShift), What);
  }
  Value *IsWrong = B.CreateNot(IsRight);
  Where = B.CreateSExt(Where, B.getInt64Ty());
  if (!Skipping)
    return Table.stopIf(B, IsWrong, What, Where);
  SmallVector<Instruction *> Accesses{A.By};
  for (auto [Load, Offset] : Followers.lookup(A.By))
    Accesses.push_back(Load);
  Skipping->skipIf(B, IsWrong, What, Where, Accesses);
}

void Bounds::checkFree(IRBuilderBase &B, CallInst &Call) {
  B.SetInsertPoint(&Call);
  Value *Address =
      B.CreateBitOrPointerCast(Call.getArgOperand(0), B.getInt64Ty());
  Value *IsWrong = B.CreateNot(Allocated.haveBlockAt(B, Address));
  uint32_t Site =
      Table.add({&Call, FreeAction, Address, B.getInt64(0), Align()});
  Table.stopIf(B, B.CreateAnd(IsWrong, B.CreateIsNotNull(Address)),
               B.getInt64(Site), Address);
}
