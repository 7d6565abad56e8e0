//===- VisibleNaNs.cpp - Give NaNs the GPU's bits where they show ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// On the GPU, f32 arithmetic has one NaN, 0x7fffffff; a device may give any.
// Further arithmetic cannot tell them apart, so a result is put right only on
// its way to something that can, such as a store or a call:
//
//   %p = fmul float %a, %b            %p = fmul float %a, %b
//   %s = fadd float %p, %c       ->   %s = fadd float %p, %c
//   store float %s, ptr %out          %nan = fcmp uno float %s, %s
//                                     %r = select i1 %nan, float NaN, float %s
//                                     store float %r, ptr %out
//
// A phi, select or bit cast of nothing but results counts as a result, which
// keeps the correction out of loops. One that may also hold a loaded NaN must
// keep that one's bits, so there the results are corrected on the way in.
//
// f64 arithmetic passes a NaN on, as devices do. But the GPU's `neg` and `abs`
// do so too, without touching its sign.
//
//===----------------------------------------------------------------------===//

#include "ScalarBuilder.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/Frames.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace ptx2spv;
using namespace ptx2spv::scalar;

namespace {
/// Follows the NaNs of one function from where they are computed.
class NaNFlow {
public:
  NaNFlow(Function &F, PTXCallMatcher &Matcher);
  bool correct();

private:
  using InstructionSet = SmallSetVector<Instruction *, 16>;

  bool isArithmetic(Instruction &I);
  bool isResult(Value &V);
  bool seesBits(Instruction &User, Value &Operand);
  bool isSeen(Instruction &I);
  void findSeenCopies();
  void findMixedCopies();
  bool correctUses(Instruction &Result);

  PTXCallMatcher &Matcher;
  /// The f32 arithmetic, and the f64 `neg` and `abs`.
  SmallVector<Instruction *> Results, SignChanges;
  /// The copies that those reach; the ones whose bits are seen; and the ones
  /// that may hold a NaN that is no result.
  InstructionSet Copies, Seen, Mixed;
};
} // namespace

static bool changesSignOfF64(Instruction &I) {
  return I.getType()->isDoubleTy() &&
         (I.getOpcode() == Instruction::FNeg || match(&I, m_FAbs(m_Value())));
}

static bool isCopy(Instruction &I) {
  return (isa<PHINode, SelectInst, FreezeInst, BitCastInst>(I) &&
          !I.getType()->isVectorTy()) ||
         changesSignOfF64(I);
}

static bool isArithmetic(const ptx::Operation &Op) {
  using enum Opcode;
  if (Op.opcode() == Cvt)
    return !hasNaNPayload(Op);
  return is_contained({Abs, Add, Cos, Div, Ex2, Fma, Lg2, Mad, Max, Min, Mul,
                       Neg, Rcp, Rsqrt, Sin, Sqrt, Sub, Tanh},
                      Op.opcode());
}

/// Whether a 32-bit value is surely no NaN but the GPU's.
static bool needsNoCorrection(Value &V) {
  if (auto *Number = dyn_cast<ConstantFP>(&V))
    return !Number->isNaN();
  if (auto *Bits = dyn_cast<ConstantInt>(&V))
    return Bits->getBitWidth() == 32 &&
           !APFloat(APFloat::IEEEsingle(), Bits->getValue()).isNaN();
  return isa<UndefValue, SIToFPInst, UIToFPInst>(V);
}

NaNFlow::NaNFlow(Function &F, PTXCallMatcher &Matcher) : Matcher(Matcher) {
  auto AddCopiesOf = [&](Instruction &I) {
    for (User *U : I.users())
      if (isCopy(*cast<Instruction>(U)))
        Copies.insert(cast<Instruction>(U));
  };
  for (Instruction &I : instructions(F)) {
    if (isResult(I))
      Results.push_back(&I);
    else if (changesSignOfF64(I))
      SignChanges.push_back(&I);
    else
      continue;
    AddCopiesOf(I);
  }
  for (size_t Index = 0; Index < Copies.size(); ++Index)
    AddCopiesOf(*Copies[Index]);
  findSeenCopies();
  findMixedCopies();
}

bool NaNFlow::isArithmetic(Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  if (!Call)
    return isa<BinaryOperator, UnaryOperator>(I) && isa<FPMathOperator>(I);
  if (std::optional<PTXCall> PTX = Matcher.match(I))
    return ::isArithmetic(PTX->Op);
  if (auto *Intrinsic = dyn_cast<IntrinsicInst>(Call))
    return isa<FPMathOperator>(I) && Call->doesNotAccessMemory() &&
           !is_contained({Intrinsic::copysign, Intrinsic::arithmetic_fence,
                          Intrinsic::ssa_copy},
                         Intrinsic->getIntrinsicID());
  StringRef Callee = Call->getCalledOperand()->getName();
  return isa<FPMathOperator>(I) &&
         (spirv::calledBuiltin(I).starts_with("ocl_") ||
          (Callee.consume_front(ReservedPrefix) &&
           Callee.starts_with("maths_")));
}

