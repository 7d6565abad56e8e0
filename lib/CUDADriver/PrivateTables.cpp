//===- PrivateTables.cpp - NVIDIA's own way into its driver ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// NVIDIA's libraries ask for tables of undocumented functions, which we do not
// have. Its compilers do without them. Its runtime cannot, and is linked into
// each of the other libraries, so the caller's file decides what to advise.
//
//===----------------------------------------------------------------------===//

#include "Entry.h"
#include "Errors.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include <dlfcn.h>

using namespace llvm;
using namespace ptx2spv::cuda;

static constexpr StringLiteral Compilers[] = {"libnvrtc", "libnvJitLink",
                                              "libnvvm", "libnvfatbin"};

/// The start of each file's name, and what users call it.
static constexpr std::pair<StringLiteral, StringLiteral> Libraries[] = {
    {"libcublas", "cuBLAS"},     {"libcudnn", "cuDNN"},
    {"libcufft", "cuFFT"},       {"libcurand", "cuRAND"},
    {"libcusolver", "cuSOLVER"}, {"libcusparse", "cuSPARSE"},
    {"libcutensor", "cuTENSOR"}, {"libcupti", "CUPTI"},
    {"libnccl", "NCCL"},         {"libnpp", "NPP"},
    {"libnvjpeg", "nvJPEG"},     {"libnvinfer", "TensorRT"}};

static CUresult refuse(StringRef Caller) {
  StringRef File = sys::path::filename(Caller);
  if (any_of(Compilers, [&](StringRef Name) { return File.starts_with(Name); }))
    return CUDA_ERROR_NOT_SUPPORTED;
  for (auto [Start, Name] : Libraries)
    if (File.starts_with(Start))
      return explain(CUDA_ERROR_NOT_SUPPORTED,
                     Name + " works only with NVIDIA's driver; use kernels "
                            "whose source or PTX you have in its place");
  if (File.starts_with("libcudart"))
    return explain(CUDA_ERROR_NOT_SUPPORTED,
                   "'" + Caller +
                       "' works only with NVIDIA's driver; build with CUDA 12 "
                       "or 13, and run under ptx-exec");
  return explain(CUDA_ERROR_NOT_SUPPORTED,
                 "NVIDIA's CUDA runtime is linked into '" + Caller +
                     "', and works only with NVIDIA's driver; build it again "
                     "under ptx-exec, or with 'nvcc -cudart shared'");
}

static CUresult getExportTable(const void **Table, const CUuuid *) {
  giveIfAsked(Table, nullptr);
  Dl_info Caller;
  return refuse(dladdr(__builtin_return_address(0), &Caller) ? Caller.dli_fname
                                                             : "the program");
}
EXPORT_AS_IT_IS(cuGetExportTable, getExportTable)
