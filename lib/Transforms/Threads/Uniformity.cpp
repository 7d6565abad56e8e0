//===- Uniformity.cpp - Where threads are together ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's own uniformity analysis knows one level, and takes a target's word for
// what diverges. Here blocks and warps need separate answers, and the usual
// `tid < 32` and `tid / 32` must be seen to keep a warp together.
//
//===----------------------------------------------------------------------===//

#include "Uniformity.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;

static constexpr unsigned LaneBits = CTLog2<WarpSize>();
static constexpr unsigned MaxDepth = 6;

/// Whether \p I may differ between threads that give it equal operands.
static bool varies(Instruction &I) {
  if (I.getType()->isVoidTy())
    return false;
  if (I.isAtomic() || I.isVolatile())
    return true;
  auto *Call = dyn_cast<CallInst>(&I);
  if (!Call)
    return false;
  if (std::optional<RegisterRead> Read = matchSpecialRegister(I))
    return !describe(Read->Register).IsUniform;
  if (std::optional<PTXCall> PTX = PTXCall::match(I))
    return !PTX->Op.isPure();
  if (std::optional<Meeting> M = Meeting::match(I))
    return !M->isBlockBarrier();
  Function *Callee = Call->getCalledFunction();
  if (!Callee)
    return true;
  if (!Callee->isDeclaration())
    return false;
  return !Callee->doesNotAccessMemory() ||
         spirv::builtinName(*Callee).starts_with("BuiltIn");
}

FunctionSet ptx2spv::findVaryingFunctions(const RareInstructions &All) {
  return functionsReaching(All.select(varies));
}

/// Whether a thread's own copy of a parameter, or its own variable, may come to
/// hold anything but the bytes of a parameter.
static bool mayBeChanged(Value &Private) {
  return mayBeWritten(Private, [&](const Use &U) {
    const auto *Fill = dyn_cast<MemTransferInst>(U.getUser());
    const auto *Source =
        Fill ? dyn_cast<Argument>(Fill->getRawSource()) : nullptr;
    return Source && U == &Private && isa<AllocaInst>(Private) &&
           Fill->getParent()->isEntryBlock() &&
           isa<Constant>(Fill->getLength()) && Source->hasByValAttr() &&
           !mayBeWritten(*Source);
  });
}

/// Adds the sources of divergence in \p Kernel, but for those \p Excepted.
static void addSources(Dependence &D, Function &Kernel,
                       const FunctionSet &Varying,
                       function_ref<bool(Instruction &)> Excepted) {
  for (Argument &Parameter : Kernel.args())
    if (Parameter.hasByValAttr() && mayBeChanged(Parameter))
      D.add(Parameter);
  for (Instruction &I : instructions(Kernel)) {
    if (isa<BinaryOperator, CastInst>(I))
      continue;
    auto *Call = dyn_cast<CallInst>(&I);
    auto *Load = dyn_cast<LoadInst>(&I);
    bool IsPrivate = (isa<AllocaInst>(I) && mayBeChanged(I)) ||
                     (Load && Load->getPointerAddressSpace() == nvvm::Local);
    if (IsPrivate || (Call && Varying.contains(Call->getCalledFunction())) ||
        (varies(I) && !Excepted(I)))
      D.add(I);
  }
}

BlockDivergence::BlockDivergence(Function &Kernel,
                                 const PostDominatorTree &PostDominators,
                                 const FunctionSet &Varying,
                                 const Paths *Followed)
    : Dependence(PostDominators, Followed) {
  addSources(*this, Kernel, Varying, [](Instruction &) { return false; });
}

bool BlockDivergence::passes(const Use &U) const {
  return !isMeeting(*U.getUser());
}

WarpDivergence::WarpDivergence(Function &Kernel,
                               const PostDominatorTree &PostDominators,
                               const FunctionSet &Varying,
                               const BlockDivergence &Block, bool WholeRows,
                               const Paths *Followed)
    : Dependence(PostDominators, Followed), Block(Block),
      Layout(Kernel.getDataLayout()), WholeRows(WholeRows) {
  addSources(*this, Kernel, Varying, [&](Instruction &I) {
    std::optional<RegisterRead> Read = matchSpecialRegister(I);
    return isMeeting(I) || Read == sreg::WarpId ||
           (WholeRows && (Read == sreg::TidY || Read == sreg::TidZ));
  });
}

static bool isLinearIndex(Value *V) {
  auto Row = m_c_Add(m_c_Mul(sreg::TidZ, sreg::NtidY), sreg::TidY);
  return match(V, m_c_Add(m_c_Mul(Row, sreg::NtidX), sreg::TidX));
}

