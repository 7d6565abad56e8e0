//===- cuda_runtime.h - All that a CUDA program starts with -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ptx-cc includes this ahead of each .cu file. In C and C++ it gives only the
// runtime API and the vector types.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_CUDA_RUNTIME_H
#define PTX2SPV_CUDA_CUDA_RUNTIME_H

#if __INCLUDE_LEVEL__
#pragma GCC system_header
#endif

// Programs test for the toolkit's include guard.
#define __CUDA_RUNTIME_H__

#include "host_defines.h"

// First, since it must come before the host's <cmath>.
#ifdef __CUDA__
#include "detail/c_library.h"
#endif

#include "channel_descriptor.h"
#include "cuda_runtime_api.h"
#include "vector_functions.h"

#ifdef __cplusplus
#include "cuda_runtime_templates.h"
#endif

#ifdef __CUDA__
#include "detail/atomics.h"
#include "detail/integers.h"
#include "detail/maths.h"
#include "detail/memory.h"
#include "detail/registration.h"
#include "detail/surfaces.h"
#include "detail/textures.h"
#include "detail/threads.h"
#endif

#endif // PTX2SPV_CUDA_CUDA_RUNTIME_H
