//===- Errors.cpp - Error codes, and messages beside them -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Errors.h"
#include "Entry.h"
#include "ptx2spv/Image/Image.h"
#include "ptx2spv/Runtime/Errors.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;
using runtime::ErrorCode;

CUresult cuda::explain(CUresult Code, const Twine &Why) {
  static std::mutex Mutex;
  std::string Text = Why.str();
  std::scoped_lock Lock(Mutex);
  if (immortal<StringSet<>>().insert(Text).second)
    fprintf(stderr, "ptx2spv: %s\n", Text.c_str());
  return Code;
}

static CUresult codeOfFailure(Status Failure) {
  switch (Failure) {
  case Status::Assertion:
    return CUDA_ERROR_ASSERT;
  case Status::Deadlock:
  case Status::GridDeadlock:
    return CUDA_ERROR_LAUNCH_TIMEOUT;
  case Status::StackOverflow:
    return CUDA_ERROR_HARDWARE_STACK_ERROR;
  case Status::InvalidCall:
    return CUDA_ERROR_INVALID_PC;
  case Status::IllegalAddress:
    return CUDA_ERROR_ILLEGAL_ADDRESS;
  case Status::MisalignedAddress:
    return CUDA_ERROR_MISALIGNED_ADDRESS;
  default:
    return CUDA_ERROR_LAUNCH_FAILED;
  }
}

bool cuda::isSticky(CUresult Code) {
  return is_contained({CUDA_ERROR_ASSERT, CUDA_ERROR_LAUNCH_TIMEOUT,
                       CUDA_ERROR_HARDWARE_STACK_ERROR, CUDA_ERROR_INVALID_PC,
                       CUDA_ERROR_ILLEGAL_ADDRESS,
                       CUDA_ERROR_MISALIGNED_ADDRESS, CUDA_ERROR_LAUNCH_FAILED},
                      Code);
}

static CUresult codeOfRuntime(const runtime::RuntimeError &E) {
  switch (E.Code) {
  case ErrorCode::InvalidValue:
  case ErrorCode::InvalidLaunch:
    return CUDA_ERROR_INVALID_VALUE;
  case ErrorCode::NotFound:
    return CUDA_ERROR_NOT_FOUND;
  case ErrorCode::OutOfMemory:
    return CUDA_ERROR_OUT_OF_MEMORY;
  case ErrorCode::NoDevice:
    return explain(CUDA_ERROR_NO_DEVICE, E.Message);
  case ErrorCode::Refused:
    return explain(CUDA_ERROR_INVALID_PTX, E.Message);
  case ErrorCode::Unsupported:
    return explain(CUDA_ERROR_NOT_SUPPORTED, E.Message);
  case ErrorCode::DriverFailed:
    return explain(CUDA_ERROR_UNKNOWN, E.Message);
  case ErrorCode::KernelFailed:
    if (is_contained(
            {Status::IllegalAddress, Status::MisalignedAddress, Status::Race},
            E.Failure))
      HasFailedCheck = true;
    return explain(codeOfFailure(E.Failure), E.Message);
  }
  llvm_unreachable("every code is handled");
}

CUresult cuda::codeOf(Error Failure, std::string *Message) {
  CUresult Code = CUDA_SUCCESS;
  handleAllErrors(
      std::move(Failure),
      [&](const runtime::RuntimeError &E) {
        giveIfAsked(Message, E.Message);
        Code = codeOfRuntime(E);
      },
      [&](const image::ImageError &E) {
        giveIfAsked(Message, E.Message);
        Code = explain(E.Why == image::ImageError::NoPTX
                           ? CUDA_ERROR_NO_BINARY_FOR_GPU
                           : CUDA_ERROR_INVALID_IMAGE,
                       E.Message);
      },
      [&](const ECError &E) {
        giveIfAsked(Message, E.message());
        Code = CUDA_ERROR_FILE_NOT_FOUND;
      });
  return Code;
}

template <bool AsName>
static CUresult describe(CUresult Code, const char **To) {
  if (!To)
    return CUDA_ERROR_INVALID_VALUE;
  switch (Code) {
#define CUDA_RESULT(NAME, VALUE, TEXT)                                         \
  case NAME:                                                                   \
    return give(*To, AsName ? #NAME : TEXT);
#include "cuda_driver_results.def"
  }
  *To = nullptr;
  return CUDA_ERROR_INVALID_VALUE;
}
EXPORT_AS_IT_IS(cuGetErrorName, describe<true>)
EXPORT_AS_IT_IS(cuGetErrorString, describe<false>)
