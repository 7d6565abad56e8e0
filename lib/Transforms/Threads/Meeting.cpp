//===- Meeting.cpp - A point where threads meet ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Meeting.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/Marks.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace ptx2spv;

static constexpr StringLiteral Prefix = "__ptx2spv_meet.";
static constexpr StringLiteral KindNames[] = {
    "sync", "shuffle", "ballot", "match", "add",    "or",   "xor",
    "umin", "barrier", "count",  "any",   "arrive", "yield"};
static_assert(std::size(KindNames) == size_t(MeetingKind::Exit));

std::optional<Meeting> Meeting::match(Value &V) {
  auto *Call = dyn_cast<CallInst>(&V);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee)
    return std::nullopt;
  StringRef Name = Callee->getName();
  if (!Name.consume_front(Prefix))
    return std::nullopt;
  const StringLiteral *Found = find(KindNames, Name);
  if (Found == std::end(KindNames))
    return std::nullopt;
  return Meeting{Call, MeetingKind(Found - KindNames)};
}

bool Meeting::hasMembers() const {
  return !PatternMatch::match(members(), PatternMatch::m_Zero());
}

bool Meeting::passesValue() const {
  return isWithinWarp()
             ? Kind != MeetingKind::Sync
             : Kind == MeetingKind::Count || Kind == MeetingKind::Any;
}

std::string Meeting::describe() const {
  std::string Text = marks::WrittenAs.get(*Call).value_or("").str();
  if (const DebugLoc &Loc = Call->getDebugLoc(); Loc && Loc.getLine())
    Text += " at line " + std::to_string(Loc.getLine());
  return Text;
}

void Meeting::replaceWith(Value *Result) const {
  Call->replaceAllUsesWith(Result ? Result
                                  : Constant::getNullValue(Call->getType()));
  Call->eraseFromParent();
}

SmallVector<Meeting> ptx2spv::findMeetings(Function &F) {
  SmallVector<Meeting> Meetings;
  for (Instruction &I : instructions(F))
    if (std::optional<Meeting> M = Meeting::match(I))
      Meetings.push_back(*M);
  return Meetings;
}

CallInst *ptx2spv::emitMeeting(IRBuilderBase &B, MeetingKind Kind,
                               const Twine &Origin, Value *Members,
                               Value *Passed, Value *Operand) {
  Type *Word = B.getInt32Ty();
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      (Prefix + KindNames[size_t(Kind)]).str(), Word, Word, Word, Word);
  SmallVector<Value *, 3> Arguments;
  for (Value *V : {Members, Passed, Operand})
    Arguments.push_back(V ? B.CreateZExtOrTrunc(V, Word) : B.getInt32(0));
  CallInst *Call = B.CreateCall(Callee, Arguments);
  Call->setConvergent();
  marks::WrittenAs.set(*Call, Origin.str());
  return Call;
}

bool ptx2spv::eraseMeetingDeclarations(Module &M) {
  bool Erased = false;
  for (StringRef Name : KindNames)
    if (Function *F = M.getFunction((Prefix + Name).str());
        F && F->use_empty()) {
      F->eraseFromParent();
      Erased = true;
    }
  return Erased;
}
