//===- Reflection.h - What a host needs to know -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The reflection of a translated module, as the translator writes it and a host
// reads it. docs/abi.md says what each field means.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_REFLECTION_H
#define PTX2SPV_SUPPORT_REFLECTION_H

#include "ptx2spv/Support/Checks.h"
#include "ptx2spv/Support/Dim3.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace ptx2spv {

/// What a module may require of a device.
namespace capability {
using Name = llvm::StringLiteral;
inline constexpr Name GenericPointers = "generic-pointers";
inline constexpr Name ModuleVariables = "module-variables";
inline constexpr Name F64 = "f64";
inline constexpr Name F16 = "f16";
inline constexpr Name F32Denormals = "f32-denormals";
inline constexpr Name RoundedDivideSqrt = "rounded-divide-sqrt";
inline constexpr Name Int64Atomics = "int64-atomics";
inline constexpr Name FloatAtomics = "float-atomics";
inline constexpr Name AcquireRelease = "acquire-release";
inline constexpr Name SequentialConsistency = "sequential-consistency";
inline constexpr Name DeviceScope = "device-scope";
inline constexpr Name SystemScope = "system-scope";
inline constexpr Name SubGroups = "sub-groups";
inline constexpr Name IndependentSubGroups = "independent-sub-groups";
inline constexpr Name PrintfStrings = "printf-strings";
} // namespace capability

/// In KernelInfo::Emulated, for a kernel that uses any texture or surface.
inline constexpr llvm::StringLiteral EmulatedTextures = "textures";

/// The values of KernelInfo::WaitsFor.
inline constexpr llvm::StringLiteral WaitsForStartedBlocks = "started-blocks",
                                     WaitsForAnyBlock = "any-block";

enum class ParameterKind { Value, Pointer };

struct ParameterInfo {
  std::string Name;
  ParameterKind Kind = ParameterKind::Value;
  uint64_t Size = 0;
  /// Its place among the kernel's parameters when CUDA packs them. The first
  /// release wrote neither.
  std::optional<uint64_t> Offset;
  std::optional<uint64_t> Alignment;

  bool isPointer() const { return Kind == ParameterKind::Pointer; }
};

/// An argument that a host passes after the kernel's own.
enum class HiddenArgument {
  Context,
  Output,
  SharedStride,
  FirstBlock,
  GridX,
  GridY,
  GridZ,
  Private,
  Workspace,
  GridId,
  Progress,
  Pass,
  // Only with the checker.
  Ranges,
  DynamicBytes
};
inline constexpr llvm::StringLiteral HiddenNames[] = {
    "context",  "output", "shared_stride", "first_block",  "grid_x",
    "grid_y",   "grid_z", "private",       "workspace",    "grid_id",
    "progress", "pass",   "ranges",        "dynamic_bytes"};

inline bool isBuffer(HiddenArgument Argument) {
  using enum HiddenArgument;
  return Argument == Context || Argument == Output || Argument == Private ||
         Argument == Workspace || Argument == Progress || Argument == Ranges;
}

struct KernelInfo {
  std::string Name;
  std::vector<ParameterInfo> Parameters;
  std::vector<HiddenArgument> Hidden;
  bool StoredPointers = false;
  uint64_t SharedBytes = 0;
  /// The part of it that the input declares. Only the context ABI has this.
  std::optional<uint64_t> DeclaredSharedBytes;
  bool DynamicShared = false;
  bool SharedInBuffer = false;
  bool ReadsDynamicSize = false;
  uint64_t PrivateBytes = 0;
  std::optional<Dim3> MaxBlock;
  std::optional<Dim3> RequiredBlock;
  std::optional<Dim3> WorkGroup;
  std::optional<uint64_t> MinBlocks;
  std::optional<Dim3> Cluster;
  /// Empty unless a loop polls global memory.
  std::string WaitsFor;
  /// Whether the blocks that it waits for have started only if the grid is one
  /// row.
  bool LooksBack = false;
  /// Whether it runs only if it is translated to be Resident.
  bool NeedsRuntime = false;
  bool Resident = false;
  std::string Threads;
  std::string ThreadsReason;
  std::vector<std::string> Emulated;
  std::optional<CheckInfo> Checks;
};

struct VariableInfo {
  std::string Name;
  uint64_t Index = 0;
  uint64_t Size = 0;
  bool IsManaged = false;
  /// In the context, if there is one.
  std::optional<uint64_t> Offset;
};

/// Bytes that a context starts with.
struct ContextData {
  uint64_t Offset = 0;
  std::vector<uint8_t> Bytes;

  bool operator==(const ContextData &) const = default;
};

/// Bytes of a context that start as the address of its byte Target: all eight,
/// or Size of them from FirstByte on.
struct ContextAddress {
  uint64_t Offset = 0;
  int64_t Target = 0;
  uint64_t FirstByte = 0;
  std::optional<uint64_t> Size;

  uint64_t size() const { return Size.value_or(sizeof(uint64_t)); }
  bool operator==(const ContextAddress &) const = default;
};

/// The buffer that holds a module's state. It starts as zeros, but for these
/// lists, which are sorted by offset.
struct ContextInfo {
  /// The status, a lock and the clock come before it.
  static constexpr uint64_t FirstVariable = 16;

  uint64_t Size = 0;
  uint64_t Alignment = 1;
  std::vector<ContextData> Data;
  std::vector<ContextAddress> Addresses;
  /// With the checker, the offsets of the heap's map, which follows the last
  /// variable, and of the heap.
  std::optional<uint64_t> HeapMap, Heap;

  bool operator==(const ContextInfo &) const = default;
};

struct SkippedKernel {
  std::string Name;
  std::string Reason;
};

struct Reflection {
  /// A host that knows only the first must not take a module with a context.
  static constexpr int PlainVersion = 1, ContextVersion = 2;

  /// As in `sm_80`; empty if the input does not say.
  std::string Target;
  /// Sorted names of capabilities. A later release may have added some.
  std::vector<std::string> Requires;
  std::vector<KernelInfo> Kernels;
  std::string VariableKernel;
  std::vector<VariableInfo> Variables;
  std::optional<uint64_t> ConstantBytes;
  std::optional<ContextInfo> Context;
  std::vector<SkippedKernel> Skipped;

  static llvm::Expected<Reflection> parse(llvm::StringRef JSON);
  /// The JSON that parse() reads back.
  std::string str() const;

  /// Adds the next shard of the same module.
  void append(Reflection Shard);

  // These take a name as the input spells it too. Null if there is none.
  const KernelInfo *kernel(llvm::StringRef Name) const;
  const VariableInfo *variable(llvm::StringRef Name) const;
};

} // namespace ptx2spv

#endif // PTX2SPV_SUPPORT_REFLECTION_H
