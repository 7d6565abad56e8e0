//===- SubGroups.cpp - Warps as the device's sub-groups -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where a warp is together and is one sub-group, its meetings need only the
// device's shuffle and ballot:
//
//   r = meet.ballot(m, v)   =>   r = OpGroupNonUniformBallot(v != 0).x & m
//
// Members are runs of consecutive lanes here, so a reduction is a tree of
// shuffles towards the first lane of each run.
//
//===----------------------------------------------------------------------===//

#include "Strategies.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/LLVMVersion.h"
#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;

static Value *readLane(IRBuilderBase &B) {
  return spirv::readBuiltin(B, "SubgroupLocalInvocationId", B.getInt32Ty());
}

static Value *shuffle(IRBuilderBase &B, Value *V, Value *Lane) {
  return spirv::callBuiltin(B, "GroupNonUniformShuffle", V->getType(),
                            {B.getInt32(spirv::Subgroup), V, Lane});
}

static Value *ballot(IRBuilderBase &B, const Meeting &M, Value *Vote) {
  Value *Words = spirv::callBuiltin(B, "GroupNonUniformBallot",
                                    FixedVectorType::get(B.getInt32Ty(), 4),
                                    {B.getInt32(spirv::Subgroup), Vote});
  Value *Lanes = B.CreateExtractElement(Words, uint64_t(0));
  return M.hasMembers() ? B.CreateAnd(Lanes, M.members()) : Lanes;
}

static Value *apply(IRBuilderBase &B, MeetingKind Kind, Value *X, Value *Y) {
  switch (Kind) {
  case MeetingKind::Add:
    return B.CreateAdd(X, Y);
  case MeetingKind::Or:
    return B.CreateOr(X, Y);
  case MeetingKind::Xor:
    return B.CreateXor(X, Y);
  default:
    return B.CreateBinaryIntrinsic(Intrinsic::umin, X, Y);
  }
}

static Value *reduce(IRBuilderBase &B, const Meeting &M) {
  Value *Lane = readLane(B);
  Value *Members = ballot(B, M, B.getTrue());
  Value *Above = B.CreateLShr(Members, Lane);
  Value *Result = M.value();
  for (unsigned Distance = WarpSize / 2; Distance; Distance /= 2) {
    Value *HasPartner = B.CreateIsNotNull(B.CreateAnd(Above, 1U << Distance));
    Value *Partner = B.CreateAdd(Lane, B.getInt32(Distance));
    Value *Other =
        shuffle(B, Result, B.CreateSelect(HasPartner, Partner, Lane));
    Result =
        B.CreateSelect(HasPartner, apply(B, M.Kind, Result, Other), Result);
  }
  return shuffle(
      B, Result,
      B.CreateBinaryIntrinsic(Intrinsic::cttz, Members, B.getFalse()));
}

/// Compares with one lane after another.
static Value *match(IRBuilderBase &B, const Meeting &M) {
  Value *Members = ballot(B, M, B.getTrue());
  BasicBlock *Before = M.Call->getParent();
  auto [Body, Lane] = insertCountedLoop(B.getInt32(WarpSize), *M.Call);
  BasicBlock *Loop = Body->getParent();

  PHINode *SoFar = PHINode::Create(B.getInt32Ty(), 2, "", Loop->begin());
  B.SetInsertPoint(Loop, Body->getIterator());
  Value *Equal = B.CreateICmpEQ(shuffle(B, M.value(), Lane), M.value());
  Value *Peers =
      B.CreateOr(SoFar, B.CreateShl(B.CreateZExt(Equal, B.getInt32Ty()), Lane));
  SoFar->addIncoming(B.getInt32(0), Before);
  SoFar->addIncoming(Peers, Loop);

  B.SetInsertPoint(M.Call);
  return B.CreateAnd(Peers, Members);
}

static Value *lower(const Meeting &M) {
  IRBuilder<> B(M.Call);
  switch (M.Kind) {
  case MeetingKind::Sync:
    spirv::callBuiltin(
        B, "ControlBarrier", B.getVoidTy(),
        {B.getInt32(spirv::Subgroup), B.getInt32(spirv::Subgroup),
         B.getInt32(spirv::SequentiallyConsistent | spirv::WorkgroupMemory |
                    spirv::CrossWorkgroupMemory)});
    return nullptr;
  case MeetingKind::Shuffle:
    return shuffle(B, M.value(), M.operand());
  case MeetingKind::Ballot:
    return ballot(B, M, B.CreateIsNotNull(M.value()));
  case MeetingKind::Match:
    return match(B, M);
  default:
    return reduce(B, M);
  }
}

/// Puts a copy of \p M on the side of a new branch where \p Guard holds.
static Meeting copyUnder(Value *Guard, const Meeting &M) {
  return {cast<CallInst>(&runCopyIf(Guard, *M.Call)), M.Kind};
}

void ptx2spv::lowerToSubGroups(Function &Kernel, Value *Guard) {
  // Backwards, so that each split moves few instructions.
  SmallVector<Meeting> Meetings = findMeetings(Kernel);
  for (Meeting M : reverse(Meetings))
    if (M.isWithinWarp()) {
      if (Guard)
        M = copyUnder(Guard, M);
      M.replaceWith(lower(M));
    }

  IRBuilder<> B(Kernel.getContext());
  Kernel.setMetadata(spirv::RequiredSubGroupSize,
                     MDNode::get(B.getContext(), ConstantAsMetadata::get(
                                                     B.getInt32(WarpSize))));
}

/// Every sub-group must be full. Intel's end with each row of the block, or
/// have one lane in a kernel that it fails to vectorise, and PoCL's ballot
/// counts lanes that a short one lacks.
Value *ptx2spv::emitSubGroupGuard(IRBuilderBase &B, bool WholeRows) {
  Value *Groups = spirv::readBuiltin(B, "NumSubgroups", B.getInt32Ty());
  Value *Lanes = B.CreateMul(Groups, B.getInt32(WarpSize));
  // With the first test, a later pass can fold the guard by a count of 0.
  Value *AreFull = B.CreateIsNotNull(Groups);
  AreFull = B.CreateAnd(AreFull, B.CreateICmpEQ(Lanes, readBlockSize(B)));
  if (!WholeRows)
    return AreFull;
  Value *Row = spirv::readBuiltin(B, "WorkgroupSize", 0U);
  return B.CreateAnd(AreFull, B.CreateIsNull(B.CreateAnd(Row, WarpSize - 1)));
}
