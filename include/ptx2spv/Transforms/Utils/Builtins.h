//===- Builtins.h - Calls to SPIR-V built-ins -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The Khronos translator turns a call to `__spirv_X` into the instruction OpX,
// and a call to `__spirv_ocl_x` into the OpenCL.std instruction x. It reads the
// types that pointers point to from the mangled name, and takes address spaces
// from the function's type, so a declaration stays good when a later pass
// changes them.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_BUILTINS_H
#define PTX2SPV_TRANSFORMS_UTILS_BUILTINS_H

#include "llvm/IR/IRBuilder.h"

namespace ptx2spv::spirv {

/// Address spaces from `ptx2spv-address-spaces` on. Before it they are NVPTX's.
enum AddressSpace : unsigned {
  Private = 0,
  Global = 1,
  Constant = 2,
  Local = 3,
  Generic = 4,
};

enum Scope : uint32_t {
  CrossDevice = 0,
  Device = 1,
  Workgroup = 2,
  Subgroup = 3,
  Invocation = 4,
};

/// Memory semantics: one ordering, or-ed with the memory that it orders.
enum Semantics : uint32_t {
  Relaxed = 0,
  Acquire = 0x2,
  Release = 0x4,
  AcquireRelease = 0x8,
  SequentiallyConsistent = 0x10,
  WorkgroupMemory = 0x100,
  CrossWorkgroupMemory = 0x200,
};

/// The metadata by which a kernel asks for sub-groups of one size.
inline constexpr llvm::StringLiteral RequiredSubGroupSize =
    "intel_reqd_sub_group_size";

/// Calls `__spirv_<Name>`. The arguments are the instruction's operands, with
/// scopes and semantics as i32. A conversion's name carries its result type and
/// decorations, as in `ConvertFToS_Rint_sat_rtz`. Pointer arguments point to
/// \p Pointee; by default to the result type, or without one to the type of the
/// last argument that is no pointer.
llvm::CallInst *callBuiltin(llvm::IRBuilderBase &B, const llvm::Twine &Name,
                            llvm::Type *Result,
                            llvm::ArrayRef<llvm::Value *> Arguments,
                            llvm::Type *Pointee = nullptr);

/// Calls an OpenCL.std instruction, such as `fmax` or `u_mul_hi`, whose result
/// has the type of its first argument.
llvm::CallInst *callOpenCL(llvm::IRBuilderBase &B, const llvm::Twine &Name,
                           llvm::ArrayRef<llvm::Value *> Arguments);

/// Calls `printf`. \p Arguments start with the format.
llvm::CallInst *callPrintf(llvm::IRBuilderBase &B,
                           llvm::ArrayRef<llvm::Value *> Arguments);

/// Reads one i64 of a vector built-in variable, such as `LocalInvocationId`.
llvm::Value *readBuiltin(llvm::IRBuilderBase &B, llvm::StringRef Name,
                         unsigned Dimension);

/// Reads a scalar built-in variable, such as `SubgroupLocalInvocationId`.
llvm::Value *readBuiltin(llvm::IRBuilderBase &B, llvm::StringRef Name,
                         llvm::Type *Ty);

/// A zero that no device's compiler can see is one.
llvm::Value *createOpaqueZero(llvm::IRBuilderBase &B, llvm::Type *Ty);

bool isBarrier(llvm::Instruction &I);

/// What follows `__spirv_` in the name of a built-in, such as `ControlBarrier`,
/// `ocl_fmax` or `BuiltInWorkgroupId`; empty if \p F is not one.
llvm::StringRef builtinName(const llvm::Function &F);
/// That name, if \p V is a call of a built-in.
llvm::StringRef calledBuiltin(const llvm::Value &V);

/// Has \p Kernel claim to use vectors, for which Intel's CPU runtime runs its
/// threads one at a time. Other drivers take no notice.
void preventVectorization(llvm::Function &Kernel);

} // namespace ptx2spv::spirv

#endif // PTX2SPV_TRANSFORMS_UTILS_BUILTINS_H
