//===- Recursion.cpp - Recursion as a loop --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenCL forbids recursion. Functions that call each other in a cycle become
// one loop, in which a call and a return are both jumps through a switch:
//
//   f(n):                     dispatch: switch state [1: f, 2: back, 0: done]
//     ...                     f:        n = frame.n; ...
//     r = f(n - 1)      =>              callee = alloca; callee.n = n - 1
//     return r * n                      goto dispatch(f, callee)
//                             back:     frame.result = callee.result * frame.n
//                                       goto dispatch(frame.return, frame.up)
//
// Frames are dynamic allocas, which the next pass puts on a stack. Each
// function remains, as a wrapper that enters the loop.
//
// A value must be kept in the frame if it is live across a call. Since the
// switch reaches the code after a call directly, those are exactly the values
// that no longer dominate their uses.
//
//===----------------------------------------------------------------------===//

#include "CallFrame.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace ptx2spv;

namespace {

/// One function of the cycle, as a part of the loop.
struct Member {
  explicit Member(Function &F) : F(F), Slots(F) {}

  Function &F;
  CallFrame Slots;
  ConstantInt *EntryState = nullptr;
  SmallVector<BasicBlock *> Blocks;
  SmallVector<AllocaInst *> Variables;
};

class CycleMerger {
public:
  explicit CycleMerger(ArrayRef<Function *> Cycle);
  void run();

private:
  void createLoop();
  ConstantInt *addState(BasicBlock *Target);
  void jump(Value *ToState, Value *ToFrame, Value *FromFrame);
  bool inlineBody(Member &M);
  void lowerCalls(Member &M);
  BasicBlock *lowerCall(CallInst &Call, Member &Callee);
  void makeWrapper(Member &M);

  SmallVector<Member, 1> Members;
  DenseMap<Function *, Member *> MemberOf;
  IRBuilder<> B;
  Function *Loop = nullptr;
  SwitchInst *Dispatch = nullptr;
  PHINode *State = nullptr;
  PHINode *CurrentFrame = nullptr;
  /// After a return, the frame that holds the result.
  PHINode *FinishedFrame = nullptr;
};

} // namespace

CycleMerger::CycleMerger(ArrayRef<Function *> Cycle)
    : B(Cycle.front()->getContext()) {
  Members.reserve(Cycle.size());
  for (Function *F : Cycle)
    MemberOf[F] = &Members.emplace_back(*F);
}

void CycleMerger::createLoop() {
  LLVMContext &Context = B.getContext();
  Function &First = Members.front().F;
  Type *FrameTy = CallFrame::pointerType(Context);
  Loop = Function::Create(
      FunctionType::get(B.getVoidTy(), {B.getInt32Ty(), FrameTy}, false),
      GlobalValue::InternalLinkage, "__ptx2spv_recursion." + First.getName(),
      First.getParent());
  Loop->setConvergent();
  noteEmulation(*Loop, "recursion");
  for (Member &M : Members) {
    if (!Loop->getSubprogram() && M.F.getSubprogram())
      Loop->setSubprogram(
          MDNode::replaceWithDistinct(M.F.getSubprogram()->clone()));
    for (Attribute A : M.F.getAttributes().getFnAttrs())
      if (A.isStringAttribute() && !Loop->hasFnAttribute(A.getKindAsString()))
        Loop->addFnAttr(A);
    for (StringRef Note : emulationsOf(M.F))
      noteEmulation(*Loop, Note);
  }

  BasicBlock *Entry = BasicBlock::Create(Context, "entry", Loop);
  BasicBlock *Header = BasicBlock::Create(Context, "dispatch", Loop);
  BasicBlock *Done = BasicBlock::Create(Context, "done", Loop);
  ReturnInst::Create(Context, Done);
  B.SetInsertPoint(Header);
  State = B.CreatePHI(B.getInt32Ty(), 0, "state");
  CurrentFrame = B.CreatePHI(FrameTy, 0, "frame");
  FinishedFrame = B.CreatePHI(FrameTy, 0, "finished");
  Dispatch = B.CreateSwitch(State, Done);
  B.SetInsertPoint(Entry);
  jump(Loop->getArg(0), Loop->getArg(1), Loop->getArg(1));
}

/// State 0 leaves the loop.
ConstantInt *CycleMerger::addState(BasicBlock *Target) {
  ConstantInt *Number = B.getInt32(Dispatch->getNumCases() + 1);
  Dispatch->addCase(Number, Target);
  return Number;
}

void CycleMerger::jump(Value *ToState, Value *ToFrame, Value *FromFrame) {
  State->addIncoming(ToState, B.GetInsertBlock());
  CurrentFrame->addIncoming(ToFrame, B.GetInsertBlock());
  FinishedFrame->addIncoming(FromFrame, B.GetInsertBlock());
  B.CreateBr(Dispatch->getParent());
}

/// Frames are scarce, so what can be in a register is put there first.
static void promoteToRegisters(Function &F) {
  SmallVector<AllocaInst *> Promotable;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Alloca = dyn_cast<AllocaInst>(&I))
      if (isAllocaPromotable(Alloca))
        Promotable.push_back(Alloca);
  DominatorTree Dominators(F);
  PromoteMemToReg(Promotable, Dominators);
}

