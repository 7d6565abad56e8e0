//===- ContextImage.cpp - What a context starts as ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A context holds the status, the clock, the input's variables where the layout
// has put them, and the heap. The host writes its initial values and addresses,
// so no kernel has code for them.
//
//===----------------------------------------------------------------------===//

#include "ContextImage.h"
#include "ByteImage.h"
#include "ptx2spv/DeviceLib/Heap.h"
#include "ptx2spv/IR/Marks.h"
#include "ptx2spv/IR/Refusal.h"
#include "ptx2spv/Support/Reflection.h"
#include "ptx2spv/Support/Status.h"
#include "ptx2spv/Transforms/Utils/Addresses.h"
#include "ptx2spv/Transforms/Utils/Variables.h"

using namespace llvm;
using namespace ptx2spv;

static void placeOurVariables(Module &M, const LoweringOptions &Options,
                              ContextInfo &Context) {
  auto Place = [&](StringRef Name, uint64_t Offset) {
    if (GlobalVariable *Variable = M.getNamedGlobal(Name))
      marks::ContextOffset.set(*Variable, Offset);
  };
  Place(StatusVariable, 0);
  Place(LockVariable, 4);
  Place(ClockVariable, 8);
  Context.Size = marks::ContextEnd.get(M).value_or(0);
  if (!marks::HasHeap.isOn(M))
    return;
  uint64_t Granules = Options.HeapSize / device::HeapGranule;
  uint64_t Map = alignTo(Context.Size, sizeof(uint32_t));
  uint64_t Heap =
      alignTo(Map + sizeof(uint32_t) * device::heapMapWords(Granules),
              device::HeapGranule);
  Place(HeapMapVariable, Map);
  Place(HeapVariable, Heap);
  Context.Size = Heap + device::heapBytes(Granules, bool(Options.Check));
  if (Options.Check) {
    Context.HeapMap = Map;
    Context.Heap = Heap;
  }
}

/// False if the initialiser holds something other than bytes and the addresses
/// of variables in the context.
static bool addInitialValue(ContextInfo &Context, GlobalVariable &Variable,
                            uint64_t Start) {
  const DataLayout &DL = Variable.getDataLayout();
  std::optional<ByteImage> Image =
      ByteImage::of(*Variable.getInitializer(), DL);
  if (!Image)
    return false;
  for (const ByteImage::Run &R : Image->runs())
    Context.Data.push_back(
        {Start + R.Offset, {R.Bytes.begin(), R.Bytes.end()}});
  for (auto [Offset, Address, Size, FirstByte] : Image->slots()) {
    auto [Base, Addend] = splitAddress(Address, DL);
    auto *Target = dyn_cast<GlobalVariable>(Base);
    std::optional<uint64_t> Place =
        Target ? marks::ContextOffset.get(*Target) : std::nullopt;
    if (!Place)
      return false;
    Context.Addresses.push_back(
        {Start + Offset, int64_t(*Place + Addend), FirstByte,
         Size == 8 ? std::nullopt : std::optional<uint64_t>(Size)});
  }
  return true;
}

void ptx2spv::recordContextImage(Module &M, const LoweringOptions &Options) {
  Reflection Info;
  ContextInfo &Context = Info.Context.emplace();
  placeOurVariables(M, Options, Context);
  Context.Alignment = marks::ContextAlignment.get(M).value_or(1);
  for (GlobalVariable &Variable : M.globals()) {
    std::optional<uint64_t> Offset = marks::ContextOffset.get(Variable);
    if (!Offset || !Variable.hasInitializer())
      continue;
    if (!addInitialValue(Context, Variable, *Offset))
      refuse(Variable, "its initialiser holds something other than whole "
                       "bytes and the addresses of global variables");
    Type *Ty = Variable.getValueType();
    if (std::optional<uint64_t> Index = marks::VariableIndex.get(Variable))
      Info.Variables.push_back({Variable.getName().str(), *Index,
                                M.getDataLayout().getTypeAllocSize(Ty),
                                marks::Managed.isOn(Variable), Offset});
    Variable.setInitializer(Constant::getNullValue(Ty));
    Variable.setConstant(false);
  }
  // The shard with the variable kernel lists the variables.
  if (marks::OmitsVariableKernel.isOn(M))
    Info.Variables.clear();
  std::ranges::sort(Context.Data, {}, &ContextData::Offset);
  std::ranges::sort(Context.Addresses, {}, &ContextAddress::Offset);
  marks::Context.set(M, Info.str());
}
