//===- Rewriting.h - Small edits to the IR ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_MEMORY_REWRITING_H
#define PTX2SPV_LIB_TRANSFORMS_MEMORY_REWRITING_H

#include "ptx2spv/Transforms/DeadInstructions.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/NoFolder.h"

namespace ptx2spv {

/// A builder that makes instructions where IRBuilder would make constant
/// expressions, which the passes of this stage do not look into.
using InstructionBuilder = llvm::IRBuilder<llvm::NoFolder>;

/// Moves \p B to the start of \p F, past its fixed stack objects.
void moveToEntry(llvm::IRBuilderBase &B, llvm::Function &F);

/// Moves \p B to the first place in \p F that may use \p V.
void moveAfterDefinition(llvm::IRBuilderBase &B, llvm::Value &V,
                         llvm::Function &F);

/// Makes the value that stands for a parameter that had the type \p Old.
using ParameterAdapter = llvm::function_ref<llvm::Value *(
    llvm::IRBuilderBase &B, llvm::Argument &New, llvm::Type *Old)>;

/// Replaces \p F with a function of type \p Ty, which may have more parameters.
/// Calls refer to the new function, but keep their type and arguments.
llvm::Function &changeSignature(llvm::Function &F, llvm::FunctionType *Ty,
                                ParameterAdapter Adapt = nullptr);

/// Makes \p Call of an intrinsic call the overload for its operands.
void redeclareIntrinsic(llvm::CallInst &Call);

/// Whether \p U is an address that a load, store, atomic, memory intrinsic or
/// `printf` accesses. Those take a pointer to any space.
bool isAccessedAddress(const llvm::Use &U);

/// The functions that use one of \p Values, and all that call those.
llvm::SetVector<llvm::Function *>
functionsReaching(llvm::ArrayRef<llvm::Value *> Values);

/// A struct of exactly \p Size bytes that every OpenCL device lays out alike,
/// and aligns to \p Alignment where the size allows.
llvm::StructType *opaqueStruct(llvm::LLVMContext &Context, uint64_t Size,
                               llvm::Align Alignment);

/// A SPIR-V instruction has fewer than 65,536 words.
inline constexpr uint64_t MaxPlainElements = 32768;

/// Whether \p Ty is a number that every device has, or an array of those that
/// one SPIR-V instruction can initialise.
bool isPlainData(llvm::Type *Ty);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_MEMORY_REWRITING_H
