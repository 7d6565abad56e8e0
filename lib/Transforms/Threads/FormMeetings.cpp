//===- FormMeetings.cpp - Warp and barrier instructions -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The many forms of shfl, vote, match, redux, elect, activemask and bar become
// a few kinds of meeting, and arithmetic of the thread's own, so that each way
// of lowering has little to implement:
//
//   vote.sync.all.pred p, q, m   =>   p = meet.ballot(m, !q) == 0
//   redux.sync.max.u32 d, a, m   =>   d = ~meet.umin(m, ~a)
//
//===----------------------------------------------------------------------===//

#include "Meeting.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/Import/PTXCall.h"
#include "ptx2spv/Import/RegisterRead.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Mod;
using ptx::Opcode;

namespace {
/// Rewrites the instructions of one function.
class MeetingFormer {
public:
  explicit MeetingFormer(Function &F)
      : F(F), B(F.getContext(), InstSimplifyFolder(F.getDataLayout())) {}

  bool rewrite(const PTXCall &Call);

private:
  /// The `d` and `p` of an instruction; null for one that it lacks.
  struct Results {
    Value *Data = nullptr;
    Value *Predicate = nullptr;
  };

  std::optional<Results> form(const PTXCall &Call);
  Results shuffle(const PTXCall &Call);
  Results vote(const PTXCall &Call);
  Results match(const PTXCall &Call);
  Results elect();
  Value *reduce(const PTXCall &Call);
  Value *reduceFloats(const PTXCall &Call);
  Results barrier(const PTXCall &Call);

  Value *meet(MeetingKind Kind, Value *Passed = nullptr,
              Value *Operand = nullptr) {
    return emitMeeting(B, Kind, "'" + Op->str() + "'", Members, Passed,
                       Operand);
  }
  Value *lane();

  Function &F;
  IRBuilder<InstSimplifyFolder> B;
  Value *Lane = nullptr;
  // Of the instruction at hand.
  const ptx::Operation *Op = nullptr;
  Value *Members = nullptr;
};
} // namespace

Value *MeetingFormer::lane() {
  if (!Lane) {
    IRBuilder<> Entry(&startOf(F));
    Lane = readSpecialRegister(Entry, sreg::LaneId);
  }
  return Lane;
}

MeetingFormer::Results MeetingFormer::shuffle(const PTXCall &Call) {
  Value *Offset = B.CreateAnd(Call.operand(Role::B), WarpSize - 1);
  Value *Clamp = B.CreateAnd(Call.operand(Role::C), WarpSize - 1);
  Value *Segment =
      B.CreateAnd(B.CreateLShr(Call.operand(Role::C), 8), WarpSize - 1);
  Value *Within = B.CreateNot(Segment);
  Value *First = B.CreateAnd(lane(), Segment);
  Value *Bound = B.CreateOr(First, B.CreateAnd(Clamp, Within));

  Value *Source = nullptr;
  if (Op->has(Mod::Up))
    Source = B.CreateSub(lane(), Offset);
  else if (Op->has(Mod::Down))
    Source = B.CreateAdd(lane(), Offset);
  else if (Op->has(Mod::Bfly))
    Source = B.CreateXor(lane(), Offset);
  else
    Source = B.CreateOr(First, B.CreateAnd(Offset, Within));

  Value *InRange = Op->has(Mod::Up) ? B.CreateICmpSGE(Source, Bound)
                                    : B.CreateICmpSLE(Source, Bound);
  Source = B.CreateSelect(InRange, Source, lane());
  return {meet(MeetingKind::Shuffle, Call.operand(Role::A), Source), InRange};
}

MeetingFormer::Results MeetingFormer::vote(const PTXCall &Call) {
  Value *Vote = Call.operand(Role::A);
  if (Op->has(Mod::Uni)) {
    Value *Seen = meet(MeetingKind::Or,
                       B.CreateSelect(Vote, B.getInt32(1), B.getInt32(2)));
    return {nullptr, B.CreateICmpNE(Seen, B.getInt32(3))};
  }
  if (Op->has(Mod::All))
    return {nullptr,
            B.CreateIsNull(meet(MeetingKind::Ballot, B.CreateNot(Vote)))};
  Value *Ballot = meet(MeetingKind::Ballot, Vote);
  if (Op->has(Mod::Any))
    return {nullptr, B.CreateIsNotNull(Ballot)};
  return {Ballot};
}

MeetingFormer::Results MeetingFormer::match(const PTXCall &Call) {
  Value *V = Call.operand(Role::A);
  Value *Peers = meet(MeetingKind::Match, V);
  if (V->getType()->isIntegerTy(64))
    Peers = B.CreateAnd(Peers, meet(MeetingKind::Match, B.CreateLShr(V, 32)));
  if (Op->has(Mod::Any))
    return {Peers};
  Value *All = B.CreateICmpEQ(Peers, meet(MeetingKind::Ballot, B.getTrue()));
  return {B.CreateSelect(All, Peers, B.getInt32(0)), All};
}

MeetingFormer::Results MeetingFormer::elect() {
  Value *Leader = B.CreateBinaryIntrinsic(
      Intrinsic::cttz, meet(MeetingKind::Ballot, B.getTrue()), B.getFalse());
  return {Leader, B.CreateICmpEQ(Leader, lane())};
}

