//===- BlockBuffers.cpp - Shared and private memory in buffers ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A block's shared memory, and its threads' private memory, can be in buffers
// if the device has too little. Those have room for only so many blocks, so the
// host launches a grid in parts, each a row of work-groups, and says which
// block is the first and what the whole grid is. Where the blocks of a cluster
// work together they are numbered in a row, so that their memory is too.
//
//===----------------------------------------------------------------------===//

#include "HiddenArguments.h"
#include "Renumbering.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/NVVM.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/CallGraph.h"
#include "ptx2spv/Transforms/Utils/Frames.h"
#include "ptx2spv/Transforms/Utils/Grid.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/SeparateKernels.h"
#include "ptx2spv/Transforms/Utils/Signatures.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace ptx2spv;

/// What a host aligns its buffers to.
static constexpr Align FrameAlignment = Align::Constant<128>();

static unsigned dimensionOf(const CallInst &Read) {
  return cast<ConstantInt>(Read.getArgOperand(0))->getZExtValue();
}

/// Gives each work-group its own stretch of the buffer.
static void offsetSharedBuffers(Module &M) {
  for (Function &F : make_filter_range(M, isKernel)) {
    marks::SharedInBuffer.set(F);
    if (!marks::DynamicShared.isOn(F))
      continue;
    unsigned Hidden = popcount(marks::HiddenArguments.get(F).value_or(0));
    Argument *Buffer = F.getArg(F.arg_size() - Hidden - 1);
    IRBuilder<> B(&startOf(F));
    Value *Stride = readHiddenArgument(B, HiddenArgument::SharedStride);
    Value *Own = B.CreatePtrAdd(
        Buffer, B.CreateMul(spirv::readBuiltin(B, "WorkgroupId", 0U), Stride));
    Buffer->replaceUsesWithIf(Own, [&](Use &U) { return U.getUser() != Own; });
  }
  passToReaders(M, HiddenArgument::SharedStride);
}

/// The reads of a block's id, each with the shape of the groups of blocks that
/// are numbered in a row.
using BlockIdReads = MapVector<CallInst *, Dim3>;

static BlockIdReads findBlockIds(Module &M) {
  constexpr StringLiteral Builtin = "BuiltInWorkgroupId";
  DenseMap<Function *, Dim3> Shapes;
  for (const KernelFunctions &Own : separateKernels(
           functionsReaching(callsOfBuiltin(M, Builtin)).getArrayRef(),
           [](Function &F) { return marks::NeedsRuntime.isOn(F); }))
    for (Function *F : Own)
      Shapes[F] = clusterOf(*Own.front());
  BlockIdReads Reads;
  for (CallInst *Read : callsOfBuiltin(M, Builtin))
    Reads[Read] = Shapes.lookup(Read->getFunction());
  return Reads;
}

/// One coordinate of the element \p Index of a box, with x changing fastest.
static Value *coordinate(IRBuilderBase &B, Value *Index, unsigned Dimension,
                         function_ref<Value *(unsigned)> Extent) {
  for (unsigned Lower : seq(Dimension))
    Index = B.CreateUDiv(Index, Extent(Lower));
  return B.CreateURem(Index, Extent(Dimension));
}

static Value *blockId(IRBuilderBase &B, Value *Number, unsigned Dimension,
                      Dim3 Cluster) {
  auto InGrid = [&](unsigned D) {
    return spirv::readBuiltin(B, "NumWorkgroups", D);
  };
  if (Cluster.volume() == 1)
    return coordinate(B, Number, Dimension, InGrid);
  auto InCluster = [&](unsigned D) { return B.getInt64(Cluster[D]); };
  Value *ClusterId = coordinate(
      B, B.CreateUDiv(Number, B.getInt64(Cluster.volume())), Dimension,
      [&](unsigned D) { return B.CreateUDiv(InGrid(D), InCluster(D)); });
  Value *First = B.CreateMul(ClusterId, InCluster(Dimension));
  return B.CreateAdd(First, coordinate(B, Number, Dimension, InCluster));
}

/// \p BlockIds are the reads that mean a block, and not a work-group.
static void takeGridFromHost(Module &M, const BlockIdReads &BlockIds) {
  Type *Number = Type::getInt64Ty(M.getContext());
  passDown(HiddenArgument::FirstBlock, Number,
           functionsReaching(make_first_range(BlockIds)));
  for (auto [Read, Cluster] : BlockIds) {
    IRBuilder<> B(Read);
    Value *Id = B.CreateAdd(spirv::readBuiltin(B, "WorkgroupId", 0U),
                            &lastParameter(*Read->getFunction()));
    replaceInstruction(*Read, blockId(B, Id, dimensionOf(*Read), Cluster));
  }
  for (unsigned Dimension : seq(3U)) {
    SmallVector<CallInst *> Reads = callsOfBuiltin(M, "BuiltInNumWorkgroups");
    erase_if(Reads, [&](CallInst *R) { return dimensionOf(*R) != Dimension; });
    passDown(HiddenArgument(unsigned(HiddenArgument::GridX) + Dimension),
             Number, functionsReaching(Reads));
    for (CallInst *Read : Reads)
      replaceInstruction(*Read, &lastParameter(*Read->getFunction()));
  }
}

