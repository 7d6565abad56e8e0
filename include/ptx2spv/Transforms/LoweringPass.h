//===- LoweringPass.h - What every pass shares ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_LOWERINGPASS_H
#define PTX2SPV_TRANSFORMS_LOWERINGPASS_H

#include "ptx2spv/Support/Options.h"
#include "ptx2spv/Support/Status.h"
#include "ptx2spv/Transforms/Census.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PassManager.h"

namespace ptx2spv {

/// Whether a pass has refused anything in \p M.
bool isRefused(const llvm::Module &M);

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
    if (!isRefused(M) && static_cast<DerivedT *>(this)->lower(M, AM))
      return llvm::PreservedAnalyses::none();
    return llvm::PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }

protected:
  LoweringOptions Options;
};

/// Reports, as an LLVM error, that something cannot be translated right.
void refuse(llvm::Instruction &I, const llvm::Twine &Message);
void refuse(llvm::GlobalObject &G, const llvm::Twine &Message);
void refuse(llvm::Module &M, const llvm::Twine &Message);
void warn(llvm::Instruction &I, const llvm::Twine &Message);

bool isKernel(const llvm::Function &F);

/// Records, for the reflection of each kernel that runs \p F, that \p What is
/// emulated. A pass that moves code between functions moves these notes too.
void noteEmulation(llvm::Function &F, llvm::StringRef What);
llvm::SmallVector<llvm::StringRef> emulationsOf(const llvm::Function &F);

llvm::Constant *getOrCreateStatus(llvm::Module &M);

/// Sets the status variable, unless it is set already.
void emitStatus(llvm::IRBuilderBase &B, Status Why);

} // namespace ptx2spv

/// Declares a pass that has no state but its options.
#define PTX2SPV_DECLARE_PASS(Class)                                            \
  struct Class : LoweringPass<Class> {                                         \
    using LoweringPass::LoweringPass;                                          \
    bool lower(llvm::Module &M, llvm::ModuleAnalysisManager &AM);              \
  };

#endif // PTX2SPV_TRANSFORMS_LOWERINGPASS_H
