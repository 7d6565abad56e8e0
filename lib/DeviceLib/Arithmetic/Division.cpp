//===- Division.cpp - div.rn.f32 and sqrt.rn.f32 --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Division.h"

using namespace ptx2spv::device;

DEVICE_FUNCTION(float, div_rn_f32)(float A, float B) { return divide(A, B); }
DEVICE_FUNCTION(float, sqrt_rn_f32)(float A) { return sqrt(A); }
