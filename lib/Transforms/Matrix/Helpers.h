//===- Helpers.h - What matrix instructions become --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A kernel has hundreds of matrix instructions of a few kinds, so each kind's
// code is emitted once.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_MATRIX_HELPERS_H
#define PTX2SPV_LIB_TRANSFORMS_MATRIX_HELPERS_H

#include "Collective.h"
#include "ptx2spv/Import/PTXCall.h"
#include <map>

namespace ptx2spv::matrix {

/// Where a thread is in its warp, and where it meets the other lanes.
struct WarpPlace {
  /// The warp's part of the scratch memory.
  llvm::Value *Scratch;
  llvm::Value *Lane;
  /// If there is one, adding it to an address keeps that from being hoisted.
  llvm::Value *Zero = nullptr;
};

class Helpers {
public:
  Helpers(llvm::Module &M, std::optional<TensorCores> GPU) : M(M), GPU(GPU) {}

  /// Null if \p Call is not a matrix instruction.
  const Collective *describe(const PTXCall &Call);

  /// The bytes that a lane's \p Registers take once they are posted.
  static unsigned postedBytes(llvm::ArrayRef<llvm::Value *> Registers);
  /// Writes a lane's fragment among the warp's, which start at \p Offset.
  llvm::CallInst *post(llvm::IRBuilderBase &B, WarpPlace At, unsigned Offset,
                       llvm::ArrayRef<llvm::Value *> Registers);
  /// Replaces \p Call with one that computes from the fragments at \p Offsets.
  llvm::CallInst *replace(const PTXCall &Call, WarpPlace At,
                          llvm::ArrayRef<unsigned> Offsets);
  /// Keeps the helpers that a kernel's \p Functions call often from being
  /// inlined there.
  void limitInlining(llvm::ArrayRef<llvm::Function *> Functions);

private:
  struct Kind {
    Collective Steps;
    llvm::Function *Compute = nullptr;
  };
  struct Inlining {
    unsigned MaxCalls = 0;
    /// A copy that is not inlined, for kernels that have more.
    llvm::Function *Apart = nullptr;
  };

  Kind &kindOf(const PTXCall &Call);
  llvm::Function *create(const llvm::Twine &Name, llvm::FunctionType *Ty);

  llvm::Module &M;
  std::optional<TensorCores> GPU;
  /// By mnemonic, the literals that change the code, and operand types.
  std::map<std::pair<std::string, llvm::FunctionType *>, Kind> Kinds;
  llvm::DenseMap<llvm::FunctionType *, llvm::Function *> Posters;
  llvm::DenseMap<llvm::Function *, Inlining> Inlinable;
};

} // namespace ptx2spv::matrix

#endif // PTX2SPV_LIB_TRANSFORMS_MATRIX_HELPERS_H
