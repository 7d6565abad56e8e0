//===- TensorMaps.cpp - Tensor maps, and copies through them --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A tensor map is a TensorMap in the program's memory. The thread that starts a
// copy makes all of it, in the device library:
//
//   tensormap.replace.rank [map], r   =>   map->LastDimension = r
//   cp.async.bulk.tensor [to], [map, {x, y}], [bar]
//                                     =>   n = tensor_load(map, {x, y}, to)
//                                          complete_tx [bar], n
//
//===----------------------------------------------------------------------===//

#include "Async.h"
#include "Tensors.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/DeviceLib/Tensors.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/Support/TensorMap.h"
#include "ptx2spv/Transforms/Utils/Failures.h"
#include "ptx2spv/Transforms/Utils/SharedMemory.h"
#include "ptx2spv/Transforms/Utils/TensorCopies.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace ptx2spv;
using ptx::Mod;
using ptx::Opcode;

void ptx2spv::checkDescriptor(IRBuilderBase &B, Value *IsSupported) {
  Instruction *Next = &*B.GetInsertPoint();
  B.SetInsertPoint(SplitBlockAndInsertIfThen(B.CreateNot(IsSupported), Next,
                                             /*Unreachable=*/false));
  emitStatus(B, Status::UnsupportedDescriptor);
  B.SetInsertPoint(Next);
}

namespace {
struct Field {
  Mod Name;
  unsigned Offset, Bytes;
};
} // namespace

#define FIELD(NAME, MEMBER)                                                    \
  {Mod::NAME, offsetof(TensorMap, MEMBER),                                     \
   sizeof(std::remove_extent_t<decltype(TensorMap::MEMBER)>)}
static constexpr Field Fields[] = {FIELD(GlobalAddress, Address),
                                   FIELD(Rank, LastDimension),
                                   FIELD(BoxDim, Box),
                                   FIELD(GlobalDim, Sizes),
                                   FIELD(GlobalStride, Strides),
                                   FIELD(ElementStride, Steps),
                                   FIELD(Elemtype, Element),
                                   FIELD(InterleaveLayout, Interleave),
                                   FIELD(SwizzleMode, Swizzling),
                                   FIELD(SwizzleAtomicity, Atomicity),
                                   FIELD(FillMode, FillsWithNaN)};
#undef FIELD

static void replaceField(IRBuilderBase &B, const PTXCall &Call) {
  auto [Name, Offset, Bytes] =
      *find_if(Fields, [&](const Field &F) { return Call.Op.has(F.Name); });
  if (Value *Dimension = Call.operand(Role::Dimension))
    Offset += Bytes * cast<ConstantInt>(Dimension)->getZExtValue();
  Value *New = Call.operand(Call.has(Role::B) ? Role::B : Role::Value);
  B.CreateStore(
      B.CreateZExtOrTrunc(New, B.getIntNTy(8 * Bytes)),
      B.CreatePtrAdd(Call.operand(Role::Address), B.getInt64(Offset)));
}

/// Any lane may have written the map, and any may use the copy. Each writes the
/// same bytes, which needs no branch.
static void publish(IRBuilderBase &B, const PTXCall &Call) {
  syncWarp(B);
  B.CreateMemCpy(Call.operand(Role::Address), Align(16),
                 Call.operand(Role::Source), Align(16),
                 Call.operand(Role::Size));
  syncWarp(B);
}

/// Calls \p Routine for the box at \p Shared, and returns the bytes moved.
static Value *transfer(IRBuilderBase &B, const PTXCall &Call, StringRef Routine,
                       Value *Shared, ArrayRef<Value *> More = {}) {
  Value *Address = sharedAddress(B, Shared);
  Value *Phase = B.CreateAnd(B.CreateSub(Address, readSharedOrigin(B)),
                             SharedOriginAlignment - 1);
  Values Arguments = describeBox(B, Call);
  Arguments.append({Shared, Phase});
  append_range(Arguments, More);
  Value *Bytes = callDeviceLib(B, Routine, B.getInt32Ty(), Arguments);
  checkDescriptor(B, B.CreateIsNotNull(Bytes));
  noteEmulation(*Call.Call->getFunction(), "tensor-maps");
  return Bytes;
}

static Value *rankOf(IRBuilderBase &B, Value *Pointer) {
  return emitPTX(B, {Opcode::Getctarank, {Mod::SharedCluster, ptx::Type::U32}},
                 sharedAddress(B, Pointer));
}

static void load(IRBuilderBase &B, const PTXCall &Call) {
  Value *Barrier = Call.operand(Role::Barrier);
  forEachTarget(B, Call, [&](AddressMap Map) {
    Value *To = Map(Call.operand(Role::Address));
    Value *Bytes = transfer(B, Call, "tensor_load", To);
    Value *Signalled;
    if (Call.Op.has(Mod::CtaGroup2) && Call.has(Role::Blocks)) {
      // Each pair tells its even or its odd block, as the named barrier is.
      Value *Pair = B.CreateAnd(rankOf(B, To), ~1U);
      Value *Side = B.CreateAnd(rankOf(B, Barrier), 1);
      Signalled = mapToBlock(B, Barrier, B.CreateOr(Pair, Side));
    } else {
      Signalled = Map(Barrier);
    }
    emitPTX(B,
            {Opcode::Mbarrier,
             {Mod::CompleteTx, Mod::Relaxed, Mod::Cluster, Mod::SharedCluster,
              ptx::Type::B64}},
            {Signalled, Bytes});
  });
}

static void reduce(IRBuilderBase &B, const PTXCall &Call) {
  // In the order of TensorReduction.
  static constexpr Mod Reductions[] = {Mod::Add, Mod::Min, Mod::Max, Mod::Inc,
                                       Mod::Dec, Mod::And, Mod::Or,  Mod::Xor};
  const Mod *Found = find_if(Reductions, [&](Mod M) { return Call.Op.has(M); });
  transfer(B, Call, "tensor_reduce", Call.operand(Role::Source),
           B.getInt32(Found - Reductions));
}

std::optional<Values> ptx2spv::lowerTensorMapCall(IRBuilderBase &B,
                                                  const PTXCall &Call) {
  const ptx::Operation &Op = Call.Op;
  if (Op.opcode() == Opcode::Tensormap)
    Op.has(Mod::CpFenceproxy) ? publish(B, Call) : replaceField(B, Call);
  else if (!Op.has(Mod::Tensor))
    return std::nullopt;
  else if (Op.has(Mod::Reduce))
    reduce(B, Call);
  else if (Call.has(Role::Source))
    transfer(B, Call, "tensor_store", Call.operand(Role::Source));
  else if (Op.support() != ptx::Support::Hint)
    load(B, Call);
  return Values();
}
