//===- MemoryTest.cpp - Buffers and copies --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixture.h"
#include <random>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;
using namespace ptx2spv::runtime::test;

using MemoryTest = RuntimeTest;

TEST_F(MemoryTest, BuffersNeverOverlap) {
  onEachMemory([](const Context &C) {
    std::minstd_rand Random; // NOLINT(cert-msc51-cpp)
    std::vector<std::pair<Buffer, char>> Live(40);
    for (unsigned Turn = 0; Turn != 400; ++Turn) {
      auto &[B, Byte] = Live[Random() % Live.size()];
      if (B.address())
        EXPECT_EQ(Exit(B.read()), std::vector(B.size(), Byte));
      B = {};
      Byte = char(Turn);
      B = Exit(C.upload(std::string(Random() % (1 << Random() % 21), Byte)));
      EXPECT_EQ(B.address() % 256, 0U);
    }
  });
}

TEST_F(MemoryTest, FreedNeighboursAreJoined) {
  onEachDevice([](const Context &C) {
    std::vector<Buffer> Small(8);
    for (Buffer &B : Small)
      B = Exit(C.allocate(1000));
    Address First = Small[0].address();
    for (unsigned Index : {1, 3, 0, 2})
      Small[Index] = {};
    EXPECT_EQ(Exit(C.allocate(4096)).address(), First);
  });
}

TEST_F(MemoryTest, CopiesAndFillsAnyPart) {
  onEachMemory([](const Context &C) {
    Queue Q = Exit(Queue::create(C));
    Buffer A = Exit(C.zeros(16)), B = Exit(C.upload(StringRef("........")));
    Exit(Q.fill(A.address() + 2, "ab", 6));
    Exit(Q.write(A.address() + 5, "XY", 2));
    Exit(Q.copy(B.address() + 1, A.address() + 3, 5));
    std::string Text(7, 0);
    Exit(Q.read(Text.data(), B.address(), 7));
    Exit(Q.synchronize());
    EXPECT_EQ(Text, ".baXYb.");
  });
}

TEST_F(MemoryTest, RefusesWhatIsOutside) {
  onEachMemory([](const Context &C) {
    Queue Q = Exit(Queue::create(C));
    Buffer A = Exit(C.zeros(16));
    Address Freed = Exit(C.zeros(16)).address();
    EXPECT_EQ(codeOf(Q.write(A.address() + 15, "XY", 2)),
              ErrorCode::InvalidValue);
    EXPECT_EQ(codeOf(Q.write(Freed, "X", 1)), ErrorCode::InvalidValue);
    EXPECT_EQ(codeOf(Q.copy(A.address(), A.address() + 1, 4)),
              ErrorCode::InvalidValue);
    EXPECT_EQ(codeOf(Q.fill(A.address(), "abc", 6)), ErrorCode::InvalidValue);
    EXPECT_EQ(codeOf(C.allocate(SIZE_MAX)), ErrorCode::OutOfMemory);
    EXPECT_EQ(codeOf(C.allocate(size_t(1) << 50)), ErrorCode::OutOfMemory);
  });
}

TEST_F(MemoryTest, PassesPointersIntoBuffers) {
  onEachMemory([](const Context &C) {
    Buffer Data = Exit(C.zeros(8192));
    Exit(Exit(Queue::create(C))
             .run(Exit(load(C).kernel("add")), {.Block = {64}},
                  {Data.address() + 4096, 5U}));
    std::vector<uint32_t> Expected(2048);
    std::fill_n(&Expected[1024], 64, 5);
    EXPECT_EQ(Exit(Data.read<uint32_t>()), Expected);
  });
}

TEST_F(MemoryTest, StoredPointersWorkOrAreRefused) {
  onEachMemory([&](const Context &C) {
    Queue Q = Exit(Queue::create(C));
    Kernel Follow = Exit(load(C).kernel("follow"));
    // Each target needs a slab that the kernel has not been told of.
    for (size_t Bytes : {4, 8 << 20}) {
      Buffer Target = Exit(C.zeros(Bytes));
      Buffer Table = Exit(C.upload(std::array{Target.address()}));
      Expected<double> Result = Q.run(Follow, {.Block = {64}}, {Table});
      if (Options.Memory == MemoryKind::Buffers) {
        EXPECT_TRUE(StringRef(toString(Result.takeError()))
                        .starts_with("'follow' uses stored pointers"));
      } else {
        Exit(std::move(Result));
        EXPECT_EQ(firstWord(Target), 64U);
      }
    }
  });
}
