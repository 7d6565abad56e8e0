//===- Errors.h - Error codes, and messages beside them ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDADRIVER_ERRORS_H
#define PTX2SPV_LIB_CUDADRIVER_ERRORS_H

#include "cuda_driver_types.h"
#include "llvm/Support/Error.h"
#include <atomic>

namespace ptx2spv::cuda {

/// Prints \p Why, unless it has been printed, and gives \p Code. It is for what
/// a GPU would have done: a program's own mistakes get only their code.
CUresult explain(CUresult Code, const llvm::Twine &Why);

inline CUresult unsupported(const llvm::Twine &What) {
  return explain(CUDA_ERROR_NOT_SUPPORTED, What + " is not supported");
}

/// The code for an error of the runtime, an image or a file, which it explains
/// if the code is not enough. \p Message gets its text.
CUresult codeOf(llvm::Error E, std::string *Message = nullptr);

/// Whether a context gives \p Code for every call from then on.
bool isSticky(CUresult Code);

/// CUDA_ERROR_INVALID_VALUE unless \p Holds.
inline CUresult require(bool Holds) {
  return Holds ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

/// Gives a result to the program.
template <typename T> CUresult give(T &Result, std::type_identity_t<T> Value) {
  Result = Value;
  return CUDA_SUCCESS;
}

/// The same, if the program has asked for it.
template <typename T>
CUresult giveIfAsked(T *Result, std::type_identity_t<T> Value) {
  return Result ? give(*Result, Value) : CUDA_SUCCESS;
}

/// The same, where the type depends on what it has asked for.
template <typename T> CUresult giveAs(void *Result, T Value) {
  return Result ? give(*static_cast<T *>(Result), Value)
                : CUDA_ERROR_INVALID_VALUE;
}

/// Whether the checker has found a mistake in this process.
inline std::atomic<bool> HasFailedCheck = false;

} // namespace ptx2spv::cuda

#endif // PTX2SPV_LIB_CUDADRIVER_ERRORS_H
