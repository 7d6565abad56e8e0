//===- Registry.h - The program's kernels and variables ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A program names a kernel or a variable by the address of a stand-in on the
// host. As it starts, code that the compiler wrote tells us which name in which
// image each address means. An image is loaded when it is first used.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDARUNTIME_REGISTRY_H
#define PTX2SPV_LIB_CUDARUNTIME_REGISTRY_H

#include "Status.h"

namespace ptx2spv::cudart {

/// \p Kernel is a __global__ function's address, or already a handle.
Status findKernel(CUkernel &Handle, const void *Kernel);

/// The same, in the current context.
Status findFunction(CUfunction &Function, const void *Kernel);

/// The inverse of findFunction, or null if the program did not register it.
const void *addressOf(CUfunction Function);

Status findVariable(void *&Address, size_t &Size, const void *Symbol);

/// Gives the host new pointers to the managed variables that a reset freed.
Status renewManaged();

} // namespace ptx2spv::cudart

#endif // PTX2SPV_LIB_CUDARUNTIME_REGISTRY_H
