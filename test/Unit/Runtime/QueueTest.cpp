//===- QueueTest.cpp - Order, output and threads --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixture.h"
#include <latch>
#include <thread>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;
using namespace ptx2spv::runtime::test;

using QueueTest = RuntimeTest;

TEST_F(QueueTest, EventsOrderTwoQueues) {
  onEachDevice([](const Context &C) {
    Queue First = Exit(Queue::create(C)), Second = Exit(Queue::create(C));
    Kernel Add = Exit(load(C).kernel("add"));
    Buffer Data = Exit(C.zeros(4096));
    Event Start = Exit(First.record());
    for (unsigned Turn = 0; Turn != 500; ++Turn)
      Exit(First.launch(Add, {.Block = {1024}}, {Data, 1U}));
    Event End = Exit(First.record());
    Exit(Second.waitFor(End));
    uint32_t Last = 0;
    Exit(Second.read(&Last, Data.address() + 4092, 4));
    Exit(Exit(Second.record()).wait());
    EXPECT_EQ(Last, 500U);
    EXPECT_TRUE(Exit(End.isReached()));
    EXPECT_GT(Exit(End.secondsSince(Start)), 0);
  });
}

TEST_F(QueueTest, FailureIsGivenOnce) {
  onEachDevice([](const Context &C) {
    Queue Q = Exit(Queue::create(C));
    Program P = load(C);
    Exit(Q.launch(Exit(P.kernel("stop")), {}, {}));
    Exit(Q.launch(Exit(P.kernel("bump")), {}, {}));
    EXPECT_EQ(toString(Q.synchronize()), "the kernel trapped (status 1)");
    EXPECT_EQ(codeOf(Q.synchronize()), std::nullopt);
  });
}

TEST_F(QueueTest, WorkOutlivesItsHandles) {
  onEachDevice([&](const Context &C) {
    Printed.clear();
    {
      Queue Q = Exit(Queue::create(C));
      for (uint32_t Number : {1, 2, 3})
        Exit(Q.launch(Exit(load(C).kernel("print")), {}, {Number}));
    }
    EXPECT_EQ(Printed, "1\n2\n3\n");
  });
}

TEST_F(QueueTest, SaysWhatOutputWasLost) {
  // A record of this format and one number takes 20 bytes.
  Options.OutputBytes = 70;
  onEachMemory([&](const Context &C) {
    Printed = Warned = "";
    Queue Q = Exit(Queue::create(C));
    Kernel Print = Exit(load(C).kernel("print"));
    Exit(Q.run(Print, {.Block = {64}}, {5U}));
    Exit(Q.run(Print, {}, {6U}));
    EXPECT_EQ(Printed, "5\n5\n5\n6\n");
    EXPECT_EQ(Warned, "the output of 61 calls of printf did not fit in its "
                      "buffer of 68 bytes");
  });
}

TEST_F(QueueTest, ManyThreadsShareEverything) {
  constexpr uint32_t Threads = 6, Turns = 50;
  onEachDevice([&](const Context &C) {
    Printed.clear();
    Program P = load(C);
    Queue Common = Exit(Queue::create(C));
    std::vector<std::jthread> Workers;
    for (uint32_t Id = 1; Id <= Threads; ++Id)
      Workers.emplace_back([&, Id] {
        Queue Own = Exit(Queue::create(C));
        Kernel Add = Exit((Id % 2 ? P : load(C)).kernel("add"));
        for (uint32_t Turn = 0; Turn != Turns; ++Turn) {
          Buffer Data = Exit(C.zeros(Turn % 10 ? 256 : 5 << 20));
          Exit(Common.launch(Exit(P.kernel("print")), {}, {0U}));
          Exit(Own.launch(Exit(P.kernel("bump")), {.Block = {64}}, {}));
          Exit(Own.run(Add, {.Block = {64}}, {Data, Id}));
          EXPECT_EQ(firstWord(Data.slice(252, 4)), Id);
          Exit(Common.synchronize());
        }
      });
    Workers.clear();
    EXPECT_EQ(firstWord(Exit(P.variable("count"))), 40 + 64 * Threads * Turns);
    EXPECT_EQ(StringRef(Printed).count("0\n"), Threads * Turns);
  });
}

TEST_F(QueueTest, AnotherQueueCannotTakeAFailure) {
  onEachDevice([&](const Context &C) {
    Program P = load(C);
    Queue First = Exit(Queue::create(C)), Second = Exit(Queue::create(C));
    for (const Queue &Q : {First, Second})
      Exit(Q.launch(Exit(P.kernel("stop")), {}, {}));
    Exit(Exit(Second.record()).wait());
    EXPECT_EQ(codeOf(First.synchronize()), ErrorCode::KernelFailed);
    EXPECT_EQ(codeOf(Second.synchronize()), ErrorCode::KernelFailed);
    EXPECT_EQ(codeOf(Second.synchronize()), std::nullopt);
  });
}

TEST_F(QueueTest, FreesBuffersWhileAnotherThreadLaunches) {
  onEachMemory([&](const Context &C) {
    if (Options.Memory == MemoryKind::Buffers)
      return;
    Buffer Word = Exit(C.zeros(4));
    Buffer Table = Exit(C.upload(std::array{Word.address()}));
    Kernel Follow = Exit(load(C).kernel("follow"));
    Queue Q = Exit(Queue::create(C));
    Exit(Q.run(Follow, {}, {Table}));
    std::jthread Freeing([&](std::stop_token Stop) {
      while (!Stop.stop_requested())
        Exit(C.allocate(80 << 20));
    });
    for (unsigned Turn = 1; Turn < 2000; ++Turn)
      Exit(Q.launch(Follow, {}, {Table}));
    Exit(Q.synchronize());
    EXPECT_EQ(firstWord(Word), 2000U);
  });
}

TEST_F(QueueTest, TheHostWorksInItsTurn) {
  onEachDevice([&](const Context &C) {
    Kernel Add = Exit(load(C).kernel("add"));
    Buffer Data = Exit(C.zeros(4, Access::HostToo));
    auto *Word = bit_cast<uint32_t *>(Data.address());
    Queue Q = Exit(Queue::create(C));
    Exit(Q.launch(Add, {}, {Data, 3U}));
    Exit(Q.call([&] { *Word *= 10; }));
    Exit(Q.launch(Add, {}, {Data, 4U}));
    Exit(Q.synchronize());
    EXPECT_EQ(*Word, 34U);
  });
}

TEST_F(QueueTest, ABufferThatIsFreedLateOutlivesItsWork) {
  onEachMemory([&](const Context &C) {
    Queue Q = Exit(Queue::create(C));
    std::latch Gate(1);
    uint32_t Word = 0;
    {
      // It is too large for its slab to be kept.
      Buffer Data = Exit(C.allocate(80 << 20));
      Data.freeLate();
      Exit(Q.call([&] { Gate.wait(); }));
      Exit(Q.fill(Data.address(), "\1", 4));
      Exit(Q.read(&Word, Data.address(), 4));
    }
    EXPECT_EQ(C.allocatedBytes(), 80U << 20);
    Gate.count_down();
    C.reclaim();
    EXPECT_EQ(Word, 0x01010101U);
    EXPECT_EQ(C.allocatedBytes(), 0U);
  });
}
