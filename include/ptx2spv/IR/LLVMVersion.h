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

#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

namespace llvm {
class LLVMTargetMachine;
} // namespace llvm

namespace ptx2spv {

using TargetMachineBase = llvm::LLVMTargetMachine;

inline llvm::Triple tripleOf(const llvm::Module &M) {
  return llvm::Triple(M.getTargetTriple());
}

inline void setTriple(llvm::Module &M, const llvm::Twine &Name) {
  M.setTargetTriple(Name.str());
}

/// The intrinsic with the full name \p Name, or `not_intrinsic`.
inline llvm::Intrinsic::ID findIntrinsic(const llvm::Twine &Name) {
  return llvm::Function::lookupIntrinsicID(Name.str());
}

inline llvm::Function *declareIntrinsic(llvm::Module &M, llvm::Intrinsic::ID ID,
                                        llvm::ArrayRef<llvm::Type *> Types) {
  return llvm::Intrinsic::getDeclaration(&M, ID, Types);
}

/// The attributes that a parameter or result of type \p Ty cannot have.
inline llvm::AttributeMask incompatibleAttributes(llvm::Type *Ty) {
  return llvm::AttributeFuncs::typeIncompatible(Ty);
}

/// Puts \p F, which is in no module, into \p M before \p Where.
inline void insertFunction(llvm::Module &M, llvm::Module::iterator Where,
                           llvm::Function &F) {
  M.getFunctionList().insert(Where, &F);
  F.setIsNewDbgInfoFormat(M.IsNewDbgInfoFormat);
}

} // namespace ptx2spv

#endif // PTX2SPV_IR_LLVMVERSION_H
