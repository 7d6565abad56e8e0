//===- Whereabouts.cpp - What is at an address, in words ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Whereabouts.h"
#include "ContextState.h"
#include "Variant.h"
#include "ptx2spv/DeviceLib/Heap.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include <sys/mman.h>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;
using Kind = CheckedObject::Kind;

/// Farther from an allocation than this, an address may have nothing to do with
/// it.
static constexpr uint64_t Nearby = 64 << 10;

static std::string countBytes(uint64_t Bytes) {
  return formatv("{0:N} byte{1}", Bytes, Bytes == 1 ? "" : "s");
}

/// Such as "an 8-byte" or "a 4,096-byte".
static std::string withArticle(uint64_t Bytes) {
  std::string Number = formatv("{0:N}", Bytes);
  StringRef Spoken = StringRef(Number).split(',').first;
  bool IsVowel = Spoken.starts_with('8') || Spoken == "11" || Spoken == "18";
  return (IsVowel ? "an " : "a ") + Number + "-byte";
}

bool Whereabouts::holds(uint64_t Bytes) const {
  return Size && !IsFreed && Offset >= 0 &&
         SaturatingAdd<uint64_t>(Offset, Bytes) <= *Size;
}

std::string Whereabouts::describe(uint64_t Bytes) const {
  if (!Size)
    return Object;
  uint64_t At = Offset;
  std::string Relation =
      Offset < 0
          ? (-At <= Bytes ? "just" : countBytes(-At)) + " before the start"
      : At >= *Size
          ? (At == *Size ? "just" : countBytes(At - *Size)) + " past the end"
      : Bytes > *Size - At ? "across the end"
                           : formatv("at byte {0:N}", At).str();
  return Relation + " of " + Object + (IsFreed ? " that was freed" : "");
}

/// Without the function that a variable is declared in.
static std::string sourceName(StringRef Mangled) {
  std::string Name = demangle(Mangled);
  return Mangled.starts_with("_ZZ") && StringRef(Name).contains("::")
             ? StringRef(Name).rsplit("::").second.str()
             : Name;
}

/// A line that names the first parameter to point into the given bytes.
std::string MemoryMap::findParameter(Address Start, uint64_t Size) const {
  for (auto [Index, Given] : enumerate(Launch.Arguments))
    for (size_t At = 0; At + sizeof(Address) <= Given.bytes().size();
         At += sizeof(Address))
      if (numberIn(Given.bytes().substr(At)) - Start <= Size)
        return Given.bytes().size() == sizeof(Address)
                   ? formatv("parameter {0} points to that memory", Index).str()
                   : formatv("byte {0} of parameter {1} points to that memory",
                             At, Index)
                         .str();
  return "";
}

Whereabouts MemoryMap::ofOffset(const CheckedObject &Object, int64_t Offset) {
  Whereabouts Result = {
      .Size = Object.Size, .Offset = Offset, .Address = uint64_t(Offset)};
  switch (Object.Is) {
  case Kind::Buffer: {
    Address Base = numberIn(Launch.Arguments[Object.Index].bytes());
    std::optional<Ledger::Entry> Own = Owner.Allowed.nearest(Base);
    if (!Own || !Own->holds(Base, 0))
      Result = ofAddress(Base + Offset);
    else
      Result = relativeTo(*Own, Base + Offset);
    Result.Note = formatv(Base ? "the address comes from parameter {0}"
                               : "parameter {0} is null",
                          Object.Index);
    break;
  }
  case Kind::Global:
  case Kind::Shared:
    Result.Object = formatv("the {0:N}-byte {1}variable '{2}'", Object.Size,
                            Object.Is == Kind::Shared ? "shared " : "",
                            sourceName(Object.Name));
    break;
  case Kind::DynamicShared:
    Result.Size = Launch.Shape.SharedBytes;
    Result.Object = "the block's " + countBytes(Launch.Shape.SharedBytes) +
                    " of dynamic shared memory";
    if (!Launch.Shape.SharedBytes)
      Result.Note = "the launch gave no size for that memory";
    break;
  case Kind::Local:
    Result.Object = countBytes(Object.Size) + " of local variables";
    break;
  case Kind::Parameter:
    Result.Object =
        formatv("the {0:N}-byte parameter {1}", Object.Size, Object.Index);
    break;
  }
  return Result;
}