bool CycleMerger::inlineBody(Member &M) {
  promoteToRegisters(M.F);
  BasicBlock *Entry = BasicBlock::Create(B.getContext(), "enter", Loop);
  M.EntryState = addState(Entry);
  B.SetInsertPoint(Entry);
  locateAtStart(B);

  SmallVector<Value *> Arguments;
  for (Argument &A : M.F.args())
    Arguments.push_back(M.Slots.loadArgument(B, A, CurrentFrame));
  CallInst *Call = B.CreateCall(&M.F, Arguments);
  if (!Call->getType()->isVoidTy())
    M.Slots.result().store(B, Call, CurrentFrame);
  Value *ReturnTo =
      CallFrame::ReturnState.load(B, State->getType(), CurrentFrame);
  jump(ReturnTo,
       CallFrame::CallerFrame.load(B, CurrentFrame->getType(), CurrentFrame),
       CurrentFrame);

  InlineFunctionInfo Info;
  InlineResult Result =
      InlineFunction(*Call, Info, /*MergeAttributes=*/false,
                     /*CalleeAAR=*/nullptr, /*InsertLifetime=*/false);
  if (!Result.isSuccess()) {
    refuse(M.F, Twine("this recursion is not supported: ") +
                    Result.getFailureReason());
    return false;
  }
  append_range(M.Variables, Info.StaticAllocas);
  df_iterator_default_set<BasicBlock *> Seen;
  Seen.insert(Dispatch->getParent());
  for (BasicBlock *Block : depth_first_ext(Entry, Seen))
    M.Blocks.push_back(Block);
  return true;
}

/// Returns the block that continues after the call.
BasicBlock *CycleMerger::lowerCall(CallInst &Call, Member &Callee) {
  BasicBlock *Before = Call.getParent();
  BasicBlock *After = Before->splitBasicBlock(&Call, "back");
  Before->getTerminator()->eraseFromParent();

  B.SetInsertPoint(Before);
  B.SetCurrentDebugLocation(Call.getDebugLoc());
  Value *Saved =
      B.CreateIntrinsic(Intrinsic::stacksave, CurrentFrame->getType(), {});
  Value *New =
      Callee.Slots.push(B, SmallVector<Value *>(Call.args()), addState(After));
  CallFrame::CallerFrame.store(B, CurrentFrame, New);
  CallFrame::SavedStack.store(B, Saved, New);
  jump(Callee.EntryState, New, New);

  B.SetInsertPoint(&Call);
  if (!Call.use_empty())
    Call.replaceAllUsesWith(
        Callee.Slots.result().load(B, Call.getType(), FinishedFrame));
  B.CreateStackRestore(
      CallFrame::SavedStack.load(B, Saved->getType(), FinishedFrame));
  Call.eraseFromParent();
  return After;
}

void CycleMerger::lowerCalls(Member &M) {
  SmallVector<CallInst *> Calls;
  for (BasicBlock *Block : M.Blocks)
    for (Instruction &I : *Block)
      if (auto *Call = dyn_cast<CallInst>(&I))
        if (MemberOf.contains(Call->getCalledFunction()))
          Calls.push_back(Call);
  // Last first, so that no instruction changes blocks twice.
  for (CallInst *Call : reverse(Calls))
    M.Blocks.push_back(
        lowerCall(*Call, *MemberOf.at(Call->getCalledFunction())));
}

void CycleMerger::makeWrapper(Member &M) {
  DISubprogram *Scope = M.F.getSubprogram();
  M.F.dropAllReferences();
  M.F.setSubprogram(Scope);
  IRBuilder<> B(BasicBlock::Create(M.F.getContext(), "entry", &M.F));
  locateAtStart(B);
  Value *First = M.Slots.push(
      B, SmallVector<Value *>(make_pointer_range(M.F.args())), B.getInt32(0));
  B.CreateCall(Loop, {M.EntryState, First});
  if (M.F.getReturnType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(M.Slots.result().load(B, M.F.getReturnType(), First));
}

void CycleMerger::run() {
  createLoop();
  for (Member &M : Members)
    if (!inlineBody(M))
      return;
  for (Member &M : Members)
    lowerCalls(M);
  DominatorTree Dominators(*Loop);
  for (Member &M : Members) {
    for (AllocaInst *Variable : M.Variables)
      M.Slots.adopt(*Variable, CurrentFrame);
    M.Slots.keepLiveValues(M.Blocks, Dominators, CurrentFrame);
    makeWrapper(M);
    M.Slots.finish();
  }
  EliminateUnreachableBlocks(*Loop, nullptr, /*KeepOneInputPHIs=*/true);
  for (Member &M : Members)
    if (M.F.use_empty() && M.F.hasLocalLinkage())
      M.F.eraseFromParent();
}

bool RecursionPass::lower(Module &M, ModuleAnalysisManager &) {
  std::vector<CallComponent> Cycles = calleesFirst(M);
  erase_if(Cycles, [](const CallComponent &C) { return !C.IsRecursive; });
  for (const CallComponent &Component : Cycles) {
    ArrayRef<Function *> Cycle = Component.Functions;
    const auto *Variadic = find_if(Cycle, std::mem_fn(&Function::isVarArg));
    if (Variadic != Cycle.end())
      refuse(**Variadic, "recursive variadic functions are not supported");
    else
      CycleMerger(Cycle).run();
  }
  return !Cycles.empty();
}
