//===- MemoryTest.cpp - Allocations, copies and fills ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixture.h"
#include <array>

using MemoryTest = DriverTest;

TEST_F(MemoryTest, RefusesWhatIsOutsideAnAllocation) {
  Words Host(2 * Threads);
  FAILS(cuMemcpyDtoH(Host.data(), Data + 4, Bytes), INVALID_VALUE);
  FAILS(cuMemcpyHtoD(16, Host.data(), 4), INVALID_VALUE);
  FAILS(cuMemcpyHtoD(Data, nullptr, 4), INVALID_VALUE);
  FAILS(cuMemsetD32(Data, 0, Threads + 1), INVALID_VALUE);
  FAILS(cuMemsetD32(Data + 2, 0, 1), INVALID_VALUE);
  FAILS(cuMemFree(Data + 4), INVALID_VALUE);
  EXPECT_EQ(read(Data), all(1));
  OK(cuMemFree(Data));
  FAILS(cuMemFree(Data), INVALID_VALUE);
}

TEST_F(MemoryTest, RunsOutOfMemoryAndRecovers) {
  size_t Free, Total;
  OK(cuMemGetInfo(&Free, &Total));
  std::vector<CUdeviceptr> Held;
  CUdeviceptr Next;
  CUresult Result;
  while (!(Result = cuMemAlloc(&Next, Total / 16)))
    Held.push_back(Next);
  FAILS(Result, OUT_OF_MEMORY);
  EXPECT_LE(Held.size(), 16U);
  FAILS(cuMemAllocAsync(&Next, SIZE_MAX, nullptr), OUT_OF_MEMORY);
  for (CUdeviceptr Each : Held)
    OK(cuMemFree(Each));
  size_t Again;
  OK(cuMemGetInfo(&Again, &Total));
  EXPECT_EQ(Again, Free);
  OK(affine(Data, 2, 1));
  EXPECT_EQ(read(Data), all(3));
}

TEST_F(MemoryTest, KernelsReachEveryKind) {
  CUdeviceptr Managed, Mapped, Registered;
  void *Pinned;
  Words Ordinary(Threads);
  OK(cuMemAllocManaged(&Managed, Bytes, CU_MEM_ATTACH_GLOBAL));
  OK(cuMemHostAlloc(&Pinned, Bytes, CU_MEMHOSTALLOC_DEVICEMAP));
  OK(cuMemHostGetDevicePointer(&Mapped, Pinned, 0));
  OK(cuMemHostRegister(Ordinary.data(), Bytes, 0));
  FAILS(cuMemHostRegister(&Ordinary[1], 4, 0), HOST_MEMORY_ALREADY_REGISTERED);
  OK(cuMemHostGetDevicePointer(&Registered, Ordinary.data(), 0));
  for (CUdeviceptr At : {Managed, Mapped, Registered}) {
    auto *Host = std::bit_cast<uint32_t *>(At);
    OK(cuMemsetD32(At, 5, Threads));
    ++Host[7];
    OK(affine(At, 3, 2));
    OK(cuCtxSynchronize());
    EXPECT_EQ(Host[7] + Host[63], 37U);
    unsigned Type = 0;
    OK(cuPointerGetAttribute(&Type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, At + 9));
    EXPECT_EQ(Type, At == Managed ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST);
  }
  FAILS(cuMemFree(Mapped), INVALID_VALUE);
  OK(cuMemFreeHost(Pinned));
  OK(cuMemHostUnregister(Ordinary.data()));
  FAILS(cuMemHostUnregister(Ordinary.data()), HOST_MEMORY_NOT_REGISTERED);
}

