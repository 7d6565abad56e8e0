//===- TensorCores.cpp - Sums as tensor cores make them -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TensorCores.h"

using namespace ptx2spv::device::tensor;

DEVICE_FUNCTION(int32_t, tensor_align)
(int32_t Top, float X, int32_t LeastOfX, float Y, int32_t LeastOfY) {
  return alignTerm(Top, X, LeastOfX, Y, LeastOfY);
}

DEVICE_FUNCTION(int64_t, tensor_add)
(int64_t Sum, float X, float Y, int32_t Unit) {
  return addTerm(Sum, X, Y, Unit);
}

DEVICE_FUNCTION(float, tensor_total)
(int64_t Sum, int32_t Top, int32_t Unit, int32_t Digits, bool ToOdd) {
  return total(Sum, Top, Unit, Digits, ToOdd);
}

DEVICE_FUNCTION(float, tensor_scale)
(float Sum, uint32_t A, uint32_t B, bool AreE4M3) {
  return scale(Sum, A, B, AreE4M3);
}
