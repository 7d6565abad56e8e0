//===- Status.h - The result of a call --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDARUNTIME_STATUS_H
#define PTX2SPV_LIB_CUDARUNTIME_STATUS_H

#include "cuda.h"
#include "driver_types.h"

namespace ptx2spv::cudart {

/// A code of either API, which number their errors alike. Like llvm::Error, it
/// is true for a failure.
class [[nodiscard]] Status {
public:
  Status(cudaError_t Code) : Code(Code) {}
  Status(CUresult Code) : Code(static_cast<cudaError_t>(Code)) {}

  explicit operator bool() const { return Code != cudaSuccess; }
  cudaError_t code() const { return Code; }

  /// For a failure that the runtime has a better name for than the driver.
  Status renaming(Status Old, Status New) const {
    return Code == Old.Code ? New : *this;
  }

private:
  cudaError_t Code;
};

/// Keeps a failure for cudaGetLastError, and returns \p Result.
cudaError_t recordError(Status Result);

} // namespace ptx2spv::cudart

#endif // PTX2SPV_LIB_CUDARUNTIME_STATUS_H
