//===- KernelState.h - Fitting a kernel to a launch -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_RUNTIME_KERNELSTATE_H
#define PTX2SPV_LIB_RUNTIME_KERNELSTATE_H

#include "Variant.h"

namespace ptx2spv::runtime {

/// How a translation differs from the one that the program's options give.
struct Adaptation {
  /// The parameters that are pointers there and numbers here, or the reverse.
  std::vector<unsigned> Flipped;
  std::vector<KnownTexture> Textures;
  std::optional<Dim3> Block, Cluster;
  /// 0 leaves these two as they are.
  uint32_t WorkGroupLimit = 0;
  uint32_t StackBytes = 0;
  bool WithoutSpare = false;
  bool SharedInBuffer = false;
  bool PrivateInBuffer = false;
  bool Resident = false;
  /// The opposite of CheckOptions::PointsToStarts.
  bool PointsInside = false;

  auto operator<=>(const Adaptation &) const = default;
};

class KernelState {
public:
  KernelState(ProgramState &Program, std::string Name)
      : Program(Program), Name(std::move(Name)) {}

  /// The kernel as the program's options give it.
  llvm::Expected<const Variant &> usual();
  /// A built form of the kernel that can run this launch on this device.
  llvm::Expected<Variant &> prepare(const Launch &Shape,
                                    llvm::ArrayRef<KernelArg> Arguments);

  ProgramState &Program;

private:
  llvm::Expected<Variant &> variant(const Adaptation &How);
  llvm::Error fitMemory(Adaptation &How, const Launch &Shape);
  llvm::Expected<Variant &> fitBlock(Adaptation How, const Launch &Shape);
  void warnOfMissingShared(const KernelInfo &Usual, const Launch &Shape);

  std::string Name;
  bool HasWarnedOfShared = false;
  std::mutex Mutex;
  std::map<Adaptation, Variant> Variants;
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_KERNELSTATE_H