Value *MeetingFormer::reduce(const PTXCall &Call) {
  if (ptx::isFloat(Op->type()))
    return reduceFloats(Call);
  if (Op->has(Mod::Add))
    return meet(MeetingKind::Add, Call.operand(Role::A));
  if (Op->has(Mod::Xor))
    return meet(MeetingKind::Xor, Call.operand(Role::A));

  // Flipping bits turns `and` into `or`, and every extreme into one.
  bool IsBitwise = Op->hasAny(Mod::And, Mod::Or);
  uint32_t Flip = Op->hasAny(Mod::And, Mod::Max) ? ~0U : 0;
  if (ptx::isSigned(Op->type()))
    Flip ^= 1U << 31;
  Value *Result = meet(IsBitwise ? MeetingKind::Or : MeetingKind::UnsignedMin,
                       B.CreateXor(Call.operand(Role::A), Flip));
  return B.CreateXor(Result, Flip);
}

/// Floats are ranked as unsigned numbers, the winner lowest. No number has the
/// first or last rank, so NaN takes the one that makes it win or lose.
Value *MeetingFormer::reduceFloats(const PTXCall &Call) {
  constexpr uint32_t Sign = 1U << 31;
  constexpr uint32_t Infinity = 0x7f800000;
  uint32_t Flip = Op->has(Mod::Max) ? ~Sign : Sign;
  auto FlipNegative = [&](Value *V) {
    return B.CreateXor(V, B.CreateLShr(B.CreateAShr(V, 31), 1));
  };

  Value *Bits = B.CreateBitCast(Call.operand(Role::A), B.getInt32Ty());
  Value *Magnitude = B.CreateAnd(Bits, ~Sign);
  Value *Rank =
      B.CreateXor(FlipNegative(Op->has(Mod::Abs) ? Magnitude : Bits), Flip);
  Value *RankOfNaN = B.getInt32(Op->has(Mod::NaN) ? 0 : ~0U);
  Value *IsNaN = B.CreateICmpUGT(Magnitude, B.getInt32(Infinity));

  Rank = meet(MeetingKind::UnsignedMin, B.CreateSelect(IsNaN, RankOfNaN, Rank));
  Bits = FlipNegative(B.CreateXor(Rank, Flip));
  Bits =
      B.CreateSelect(B.CreateICmpEQ(Rank, RankOfNaN), B.getInt32(~Sign), Bits);
  return B.CreateBitCast(Bits, B.getFloatTy());
}

MeetingFormer::Results MeetingFormer::barrier(const PTXCall &Call) {
  Members = Call.operand(Role::Threads);
  Value *Number = B.CreateAnd(Call.operand(Role::Id), 15);
  Value *Vote = Call.operand(Role::C);
  if (!Vote) {
    meet(Op->has(Mod::Arrive) ? MeetingKind::Arrive : MeetingKind::Barrier,
         nullptr, Number);
    return {};
  }
  if (Op->has(Mod::And))
    return {nullptr, B.CreateIsNull(
                         meet(MeetingKind::Count, B.CreateNot(Vote), Number))};
  Value *Count = meet(MeetingKind::Count, Vote, Number);
  if (Op->has(Mod::Or))
    return {nullptr, B.CreateIsNotNull(Count)};
  return {Count};
}

std::optional<MeetingFormer::Results> MeetingFormer::form(const PTXCall &Call) {
  Op = &Call.Op;
  Members = Call.operand(Role::Members);
  switch (Op->opcode()) {
  case Opcode::Shfl:
    return shuffle(Call);
  case Opcode::Vote:
    return vote(Call);
  case Opcode::Match:
    return match(Call);
  case Opcode::Elect:
    return elect();
  case Opcode::Redux:
    return Results{reduce(Call)};
  case Opcode::Activemask:
    return Results{meet(MeetingKind::Ballot, B.getTrue())};
  case Opcode::Bar:
  case Opcode::Barrier:
    if (Op->has(Mod::Cluster))
      return std::nullopt;
    if (!Op->has(Mod::Warp))
      return barrier(Call);
    meet(MeetingKind::Sync);
    return Results{};
  default:
    return std::nullopt;
  }
}

bool MeetingFormer::rewrite(const PTXCall &Call) {
  B.SetInsertPoint(Call.Call);
  std::optional<Results> R = form(Call);
  if (!R)
    return false;
  Values Written;
  if (Call.has(Role::D))
    Written.push_back(R->Data);
  if (Call.has(Role::P))
    Written.push_back(R->Predicate);
  Call.replaceWith(Written);
  return true;
}

bool FormMeetingsPass::lower(Module &M, ModuleAnalysisManager &AM) {
  bool Changed = false;
  std::optional<MeetingFormer> Former;
  Function *Current = nullptr;
  for (const PTXCall &Call : RareInstructions::of(M, AM).ptxCalls()) {
    if (Function *F = Call.Call->getFunction(); F != Current)
      Former.emplace(*(Current = F));
    Changed |= Former->rewrite(Call);
  }
  return Changed;
}
