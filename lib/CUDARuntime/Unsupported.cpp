//===- Unsupported.cpp - The calls that only refuse -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These are exported so that a program that links them still starts. They
// ignore their arguments, so this file must not see their declarations.
//
//===----------------------------------------------------------------------===//

#include "Status.h"
#include <atomic>
#include <cstdio>

using namespace ptx2spv::cudart;

static cudaError_t refuse(const char *Name, std::atomic_flag &Said) {
  if (!Said.test_and_set())
    std::fprintf(stderr, "ptx2spv: %s is not supported\n", Name);
  return recordError(cudaErrorNotSupported);
}

#define TWIN_None(Name)
#define TWIN_Stream(Name)                                                      \
  extern "C" cudaError_t Name##_ptsz() { return Name(); }
#define TWIN_NullStream(Name)                                                  \
  extern "C" cudaError_t Name##_ptds() { return Name(); }

#define UNSUPPORTED(Name, Twin)                                                \
  extern "C" cudaError_t Name() {                                              \
    static std::atomic_flag Said;                                              \
    return refuse(#Name, Said);                                                \
  }                                                                            \
  TWIN_##Twin(Name)
#include "API.def"
