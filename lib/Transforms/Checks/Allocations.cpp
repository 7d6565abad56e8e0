//===- Allocations.cpp - Whether an address is in anything at all ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Global memory is looked up in the host's table of allocations. A host with
// only plain buffers knows no addresses. But then a kernel can reach nothing
// but its parameters and variables, and it lists those itself.
//
//===----------------------------------------------------------------------===//

#include "Allocations.h"
#include "Sites.h"
#include "ptx2spv/DeviceLib/DeviceLib.h"
#include "ptx2spv/DeviceLib/Heap.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/Transforms/Utils/Block.h"
#include "ptx2spv/Transforms/Utils/Builtins.h"
#include "ptx2spv/Transforms/Utils/Frames.h"
#include "ptx2spv/Transforms/Utils/Grid.h"
#include "ptx2spv/Transforms/Utils/Rewriting.h"
#include "ptx2spv/Transforms/Utils/Variables.h"
#include "ptx2spv/Transforms/Utils/Windows.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::checks;

static_assert(device::SharedWindow == windowOf(nvvm::Shared) &&
              device::LocalWindow == windowOf(nvvm::Local) &&
              device::ParameterWindow == windowOf(nvvm::Param));

Value *checks::genericAddress(IRBuilderBase &B, Value *Pointer) {
  unsigned Space = Pointer->getType()->getPointerAddressSpace();
  if (!hasWindow(Space))
    return B.Insert(new PtrToIntInst(Pointer, B.getInt64Ty()));
  Value *Low = B.Insert(new PtrToIntInst(Pointer, B.getInt32Ty()));
  return B.CreateOr(B.CreateZExt(Low, B.getInt64Ty()),
                    uint64_t{windowOf(Space)} << 32);
}

/// Each thread writes the same list, and so needs no barrier to read it.
Value *Allocations::createList() {
  Module &M = *Kernel.getParent();
  InstructionBuilder B(&startOf(Kernel));
  SmallVector<Value *> Words{nullptr};
  auto Add = [&](Value *Start, Value *Size, bool IsHeap = false) {
    Words.append({genericAddress(B, Start), Size, B.getInt64(IsHeap)});
  };
  Add(ConstantPointerNull::get(B.getPtrTy(nvvm::Global)), B.getInt64(0));
  for (auto [Pointer, Extent] : Extents)
    Add(Pointer, Extent);
  for (GlobalVariable *Variable : Named.globals())
    Add(Variable, B.getInt64(describeObject(*Variable).Size));
  if (uint64_t Granules = Options.HeapSize / device::HeapGranule;
      marks::HasHeap.isOn(M))
    Add(getOrCreateHeap(M, Granules, /*IsChecked=*/true),
        B.getInt64(Granules * device::HeapGranule * device::CheckedHeapSpread),
        /*IsHeap=*/true);
  Words.front() = B.getInt64(Words.size() / 3);
  static_assert(sizeof(device::RangeTable) == 8 && sizeof(device::Range) == 24);

  Value *Scratch = createScratch(M, "ranges", 8 * Words.size());
  for (auto [Index, Word] : enumerate(Words))
    B.CreateStore(Word, B.CreateConstGEP1_32(B.getInt64Ty(), Scratch, Index));
  return Scratch;
}

Value *Allocations::ask(IRBuilderBase &B, StringRef Question,
                        ArrayRef<Value *> Arguments) {
  if (!Options.Check.HasAddresses && !List)
    List = createList();
  SmallVector<Value *> All{
      List ? List
           : B.CreateIntToPtr(readHiddenArgument(B, HiddenArgument::Ranges),
                              B.getPtrTy(nvvm::Global))};
  append_range(All, Arguments);
  return callDeviceLib(B, (List ? "check_list_" : "check_table_") + Question,
                       B.getInt1Ty(), All);
}

Value *Allocations::haveBlockAt(IRBuilderBase &B, Value *Address) {
  return ask(B, "has_block", Address);
}

Value *Allocations::hold(IRBuilderBase &B, Value *Pointer, Value *Bytes) {
  Value *Address = genericAddress(B, Pointer);
  Value *Low = B.CreateTrunc(Address, B.getInt32Ty());
  auto IsInShared = [&] {
    return B.CreateICmpNE(Named.findPlace(B, Low, Bytes),
                          B.getInt32(device::race::NoPlace));
  };
  auto IsInFrame = [&] {
    Value *Offset = B.CreateSub(Low, B.getInt32(FrameStart));
    return fits(B, B.CreateZExt(Offset, B.getInt64Ty()), Bytes,
                spirv::callBuiltin(B, FrameSizeBuiltin, B.getInt64Ty(), {}));
  };
  unsigned Space = Pointer->getType()->getPointerAddressSpace();
  if (hasWindow(Space))
    return Space == nvvm::Shared ? IsInShared() : IsInFrame();

  // The manual lets a kernel read its parameters as global memory.
  Value *IsLocal = isInWindow(B, Address, nvvm::Param);
  Value *Holds = ask(B, "holds", {Address, Bytes});
  if (Space == nvvm::Generic) {
    IsLocal = B.CreateOr(IsLocal, isInWindow(B, Address, nvvm::Local));
    Value *IsShared = isInWindow(B, Address, nvvm::Shared);
    Holds = B.CreateOr(Holds, B.CreateAnd(IsShared, IsInShared()));
  }
  return B.CreateOr(Holds, B.CreateAnd(IsLocal, IsInFrame()));
}
