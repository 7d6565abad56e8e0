//===- Work.h - What a stream or a graph's node does ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDADRIVER_WORK_H
#define PTX2SPV_LIB_CUDADRIVER_WORK_H

#include "Bindings.h"
#include <variant>

namespace ptx2spv::cuda {

class Allocation;
class Event;
class Function;
class Graph;
class Stream;

// Each `make` checks what the program gave, and copies it.

using LaunchAttributes = std::map<CUlaunchAttributeID, CUlaunchAttributeValue>;

struct KernelLaunch {
  static constexpr auto Type = CU_GRAPH_NODE_TYPE_KERNEL;
  /// The arguments are in \p Separate, or packed in \p Extra.
  CUresult make(Function &F, const runtime::Launch &Given, void **Separate,
                void **Extra);
  /// Checks \p New, and makes it the shape.
  CUresult reshape(runtime::Launch New);
  CUresult apply(const LaunchAttributes &Attributes);
  CUresult run(Stream &S) const;

  std::shared_ptr<Function> Kernel;
  runtime::Launch Shape;
  std::vector<runtime::KernelArg> Arguments;
  Bindings Descriptors;
};

struct Copy {
  static constexpr auto Type = CU_GRAPH_NODE_TYPE_MEMCPY;
  CUresult make(const CUDA_MEMCPY3D &Given);
  CUresult run(Stream &S) const;

  CUDA_MEMCPY3D Box = {};
};

struct Fill {
  static constexpr auto Type = CU_GRAPH_NODE_TYPE_MEMSET;
  CUresult make(const CUDA_MEMSET_NODE_PARAMS &Given);
  CUresult run(Stream &S) const;

  CUDA_MEMSET_NODE_PARAMS Rows = {};
};

struct HostFunction {
  static constexpr auto Type = CU_GRAPH_NODE_TYPE_HOST;
  CUresult make(const CUDA_HOST_NODE_PARAMS &Given);
  CUresult run(Stream &S) const;

  CUDA_HOST_NODE_PARAMS Call = {};
};

struct ChildGraph {
  static constexpr auto Type = CU_GRAPH_NODE_TYPE_GRAPH;
  CUresult make(CUgraph Given);
  CUresult run(Stream &S) const;

  std::shared_ptr<Graph> Child;
};

struct Nothing {
  static constexpr auto Type = CU_GRAPH_NODE_TYPE_EMPTY;
  CUresult run(Stream &) const { return CUDA_SUCCESS; }
};

struct EventWork {
  CUresult make(CUevent Given);

  std::shared_ptr<Event> Target;
};

struct WaitForEvent : EventWork {
  static constexpr auto Type = CU_GRAPH_NODE_TYPE_WAIT_EVENT;
  CUresult run(Stream &S) const;
};

struct RecordEvent : EventWork {
  static constexpr auto Type = CU_GRAPH_NODE_TYPE_EVENT_RECORD;
  CUresult run(Stream &S) const;
};

/// Only a graph has it. Its memory is there as long as the node, so that the
/// address never changes.
struct Allocate {
  static constexpr auto Type = CU_GRAPH_NODE_TYPE_MEM_ALLOC;
  CUresult make(size_t Bytes);
  CUresult run(Stream &S) const;

  std::shared_ptr<Allocation> Memory;
};

struct Free {
  static constexpr auto Type = CU_GRAPH_NODE_TYPE_MEM_FREE;
  CUresult make(CUdeviceptr Given);
  CUresult run(Stream &S) const;

  std::shared_ptr<Allocation> Memory;
};

using Work =
    std::variant<Nothing, KernelLaunch, Copy, Fill, HostFunction, ChildGraph,
                 WaitForEvent, RecordEvent, Allocate, Free>;

inline CUresult run(const Work &W, Stream &S) {
  return std::visit([&](const auto &Kind) { return Kind.run(S); }, W);
}

inline CUgraphNodeType typeOf(const Work &W) {
  return std::visit([](const auto &Kind) { return Kind.Type; }, W);
}

} // namespace ptx2spv::cuda

#endif // PTX2SPV_LIB_CUDADRIVER_WORK_H