bool NaNFlow::isResult(Value &V) {
  auto *I = dyn_cast<Instruction>(&V);
  return I && I->getType()->isFloatTy() && isArithmetic(*I);
}

/// Whether \p User, which is no copy, can tell one NaN from another.
bool NaNFlow::seesBits(Instruction &User, Value &Operand) {
  // A PTX call takes all but `.f32` and `.f64` operands as integers.
  if (!Operand.getType()->isFloatingPointTy())
    return true;
  if (std::optional<PTXCall> PTX = Matcher.match(User))
    return PTX->Op.has(Mod::Xorsign) ||
           !(::isArithmetic(PTX->Op) ||
             is_contained({Opcode::Set, Opcode::Setp, Opcode::Testp},
                          PTX->Op.opcode()));
  return !isa<FCmpInst, FPToSIInst, FPToUIInst>(User) && !isArithmetic(User);
}

bool NaNFlow::isSeen(Instruction &I) {
  return any_of(I.users(), [&](User *U) {
    auto *User = cast<Instruction>(U);
    return Copies.contains(User) ? Seen.contains(User) : seesBits(*User, I);
  });
}

void NaNFlow::findSeenCopies() {
  for (Instruction *Copy : Copies)
    if (isSeen(*Copy))
      Seen.insert(Copy);
  for (size_t Index = 0; Index < Seen.size(); ++Index)
    for (Value *Operand : Seen[Index]->operands())
      if (auto *I = dyn_cast<Instruction>(Operand); Copies.contains(I))
        Seen.insert(I);
}

void NaNFlow::findMixedCopies() {
  auto IsForeign = [&](Value *V) {
    return !Copies.contains(dyn_cast<Instruction>(V)) && !isResult(*V) &&
           !needsNoCorrection(*V);
  };
  for (Instruction *Copy : Copies)
    if (Copy->getType()->getScalarSizeInBits() != 32 ||
        any_of(drop_begin(Copy->operands(), isa<SelectInst>(Copy)), IsForeign))
      Mixed.insert(Copy);
  for (size_t Index = 0; Index < Mixed.size(); ++Index)
    for (User *U : Mixed[Index]->users())
      if (Copies.contains(cast<Instruction>(U)))
        Mixed.insert(cast<Instruction>(U));
}

/// Corrects \p Result once in each block that needs it.
bool NaNFlow::correctUses(Instruction &Result) {
  SmallVector<Use *> Uses;
  for (Use &U : Result.uses()) {
    auto *User = cast<Instruction>(U.getUser());
    if (Copies.contains(User) ? Mixed.contains(User) && Seen.contains(User)
                              : seesBits(*User, Result))
      Uses.push_back(&U);
  }
  SmallDenseMap<BasicBlock *, Value *> Corrections;
  for (Use *U : Uses) {
    BasicBlock *Block = blockOf(*U);
    Value *&Corrected = Corrections[Block];
    if (!Corrected) {
      IRBuilder<> B(Block, Block == Result.getParent() && !isa<PHINode>(Result)
                               ? std::next(Result.getIterator())
                               : Block->getFirstInsertionPt());
      Corrected = createCanonicalNaN(B, &Result);
    }
    U->set(Corrected);
  }
  return !Uses.empty();
}

static void keepSignOfNaN(Instruction &Change) {
  IRBuilder<> B(Change.getNextNode());
  Value *V = Change.getOperand(0);
  // The sum is the operand made quiet.
  Value *Kept =
      B.CreateSelect(B.CreateFCmpUNO(V, V), B.CreateFAdd(V, V), &Change);
  Change.replaceUsesWithIf(Kept, [&](Use &U) { return U.getUser() != Kept; });
}

bool NaNFlow::correct() {
  erase_if(SignChanges, [&](Instruction *I) { return !isSeen(*I); });
  for (Instruction *Change : SignChanges)
    keepSignOfNaN(*Change);
  bool Changed = !SignChanges.empty();
  for (Instruction *I : concat<Instruction *const>(Results, Copies))
    if (!Mixed.contains(I))
      Changed |= correctUses(*I);
  return Changed;
}

bool VisibleNaNsPass::lower(Module &M, ModuleAnalysisManager &) {
  if (Options.FastMath)
    return false;
  PTXCallMatcher Matcher;
  bool Changed = false;
  for (Function &F : M)
    Changed |= NaNFlow(F, Matcher).correct();
  return Changed;
}
