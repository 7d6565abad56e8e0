//===- Options.h - What users choose about a translation --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_OPTIONS_H
#define PTX2SPV_SUPPORT_OPTIONS_H

#include "ptx2spv/Support/Checks.h"
#include "ptx2spv/Support/Dim3.h"
#include "ptx2spv/Support/TargetEnv.h"
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ptx2spv {

/// Overrides the rule that makes a 64-bit kernel parameter a pointer.
struct ParameterOverride {
  /// Empty for every kernel.
  std::string Kernel;
  unsigned Index = 0;
  bool IsPointer = false;
};

/// The mode of the texture or surface whose handle a kernel will be given.
struct KnownTexture {
  unsigned Parameter = 0;
  /// Where the handle is in a struct.
  uint32_t Offset = 0;
  uint32_t Mode = 0;

  auto operator<=>(const KnownTexture &) const = default;
};

/// How much time is spent on faster kernels. The ABI is the same at each level.
enum class OptLevel { O0, O1, O2 };

/// The GPUs whose matrix products can be imitated bit for bit.
enum class TensorCores { SM70, SM80, SM89, SM90, SM100 };

/// Where a module's state is: in SPIR-V variables, or in a buffer of the
/// host's.
enum class KernelABI { Plain, Context };

struct LoweringOptions {
  OptLevel Optimize = OptLevel::O1;
  KernelABI ABI = KernelABI::Plain;
  TargetEnv Device;
  std::vector<ParameterOverride> Parameters;
  /// Ignore `.ftz`, and use the device's own division and square root.
  bool FastMath = false;
  /// Give `.ftz` to every f32 instruction that can have it.
  bool FlushToZero = false;
  /// The only shape of block that will be launched, as `.reqntid` would say.
  std::optional<Dim3> FixedBlock;
  /// The shape of clusters, for a kernel that does not fix it.
  std::optional<Dim3> Cluster;
  /// Keep shared memory in a buffer of the host's, and not in local memory.
  bool SharedInBuffer = false;
  /// Keep both that and each thread's private memory in buffers.
  bool PrivateInBuffer = false;
  /// Keep both in buffers, and let a block that waits stop there, to go on in a
  /// further launch.
  bool Resident = false;
  /// Use the resumable form for every kernel whose threads cooperate.
  bool ForceResumable = false;
  /// Leave undefined symbols as imports, and export the visible ones.
  bool Linkable = false;
  /// Keep line information in the SPIR-V.
  bool LineInfo = false;
  /// Bytes that each thread has for recursion and `alloca`.
  uint32_t StackSize = 4096;
  /// Bytes that `malloc` hands out.
  uint64_t HeapSize = 8 << 20;
  /// Round matrix products as this GPU does, which is slower.
  std::optional<TensorCores> RoundsAs;
  std::vector<KnownTexture> Textures;
  /// Only the runtime sets this, since no other host could run the result.
  CheckOptions Check;

  bool hasPrivateBuffer() const { return PrivateInBuffer || Resident; }
  bool hasSharedBuffer() const { return SharedInBuffer || hasPrivateBuffer(); }
};

/// The stage whose output is wanted.
enum class Stage { PTX, NVVM, LLVM, SPIRV, SPIRVText };

struct TranslateOptions : LoweringOptions {
  Stage Emit = Stage::SPIRV;
  /// Translate only these kernels and what they reach; all of them if empty.
  std::vector<std::string> Kernels;
  /// Leave out the kernels that cannot be translated, with a warning for each.
  bool KeepGoing = false;
  /// Check the SPIR-V with SPIRV-Tools.
  bool Validate = false;
  /// Translate LLVM IR without a child process, and so without protection
  /// against input that crashes LLVM or exhausts memory.
  bool InProcess = false;
  /// Threads for a large module; 0 for all cores. The output is the same.
  unsigned Threads = 1;
  /// Called as parts of a large module are done, by one thread at a time;
  /// but not from the child process that translates LLVM IR.
  std::function<void(size_t Done, size_t Total)> OnProgress;
};

} // namespace ptx2spv

#endif // PTX2SPV_SUPPORT_OPTIONS_H
