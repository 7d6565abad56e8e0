//===- Selection.cpp - Minimum and maximum --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Selection.h"

using namespace ptx2spv::device;

DEVICE_FUNCTION(float, min_f32)(float A, float B) { return minimum(A, B); }
DEVICE_FUNCTION(float, max_f32)(float A, float B) { return maximum(A, B); }
DEVICE_FUNCTION(double, min_f64)(double A, double B) { return minimum(A, B); }
DEVICE_FUNCTION(double, max_f64)(double A, double B) { return maximum(A, B); }
