//===- LLVMVersion.h - What differs between releases of LLVM ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The rest of the project reaches these parts of LLVM only through this file,
// which `utils/dev lint` checks. Intrinsics that come and go are matched by
// their names.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_IR_LLVMVERSION_H
#define PTX2SPV_IR_LLVMVERSION_H

#include "llvm/ADT/MapVector.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

// Headers that have moved, and that few files need.
#if LLVM_VERSION_MAJOR >= 20
#define PTX2SPV_TARGET_MACHINE_HEADER "llvm/CodeGen/CodeGenTargetMachineImpl.h"
#else
#define PTX2SPV_TARGET_MACHINE_HEADER "llvm/Target/TargetMachine.h"
#endif
#if LLVM_VERSION_MAJOR >= 22
#define PTX2SPV_PASS_PLUGIN_HEADER "llvm/Plugins/PassPlugin.h"
#else
#define PTX2SPV_PASS_PLUGIN_HEADER "llvm/Passes/PassPlugin.h"
#endif

namespace llvm {
class CodeGenTargetMachineImpl;
class LLVMTargetMachine;
} // namespace llvm

namespace ptx2spv {

/// The release that this build uses, and the newest that the project takes.
inline constexpr unsigned LLVMRelease = LLVM_VERSION_MAJOR;
inline constexpr unsigned NewestLLVMRelease = 22;

/// Whether llc makes a `cmpxchg` with no scope a system-wide one.
inline constexpr bool PlainExchangeIsSystemWide = LLVMRelease >= 22;

// The class of target that llc takes, what `m_ICmp` binds, and what
// `GEPOperator::collectOffset` fills.
#if LLVM_VERSION_MAJOR >= 20
using TargetMachineBase = llvm::CodeGenTargetMachineImpl;
using MatchedPredicate = llvm::CmpPredicate;
using VariableOffsets = llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4>;
#else
using TargetMachineBase = llvm::LLVMTargetMachine;
using MatchedPredicate = llvm::CmpInst::Predicate;
using VariableOffsets = llvm::MapVector<llvm::Value *, llvm::APInt>;
#endif

inline llvm::Triple tripleOf(const llvm::Module &M) {
  return llvm::Triple(M.getTargetTriple());
}

inline void setTriple(llvm::Module &M, const llvm::Twine &Name) {
#if LLVM_VERSION_MAJOR >= 21
  M.setTargetTriple(llvm::Triple(Name));
#else
  M.setTargetTriple(Name.str());
#endif
}

/// The intrinsic with the full name \p Name, or `not_intrinsic`.
inline llvm::Intrinsic::ID findIntrinsic(const llvm::Twine &Name) {
#if LLVM_VERSION_MAJOR >= 20
  return llvm::Intrinsic::lookupIntrinsicID(Name.str());
#else
  return llvm::Function::lookupIntrinsicID(Name.str());
#endif
}

inline llvm::Function *declareIntrinsic(llvm::Module &M, llvm::Intrinsic::ID ID,
                                        llvm::ArrayRef<llvm::Type *> Types) {
#if LLVM_VERSION_MAJOR >= 20
  return llvm::Intrinsic::getOrInsertDeclaration(&M, ID, Types);
#else
  return llvm::Intrinsic::getDeclaration(&M, ID, Types);
#endif
}

/// The attributes that a parameter or result of type \p Ty cannot have.
inline llvm::AttributeMask incompatibleAttributes(llvm::Type *Ty) {
#if LLVM_VERSION_MAJOR >= 20
  return llvm::AttributeFuncs::typeIncompatible(Ty, {});
#else
  return llvm::AttributeFuncs::typeIncompatible(Ty);
#endif
}

/// Puts \p F, which is in no module, into \p M before \p Where.
inline void insertFunction(llvm::Module &M, llvm::Module::iterator Where,
                           llvm::Function &F) {
  M.getFunctionList().insert(Where, &F);
#if LLVM_VERSION_MAJOR < 21
  F.setIsNewDbgInfoFormat(M.IsNewDbgInfoFormat);
#endif
}

/// Puts a loop that runs \p Count times, and at least once, before \p Next.
/// Gives the place for its body, and its index.
inline std::pair<llvm::Instruction *, llvm::Value *>
insertCountedLoop(llvm::Value *Count, llvm::Instruction &Next) {
#if LLVM_VERSION_MAJOR >= 20
  return llvm::SplitBlockAndInsertSimpleForLoop(Count, Next.getIterator());
#else
  return llvm::SplitBlockAndInsertSimpleForLoop(Count, &Next);
#endif
}

/// A subtarget with no processors or features. \p Info is MCSubtargetInfo.
template <typename Info>
std::unique_ptr<Info> makeEmptySubtarget(const llvm::Triple &Target) {
  return std::unique_ptr<Info>(new Info(Target, "", "", "",
#if LLVM_VERSION_MAJOR >= 20
                                        {},
#endif
                                        {}, {}, nullptr, nullptr, nullptr,
                                        nullptr, nullptr, nullptr));
}

} // namespace ptx2spv

#endif // PTX2SPV_IR_LLVMVERSION_H
