//===- ClusterAddresses.cpp - The shared memory of a cluster --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The blocks of a cluster have their shared memory side by side in a buffer. A
// program sees addresses whose top byte names a block, as Grid.h describes, and
// only an access turns one into a distance from the block's own memory:
//
//   @tile               =>   @tile + ((16 + rank) << 24)
//   load i32, ptr %p    =>   %owner = %p >> 24
//                            load i32, (%p & 0xffffff) +
//                                      (%owner - 16 - rank) * shared_stride
//
// So an address means the same in each block, and survives the arithmetic by
// which libraries find the other block of a pair.
//
//===----------------------------------------------------------------------===//

#include "SharedAddresses.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/Scopes.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Grid.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/SeparateKernels.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace ptx2spv;

namespace {
/// Rewrites the functions of one kernel.
class ClusterRewriter {
public:
  explicit ClusterRewriter(Dim3 Shape) : Shape(Shape) {}
  void rewrite(Function &F);

private:
  bool staysInBlock(const Value *Pointer);

  Dim3 Shape;
  DenseMap<const Argument *, bool> KnownParameters;
};
} // namespace

bool ClusterRewriter::staysInBlock(const Value *Pointer) {
  const Value *Object = getUnderlyingObject(Pointer, /*MaxLookup=*/0);
  if (const auto *Variable = dyn_cast<GlobalVariable>(Object))
    return marks::StaysInBlock.isOn(*Variable);
  const auto *Parameter = dyn_cast<Argument>(Object);
  if (!Parameter)
    return false;
  if (!KnownParameters.contains(Parameter)) {
    bool Stays = all_of(Parameter->getParent()->users(), [&](const User *U) {
      const auto *Call = dyn_cast<CallInst>(U);
      return Call && staysInBlock(Call->getArgOperand(Parameter->getArgNo()));
    });
    KnownParameters[Parameter] = Stays;
  }
  return KnownParameters.at(Parameter);
}

/// The addresses of our own variables name no block: some stand for sizes.
static bool isUsersVariable(const Value *V) {
  return isa<GlobalVariable>(V) && !V->getName().starts_with(ReservedPrefix);
}

void ClusterRewriter::rewrite(Function &F) {
  SmallVector<Use *> Variables, Accessed;
  widenScopesForCluster(F);
  for (Instruction &I : instructions(F)) {
    if (auto *Step = dyn_cast<GetElementPtrInst>(&I); Step && isShared(Step))
      Step->setNoWrapFlags(GEPNoWrapFlags::none());
    for (Use &U : I.operands())
      if (isShared(U) && isAccessedAddress(U)) {
        if (!isa<GlobalVariable>(U) && !staysInBlock(U))
          Accessed.push_back(&U);
      } else if (isShared(U) && isUsersVariable(U)) {
        Variables.push_back(&U);
      }
  }
  if (Variables.empty() && Accessed.empty())
    return;

  InstructionBuilder B(&startOf(F));
  Value *Own = B.CreateAdd(readClusterRank(B, Shape), B.getInt32(FirstOwner));
  Value *Stride = B.CreateTrunc(
      readHiddenArgument(B, HiddenArgument::SharedStride), B.getInt32Ty());
  Value *OwnBits = B.CreateShl(Own, OwnerShift);
  for (Use *U : Variables)
    U->set(B.CreatePtrAdd(*U, OwnBits));

  for (Use *U : Accessed) {
    B.SetInsertPoint(cast<Instruction>(U->getUser()));
    Value *Address = B.CreatePtrToInt(*U, B.getInt32Ty());
    Value *Owner = ownerOf(B, Address);
    Value *Offset = B.CreateSub(Address, B.CreateShl(Owner, OwnerShift));
    Value *Blocks = B.CreateSelect(B.CreateIsNull(Owner), B.getInt32(0),
                                   B.CreateSub(Owner, Own));
    U->set(B.CreateIntToPtr(B.CreateAdd(Offset, B.CreateMul(Blocks, Stride)),
                            U->get()->getType()));
  }
}

bool ClusterAddressesPass::lower(Module &M, ModuleAnalysisManager &) {
  auto SpansBlocks = [](Function &F) { return marks::NeedsRuntime.isOn(F); };
  if (!Options.Resident || none_of(M, SpansBlocks))
    return false;
  for (const KernelFunctions &Own :
       separateKernels(functionsCalleesFirst(M), SpansBlocks)) {
    ClusterRewriter Rewriter(clusterOf(*Own.front()));
    for (Function *F : Own)
      Rewriter.rewrite(*F);
  }
  return true;
}
