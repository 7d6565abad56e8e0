//===- Warpgroups.cpp - wgmma ---------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each of a warpgroup's four warps has 16 rows of A and of D, which it holds as
// for `mma`. So a warp can compute its rows alone, at once, and a few columns
// at a time:
//
//   d0..d31 = wgmma.m64n64k16 a, b   =>   a' = a from row 16 * warp
//                                         d0..d15 = wgmma.m64n32k16 a', b
//                                         b' = b from column 32
//                                         d16..d31 = wgmma.m64n32k16 a', b'
//
// What remains of the warpgroup is `wgmma.wait_group`. Pipelines let a single
// thread hand a buffer back after it, so all four warps must have finished
// reading by then. They meet there, unless a barrier comes soon enough.
//
//===----------------------------------------------------------------------===//

#include "Warpgroups.h"
#include "Product.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Support/TargetEnv.h"
#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/SharedMemory.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::matrix;
using ptx::Mod;
using ptx::Opcode;

static constexpr unsigned WarpgroupSize = 4 * WarpSize;
/// Wider products share more loads of A, but have more results than a vector.
static constexpr unsigned MaxColumns = 32;

static ptx::Mnemonic withColumns(const ptx::Operation &Op, unsigned Columns) {
  auto WordOf = [](Shape S) {
    return *ptx::Word::parse(formatv("m{0}n{1}k{2}", S.M, S.N, S.K).str());
  };
  ptx::Mnemonic Name = ptx::Mnemonic::of(Op);
  Shape Old = Shape::of(Op);
  *find(Name.Written, WordOf(Old)) = WordOf({Old.M, Columns, Old.K});
  return Name;
}

static Values split(IRBuilderBase &B, const PTXCall &Call) {
  Operand MatrixA = Operand::multiplicand(Call, Role::A);
  Operand MatrixB = Operand::multiplicand(Call, Role::B);
  Values Addends = Call.operands(Role::C), Results;
  Values Common(drop_end(Call.Call->args(), Addends.size()));
  Value *Zero = B.getInt32(0);
  if (MatrixA.InShared) {
    Value *Row = B.CreateLShr(
        B.CreateAnd(readThreadIndex(B), WarpgroupSize - WarpSize), 1);
    Common[Call.span(Role::A).First] =
        MatrixA.partFrom(B, Call.operand(Role::A), {Row, Zero});
  }

  unsigned All = Shape::of(Call.Op).N;
  for (unsigned First = 0, Columns; First != All; First += Columns) {
    Columns = std::min(bit_floor(All - First), MaxColumns);
    Values Sources = Common;
    if (First)
      Sources[Call.span(Role::B).First] =
          MatrixB.partFrom(B, Call.operand(Role::B), {Zero, B.getInt32(First)});
    unsigned Count = Addends.size() * Columns / All;
    append_range(Sources, ArrayRef(Addends).slice(Results.size(), Count));
    Results.append(emitPTX(B, withColumns(Call.Op, Columns), Sources, Count));
  }
  return Results;
}

static bool isWait(const PTXCall &Call) {
  return Call.Op.opcode() == Opcode::Wgmma && Call.Op.has(Mod::WaitGroup);
}

/// Whether \p Call makes at least whole warpgroups wait.
static bool joinsWarpgroup(const PTXCall &Call) {
  if (!is_contained({Opcode::Bar, Opcode::Barrier}, Call.Op.opcode()) ||
      Call.Op.hasAny(Mod::Warp, Mod::Arrive))
    return false;
  auto *Count = dyn_cast_or_null<ConstantInt>(Call.operand(Role::Threads));
  return !Call.has(Role::Threads) ||
         (Count && Count->getZExtValue() % WarpgroupSize == 0);
}

/// Whether \p I may write shared memory, or tell another thread that it can.
static bool mayReleaseBuffer(Instruction &I,
                             const std::optional<PTXCall> &PTX) {
  using enum Opcode;
  if (PTX)
    return !PTX->Op.isPure() && !PTX->Op.has(Mod::Warp) &&
           !is_contained({Wgmma, Mma, Ldmatrix, Ld, Fence, Shfl, Vote, Redux,
                          Match, Elect},
                         PTX->Op.opcode());
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return !Store->isSimple() || !is_contained({nvvm::Global, nvvm::Local},
                                               Store->getPointerAddressSpace());
  if (isa<ReturnInst>(I))
    return !isKernel(*I.getFunction());
  return I.mayWriteToMemory();
}

static bool needsMeeting(Instruction &Wait, PTXCallMatcher &Matcher) {
  SmallVector<Instruction *> Starts{Wait.getNextNode()};
  SmallPtrSet<BasicBlock *, 16> Seen;
  while (!Starts.empty())
    for (Instruction *I = Starts.pop_back_val(); I; I = I->getNextNode()) {
      std::optional<PTXCall> Call = Matcher.match(*I);
      if (Call && (isWait(*Call) || joinsWarpgroup(*Call)))
        break;
      if (mayReleaseBuffer(*I, Call))
        return true;
      if (I->isTerminator())
        for (BasicBlock *Next : successors(I))
          if (Seen.insert(Next).second)
            Starts.push_back(&Next->front());
    }
  return false;
}

/// The program may be using all 16 barriers, so each warpgroup has a counter.
/// A thread draws a ticket, and waits until the others of its round have too.
static void meet(Instruction &Wait, Value *Counters) {
  IRBuilder<> B(&Wait);
  Value *Own = B.CreateLShr(readThreadIndex(B), Log2_32(WarpgroupSize));
  Value *Counter = B.CreateGEP(B.getInt32Ty(), Counters, Own);
  Value *Ticket =
      emitPTX(B,
              {Opcode::Atom,
               {Mod::Release, Mod::Cta, Mod::Shared, Mod::Add, ptx::Type::U32}},
              {Counter, B.getInt32(1)});
  emitWaitLoop(Wait, [&](IRBuilderBase &B) {
    Value *Drawn = emitPTX(
        B, {Opcode::Ld, {Mod::Acquire, Mod::Cta, Mod::Shared, ptx::Type::B32}},
        Counter);
    return B.CreateICmpUGE(B.CreateXor(Drawn, Ticket),
                           B.getInt32(WarpgroupSize));
  });
}

bool matrix::splitWarpgroups(Module &M, ModuleAnalysisManager &AM,
                             bool Linkable) {
  SmallVector<PTXCall> Calls;
  SmallVector<Instruction *> Meetings;
  PTXCallMatcher Matcher;
  for (const PTXCall &Call : RareInstructions::of(M, AM).ptxCalls()) {
    if (Call.Op.opcode() == Opcode::Wgmma)
      Calls.push_back(Call);
    if (isWait(Call) && needsMeeting(*Call.Call, Matcher))
      Meetings.push_back(Call.Call);
  }
  if (Calls.empty())
    return false;

  if (!Meetings.empty()) {
    Value *Counters = createClearedScratch(
        M, "warpgroups", TargetEnv::MaxBlockThreads / WarpgroupSize,
        functionsReaching(Meetings), Linkable);
    for (Instruction *Wait : Meetings)
      meet(*Wait, Counters);
  }
  replacePTXCalls(Calls, [](IRBuilderBase &B, const PTXCall &Call) {
    return Call.Op.has(Mod::MmaAsync) ? split(B, Call) : Values();
  });
  AM.invalidate(M, PreservedAnalyses::none());
  return true;
}