TEST_F(MemoryTest, FillsOnlyWhatItIsAskedTo) {
  constexpr size_t Size = 40000;
  CUdeviceptr At;
  OK(cuMemAlloc(&At, Size));
  for (size_t Rows : {1, 3, 40}) {
    size_t Width = 18001 / Rows, Pitch = 2 * Width + 6;
    OK(cuMemsetD8(At, 0, Size));
    OK(cuMemsetD2D16(At + 6, Pitch, 0x1234, Width, Rows));
    std::vector<uint16_t> Got(Size / 2), Expected(Size / 2);
    OK(cuMemcpyDtoH(Got.data(), At, Size));
    for (size_t Y = 0; Y < Rows; ++Y)
      std::fill_n(&Expected[3 + Y * Pitch / 2], Width, 0x1234);
    EXPECT_EQ(Got, Expected);
  }
}

TEST_F(MemoryTest, CopiesABox) {
  constexpr size_t Side = 12, Count = Side * Side * Side;
  Words From(Count);
  std::iota(From.begin(), From.end(), 1);
  CUdeviceptr To;
  OK(cuMemAlloc(&To, 4 * Count));
  // Few rows and many take different ways.
  for (size_t Edge : {2, 7}) {
    OK(cuMemsetD32(To, 0, Count));
    CUDA_MEMCPY3D Box = {.srcXInBytes = 4,
                         .srcY = 2,
                         .srcZ = 3,
                         .srcMemoryType = CU_MEMORYTYPE_HOST,
                         .srcHost = From.data(),
                         .srcPitch = 4 * Side,
                         .srcHeight = Side,
                         .dstZ = 1,
                         .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                         .dstDevice = To,
                         .dstPitch = 4 * 8,
                         .dstHeight = 9,
                         .WidthInBytes = 4 * Edge,
                         .Height = Edge,
                         .Depth = Edge};
    OK(cuMemcpy3D(&Box));
    Words Expected(Count);
    for (size_t Z = 0; Z < Edge; ++Z)
      for (size_t Y = 0; Y < Edge; ++Y)
        std::copy_n(&From[((Z + 3) * Side + Y + 2) * Side + 1], Edge,
                    &Expected[((Z + 1) * 9 + Y) * 8]);
    EXPECT_EQ(read(To, Count), Expected);
    Box.dstPitch = 4;
    FAILS(cuMemcpy3D(&Box), INVALID_VALUE);
  }
}

TEST_F(MemoryTest, IsDoneWithPageableMemoryOnReturning) {
  CUstream S = stream();
  Words Host = all(6);
  {
    Gate Held(S);
    OK(cuMemcpyHtoDAsync(Data, Host.data(), Bytes, S));
    Host = all(0);
  }
  OK(affine(Data, 2, 0, S));
  OK(cuMemcpyDtoHAsync(Host.data(), Data, Bytes, S));
  EXPECT_EQ(Host, all(12));
}

TEST_F(MemoryTest, AllocatesInTheOrderOfAStream) {
  CUstream S = stream(), Other = stream();
  CUmemoryPool Pool;
  OK(cuDeviceGetDefaultMemPool(&Pool, 0));
  CUdeviceptr First, Second, Elsewhere;
  {
    Gate Held(S);
    OK(cuMemAllocAsync(&First, Bytes, S));
    OK(cuMemsetD32Async(First, 9, Threads, S));
    OK(cuMemcpyDtoDAsync(Data, First, Bytes, S));
    OK(cuMemFreeAsync(First, S));
    OK(cuMemAllocAsync(&Elsewhere, Bytes, Other));
    OK(cuMemAllocAsync(&Second, Bytes, S));
    OK(cuMemsetD32Async(Second, 4, Threads, S));
  }
  EXPECT_NE(Elsewhere, First);
  EXPECT_EQ(Second, First);
  EXPECT_EQ(read(Data), all(9));
  EXPECT_EQ(read(Second), all(4));
  cuuint64_t Used = 0;
  OK(cuMemPoolGetAttribute(Pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &Used));
  EXPECT_EQ(Used, 2 * Bytes);
  OK(cuMemFree(Second));
  OK(cuMemFreeAsync(Elsewhere, S));
  FAILS(cuMemFreeAsync(Elsewhere, S), INVALID_VALUE);
}

