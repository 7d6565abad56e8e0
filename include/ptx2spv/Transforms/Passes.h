//===- Passes.h - The passes of the lowering --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_PASSES_H
#define PTX2SPV_TRANSFORMS_PASSES_H

#include "ptx2spv/IR/Refusal.h"
#include "ptx2spv/Support/Options.h"
#include "llvm/IR/Analysis.h"
#include "llvm/IR/PassManager.h"

namespace ptx2spv {

/// The base of our passes. A derived pass defines
/// `bool lower(Module &, ModuleAnalysisManager &)`, which says whether it
/// changed anything. It does not run after a refusal, so it can rely on the
/// passes before it.
template <typename DerivedT>
class LoweringPass : public llvm::PassInfoMixin<DerivedT> {
public:
  explicit LoweringPass(LoweringOptions Options)
      : Options(std::move(Options)) {}

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &AM) {
    Kept = llvm::PreservedAnalyses::none();
    if (!isRefused(M) && static_cast<DerivedT *>(this)->lower(M, AM))
      return Kept;
    return llvm::PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }

protected:
  /// Says that the pass changes no edge, and erases no function.
  void preserveCFG() {
    Kept.preserve<llvm::FunctionAnalysisManagerModuleProxy>();
    Kept.preserveSet<llvm::CFGAnalyses>();
  }

  LoweringOptions Options;

private:
  llvm::PreservedAnalyses Kept;
};

#define PTX2SPV_PASS(STAGE, NAME, CLASS)                                       \
  struct CLASS : LoweringPass<CLASS> {                                         \
    using LoweringPass::LoweringPass;                                          \
    bool lower(llvm::Module &M, llvm::ModuleAnalysisManager &AM);              \
  };
#include "ptx2spv/Transforms/Passes.def"

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_PASSES_H
