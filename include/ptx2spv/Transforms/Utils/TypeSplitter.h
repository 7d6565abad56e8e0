//===- TypeSplitter.h - Carry values of one type in several -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A subclass names the types that must go, and rewrites the operations on
// them. This class does what is the same for all: constants, phis, selects,
// aggregates, calls and function signatures.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TRANSFORMS_UTILS_TYPESPLITTER_H
#define PTX2SPV_TRANSFORMS_UTILS_TYPESPLITTER_H

#include "ptx2spv/Transforms/Utils/RareInstructions.h"
#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

class TypeSplitter {
public:
  explicit TypeSplitter(llvm::Module &M);
  virtual ~TypeSplitter() = default;

  bool run(const RareInstructions &All);

protected:
  using Parts = llvm::SmallVector<llvm::Value *, 4>;

  /// \p Count values of type \p Part carry one value.
  struct Layout {
    llvm::Type *Part;
    unsigned Count;
  };

  /// None for a type that stays. \p Ty is not an aggregate.
  virtual std::optional<Layout> layoutOf(llvm::Type *Ty) const = 0;

  /// Null if \p C cannot be taken apart.
  virtual llvm::Constant *partOf(llvm::Constant &C, unsigned Index) const = 0;

  /// Whether to rewrite \p I although none of its types is split.
  virtual bool needsRewrite(llvm::Instruction &I) const { return false; }

  /// Returns the parts of the result, or none to refuse \p I.
  virtual std::optional<Parts> rewrite(llvm::Instruction &I) = 0;

  /// The parts of \p V: itself alone if its type stays.
  Parts partsOf(llvm::Value *V);

  /// Copies \p I with another type and other operands.
  llvm::Instruction *cloneWith(llvm::Instruction &I, llvm::Type *Ty,
                               llvm::ArrayRef<llvm::Value *> Operands);

  /// A piece of \p Access, \p Offset bytes into it.
  llvm::Value *loadPiece(llvm::LoadInst &Access, llvm::Type *Ty,
                         uint64_t Offset);
  void storePiece(llvm::StoreInst &Access, llvm::Value *V, uint64_t Offset);

  llvm::Module &M;
  llvm::IRBuilder<llvm::ConstantFolder, llvm::IRBuilderCallbackInserter> B;

private:
  using Types = llvm::SmallVector<llvm::Type *, 4>;

  bool isSplit(llvm::Type *Ty);
  bool isAffected(llvm::Instruction &I);
  uint64_t countParts(llvm::Type *Ty);
  Types partTypes(llvm::Type *Ty);
  llvm::Type *returnType(llvm::Type *Ty);
  llvm::FunctionType *splitSignature(llvm::FunctionType *Ty);
  llvm::AttributeList splitAttributes(llvm::AttributeList Old,
                                      llvm::ArrayRef<llvm::Type *> Parameters,
                                      llvm::Type *Result);
  bool hasSplitSignature(llvm::Function &F);
  llvm::Function *replaceSignature(llvm::Function &F);

  void runOnBody(llvm::Function &F);
  std::optional<Parts> rewriteOrRefuse(llvm::Instruction &I);
  std::optional<Parts> rewriteCommon(llvm::Instruction &I);
  Parts rewriteCall(llvm::CallInst &Call);
  Parts rewriteMemberAccess(llvm::Instruction &I,
                            llvm::ArrayRef<unsigned> Indices);
  void completePhi(llvm::PHINode &Phi);
  void cleanUp();

  llvm::DenseMap<llvm::Value *, Parts> Replacements;
  llvm::DenseMap<llvm::Type *, bool> SplitAggregates;
  llvm::SmallVector<llvm::Instruction *> Created;
  /// What the module has used of limits::SplitInstructions.
  uint64_t Expanded = 0;
  /// Set when partsOf() meets a constant that cannot be taken apart.
  bool MetOpaqueConstant = false;
};

} // namespace ptx2spv

#endif // PTX2SPV_TRANSFORMS_UTILS_TYPESPLITTER_H
