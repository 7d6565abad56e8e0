//===- Grid.cpp - A block's cluster and launch ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Transforms/Utils/Grid.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"

using namespace llvm;
using namespace ptx2spv;

Dim3 ptx2spv::clusterOf(const Function &Kernel) {
  return marks::ClusterSize.get(Kernel).value_or(Dim3());
}

Value *ptx2spv::readPlaceInCluster(IRBuilderBase &B, Dim3 Shape,
                                   unsigned Axis) {
  if (Shape[Axis] == 1)
    return B.getInt32(0);
  return B.CreateURem(
      B.CreateTrunc(spirv::readBuiltin(B, "WorkgroupId", Axis), B.getInt32Ty()),
      B.getInt32(Shape[Axis]));
}

Value *ptx2spv::readClusterRank(IRBuilderBase &B, Dim3 Shape) {
  Value *Rank = readPlaceInCluster(B, Shape, 2);
  for (unsigned Axis : {1, 0}) {
    Rank = B.CreateMul(Rank, B.getInt32(Shape[Axis]));
    Rank = B.CreateAdd(Rank, readPlaceInCluster(B, Shape, Axis));
  }
  return Rank;
}

Value *ptx2spv::ownerOf(IRBuilderBase &B, Value *Address) {
  Value *Low = B.CreateTrunc(Address, B.getInt32Ty());
  return B.CreateLShr(B.CreateAdd(Low, B.getInt32(1 << (OwnerShift - 1))),
                      OwnerShift);
}

std::string ptx2spv::builtinFor(HiddenArgument Argument) {
  return ("Hidden_" + HiddenNames[size_t(Argument)]).str();
}

Value *ptx2spv::readHiddenArgument(IRBuilderBase &B, HiddenArgument Argument) {
  return spirv::callBuiltin(B, builtinFor(Argument), B.getInt64Ty(), {});
}
