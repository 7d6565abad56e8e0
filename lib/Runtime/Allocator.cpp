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
uint64_t Allocator::roomFor(uint64_t Bytes) const {
  return alignTo(std::max<uint64_t>(Bytes, 1), Alignment) + Apart.Margin;
}

Address Allocator::firstPlaceIn(Address SlabStart) const {
  return alignTo(SlabStart, Alignment) + (Shares ? Apart.Margin : 0);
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

std::set<std::pair<uint64_t, Address>> &Allocator::gapsBeside(Address At) {
  return FreeBySize[floorOf(Slabs, At)->second.By];
}

void Allocator::addFree(Address Start, uint64_t Bytes) {
  Free[Start] = Bytes;
  gapsBeside(Start).emplace(Bytes, Start);
}

/// Gives the size of the gap at \p Start, which is 0 if there is none.
uint64_t Allocator::takeFree(Address Start) {
  Stretches::node_type Gap = Free.extract(Start);
  if (!Gap)
    return 0;
  gapsBeside(Start).erase({Gap.mapped(), Start});
  return Gap.mapped();
}

/// Lets go of \p Lock meanwhile.
void Allocator::releaseSlab(Address Start,
                            std::unique_lock<std::shared_mutex> &Lock) {
  takeFree(firstPlaceIn(Start));
  Slab Whole = Slabs.extract(Start).mapped().Whole;
  SlabBytes -= Whole.Size;
  ++SlabsVersion;
  Lock.unlock();
  if (Driver.holdsExposed())
    AfterLaunches([this, Whole] { Driver.release(Whole); });
  else
    Driver.release(Whole);
  Lock.lock();
}

bool Allocator::grow(uint64_t Bytes, Access By) {
  uint64_t Size = Bytes;
  if (Shares)
    Size = alignTo(std::max({Bytes, SmallestSlab, SlabBytes / 4}), Alignment);
  // OpenCL need not align as CUDA does. What is left over at the end keeps the
  // gaps of two slabs from ever touching.
  uint64_t Extra = Alignment + firstPlaceIn(0);
  std::optional<Slab> New = Driver.allocate(Size + Extra, By);
  while (!New && Size > Bytes) {
    Size = std::max(Bytes, alignDown(Size / 2, Alignment));
    New = Driver.allocate(Size + Extra, By);
  }
  if (!New)
    return false;
  Slabs[New->Start] = {*New, By};
  SlabBytes += New->Size;
  ++SlabsVersion;
  addFree(firstPlaceIn(New->Start), Size);
  return true;
}

Expected<Address> Allocator::allocate(uint64_t Bytes, Access By) {
  std::unique_lock Lock(Mutex);
  uint64_t Room = roomFor(Bytes);
  auto &Gaps = FreeBySize[By];
  auto Fit = [&] { return Gaps.lower_bound({Room, 0}); };
  if (Fit() == Gaps.end() && Spare)
    releaseSlab(std::exchange(Spare, 0), Lock);
  auto FindRoom = [&] { return Fit() != Gaps.end() || grow(Room, By); };
  bool HasRoom = isUInt<56>(Bytes) && FindRoom();
  if (!HasRoom && isUInt<56>(Bytes) && !Resting.empty()) {
    wakeResting(0, Lock);
    HasRoom = FindRoom();
  }
  if (!HasRoom)
    return fail(ErrorCode::OutOfMemory,
                "the device cannot allocate " + Twine(Bytes) + " bytes");
  Address Start = Fit()->second;
  if (uint64_t Rest = takeFree(Start) - Room)
    addFree(Start + Room, Rest);
  Live[Start] = Bytes;
  LiveBytes += Bytes;
  Held &S = floorOf(Slabs, Start)->second;
  ++S.Buffers;
  if (Spare == S.Whole.Start)
    Spare = 0;
  return Start;
}

void Allocator::release(Address Start) {
  std::unique_lock Lock(Mutex);
  uint64_t Bytes = Live.extract(Start).mapped();
  LiveBytes -= Bytes;
  uint64_t Room = Resting.emplace_back(Start, roomFor(Bytes)).second;
  RestingBytes += Room;
  // The newest rests however large it is.
  wakeResting(Apart.RestingBytes ? std::max(Apart.RestingBytes, Room) : 0,
              Lock);
}

/// Frees the oldest until at most \p Kept bytes rest.
void Allocator::wakeResting(uint64_t Kept,
                            std::unique_lock<std::shared_mutex> &Lock) {
  while (RestingBytes > Kept) {
    auto [Start, Room] = Resting.front();
    Resting.pop_front();
    RestingBytes -= Room;
    makeFree(Start, Room, Lock);
  }
}

void Allocator::makeFree(Address Start, uint64_t Room,
                         std::unique_lock<std::shared_mutex> &Lock) {
  Held &S = floorOf(Slabs, Start)->second;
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
    releaseSlab(S.Whole.Start, Lock);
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

Error Allocator::exposeTo(cl_kernel K, uint64_t &Version,
                          function_ref<Error()> Launches) const {
  std::shared_lock Lock(Mutex);
  if (Shares && Version != SlabsVersion && !Slabs.empty()) {
    if (Error E = check(Driver.expose(K, to_vector(make_first_range(Slabs))),
                        "clSetKernelExecInfo"))
      return E;
    Version = SlabsVersion;
  }
  return Launches();
}
