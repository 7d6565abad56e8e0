//===- MemoryTest.cpp - Allocations, copies and fills ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixture.h"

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
