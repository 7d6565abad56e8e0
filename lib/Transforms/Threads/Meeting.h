//===- Meeting.h - A point where threads meet -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Between the passes of this stage, everything that makes threads cooperate is
// a call of one shape, which MeetingKind describes:
//
//   %r = call i32 @__ptx2spv_meet.shuffle(i32 %members, i32 %value, i32 %lane)
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_THREADS_MEETING_H
#define PTX2SPV_LIB_TRANSFORMS_THREADS_MEETING_H

#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/Marks.h"

namespace ptx2spv {

/// A view of one such call.
struct Meeting {
  llvm::CallInst *Call;
  MeetingKind Kind;

  static std::optional<Meeting> match(llvm::Value &V);

  llvm::Value *members() const { return Call->getArgOperand(0); }
  llvm::Value *value() const { return Call->getArgOperand(1); }
  llvm::Value *operand() const { return Call->getArgOperand(2); }
  void setMembers(llvm::Value *V) const { Call->setArgOperand(0, V); }
  void setValue(llvm::Value *V) const { Call->setArgOperand(1, V); }
  void setOperand(llvm::Value *V) const { Call->setArgOperand(2, V); }

  bool isWithinWarp() const { return Kind < MeetingKind::Barrier; }
  bool isReduction() const {
    return isWithinWarp() && Kind >= MeetingKind::Add;
  }
  /// Whether it names its members, by a mask or a count.
  bool hasMembers() const;
  /// Whether it is among the lanes that a GPU would run together.
  bool isConvergent() const { return isWithinWarp() && !hasMembers(); }
  /// Whether it waits for other warps.
  bool isBarrier() const { return !isWithinWarp() && Kind <= MeetingKind::Any; }
  /// Whether it waits for every thread that is alive.
  bool isBlockBarrier() const { return isBarrier() && !hasMembers(); }
  bool passesValue() const;

  /// What the user wrote, and where: "'vote.sync.any.pred' at line 12".
  std::string describe() const;

  /// Replaces the result, if \p Result is not null, and erases the call.
  void replaceWith(llvm::Value *Result) const;
};

inline bool isMeeting(llvm::Value &V) { return Meeting::match(V).has_value(); }

inline bool holdsMeeting(llvm::BasicBlock *BB) {
  return llvm::any_of(*BB, isMeeting);
}

inline bool isYield(llvm::Value &V) {
  std::optional<Meeting> M = Meeting::match(V);
  return M && M->Kind == MeetingKind::Yield;
}

/// Whether \p I is volatile only because of its cache operator.
inline bool isCacheHint(const llvm::Instruction &I) {
  return I.isVolatile() && marks::CacheHint.isOn(I);
}

/// The meetings in \p F, in order.
llvm::SmallVector<Meeting> findMeetings(llvm::Function &F);

/// Emits a meeting for the construct that \p Origin names. Null operands are 0.
llvm::CallInst *emitMeeting(llvm::IRBuilderBase &B, MeetingKind Kind,
                            const llvm::Twine &Origin,
                            llvm::Value *Members = nullptr,
                            llvm::Value *Passed = nullptr,
                            llvm::Value *Operand = nullptr);

/// Erases the declarations that are no longer called; false if there are none.
bool eraseMeetingDeclarations(llvm::Module &M);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_THREADS_MEETING_H
