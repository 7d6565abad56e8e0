//===- Errors.cpp - Why a call of the runtime failed ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Runtime/Errors.h"
#include "OpenCL.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

char RuntimeError::ID;

RuntimeError::RuntimeError(std::vector<Diagnostic> Refusals)
    : Code(ErrorCode::Refused), Diagnostics(std::move(Refusals)) {
  std::string Printed;
  raw_string_ostream OS(Printed);
  for (const Diagnostic &D : Diagnostics)
    D.print(OS);
  Message = StringRef(Printed).rtrim();
}

static StringRef explain(Status Failure) {
  switch (Failure) {
  case Status::Ok:
    break;
  case Status::Trap:
    return "the kernel trapped";
  case Status::Breakpoint:
    return "the kernel reached a breakpoint";
  case Status::Assertion:
    return "an assertion failed";
  case Status::Deadlock:
    return "deadlock: the threads of a block wait for each other";
  case Status::StackOverflow:
    return "stack overflow; raise --stack-size";
  case Status::InvalidCall:
    return "an indirect call's target is not a function of that type";
  case Status::OutsideSurface:
    return "the kernel accessed a surface outside its bounds";
  case Status::AnisotropicFetch:
    return "the kernel sampled by gradients with an anisotropy above 1, which "
           "is not supported";
  case Status::NotResident:
    return "the blocks of a cluster work together, which needs a translation "
           "with --resident";
  case Status::GridDeadlock:
    return "deadlock: every block that is left waits for memory that no thread "
           "will write";
  case Status::UnsupportedDescriptor:
    return "a tensor map or a descriptor of tcgen05 is invalid, or asks for a "
           "layout that is not supported";
  case Status::NoTensorMemory:
    return "tcgen05.alloc asked for more columns than were free";
  case Status::IllegalAddress:
    return "the checker found an illegal address";
  case Status::MisalignedAddress:
    return "the checker found a misaligned address";
  case Status::Race:
    return "the checker found a race";
  case Status::MissingSharedSize:
    return "the launch did not give the size of dynamic shared memory";
  }
  return "the kernel failed";
}

RuntimeError::RuntimeError(Status Failure)
    : RuntimeError(ErrorCode::KernelFailed, explain(Failure) + " (status " +
                                                Twine(uint32_t(Failure)) +
                                                ")") {
  this->Failure = Failure;
}

static StringRef errorName(cl_int Result) {
  switch (Result) {
#define CASE(NAME)                                                             \
  case NAME:                                                                   \
    return #NAME;
    CASE(CL_DEVICE_NOT_AVAILABLE)
    CASE(CL_COMPILER_NOT_AVAILABLE)
    CASE(CL_MEM_OBJECT_ALLOCATION_FAILURE)
    CASE(CL_OUT_OF_RESOURCES)
    CASE(CL_OUT_OF_HOST_MEMORY)
    CASE(CL_BUILD_PROGRAM_FAILURE)
    CASE(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    CASE(CL_INVALID_VALUE)
    CASE(CL_INVALID_BINARY)
    CASE(CL_INVALID_PROGRAM_EXECUTABLE)
    CASE(CL_INVALID_KERNEL_NAME)
    CASE(CL_INVALID_ARG_INDEX)
    CASE(CL_INVALID_ARG_VALUE)
    CASE(CL_INVALID_ARG_SIZE)
    CASE(CL_INVALID_KERNEL_ARGS)
    CASE(CL_INVALID_WORK_GROUP_SIZE)
    CASE(CL_INVALID_WORK_ITEM_SIZE)
    CASE(CL_INVALID_GLOBAL_WORK_SIZE)
    CASE(CL_INVALID_OPERATION)
#undef CASE
  default:
    return "OpenCL error";
  }
}

Error runtime::check(cl_int Result, const Twine &What) {
  if (Result == CL_SUCCESS)
    return Error::success();
  bool IsMemory = Result == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                  Result == CL_OUT_OF_HOST_MEMORY;
  return fail(IsMemory ? ErrorCode::OutOfMemory : ErrorCode::DriverFailed,
              What + " failed: " + errorName(Result) + " (" + Twine(Result) +
                  ")");
}
