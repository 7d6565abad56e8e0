//===- Exports.cpp - The library's symbols --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each symbol of the table is an indirect function, which the dynamic linker
// binds to what EXPORT has made, or else is a stub.
//
//===----------------------------------------------------------------------===//

#include "Entry.h"
#include "Errors.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace ptx2spv::cuda;

#define IF_TWIN(...)
#define IF_TWIN_ptsz(...) __VA_ARGS__
#define IF_TWIN_ptds(...) __VA_ARGS__
#define RESOLVED(SYMBOL, LEGACY, PER_THREAD)                                   \
  RUNS_IN_LINKER api::LEGACY *resolve_##SYMBOL() {                             \
    return api::pick_##LEGACY(PER_THREAD);                                     \
  }                                                                            \
  [[gnu::ifunc("resolve_" #SYMBOL)]] api::LEGACY SYMBOL;
#define STUB(SYMBOL, NAME)                                                     \
  CUresult SYMBOL() { return unsupported(NAME); }

extern "C" {
#define CUDA_FUNCTION(NAME, VERSION, SUFFIX, TWIN, PARAMETERS)                 \
  RESOLVED(NAME##SUFFIX, NAME##SUFFIX, false)                                  \
  IF_TWIN##TWIN(RESOLVED(NAME##SUFFIX##TWIN, NAME##SUFFIX, true))
#define CUDA_MISSING(NAME, VERSION, SUFFIX, TWIN)                              \
  STUB(NAME##SUFFIX, #NAME #SUFFIX)                                            \
  IF_TWIN##TWIN(STUB(NAME##SUFFIX##TWIN, #NAME #SUFFIX))
#include "cuda_driver_api.def"
}

namespace {
struct Version {
  StringLiteral Name;
  int Since;
  void *(*Address)(bool PerThread);
};
} // namespace

static constexpr Version Versions[] = {
#define CUDA_FUNCTION(NAME, VERSION, SUFFIX, TWIN, PARAMETERS)                 \
  {#NAME, VERSION, [](bool PerThread) {                                        \
     return reinterpret_cast<void *>(api::pick_##NAME##SUFFIX(PerThread));     \
   }},
#define CUDA_MISSING(NAME, VERSION, SUFFIX, TWIN)                              \
  {#NAME, VERSION, [](bool) { return reinterpret_cast<void *>(NAME##SUFFIX); }},
#include "cuda_driver_api.def"
};

static CUresult getProcAddress(const char *Name, void **Address, int Asked,
                               cuuint64_t Flags,
                               CUdriverProcAddressQueryResult *Status) {
  if (!Name || !Address)
    return CUDA_ERROR_INVALID_VALUE;
  *Address = nullptr;
  if (Asked > CUDA_VERSION ||
      Flags > CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
    return CUDA_ERROR_INVALID_VALUE;
  auto Found = CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  // The versions of a function are listed from the oldest.
  for (const Version &V : Versions) {
    if (V.Name != Name)
      continue;
    if (V.Since <= Asked)
      *Address =
          V.Address(Flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
    Found = *Address ? CU_GET_PROC_ADDRESS_SUCCESS
                     : CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT;
  }
  if (Status)
    *Status = Found;
  return CUDA_SUCCESS;
}
EXPORT_AS_IT_IS(cuGetProcAddress_v2, getProcAddress)

static CUresult getProcAddressOrFail(const char *Name, void **Address,
                                     int Asked, cuuint64_t Flags) {
  if (CUresult R = getProcAddress(Name, Address, Asked, Flags, nullptr))
    return R;
  return *Address ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}
EXPORT_AS_IT_IS(cuGetProcAddress, getProcAddressOrFail)
