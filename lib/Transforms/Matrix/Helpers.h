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
};

class Helpers {
public:
  explicit Helpers(llvm::Module &M) : M(M) {}

  /// Null if \p Call is not a matrix instruction.
  const Collective *describe(const PTXCall &Call);

  /// The bytes that a lane's \p Registers take once they are posted.
  static unsigned postedBytes(llvm::ArrayRef<llvm::Value *> Registers);
  /// Writes a lane's fragment among the warp's, which start at \p Offset.
  void post(llvm::IRBuilderBase &B, WarpPlace At, unsigned Offset,
            llvm::ArrayRef<llvm::Value *> Registers);
  /// Computes the result of \p Call from the fragments at \p Offsets.
  llvm::Value *compute(llvm::IRBuilderBase &B, WarpPlace At,
                       const PTXCall &Call, llvm::ArrayRef<unsigned> Offsets);

private:
  struct Kind {
    Collective Steps;
    llvm::Function *Compute = nullptr;
  };

  Kind &kindOf(const PTXCall &Call);
  llvm::Function *create(const llvm::Twine &Name, llvm::FunctionType *Ty);

  llvm::Module &M;
  /// By mnemonic and operand types.
  std::map<std::pair<std::string, llvm::FunctionType *>, Kind> Kinds;
  llvm::DenseMap<llvm::FunctionType *, llvm::Function *> Posters;
};

} // namespace ptx2spv::matrix

#endif // PTX2SPV_LIB_TRANSFORMS_MATRIX_HELPERS_H