Whereabouts MemoryMap::ofPlace(uint64_t Place) {
  ArrayRef<CheckedObject> Rest = Launch.Kernel->Checks->Watched;
  for (; Rest.size() > 1 && Place >= CheckInfo::placesOf(Rest.front());
       Rest = Rest.drop_front())
    Place -= CheckInfo::placesOf(Rest.front());
  return ofOffset(Rest.front(), Place);
}

/// The marks are as the launch has left them.
Whereabouts MemoryMap::inHeap(const Ledger::Entry &Heap, Address At) {
  using device::FreedMark, device::HeapGranule;
  std::vector<uint8_t> &All = Marks[Heap.Start];
  if (All.empty()) {
    All.resize(Heap.Size / HeapGranule);
    consumeError(Owner.read(All.data(), Heap.Start + Heap.Size, All.size()));
  }
  int64_t Count = All.size(),
          Own = int64_t(At - Heap.Start) / int64_t(HeapGranule);
  auto IsMarked = [&](int64_t I) { return I >= 0 && I < Count && All[I]; };
  for (int64_t Distance : seq<int64_t>(Nearby / HeapGranule)) {
    int64_t First = IsMarked(Own - Distance) ? Own - Distance : Own + Distance;
    if (!IsMarked(First))
      continue;
    while (IsMarked(First - 1))
      --First;
    uint64_t Size = 0;
    for (int64_t I = First; IsMarked(I); ++I)
      Size += All[I] & ~FreedMark;
    return {withArticle(Size) + " block from malloc", Size,
            int64_t(At - Heap.Start - (First * HeapGranule)),
            bool(All[First] & FreedMark), At};
  }
  return {.Object = "in a part of the heap that malloc has not given out"};
}

Whereabouts MemoryMap::relativeTo(const Ledger::Entry &Near, Address At) {
  if (Near.Is == Ledger::Entry::Kind::Heap)
    return inHeap(Near, At);
  Whereabouts Result = {withArticle(Near.Size) + " allocation",
                        Near.Size,
                        int64_t(At - Near.Start),
                        Near.LastLaunch < Launch.Id,
                        At,
                        findParameter(Near.Start, Near.Size)};
  if (Near.Is == Ledger::Entry::Kind::Variables)
    Result.Object = "a module's " + countBytes(Near.Size) + " of variables";
  else if (Result.Note.empty())
    Result.Note = formatv("that memory starts at {0:x}", Near.Start);
  return Result;
}

static bool isMappedInProcess(Address At) {
  uint64_t Page = sys::Process::getPageSizeEstimate();
  unsigned char Resident;
  return !mincore(bit_cast<void *>(alignDown(At, Page)), Page, &Resident);
}

Whereabouts MemoryMap::ofAddress(Address At) {
  auto Somewhere = [&](const Twine &Where) -> Whereabouts {
    return {.Object = Where.str(), .Address = At};
  };
  if (At >> 32 == device::SharedWindow || At >> 32 == device::LocalWindow ||
      At >> 32 == device::ParameterWindow)
    return Somewhere(At >> 32 == device::SharedWindow
                         ? "outside the block's shared variables"
                         : "outside the thread's local memory");
  if (At < Nearby)
    return Somewhere(At ? countBytes(At) + " after a null pointer"
                        : "at a null pointer");
  if (!Owner.hasAddresses())
    return Somewhere("outside the kernel's buffers and variables");
  std::optional<Ledger::Entry> Near = Owner.Allowed.nearest(At);
  bool IsOnDevice = Owner.Buffers.locate(At).has_value();
  bool IsOnHost = !IsOnDevice && isMappedInProcess(At);
  if (Near &&
      (Near->holds(At, 0) ||
       (!IsOnHost && At - Near->Start + Nearby < Near->Size + 2 * Nearby)))
    return relativeTo(*Near, At);
  Whereabouts Result = Somewhere(
      IsOnHost
          ? "in the host's memory, which CUDA has not allocated or registered"
          : formatv("at {0:x}, which is in no allocation", At).str());
  if (IsOnHost)
    Result.Note = findParameter(At - Nearby, Nearby);
  return Result;
}
