//===- Origin.cpp - What an address points into ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Origin.h"
#include "ptx2spv/Support/NVVM.h"
#include "ptx2spv/Transforms/LoweringPass.h"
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
  return Origin{Memory::Global, V};
}

static Origin either(const Origin &A, const Origin &B) {
  return {A.In == B.In ? A.In : Memory::Unknown,
          A.Object == B.Object ? A.Object : nullptr};
}

namespace {
class Tracer {
public:
  /// Gives nothing for a number, and for the way round a loop.
  std::optional<Origin> trace(const Value *V);

private:
  std::optional<Origin> traceOperands(const Value *V);
  std::optional<Origin> traceSum(const Operator &Sum);
  std::optional<Origin> traceChoice(User::const_op_range Choices);

  static constexpr unsigned MaxSteps = 256;
  SmallDenseMap<const Value *, std::optional<Origin>, 16> Seen;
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
  case Instruction::Sub:
  case Instruction::Trunc:
  case Instruction::ZExt:
    return trace(cast<User>(V)->getOperand(0));
  case Instruction::Add:
  case Instruction::And:
  case Instruction::Or:
    return traceSum(*cast<Operator>(V));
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
  return Tracer().trace(Address).value_or(Origin{memoryOf(Address)});
}

bool ptx2spv::isComputedAlike(Value *A, Value *B) {
  if (A == B)
    return true;
  auto *X = dyn_cast<Instruction>(A);
  auto *Y = dyn_cast<Instruction>(B);
  return X && Y && isa<CastInst, GetElementPtrInst>(X) &&
         X->isSameOperationAs(Y) &&
         std::equal(X->op_begin(), X->op_end(), Y->op_begin(), isComputedAlike);
}
