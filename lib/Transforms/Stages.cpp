//===- Stages.cpp - What each stage leaves behind -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pass may emit what a later stage lowers, such as a PTX call for a sum, but
// nothing that an earlier one has removed. Those rules are all here.
//
// What the input has and no stage translates stays until the last one refuses
// it, so the rules are only about what we do translate.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Stages.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/IR/Refusal.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Types.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;
using namespace ptx2spv;

static constexpr StringLiteral Prefix = "ptx2spv-verify-";
static constexpr StringLiteral StageNames[] = {
    "canonicalize", "interface", "calls",       "checks",
    "textures",     "services",  "async",       "matrix",
    "atomics",      "scalar",    "threads",     "memory",
    "optimize",     "legalize",  "workarounds", "spirv"};
static_assert(std::size(StageNames) == size_t(LoweringStage::SPIRV) + 1);

/// The stage that replaces calls of \p Op.
static LoweringStage stageOf(const ptx::Operation &Op) {
  using enum ptx::Opcode;
  if (Op.support() == ptx::Support::Refused)
    return LoweringStage::SPIRV;
  if (Op.hasAny(ptx::Mod::Async, ptx::Mod::Bulk) && Op.opcode() != Fence)
    return LoweringStage::Async;
  switch (Op.opcode()) {
  case Tex:
  case Tld4:
  case Txq:
  case Istypep:
  case Suld:
  case Sust:
  case Sured:
  case Suq:
    return LoweringStage::Textures;
  case Brkpt:
    return LoweringStage::Services;
  case Clusterlaunchcontrol:
  case Mbarrier:
  case Mapa:
  case Getctarank:
  case Tensormap:
  case Tcgen05:
    return LoweringStage::Async;
  case Mma:
  case Wmma:
  case Wgmma:
  case Ldmatrix:
  case Stmatrix:
  case Movmatrix:
    return LoweringStage::Matrix;
  case Atom:
  case Red:
  case Ld:
  case St:
  case Fence:
  case Membar:
    return LoweringStage::Atomics;
  case Isspacep:
    return LoweringStage::Memory;
  default:
    return Op.isPure() ? LoweringStage::Scalar : LoweringStage::Threads;
  }
}

static bool isUsersAssembly(Value &V) {
  auto *Call = dyn_cast<CallInst>(&V);
  return Call && Call->isInlineAsm() && !PTXCall::match(V);
}

template <unsigned Space> static bool isVariableIn(Value &V) {
  auto *Variable = dyn_cast<GlobalVariable>(&V);
  return Variable && Variable->getAddressSpace() == Space;
}

static bool takesOtherPointer(Value &V) {
  auto *F = dyn_cast<Function>(&V);
  return F && isKernel(*F) && !F->isDeclaration() &&
         any_of(F->args(), [](Argument &A) {
           return A.getType()->isPointerTy() && !A.hasByValAttr() &&
                  A.getType()->getPointerAddressSpace() != nvvm::Global;
         });
}

static bool isIndirectCall(Value &V) {
  return isa<CallInst>(V) && cast<CallInst>(V).isIndirectCall();
}

static bool isDynamicAlloca(Value &V) {
  return isa<AllocaInst>(V) && !cast<AllocaInst>(V).isStaticAlloca();
}

static bool isIrreducible(Value &V) {
  auto *F = dyn_cast<Function>(&V);
  if (!F || F->isDeclaration())
    return false;
  ReversePostOrderTraversal<Function *> Order(F);
  return containsIrreducibleCFG<BasicBlock *>(Order,
                                              LoopInfo(DominatorTree(*F)));
}

static bool isTrap(Value &V) {
  auto *Call = dyn_cast<IntrinsicInst>(&V);
  return Call && Call->getIntrinsicID() == Intrinsic::trap;
}

static bool readsClock(Value &V) {
  std::optional<RegisterRead> Read = matchSpecialRegister(V);
  return Read && isClock(Read->Register);
}

