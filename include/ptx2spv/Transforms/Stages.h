//===- Stages.h - The stages of the lowering --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_STAGES_H
#define PTX2SPV_TRANSFORMS_STAGES_H

#include "llvm/IR/PassManager.h"

namespace ptx2spv {

/// In the order in which they run. Stages.cpp lists what each leaves behind.
enum class LoweringStage : uint8_t {
  /// Any front end's IR becomes IR as Import writes it.
  Canonicalize,
  /// The kernel ABI's decisions, taken before anything is optimised.
  Interface,
  /// Function pointers, recursion and the dynamic stack.
  Calls,
  /// The checker, while all accesses are still the program's own.
  Checks,
  /// Textures and surfaces.
  Textures,
  /// printf, assert, malloc, clocks and traps.
  Services,
  /// Asynchronous copies, mbarrier objects and clusters.
  Async,
  /// Tensor-core instructions.
  Matrix,
  /// Atomics that SPIR-V lacks.
  Atomics,
  /// Arithmetic and conversions; then the device library is linked.
  Scalar,
  /// Exits, barriers, warps and special registers.
  Threads,
  /// Address spaces, variables and memory operations.
  Memory,
  /// What only makes kernels faster.
  Optimize,
  /// Types and intrinsics that SPIR-V lacks.
  Legalize,
  /// Valid code that some driver gets wrong.
  Workarounds,
  /// What is left that the Khronos translator would not take.
  SPIRV,
};

/// Ends the process if the module is not as a stage, and those before it,
/// promise to leave it. A build with assertions runs it after each stage.
class VerifyStagePass : public llvm::PassInfoMixin<VerifyStagePass> {
public:
  explicit VerifyStagePass(LoweringStage Done) : Done(Done) {}

  /// The pass that is named as in `ptx2spv-verify-calls`.
  static std::optional<VerifyStagePass> parse(llvm::StringRef Name);

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  void printPipeline(llvm::raw_ostream &OS,
                     llvm::function_ref<llvm::StringRef(llvm::StringRef)>);
  static bool isRequired() { return true; }

private:
  LoweringStage Done;
};

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_STAGES_H
