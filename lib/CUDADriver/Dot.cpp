//===- Dot.cpp - Draw a graph for Graphviz --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Graph.h"
#include "Module.h"
#include "Stream.h"
#include "llvm/Support/FormatVariadic.h"
#include <cstdio>

using namespace llvm;
using namespace ptx2spv::cuda;

namespace {
class DotWriter {
public:
  DotWriter(raw_ostream &OS, unsigned Flags) : OS(OS), Flags(Flags) {}

  /// A child graph is a cluster whose \p Title names its node.
  void write(const Graph &G, StringRef Title);

private:
  bool shows(CUgraphDebugDot_flags Flag) const {
    return Flags & (Flag | CU_GRAPH_DEBUG_DOT_FLAGS_VERBOSE);
  }
  /// Adds a line to a label, if \p Flag asks for it.
  template <typename... Values>
  void detail(CUgraphDebugDot_flags Flag, const char *Format, Values... Each) {
    if (shows(Flag))
      OS << "\\n" << formatv(Format, Each...);
  }
  void labelEvent(StringRef Type, const EventWork &K);

  void label(const Nothing &) { OS << "EMPTY"; }
  void label(const KernelLaunch &K);
  void label(const Copy &K);
  void label(const Fill &K);
  void label(const HostFunction &K);
  void label(const ChildGraph &) { OS << "GRAPH"; }
  void label(const WaitForEvent &K) { labelEvent("EVENT_WAIT", K); }
  void label(const RecordEvent &K) { labelEvent("EVENT_RECORD", K); }
  void label(const Allocate &K);
  void label(const Free &K);

  raw_ostream &OS;
  unsigned Flags;
  unsigned Graphs = 0;
};
} // namespace

void DotWriter::label(const KernelLaunch &K) {
  OS << "KERNEL\\n" << K.Kernel->Name;
  detail(CU_GRAPH_DEBUG_DOT_FLAGS_KERNEL_NODE_PARAMS, "<<<({0}), ({1}), {2}>>>",
         K.Shape.Grid.str(), K.Shape.Block.str(), K.Shape.SharedBytes);
  detail(CU_GRAPH_DEBUG_DOT_FLAGS_HANDLES, "function {0:x}", K.Kernel->Id);
}

static Address startOf(CUmemorytype Type, const void *Host, Address Device) {
  return Type == CU_MEMORYTYPE_HOST ? addressOf(Host) : Device;
}

static char letterOf(CUmemorytype Type, Address Start) {
  if (Type == CU_MEMORYTYPE_ARRAY)
    return 'A';
  std::shared_ptr<Allocation> In = Allocation::find(Start);
  return !In || In->isOnHost() ? 'H' : 'D';
}

void DotWriter::label(const Copy &K) {
  const CUDA_MEMCPY3D &B = K.Box;
  Address From = startOf(B.srcMemoryType, B.srcHost, B.srcDevice);
  Address To = startOf(B.dstMemoryType, B.dstHost, B.dstDevice);
  OS << "MEMCPY\\n"
     << letterOf(B.srcMemoryType, From) << "to"
     << letterOf(B.dstMemoryType, To);
  detail(CU_GRAPH_DEBUG_DOT_FLAGS_MEMCPY_NODE_PARAMS,
         "{0} x {1} x {2} bytes from {3:x} to {4:x}", B.WidthInBytes, B.Height,
         B.Depth, From, To);
}

void DotWriter::label(const Fill &K) {
  OS << "MEMSET";
  detail(CU_GRAPH_DEBUG_DOT_FLAGS_MEMSET_NODE_PARAMS,
         "{0} x {1} of the {2}-byte value {3:x} at {4:x}", K.Rows.width,
         K.Rows.height, K.Rows.elementSize, K.Rows.value, K.Rows.dst);
}

void DotWriter::label(const HostFunction &K) {
  OS << "HOST";
  detail(CU_GRAPH_DEBUG_DOT_FLAGS_HOST_NODE_PARAMS,
         "function {0:x}, data {1:x}", bit_cast<Address>(K.Call.fn),
         addressOf(K.Call.userData));
}

void DotWriter::labelEvent(StringRef Type, const EventWork &K) {
  OS << Type;
  detail(CU_GRAPH_DEBUG_DOT_FLAGS_EVENT_NODE_PARAMS, "event {0:x}",
         K.Target->Id);
}

void DotWriter::label(const Allocate &K) {
  OS << "MEM_ALLOC";
  detail(CU_GRAPH_DEBUG_DOT_FLAGS_MEM_ALLOC_NODE_PARAMS, "{0} bytes at {1:x}",
         K.Memory->Size, K.Memory->Start);
}

void DotWriter::label(const Free &K) {
  OS << "MEM_FREE";
  detail(CU_GRAPH_DEBUG_DOT_FLAGS_MEM_FREE_NODE_PARAMS, "{0:x}",
         K.Memory->Start);
}

void DotWriter::write(const Graph &G, StringRef Title) {
  unsigned Own = Graphs++;
  DenseMap<const Node *, std::string> Names;
  OS << "subgraph cluster_" << Own << " {\nlabel=\"" << Title << "\";\n";
  for (auto [Index, N] : enumerate(G.Nodes)) {
    Names[N.get()] = formatv("graph_{0}_node_{1}", Own, Index);
    OS << Names[N.get()] << " [label=\"" << Index << ": ";
    std::visit([&](const auto &Kind) { label(Kind); }, N->Does);
    if (typeOf(N->Does) == KernelLaunch::Type)
      detail(CU_GRAPH_DEBUG_DOT_FLAGS_KERNEL_NODE_ATTRIBUTES, "priority {0}",
             N->Attributes[CU_LAUNCH_ATTRIBUTE_PRIORITY].priority);
    detail(CU_GRAPH_DEBUG_DOT_FLAGS_HANDLES, "node {0:x}", N->Id);
    OS << "\"];\n";
  }
  for (auto [Number, N] : enumerate(G.Nodes)) {
    for (auto [Index, Earlier] : enumerate(N->After)) {
      OS << Names[Earlier] << " -> " << Names[N.get()];
      if (shows(CU_GRAPH_DEBUG_DOT_FLAGS_EXTRA_TOPO_INFO))
        OS << " [headlabel=" << Index << "]";
      OS << ";\n";
    }
    if (const auto *Nested = std::get_if<ChildGraph>(&N->Does))
      write(*Nested->Child, "node " + std::to_string(Number));
  }
  OS << "}\n";
}

static CUresult print(Graph &G, StringRef Path, unsigned Flags) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "digraph {\n";
  DotWriter(OS, Flags).write(G, "");
  OS << "}\n";
  FILE *File = fopen(Path.str().c_str(), "we");
  if (!File)
    return CUDA_ERROR_OPERATING_SYSTEM;
  bool IsWritten = fputs(Text.c_str(), File) >= 0;
  return !fclose(File) && IsWritten ? CUDA_SUCCESS
                                    : CUDA_ERROR_OPERATING_SYSTEM;
}
EXPORT(cuGraphDebugDotPrint, print)
