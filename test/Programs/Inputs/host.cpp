//===- host.cpp - CUDA's threads as fibers --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

#include "host.h"

namespace {

constexpr unsigned MaxThreads = 128;
constexpr unsigned WarpSize = 32;

enum class State { Running, AtBarrier, AtWarpMeeting, Exited };

/// What a thread learns at a meeting of its warp.
struct Meeting {
  unsigned Present;
  unsigned Values[WarpSize];
};

struct Thread {
  ucontext_t Context;
  State Now;
  unsigned Lanes;
  unsigned Offered;
  unsigned Count;
  Meeting Met;
  char Stack[256 << 10];
};

} // namespace

dim3 threadIdx, blockIdx; // NOLINT: the names are CUDA's.

static Thread Threads[MaxThreads];
static unsigned NumThreads, Current;
static ucontext_t Scheduler;

[[noreturn]] static void fail(const char *Message) {
  fprintf(stderr, "%s\n", Message);
  exit(1);
}

static unsigned lane() { return Current % WarpSize; }

static Thread &waitAt(State Where, unsigned Lanes, unsigned Offered) {
  Thread &Self = Threads[Current];
  Self.Now = Where;
  Self.Lanes = Lanes;
  Self.Offered = Offered;
  swapcontext(&Self.Context, &Scheduler);
  return Self;
}

static const Meeting &meetWarp(unsigned Lanes, unsigned Offered) {
  if (!(Lanes >> lane() & 1))
    fail("a lane is not in its own mask");
  return waitAt(State::AtWarpMeeting, Lanes, Offered).Met;
}

/// Ends the meeting that a thread waits at, if all have come or exited.
static void endWarpMeeting(unsigned Waiter) {
  unsigned First = Waiter / WarpSize * WarpSize;
  unsigned Lanes = Threads[Waiter].Lanes;
  Meeting Met = {};
  for (unsigned L = 0; L < WarpSize && First + L < NumThreads; ++L) {
    const Thread &Member = Threads[First + L];
    if (!(Lanes >> L & 1) || Member.Now == State::Exited)
      continue;
    if (Member.Now != State::AtWarpMeeting || Member.Lanes != Lanes)
      return;
    Met.Present |= 1U << L;
    Met.Values[L] = Member.Offered;
  }
  for (unsigned L = 0; L < WarpSize; ++L) {
    if (Met.Present >> L & 1) {
      Threads[First + L].Met = Met;
      Threads[First + L].Now = State::Running;
    }
  }
}

static unsigned countThreads(State Wanted) {
  unsigned Count = 0;
  for (unsigned T = 0; T < NumThreads; ++T)
    Count += Threads[T].Now == Wanted;
  return Count;
}

static void endBarrier() {
  unsigned Count = 0;
  for (unsigned T = 0; T < NumThreads; ++T)
    Count += Threads[T].Now == State::AtBarrier && Threads[T].Offered;
  for (unsigned T = 0; T < NumThreads; ++T) {
    if (Threads[T].Now == State::AtBarrier) {
      Threads[T].Count = Count;
      Threads[T].Now = State::Running;
    }
  }
}

static void runBlock(void (*Kernel)(), dim3 Shape, bool Backwards) {
  for (unsigned T = 0; T < NumThreads; ++T) {
    ucontext_t &Context = Threads[T].Context;
    getcontext(&Context);
    Context.uc_stack = {Threads[T].Stack, 0, sizeof(Threads[T].Stack)};
    Context.uc_link = &Scheduler;
    makecontext(&Context, Kernel, 0);
    Threads[T].Now = State::Running;
  }
  while (countThreads(State::Running)) {
    for (unsigned T = 0; T < NumThreads; ++T) {
      Current = Backwards ? NumThreads - 1 - T : T;
      if (Threads[Current].Now != State::Running)
        continue;
      threadIdx = {Current % Shape.x, Current / Shape.x % Shape.y,
                   Current / Shape.x / Shape.y};
      // It stays so unless the thread stops to wait.
      Threads[Current].Now = State::Exited;
      swapcontext(&Scheduler, &Threads[Current].Context);
    }
    if (!countThreads(State::AtWarpMeeting))
      endBarrier();
    for (unsigned T = 0; T < NumThreads; ++T)
      if (Threads[T].Now == State::AtWarpMeeting)
        endWarpMeeting(T);
  }
  if (countThreads(State::Exited) != NumThreads)
    fail("deadlock");
}

void launch(void (*Kernel)(), unsigned Blocks, dim3 Shape, bool Backwards) {
  NumThreads = Shape.x * Shape.y * Shape.z;
  if (NumThreads > MaxThreads)
    fail("too many threads");
  for (unsigned B = 0; B < Blocks; ++B) {
    blockIdx.x = Backwards ? Blocks - 1 - B : B;
    runBlock(Kernel, Shape, Backwards);
  }
}

void printBuffer(unsigned Parameter, const unsigned *Words, unsigned Length) {
  printf("arg%u:", Parameter);
  for (unsigned I = 0; I < Length; ++I)
    printf(" %u", Words[I]);
  printf("\n");
}

// NOLINTBEGIN: the names are CUDA's.

unsigned __syncthreads_count(bool Counts) {
  return waitAt(State::AtBarrier, 0, Counts).Count;
}

unsigned __match_any_sync(unsigned Lanes, unsigned Value) {
  const Meeting &Met = meetWarp(Lanes, Value);
  unsigned Equal = 0;
  for (unsigned L = 0; L < WarpSize; ++L)
    Equal |= unsigned(Met.Values[L] == Value) << L;
  return Equal & Met.Present;
}

unsigned __reduce_add_sync(unsigned Lanes, unsigned Value) {
  unsigned Sum = 0;
  for (unsigned Each : meetWarp(Lanes, Value).Values)
    Sum += Each;
  return Sum;
}

unsigned __ballot_sync(unsigned Lanes, bool Vote) {
  return __reduce_add_sync(Lanes, unsigned(Vote) << lane());
}

unsigned __shfl_sync(unsigned Lanes, unsigned Value, unsigned Source) {
  return meetWarp(Lanes, Value).Values[Source < WarpSize ? Source : lane()];
}

unsigned __shfl_xor_sync(unsigned Lanes, unsigned Value, unsigned Step) {
  return __shfl_sync(Lanes, Value, lane() ^ Step);
}

unsigned __shfl_down_sync(unsigned Lanes, unsigned Value, unsigned Step) {
  return __shfl_sync(Lanes, Value, lane() + Step);
}

unsigned __shfl_up_sync(unsigned Lanes, unsigned Value, unsigned Step) {
  return __shfl_sync(Lanes, Value, lane() - Step);
}

// NOLINTEND