/// Whether \p V is plainly the same throughout a row of the block.
bool WarpDivergence::isFixedInRow(Value *V, unsigned Depth) const {
  if (!Block.contains(V) || match(V, m_CombineOr(sreg::TidY, sreg::TidZ)))
    return true;
  return Depth < MaxDepth && isa<BinaryOperator, CastInst>(V) &&
         all_of(
             cast<User>(V)->operands(),
             [&](Value *Operand) { return isFixedInRow(Operand, Depth + 1); });
}

/// Whether \p V is a multiple of the warp size, given whole rows.
bool WarpDivergence::isWholeWarps(Value *V, unsigned Depth) const {
  if (Depth > MaxDepth || !V->getType()->isIntegerTy())
    return false;
  Value *X = nullptr;
  Value *Y = nullptr;
  if (match(V, m_CombineOr(m_ZExtOrSExt(m_Value(X)), m_Trunc(m_Value(X)))))
    return isWholeWarps(X, Depth + 1);
  if (match(V, m_Mul(m_Value(X), m_Value(Y))) &&
      (isWholeWarps(X, Depth + 1) || isWholeWarps(Y, Depth + 1)))
    return true;
  return match(V, sreg::NtidX) ||
         computeKnownBits(V, Layout).countMinTrailingZeros() >= LaneBits;
}

/// Whether the lanes of a warp differ only in the low five bits of \p V.
bool WarpDivergence::countsLanes(Value *V, unsigned Depth) const {
  if (Depth > MaxDepth || V->getType()->getScalarSizeInBits() <= LaneBits)
    return false;
  Value *X = nullptr;
  Value *Y = nullptr;
  if (match(V, m_CombineOr(m_ZExtOrSExt(m_Value(X)), m_Trunc(m_Value(X)))))
    return countsLanes(X, Depth + 1);
  if (match(V, m_And(m_Value(X), m_Constant())))
    return countsLanes(X, Depth + 1);
  if (!WholeRows)
    return isLinearIndex(V);
  auto IsBaseAndLane = [&](Value *Base, Value *Lane) {
    return isFixedInRow(Base, 0) && isWholeWarps(Base, 0) &&
           countsLanes(Lane, Depth + 1);
  };
  if (match(V, m_CombineOr(m_Add(m_Value(X), m_Value(Y)),
                           m_Or(m_Value(X), m_Value(Y)))))
    return IsBaseAndLane(X, Y) || IsBaseAndLane(Y, X);
  return match(V, sreg::TidX);
}

/// Whether \p I, with a constant second operand, ignores the lane in its first.
bool WarpDivergence::dropsLane(Instruction &I) const {
  const APInt *C = nullptr;
  if (!isa<BinaryOperator, ICmpInst>(I) || !match(I.getOperand(1), m_APInt(C)))
    return false;
  bool AtWarpStart = C->countr_zero() >= LaneBits;
  bool Drops = false;
  if (auto *Compare = dyn_cast<ICmpInst>(&I)) {
    CmpInst::Predicate P = Compare->getPredicate();
    Drops = ICmpInst::isLT(P) || ICmpInst::isGE(P)
                ? AtWarpStart
                : Compare->isRelational() && C->countr_one() >= LaneBits;
  } else if (I.isShift()) {
    Drops = I.getOpcode() != Instruction::Shl && C->uge(LaneBits);
  } else if (I.getOpcode() == Instruction::SDiv) {
    Drops = AtWarpStart && match(I.getOperand(0), sreg::TidX);
  } else {
    Drops = AtWarpStart && (I.getOpcode() == Instruction::And ||
                            I.getOpcode() == Instruction::UDiv);
  }
  return Drops && countsLanes(I.getOperand(0), 0);
}

bool WarpDivergence::passes(const Use &U) const {
  auto &User = *cast<Instruction>(U.getUser());
  if (std::optional<Meeting> M = Meeting::match(User))
    return U.getOperandNo() != 1 || M->Kind == MeetingKind::Match;
  return !dropsLane(User);
}

bool WarpDivergence::splitsIntoTiles(const Meeting &M) const {
  if (!contains(M.members()))
    return true;
  const APInt *Tile = nullptr;
  Value *Start = nullptr;
  // PTX's shift gives 0 for a large count, which is no mask.
  auto Shift = m_Shl(m_APInt(Tile), m_Value(Start));
  if (!match(M.members(),
             m_CombineOr(Shift, m_Select(m_Value(), Shift, m_Zero()))) ||
      !Tile->isMask() || !isPowerOf2_32(Tile->countr_one()))
    return false;
  return computeKnownBits(Start, Layout).countMinTrailingZeros() >=
         Log2_32(Tile->countr_one());
}
