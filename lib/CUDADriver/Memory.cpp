//===- Memory.cpp - Device, managed and pinned memory ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Memory.h"
#include "Capture.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;

static auto &allocations() {
  return immortal<std::map<Address, Allocation *>>();
}

Allocation::Allocation(Kind K, Address Start, size_t Size,
                       runtime::Buffer Storage)
    : Is(K), Start(Start), Size(Size), Storage(std::move(Storage)) {
  if (Size)
    allocations()[Start] = this;
}

Allocation::~Allocation() {
  // Memory that was freed in a stream may have been given out again.
  if (auto Found = allocations().find(Start);
      Found != allocations().end() && Found->second == this)
    allocations().erase(Found);
  Locked::retire(std::move(Storage));
}

std::shared_ptr<Allocation> Allocation::find(Address At) {
  auto Next = allocations().upper_bound(At);
  if (Next == allocations().begin() || !std::prev(Next)->second->holds(At, 1))
    return nullptr;
  return std::prev(Next)->second->shared_from_this();
}

Address Allocation::giveToProgram() {
  if (From && !Self)
    From->take(Size);
  if (isBuffer() || device().info().IsHost)
    device().Runtime.allow(Start, Size);
  Self = shared_from_this();
  return Start;
}

void Allocation::free() {
  if (From && Self)
    From->Used -= Size;
  device().Runtime.forbid(Start);
  Self.reset();
}

void Allocation::freeAllOf(const Context &C) {
  std::vector<std::shared_ptr<Allocation>> Owned;
  for (auto [Start, Each] : allocations())
    if (Each->Owner == C.handle())
      Owned.push_back(Each->shared_from_this());
  for (const std::shared_ptr<Allocation> &Each : Owned)
    Each->free();
}

void Allocation::reclaim() {
  Locked::destroyRetired();
  Locked::without([] { device().Runtime.reclaim(); });
}

static uint64_t freeBytes() {
  uint64_t Total = device().info().GlobalBytes;
  return Total - std::min(Total, device().Runtime.allocatedBytes());
}

static CUresult allocateNow(size_t Bytes, runtime::Access By,
                            runtime::Buffer &To) {
  // A CPU's driver would promise any amount.
  if (Bytes > freeBytes())
    return CUDA_ERROR_OUT_OF_MEMORY;
  return codeOf(Locked::without(
      [&] { return device().Runtime.allocate(Bytes, By).moveInto(To); }));
}

CUresult Allocation::create(Kind K, size_t Bytes,
                            std::shared_ptr<Allocation> &To) {
  if (K == Pinned && !device().info().SharesBuffers) {
    void *Start = nullptr;
    if (posix_memalign(&Start, 4096, Bytes))
      return CUDA_ERROR_OUT_OF_MEMORY;
    To = std::make_shared<Allocation>(K, addressOf(Start), Bytes);
    To->Ordinary.reset(Start);
    return CUDA_SUCCESS;
  }
  auto By = K == OnDevice ? runtime::Access::Device : runtime::Access::HostToo;
  runtime::Buffer New;
  CUresult R = allocateNow(Bytes, By, New);
  if (R == CUDA_ERROR_OUT_OF_MEMORY && Bytes <= device().info().GlobalBytes) {
    // What streams are about to free may be enough.
    for (const std::shared_ptr<Context> &C : Context::all())
      C->finish();
    reclaim();
    R = allocateNow(Bytes, By, New);
  }
  if (R)
    return R;
  To = std::make_shared<Allocation>(K, New.address(), Bytes, std::move(New));
  return CUDA_SUCCESS;
}

//===----------------------------------------------------------------------===//
// The API
//===----------------------------------------------------------------------===//

static CUresult getInfo(size_t *Free, size_t *Total, Context &) {
  giveIfAsked(Free, freeBytes());
  return giveIfAsked(Total, device().info().GlobalBytes);
}
EXPORT(cuMemGetInfo_v2, getInfo)

static CUresult allocateAs(Allocation::Kind K, CUdeviceptr &Result,
                           size_t Bytes, unsigned Flags, Context &C) {
  if (!Bytes)
    return CUDA_ERROR_INVALID_VALUE;
  if (CUresult R = Capture::refuseUnsafeCall())
    return R;
  std::shared_ptr<Allocation> New;
  if (CUresult R = Allocation::create(K, Bytes, New))
    return R;
  New->Owner = C.handle();
  New->Flags = Flags;
  return give(Result, New->giveToProgram());
}

