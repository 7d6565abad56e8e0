//===- Heap.cpp - malloc and free -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The heap is a module variable, which the device library manages:
//
//   call ptr @malloc(i64 %n)
//     =>  call i64 @__ptx2spv_malloc(@heap, @map, i32 granules, i64 %n)
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/DeviceLib/Heap.h"
#include "ServiceCalls.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/Transforms/Passes.h"
#include "ptx2spv/Transforms/Utils/Variables.h"

using namespace llvm;
using namespace ptx2spv;

static Value *callHeap(IRBuilderBase &B, const LoweringOptions &Options,
                       StringRef Name, Type *Result, Value *Argument) {
  Instruction &Call = *B.GetInsertPoint();
  uint64_t Granules = Options.HeapSize / device::HeapGranule;
  if (Options.Linkable)
    refuse(Call, "'" + Name +
                     "' needs the whole program's heap, so it cannot " +
                     "be in a linkable module");
  if (Granules > device::MaxHeapGranules)
    refuse(Call, "the heap cannot be larger than " +
                     Twine(device::MaxHeapGranules * device::HeapGranule) +
                     " bytes");
  noteEmulation(*Call.getFunction(), "malloc");

  Module &M = *Call.getModule();
  Value *Heap = getOrCreateHeap(M, Granules, bool(Options.Check));
  Value *Map = getOrCreateGlobal(
      M, HeapMapVariable,
      ArrayType::get(B.getInt32Ty(), device::heapMapWords(Granules)), Align(4));
  return callDeviceLib(B, Options.Check ? "checked_" + Name : Name, Result,
                       {Heap, Map, B.getInt32(Granules), Argument});
}

bool HeapPass::lower(Module &M, ModuleAnalysisManager &) {
  auto Replace = [&](StringRef Name, Type *Result) {
    return replaceServiceCalls(
        M, Name, {64}, [&](IRBuilderBase &B, ArrayRef<Value *> Arguments) {
          return callHeap(B, Options, Name, Result, Arguments[0]);
        });
  };
  bool Changed = Replace("malloc", Type::getInt64Ty(M.getContext()));
  return Replace("free", Type::getVoidTy(M.getContext())) || Changed;
}
