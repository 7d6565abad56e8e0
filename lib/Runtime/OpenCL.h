//===- OpenCL.h - Conveniences over the OpenCL API --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_RUNTIME_OPENCL_H
#define PTX2SPV_LIB_RUNTIME_OPENCL_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Error.h"
#include <CL/cl.h>
#include <CL/cl_ext.h>

namespace ptx2spv::runtime {

template <auto Release> struct Releaser {
  template <typename T> void operator()(T *Object) const { Release(Object); }
};

/// Owns an OpenCL object.
template <typename T, cl_int (*Release)(T)>
using Handle = std::unique_ptr<std::remove_pointer_t<T>, Releaser<Release>>;

using EventObject = Handle<cl_event, clReleaseEvent>;
using CommandQueue = std::shared_ptr<std::remove_pointer_t<cl_command_queue>>;

/// Turns the result of the OpenCL function \p What into an Error.
llvm::Error check(cl_int Result, const llvm::Twine &What);

/// The array that a clGet*Info function gives; empty if it does not know it.
template <typename T, typename Getter, typename... Keys>
std::vector<T> queryList(Getter Get, Keys... Key) {
  size_t Bytes = 0;
  if (Get(Key..., 0, nullptr, &Bytes) != CL_SUCCESS)
    return {};
  std::vector<T> Result(Bytes / sizeof(T));
  if (Get(Key..., Result.size() * sizeof(T), Result.data(), nullptr))
    return {};
  return Result;
}

template <typename Getter, typename... Keys>
std::string queryText(Getter Get, Keys... Key) {
  std::vector<char> Text = queryList<char>(Get, Key...);
  return {Text.begin(), llvm::find(Text, '\0')};
}

/// A number about a device; 0 if the device does not know it.
template <typename T> T query(cl_device_id Device, cl_device_info Key) {
  T Result = {};
  clGetDeviceInfo(Device, Key, sizeof(T), &Result, nullptr);
  return Result;
}

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_OPENCL_H
