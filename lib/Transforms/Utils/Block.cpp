//===- Block.cpp - The shape of a block -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/DeviceLib/Protocol.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Support/TargetEnv.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/Variables.h"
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

unsigned ptx2spv::threadsIn(Dim3 Shape) {
  unsigned Threads = 1;
  for (unsigned Size : {Shape.X, Shape.Y, Shape.Z})
    Threads = SaturatingMultiply(Threads, std::max(Size, 1U));
  return Threads;
}

bool ptx2spv::hasWholeRows(const Function &Kernel) {
  std::optional<Dim3> Shape = marks::RequiredThreads.get(Kernel);
  return Shape && Shape->X % WarpSize == 0;
}

unsigned ptx2spv::maxWarps(const Function &Kernel) {
  unsigned Threads = TargetEnv::MaxBlockThreads;
  for (auto Bound : {marks::RequiredThreads, marks::MaxThreads})
    if (std::optional<Dim3> Shape = Bound.get(Kernel))
      Threads = std::min(Threads, threadsIn(*Shape));
  return divideCeil(Threads, WarpSize);
}

GlobalVariable *ptx2spv::createScratch(Module &M, const Twine &Name,
                                       unsigned Bytes) {
  Type *Ty = ArrayType::get(Type::getInt32Ty(M.getContext()), Bytes / 4);
  return createVariable(M, ReservedPrefix + Name, Ty, nvvm::Shared, Align(16));
}
