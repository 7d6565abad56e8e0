//===- Block.cpp - The shape of a block -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Block.h"
#include "ptx2spv/Support/NVVM.h"
#include "ptx2spv/Transforms/Builtins.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

static Value *read32(IRBuilderBase &B, StringRef Name, unsigned Dimension) {
  return B.CreateTrunc(spirv::readBuiltin(B, Name, Dimension), B.getInt32Ty());
}

Value *ptx2spv::readThreadIndex(IRBuilderBase &B) {
  Value *Index = read32(B, "LocalInvocationId", 2);
  for (unsigned Dimension : {1, 0}) {
    Index = B.CreateMul(Index, read32(B, "WorkgroupSize", Dimension));
    Index = B.CreateAdd(Index, read32(B, "LocalInvocationId", Dimension));
  }
  return Index;
}

Value *ptx2spv::readBlockSize(IRBuilderBase &B) {
  Value *Size = read32(B, "WorkgroupSize", 0);
  for (unsigned Dimension : {1, 2})
    Size = B.CreateMul(Size, read32(B, "WorkgroupSize", Dimension));
  return Size;
}

Value *ptx2spv::readExistingLanes(IRBuilderBase &B, Value *Thread) {
  Value *End = B.CreateAdd(B.CreateOr(Thread, WarpSize - 1), B.getInt32(1));
  Value *Size = readBlockSize(B);
  Value *Missing = B.CreateSub(End, Size);
  Missing = B.CreateSelect(B.CreateICmpUGT(End, Size), Missing, B.getInt32(0));
  return B.CreateLShr(B.getInt32(~0U), Missing);
}

static std::optional<BlockShape> parseShape(const Function &Kernel,
                                            StringRef Attribute) {
  StringRef Text = Kernel.getFnAttribute(Attribute).getValueAsString();
  if (Text.empty())
    return std::nullopt;
  BlockShape Shape = {1, 1, 1};
  for (unsigned &Extent : Shape) {
    Text.consumeInteger(10, Extent);
    Text.consume_front(",");
    Extent = std::clamp(Extent, 1U, MaxBlockSize);
  }
  return Shape;
}

std::optional<BlockShape> ptx2spv::requiredShape(const Function &Kernel) {
  return parseShape(Kernel, nvvm::RequiredThreadsAttr);
}

unsigned ptx2spv::maxWarps(const Function &Kernel) {
  unsigned Threads = MaxBlockSize;
  for (StringRef Bound : {nvvm::RequiredThreadsAttr, nvvm::MaxThreadsAttr})
    if (std::optional<BlockShape> S = parseShape(Kernel, Bound))
      Threads = std::min(Threads, (*S)[0] * (*S)[1] * (*S)[2]);
  return divideCeil(Threads, WarpSize);
}

GlobalVariable *ptx2spv::createScratch(Module &M, const Twine &Name,
                                       unsigned Bytes) {
  Type *Ty = ArrayType::get(Type::getInt32Ty(M.getContext()), Bytes / 4);
  auto *Scratch = new GlobalVariable(
      M, Ty, /*isConstant=*/false, GlobalValue::InternalLinkage,
      UndefValue::get(Ty), "__ptx2spv_" + Name, nullptr,
      GlobalValue::NotThreadLocal, nvvm::Shared);
  Scratch->setAlignment(Align(16));
  return Scratch;
}

FunctionSet ptx2spv::functionsRunning(ArrayRef<Instruction *> Instructions) {
  FunctionSet Found;
  for (Instruction *I : Instructions)
    Found.insert(I->getFunction());
  for (size_t I = 0; I != Found.size(); ++I)
    for (User *U : Found[I]->users())
      if (auto *Call = dyn_cast<CallInst>(U))
        Found.insert(Call->getFunction());
  return Found;
}
