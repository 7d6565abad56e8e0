//===- Allocator.cpp - Many buffers in a few slabs ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Allocator.h"
#include "llvm/ADT/StringExtras.h"
#include <mutex>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;

static constexpr uint64_t SmallestSlab = 4 << 20;
static constexpr uint64_t LargestSpare = 64 << 20;

/// Even an empty buffer has an address of its own.
static uint64_t roomFor(uint64_t Bytes) {
  return alignTo(std::max<uint64_t>(Bytes, 1), Allocator::Alignment);
}

/// The entry of \p Map with the last key up to \p At; else the end.
static auto floorOf(auto &Map, Address At) {
  auto Next = Map.upper_bound(At);
  return Next == Map.begin() ? Map.end() : std::prev(Next);
}

Allocator::~Allocator() {
  for (auto &[Start, S] : Slabs)
    Driver.release(S.Whole);
}

void Allocator::addFree(Address Start, uint64_t Bytes) {
  Free[Start] = Bytes;
  FreeBySize.emplace(Bytes, Start);
}

/// Gives the size of the gap at \p Start, which is 0 if there is none.
uint64_t Allocator::takeFree(Address Start) {
  Stretches::node_type Gap = Free.extract(Start);
  if (!Gap)
    return 0;
  FreeBySize.erase({Gap.mapped(), Start});
  return Gap.mapped();
}

void Allocator::releaseSlab(Address Start) {
  Slab Whole = Slabs.extract(Start).mapped().Whole;
  takeFree(alignTo(Start, Alignment));
  SlabBytes -= Whole.Size;
  ++SlabsVersion;
  Driver.release(Whole);
}

bool Allocator::grow(uint64_t Bytes) {
  if (Spare)
    releaseSlab(std::exchange(Spare, 0));
  uint64_t Size = Bytes;
  if (Shares)
    Size = roomFor(std::max({Bytes, SmallestSlab, SlabBytes / 4}));
  // OpenCL need not align as CUDA does. What is left over at the end keeps the
  // gaps of two slabs from ever touching.
  std::optional<Slab> New = Driver.allocate(Size + Alignment);
  while (!New && Size > Bytes) {
    Size = std::max(Bytes, alignDown(Size / 2, Alignment));
    New = Driver.allocate(Size + Alignment);
  }
  if (!New)
    return false;
  Slabs[New->Start] = {*New};
  SlabBytes += New->Size;
  ++SlabsVersion;
  addFree(alignTo(New->Start, Alignment), Size);
  return true;
}

Expected<Address> Allocator::allocate(uint64_t Bytes) {
  std::unique_lock Lock(Mutex);
  uint64_t Room = roomFor(Bytes);
  auto Fit = [&] { return FreeBySize.lower_bound({Room, 0}); };
  if (!isUInt<56>(Bytes) || (Fit() == FreeBySize.end() && !grow(Room)))
    return fail(ErrorCode::OutOfMemory,
                "the device cannot allocate " + Twine(Bytes) + " bytes");
  Address Start = Fit()->second;
  if (uint64_t Rest = takeFree(Start) - Room)
    addFree(Start + Room, Rest);
  Live[Start] = Bytes;
  Held &S = floorOf(Slabs, Start)->second;
  ++S.Buffers;
  if (Spare == S.Whole.Start)
    Spare = 0;
  return Start;
}

void Allocator::release(Address Start) {
  std::unique_lock Lock(Mutex);
  Held &S = floorOf(Slabs, Start)->second;
  uint64_t Room = roomFor(Live.extract(Start).mapped());
  Room += takeFree(Start + Room);
  if (auto Before = floorOf(Free, Start);
      Before != Free.end() && Before->first + Before->second == Start) {
    Start = Before->first;
    Room += takeFree(Start);
  }
  addFree(Start, Room);
  if (--S.Buffers)
    return;
  if (Shares && !Spare && Room <= LargestSpare)
    Spare = S.Whole.Start;
  else
    releaseSlab(S.Whole.Start);
}

std::optional<Place> Allocator::locate(Address At) const {
  std::shared_lock Lock(Mutex);
  auto Found = floorOf(Slabs, At);
  if (Found == Slabs.end() || At - Found->first >= Found->second.Whole.Size)
    return std::nullopt;
  return Place{At, Found->second.Whole};
}

Expected<Place> Allocator::locate(Address At, uint64_t Bytes) const {
  std::shared_lock Lock(Mutex);
  auto Found = floorOf(Live, At);
  if (Found == Live.end() ||
      SaturatingAdd(At - Found->first, Bytes) > Found->second)
    return fail(ErrorCode::InvalidValue, "the " + Twine(Bytes) +
                                             " bytes at 0x" + utohexstr(At) +
                                             " are not inside one buffer");
  return Place{At, floorOf(Slabs, At)->second.Whole};
}

Error Allocator::expose(cl_kernel K, uint64_t &Version) const {
  std::shared_lock Lock(Mutex);
  if (!Shares || Version == SlabsVersion || Slabs.empty())
    return Error::success();
  if (Error E = check(Driver.expose(K, to_vector(make_first_range(Slabs))),
                      "clSetKernelExecInfo"))
    return E;
  Version = SlabsVersion;
  return Error::success();
}