/// Leaves no use of a by-value parameter but a copy to a variable.
static void copyByValueParameters(Function &F) {
  for (Argument &Parameter : F.args()) {
    if (!Parameter.hasByValAttr())
      continue;
    copyToVariable(Parameter);
    if (isKernel(F))
      continue;
    Parameter.removeAttr(Attribute::ByVal);
    for (CallInst *Call : callsOf(F))
      Call->removeParamAttr(Parameter.getArgNo(), Attribute::ByVal);
  }
}

/// Places the variables of \p F from \p Frame on, and returns their size.
static uint64_t moveVariables(Function &F, Value &Frame, Instruction &Before) {
  FrameLayout Layout = {0, FrameAlignment};
  IRBuilder<> B(&Before);
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Variable = dyn_cast<AllocaInst>(&I)) {
      uint64_t Offset =
          Layout.add(*Variable->getAllocationSize(F.getDataLayout()),
                     std::min(Variable->getAlign(), FrameAlignment));
      replaceInstruction(I, B.CreatePtrAdd(&Frame, B.getInt64(Offset)));
    }
  return alignTo(Layout.Size, FrameAlignment);
}

/// Gives each work-item a stack in the buffer. No function is recursive, so a
/// callee's frame simply follows its caller's.
static void stackPrivateMemory(Module &M) {
  Type *Pointer = PointerType::get(M.getContext(), spirv::Global);
  DenseMap<Function *, uint64_t> CalleeBytes;
  SmallVector<Function *> Order = functionsCalleesFirst(M);
  for (Function *&F : Order)
    F = &appendParameter(*F, Pointer, "private");
  DenseMap<Function *, Value *> NextFrames;
  for (Function *F : Order) {
    Instruction &Start = startOf(*F);
    IRBuilder<> B(&Start);
    auto *Frame =
        cast<Instruction>(B.CreatePtrAdd(&lastParameter(*F), B.getInt64(0)));
    uint64_t Own = moveVariables(*F, *Frame, Start);
    uint64_t Bytes = Own + CalleeBytes[F];
    NextFrames[F] = B.CreatePtrAdd(Frame, B.getInt64(Own));
    for (CallInst *Call : callsOf(*F)) {
      uint64_t &Most = CalleeBytes[Call->getFunction()];
      Most = std::max(Most, Bytes);
    }
    if (!isKernel(*F))
      continue;
    markHidden(*F, HiddenArgument::Private);
    marks::PrivateInBuffer.set(*F, Bytes);
    B.SetInsertPoint(Frame);
    Value *Item =
        B.CreateAdd(B.CreateMul(spirv::readBuiltin(B, "WorkgroupId", 0U),
                                B.CreateZExt(readBlockSize(B), B.getInt64Ty())),
                    B.CreateZExt(readThreadIndex(B), B.getInt64Ty()));
    Frame->setOperand(1, B.CreateMul(Item, B.getInt64(Bytes)));
  }
  for (Function *F : Order)
    passLastArgument(
        *F, [&](Function &Caller) { return NextFrames.lookup(&Caller); });
}

/// Barriers that ordered shared memory must now order the buffer.
static void fenceBuffers(Module &M) {
  for (CallInst *Barrier : callsOfBuiltin(M, "ControlBarrier")) {
    Use &Semantics = Barrier->getArgOperandUse(2);
    Semantics = ConstantInt::get(Semantics->getType(),
                                 cast<ConstantInt>(Semantics)->getZExtValue() |
                                     spirv::CrossWorkgroupMemory);
  }
}

void ptx2spv::moveBlocksToBuffers(Module &M, bool WithPrivate) {
  if (WithPrivate)
    for (Function *F : functionsCalleesFirst(M))
      copyByValueParameters(*F);
  renumberSpaces(M, [&](unsigned Space) {
    return Space == spirv::Local || (Space == spirv::Private && WithPrivate)
               ? spirv::Global
               : Space;
  });
  BlockIdReads BlockIds = findBlockIds(M);
  fenceBuffers(M);
  offsetSharedBuffers(M);
  takeGridFromHost(M, BlockIds);
  if (WithPrivate)
    stackPrivateMemory(M);
}
