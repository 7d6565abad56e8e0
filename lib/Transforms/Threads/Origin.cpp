//===- Origin.cpp - What an address points into ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Origin.h"
#include "ptx2spv/IR/NVVM.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace ptx2spv;

static Memory memoryOf(const Value *Pointer) {
  switch (Pointer->getType()->getPointerAddressSpace()) {
  case nvvm::Generic:
    return Memory::Unknown;
  case nvvm::Global:
    return Memory::Global;
  case nvvm::Shared:
    return Memory::Shared;
  default:
    return Memory::Own;
  }
}

/// The origin that \p V is by itself, if it is one.
static std::optional<Origin> asOrigin(const Value *V) {
  if (isa<AllocaInst>(V))
    return Origin{Memory::Own};
  // All dynamic shared arrays are the same memory.
  if (auto *Variable = dyn_cast<GlobalVariable>(V))
    return Origin{memoryOf(V), Variable->isDeclaration() ? nullptr : V};
  auto *Parameter = dyn_cast<Argument>(V);
  if (!Parameter || !V->getType()->isPointerTy())
    return std::nullopt;
  if (Parameter->hasByValAttr())
    return Origin{Memory::Own};
  if (!isKernel(*Parameter->getParent()) || memoryOf(V) == Memory::Shared)
    return std::nullopt;
  return Origin{Memory::Global};
}

static Origin either(const Origin &A, const Origin &B) {
  return {A.In == B.In ? A.In : Memory::Unknown,
          A.Variable == B.Variable ? A.Variable : nullptr};
}

namespace {
class Tracer {
public:
  /// Gives nothing for a number, and for the way round a loop.
  std::optional<Origin> trace(const Value *V);
  /// Whether a distance between two objects may have led out of the one found.
  bool mayHaveStrayed() const { return Strayed; }

private:
  std::optional<Origin> traceOperands(const Value *V);
  std::optional<Origin> traceSum(const Operator &Sum);
  std::optional<Origin> traceDifference(const Operator &Difference);
  std::optional<Origin> traceChoice(User::const_op_range Choices);

  static constexpr unsigned MaxSteps = 256;
  SmallDenseMap<const Value *, std::optional<Origin>, 16> Seen;
  bool Strayed = false;
};
} // namespace

/// A term that is known to be an address makes the other one an offset.
std::optional<Origin> Tracer::traceSum(const Operator &Sum) {
  std::optional<Origin> A = trace(Sum.getOperand(0));
  std::optional<Origin> B = trace(Sum.getOperand(1));
  if (!A || (B && A->In == Memory::Unknown))
    return B;
  return !B || B->In == Memory::Unknown ? A : either(*A, *B);
}

std::optional<Origin> Tracer::traceDifference(const Operator &Difference) {
  std::optional<Origin> A = trace(Difference.getOperand(0));
  std::optional<Origin> B = trace(Difference.getOperand(1));
  if (!B)
    return A;
  if (A && A->Variable && A->Variable == B->Variable)
    return std::nullopt;
  Strayed |= B->In != Memory::Unknown || (A && A->In != Memory::Unknown);
  return Origin();
}

std::optional<Origin> Tracer::traceChoice(User::const_op_range Choices) {
  std::optional<Origin> All;
  for (const Value *Choice : Choices)
    if (std::optional<Origin> One = trace(Choice))
      All = either(All.value_or(*One), *One);
  return All;
}

std::optional<Origin> Tracer::traceOperands(const Value *V) {
  switch (Operator::getOpcode(V)) {
  case Instruction::AddrSpaceCast:
  case Instruction::Freeze:
  case Instruction::GetElementPtr:
  case Instruction::IntToPtr:
  case Instruction::PtrToInt:
  case Instruction::Trunc:
  case Instruction::ZExt:
    return trace(cast<User>(V)->getOperand(0));
  case Instruction::Add:
  case Instruction::And:
  case Instruction::Or:
    return traceSum(*cast<Operator>(V));
  case Instruction::Sub:
    return traceDifference(*cast<Operator>(V));
  case Instruction::PHI:
    return traceChoice(cast<User>(V)->operands());
  case Instruction::Select:
    return traceChoice(drop_begin(cast<User>(V)->operands()));
  case Instruction::Mul:
  case Instruction::SExt:
  case Instruction::Shl:
    return std::nullopt;
  default:
    return isa<ConstantData>(V) ? std::nullopt : std::optional(Origin());
  }
}

std::optional<Origin> Tracer::trace(const Value *V) {
  if (std::optional<Origin> Found = asOrigin(V))
    return Found;
  if (Seen.size() == MaxSteps)
    return Origin();
  if (auto [Entry, IsNew] = Seen.try_emplace(V); !IsNew)
    return Entry->second;
  std::optional<Origin> Found = traceOperands(V);
  if (V->getType()->isPointerTy() && memoryOf(V) != Memory::Unknown &&
      (Found ? Found->In != memoryOf(V) : isa<IntToPtrInst>(V)))
    Found = Origin{memoryOf(V)};
  return Seen[V] = Found;
}

Origin ptx2spv::originOf(const Value *Address) {
  Tracer Search;
  std::optional<Origin> Found = Search.trace(Address);
  if (Found && !Search.mayHaveStrayed())
    return *Found;
  return Address->getType()->isPointerTy() ? Origin{memoryOf(Address)}
                                           : Origin();
}

bool ptx2spv::isComputedAlike(Value *A, Value *B) {
  constexpr unsigned MaxPairs = 64;
  SmallVector<std::pair<Value *, Value *>, 8> Pairs = {{A, B}};
  for (size_t I = 0; I != Pairs.size(); ++I) {
    if (Pairs[I].first == Pairs[I].second)
      continue;
    auto *X = dyn_cast<Instruction>(Pairs[I].first);
    auto *Y = dyn_cast<Instruction>(Pairs[I].second);
    if (!X || !Y || !isa<CastInst, GetElementPtrInst>(X) ||
        Pairs.size() + X->getNumOperands() > MaxPairs ||
        !X->isSameOperationAs(Y))
      return false;
    for (auto [Left, Right] : zip(X->operand_values(), Y->operand_values()))
      Pairs.emplace_back(Left, Right);
  }
  return true;
}