TEST_F(MemoryTest, TakesBackWhatAStreamHasFreed) {
  size_t Free;
  OK(cuMemGetInfo(&Free, nullptr));
  CUstream S = stream();
  std::vector<CUdeviceptr> Held(16);
  for (CUdeviceptr &Each : Held)
    OK(cuMemAllocAsync(&Each, Free / 16, S));
  CUevent Freed = event();
  Gate G(S);
  for (CUdeviceptr Each : Held)
    OK(cuMemFreeAsync(Each, S));
  OK(cuEventRecord(Freed, S));
  G.open();
  OK(cuEventSynchronize(Freed));
  OK(cuMemAlloc(&Data, Free / 16));
}

TEST_F(MemoryTest, ACopyOnTheHostIsDoneOnReturning) {
  CUstream S = stream();
  void *Pinned;
  OK(cuMemAllocHost(&Pinned, Bytes));
  auto At = std::bit_cast<CUdeviceptr>(Pinned);
  for (unsigned Turn = 0; Turn < 100; ++Turn)
    OK(affine(At, 0, 0, S));
  OK(cuMemcpyAsync(At, std::bit_cast<CUdeviceptr>(all(6).data()), Bytes, S));
  EXPECT_EQ(*static_cast<uint32_t *>(Pinned), 6U);
}

TEST_F(MemoryTest, RemembersAdviceForEachPage) {
  constexpr size_t Page = 4096;
  constexpr CUmemLocation Host = {CU_MEM_LOCATION_TYPE_HOST},
                          Device = {CU_MEM_LOCATION_TYPE_DEVICE};
  CUdeviceptr At;
  OK(cuMemAllocManaged(&At, 4 * Page, CU_MEM_ATTACH_GLOBAL));
  OK(cuMemAdvise(At, 4 * Page, CU_MEM_ADVISE_SET_READ_MOSTLY, {}));
  OK(cuMemAdvise(At + 2 * Page + 1, 1, CU_MEM_ADVISE_UNSET_READ_MOSTLY, {}));
  OK(cuMemAdvise(At, 2 * Page, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, Host));
  OK(cuMemAdvise(At, 3 * Page, CU_MEM_ADVISE_SET_ACCESSED_BY, Device));
  OK(cuMemPrefetchAsync(At, 4 * Page, Host, 0, nullptr));
  OK(cuMemPrefetchAsync(At + Page, 2 * Page, Device, 0, nullptr));

  using Answers = std::array<int, 5>;
  auto Ask = [&](size_t First, size_t Pages) {
    CUmem_range_attribute Asked[] = {
        CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY,
        CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION,
        CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION,
        CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY};
    Answers Got = {};
    void *To[] = {&Got[0], &Got[1], &Got[2], &Got[3]};
    size_t Rooms[] = {4, 4, 4, 8};
    OK(cuMemRangeGetAttributes(To, Rooms, Asked, 4, At + First * Page,
                               Pages * Page));
    return Got;
  };
  constexpr int CPU = CU_DEVICE_CPU, None = CU_DEVICE_INVALID;
  EXPECT_EQ(Ask(0, 2), (Answers{1, CPU, None, 0, None}));
  EXPECT_EQ(Ask(1, 2), (Answers{0, None, 0, 0, None}));
  EXPECT_EQ(Ask(3, 1), (Answers{1, None, CPU, None, None}));

  int Type = 0;
  constexpr auto Which = CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE;
  OK(cuMemRangeGetAttribute(&Type, 4, Which, At, 1));
  EXPECT_EQ(Type, CU_MEM_LOCATION_TYPE_HOST);
  FAILS(cuMemRangeGetAttribute(&Type, 2, Which, At, 1), INVALID_VALUE);
  FAILS(cuMemRangeGetAttribute(&Type, 4, Which, Data, 1), INVALID_VALUE);
}
