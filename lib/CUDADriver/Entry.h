//===- Entry.h - From an exported function to its implementation -*- C++
//-*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An implementation takes objects and references where the API has handles and
// pointers:
//
//   static CUresult getFlags(Stream &S, unsigned &Flags);
//   EXPORT(cuStreamGetFlags, getFlags)
//
// The exported function takes the lock, and refuses an unknown handle or a null
// pointer. Parameters that the API lacks come last and get a null handle, which
// stands for the current context or the default stream.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDADRIVER_ENTRY_H
#define PTX2SPV_LIB_CUDADRIVER_ENTRY_H

#include "Handles.h"
#include "Lock.h"
#include "llvm/ADT/StringRef.h"
#include <tuple>

/// For code that the dynamic linker runs, before a sanitizer is ready.
#define RUNS_IN_LINKER [[clang::disable_sanitizer_instrumentation]]

namespace ptx2spv::cuda {

/// `api::SYMBOL` is the type of a function, and `api::pick_SYMBOL` gives its
/// address.
namespace api {
#define CUDA_FUNCTION(NAME, VERSION, SUFFIX, TWIN, PARAMETERS)                 \
  using NAME##SUFFIX = CUresult PARAMETERS;                                    \
  NAME##SUFFIX *pick_##NAME##SUFFIX(bool PerThread);
#include "cuda_driver_api.def"
} // namespace api

/// Why the library cannot be called now, if it cannot.
CUresult checkUsable();

namespace detail {

/// Turns what the program gave into a parameter of type \p T.
template <typename T> struct Argument {
  CUresult take(T Given, bool) {
    Value = Given;
    return CUDA_SUCCESS;
  }
  T get() { return Value; }
  T Value = {};
};

template <> struct Argument<llvm::StringRef> {
  CUresult take(const char *Given, bool) {
    Text = Given;
    return Given ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
  }
  llvm::StringRef get() { return Text; }
  llvm::StringRef Text;
};

template <typename T> struct Argument<T &> {
  CUresult take(T *Given, bool) {
    Pointer = Given;
    return Given ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
  }
  T &get() { return *Pointer; }
  T *Pointer = nullptr;
};

/// A class may have a `resolve` that does more than look a handle up.
template <typename T>
  requires requires { typename T::Handle; }
struct Argument<T &> {
  CUresult take(typename T::Handle Given, bool PerThread) {
    if constexpr (requires { T::resolve(Given, PerThread, Object); })
      return T::resolve(Given, PerThread, Object);
    else
      return (Object = T::find(Given)) ? CUDA_SUCCESS : T::NotFound;
  }
  T &get() { return *Object; }
  std::shared_ptr<T> Object;
};

template <typename... Parameters, typename... Given>
CUresult call(CUresult (*Implementation)(Parameters...), bool PerThread,
              Given... Values) {
  if constexpr (sizeof...(Given) < sizeof...(Parameters)) {
    return call(Implementation, PerThread, Values..., nullptr);
  } else {
    if (CUresult R = checkUsable())
      return R;
    Locked Lock;
    return [&](Argument<Parameters>... Arguments) {
      CUresult R = CUDA_SUCCESS;
      ((R = R ? R : Arguments.take(Values, PerThread)), ...);
      return R ? R : Implementation(Arguments.get()...);
    }(Argument<Parameters>()...);
  }
}

template <auto Implementation, bool PerThread, typename... Given>
CUresult enter(Given... Values) {
  return call(Implementation, PerThread, Values...);
}

} // namespace detail
} // namespace ptx2spv::cuda

#define EXPORT(SYMBOL, ...)                                                    \
  RUNS_IN_LINKER ptx2spv::cuda::api::SYMBOL                                    \
      *ptx2spv::cuda::api::pick_##SYMBOL(bool PerThread) {                     \
    if (PerThread)                                                             \
      return detail::enter<__VA_ARGS__, true>;                                 \
    return detail::enter<__VA_ARGS__, false>;                                  \
  }

/// For a function that works before cuInit, and so takes no lock.
#define EXPORT_AS_IT_IS(SYMBOL, FUNCTION)                                      \
  RUNS_IN_LINKER ptx2spv::cuda::api::SYMBOL                                    \
      *ptx2spv::cuda::api::pick_##SYMBOL(bool) {                               \
    return FUNCTION;                                                           \
  }

#endif // PTX2SPV_LIB_CUDADRIVER_ENTRY_H