static bool readsSpecialRegister(Value &V) {
  return matchSpecialRegister(V).has_value();
}

static bool isOurDeclaration(Value &V) {
  auto *F = dyn_cast<Function>(&V);
  return F && F->isDeclaration() && !F->use_empty() &&
         F->getName().starts_with(ReservedPrefix);
}

static bool isAtomic(Value &V) {
  return isa<Instruction>(V) && cast<Instruction>(V).isAtomic();
}

static bool hasOddInteger(Value &V) {
  return isa<BinaryOperator>(V) && isOddInteger(V.getType());
}

namespace {
/// After each stage from First to Last, no variable, function or instruction
/// is Forbidden.
struct Rule {
  LoweringStage First, Last;
  StringLiteral What;
  bool (*Forbidden)(Value &);
};
} // namespace

using enum LoweringStage;
// The Memory stage renumbers address spaces, and resuming a thread jumps into
// loops.
static constexpr Rule Rules[] = {
    {Canonicalize, SPIRV, "unchecked inline PTX", isUsersAssembly},
    {Canonicalize, Threads, "a generic variable", isVariableIn<nvvm::Generic>},
    {Interface, Threads, "a pointer that no host can pass", takesOtherPointer},
    {Calls, SPIRV, "an indirect call", isIndirectCall},
    {Calls, Calls, "a dynamic alloca", isDynamicAlloca},
    {Calls, Threads, "a module-scope local", isVariableIn<nvvm::Local>},
    {Calls, Scalar, "a loop with two entries", isIrreducible},
    {Services, SPIRV, "a trap", isTrap},
    {Services, SPIRV, "a read of a clock", readsClock},
    {Scalar, SPIRV, "a call of an undefined helper", isOurDeclaration},
    {Threads, SPIRV, "a special register", readsSpecialRegister},
    {Memory, SPIRV, "one of LLVM's atomics", isAtomic},
    {Legalize, SPIRV, "arithmetic on an odd integer", hasOddInteger},
    {Legalize, SPIRV, "a loop with two entries", isIrreducible},
};

[[noreturn]] static void fail(LoweringStage Done, const Twine &What,
                              const Value *Where = nullptr) {
  std::string Text;
  if (Where)
    raw_string_ostream(Text) << ": " << *Where;
  report_fatal_error("the " + StageNames[size_t(Done)] + " stage left " + What +
                         Text,
                     /*gen_crash_diag=*/false);
}

static void verify(Value &V, LoweringStage Done) {
  for (const Rule &R : Rules)
    if (Done >= R.First && Done <= R.Last && R.Forbidden(V))
      fail(Done, R.What, &V);
  if (std::optional<PTXCall> Call = PTXCall::match(V);
      Call && stageOf(Call->Op) <= Done)
    fail(Done, "a PTX call", &V);
}

PreservedAnalyses VerifyStagePass::run(Module &M, ModuleAnalysisManager &) {
  if (isRefused(M))
    return PreservedAnalyses::all();
  if (verifyModule(M, &errs()))
    fail(Done, "invalid IR");
  for (GlobalObject &Symbol : M.global_objects())
    verify(Symbol, Done);
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      verify(I, Done);
  if (Done >= Calls)
    for (const CallComponent &Component : calleesFirst(M))
      if (Component.IsRecursive)
        fail(Done, "recursion", Component.Functions.front());
  return PreservedAnalyses::all();
}

std::optional<VerifyStagePass> VerifyStagePass::parse(StringRef Name) {
  for (auto [Index, StageName] : enumerate(StageNames))
    if (Name == (Prefix + StageName).str())
      return VerifyStagePass(LoweringStage(Index));
  return std::nullopt;
}

void VerifyStagePass::printPipeline(raw_ostream &OS,
                                    function_ref<StringRef(StringRef)>) {
  OS << Prefix << StageNames[size_t(Done)];
}