static CUresult allocate(CUdeviceptr &Result, size_t Bytes, Context &C) {
  return allocateAs(Allocation::OnDevice, Result, Bytes, 0, C);
}
EXPORT(cuMemAlloc_v2, allocate)

static CUresult allocateRows(CUdeviceptr &Result, size_t &Pitch, size_t Width,
                             size_t Height, unsigned ElementBytes, Context &C) {
  if (!is_contained({4U, 8U, 16U}, ElementBytes) || !isUInt<31>(Width))
    return CUDA_ERROR_INVALID_VALUE;
  Pitch = alignTo(Width, 512);
  return allocate(Result, SaturatingMultiply(Pitch, Height), C);
}
EXPORT(cuMemAllocPitch_v2, allocateRows)

static CUresult allocateManaged(CUdeviceptr &Result, size_t Bytes,
                                unsigned Flags, Context &C) {
  if (Flags != CU_MEM_ATTACH_GLOBAL && Flags != CU_MEM_ATTACH_HOST)
    return CUDA_ERROR_INVALID_VALUE;
  return allocateAs(Allocation::Managed, Result, Bytes, Flags, C);
}
EXPORT(cuMemAllocManaged, allocateManaged)

static CUresult allocatePinnedWith(void *&Result, size_t Bytes, unsigned Flags,
                                   Context &C) {
  if (Flags & ~(CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP |
                CU_MEMHOSTALLOC_WRITECOMBINED))
    return CUDA_ERROR_INVALID_VALUE;
  CUdeviceptr Start = 0;
  if (Bytes)
    if (CUresult R = allocateAs(Allocation::Pinned, Start, Bytes, Flags, C))
      return R;
  return give(Result, pointerTo(Start));
}
EXPORT(cuMemHostAlloc, allocatePinnedWith)

static CUresult allocatePinned(void *&Result, size_t Bytes, Context &C) {
  return allocatePinnedWith(Result, Bytes, 0, C);
}
EXPORT(cuMemAllocHost_v2, allocatePinned)

static CUresult registerPages(void *Pointer, size_t Bytes, unsigned Flags,
                              Context &C) {
  Address Start = addressOf(Pointer);
  if (!Start || !Bytes || Start + Bytes < Start ||
      Flags >= 2 * CU_MEMHOSTREGISTER_READ_ONLY)
    return CUDA_ERROR_INVALID_VALUE;
  auto Next = allocations().lower_bound(Start);
  if (Allocation::find(Start) ||
      (Next != allocations().end() && Next->first < Start + Bytes))
    return CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
  auto New = std::make_shared<Allocation>(Allocation::Registered, Start, Bytes);
  New->Owner = C.handle();
  New->Flags = Flags;
  New->giveToProgram();
  return CUDA_SUCCESS;
}
EXPORT(cuMemHostRegister, registerPages)
EXPORT(cuMemHostRegister_v2, registerPages)

/// \p Kinds are those that the call is for.
static CUresult freeOneOf(ArrayRef<Allocation::Kind> Kinds, Address Start,
                          Context &C) {
  if (!Start)
    return CUDA_SUCCESS;
  std::shared_ptr<Allocation> Old = Allocation::find(Start);
  if (!Old || Old->Start != Start || !Old->isProgramsToFree() ||
      !is_contained(Kinds, Old->Is))
    return CUDA_ERROR_INVALID_VALUE;
  if (CUresult R = Capture::refuseUnsafeCall())
    return R;
  Old->free();
  // The memory of pools and graphs is freed late.
  return Old->From ? CUDA_SUCCESS : C.finish();
}

static CUresult freeOnDevice(CUdeviceptr Start, Context &C) {
  return freeOneOf({Allocation::OnDevice, Allocation::Managed}, Start, C);
}
EXPORT(cuMemFree_v2, freeOnDevice)

static CUresult freePinned(void *Start, Context &C) {
  return freeOneOf(Allocation::Pinned, addressOf(Start), C);
}
EXPORT(cuMemFreeHost, freePinned)

static CUresult unregisterPages(void *Start, Context &C) {
  if (!Allocation::find(addressOf(Start)))
    return CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED;
  return freeOneOf(Allocation::Registered, addressOf(Start), C);
}
EXPORT(cuMemHostUnregister, unregisterPages)
