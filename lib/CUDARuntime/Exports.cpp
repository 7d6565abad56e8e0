//===- Exports.cpp - The exported function of each call -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CallDriver.h"
#include "Calls.h"
#include <tuple>

using namespace ptx2spv::cudart;

template <size_t Index, class... Params>
std::tuple_element_t<Index, std::tuple<Params...>>
    parameterOf(cudaError_t (*)(Params...));

// The first N parameters of a function that is declared, and their names.
#define PARAM(Name, Index) decltype(parameterOf<Index>(Name)) A##Index
#define ARGUMENT(Name, Index) resolve(A##Index)
#define EACH_0(X, Name)
#define EACH_1(X, Name) X(Name, 0)
#define EACH_2(X, Name) EACH_1(X, Name), X(Name, 1)
#define EACH_3(X, Name) EACH_2(X, Name), X(Name, 2)
#define EACH_4(X, Name) EACH_3(X, Name), X(Name, 3)
#define EACH_5(X, Name) EACH_4(X, Name), X(Name, 4)
#define EACH_6(X, Name) EACH_5(X, Name), X(Name, 5)
#define EACH_7(X, Name) EACH_6(X, Name), X(Name, 6)
#define EACH_8(X, Name) EACH_7(X, Name), X(Name, 7)
#define EACH_9(X, Name) EACH_8(X, Name), X(Name, 8)

template <class T> static T resolve(T Argument) { return Argument; }
static cudaStream_t resolve(cudaStream_t Stream) { return orDefault(Stream); }

static Status setUpNothing() { return cudaSuccess; }
static Status setUpDriver() { return cuInit(0); }
static Status setUpContext() { return enterContext(); }
static Status setUpStream() { return enterContext(); }
static Status setUpNullStream() { return enterContext(); }

#define DEFINE_TWIN(Name, Arity, Suffix)                                       \
  extern "C" cudaError_t Name##Suffix(EACH_##Arity(PARAM, Name)) {             \
    DefaultStream = CU_STREAM_PER_THREAD;                                      \
    cudaError_t Result = Name(EACH_##Arity(ARGUMENT, Name));                   \
    DefaultStream = nullptr;                                                   \
    return Result;                                                             \
  }
#define TWIN_Nothing(Name, Arity)
#define TWIN_Driver(Name, Arity)
#define TWIN_Context(Name, Arity)
#define TWIN_Stream(Name, Arity) DEFINE_TWIN(Name, Arity, _ptsz)
#define TWIN_NullStream(Name, Arity) DEFINE_TWIN(Name, Arity, _ptds)

#define DEFINE(Name, Arity, Needs, Work)                                       \
  extern "C" cudaError_t Name(EACH_##Arity(PARAM, Name)) {                     \
    Status Result = setUp##Needs();                                            \
    return recordError(Result ? Result : Work);                                \
  }                                                                            \
  TWIN_##Needs(Name, Arity)

#define CALL_DRIVER(Function, ...)                                             \
  callDriver(Function __VA_OPT__(, ) __VA_ARGS__)
#define CALL(Name, Arity, Needs)                                               \
  DEFINE(Name, Arity, Needs, impl::Name(EACH_##Arity(ARGUMENT, Name)))
#define ALIAS(Name, Arity, Needs, Other)                                       \
  DEFINE(Name, Arity, Needs, impl::Other(EACH_##Arity(ARGUMENT, Name)))
#define FORWARD(Name, Arity, Needs, Function)                                  \
  DEFINE(Name, Arity, Needs,                                                   \
         CALL_DRIVER(Function, EACH_##Arity(ARGUMENT, Name)))
#include "API.def"
