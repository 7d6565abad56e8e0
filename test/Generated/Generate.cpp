//===- Generate.cpp - Random kernels whose threads cooperate --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each thread mixes whatever it learns from the others into one register. The
// generator always knows who is present where it writes, so that masks and
// barriers are right by construction.
//
//===----------------------------------------------------------------------===//

#include "Kernel.h"
#include "llvm/ADT/ArrayRef.h"
#include <random>

using namespace llvm;
using namespace ptx2spv::generated;

namespace {
/// The largest unit whose live threads all take one path.
enum class Unit : uint8_t { Block, Warp, Lane };

struct Scope {
  Unit Together = Unit::Block;
  /// The lanes that are present, and maybe some that have exited.
  Operand Mask = ~0U;
  /// At Unit::Block, the named barrier and its warps; all if End is 0.
  unsigned Barrier = 0, Begin = 0, End = 0;
  unsigned Depth = 0;
};

class Generator {
public:
  explicit Generator(uint32_t Seed) : Random(Seed), Lockstep(isLockstep(Seed)) {
    K.Seed = Seed;
  }
  Kernel run();

private:
  uint32_t below(uint32_t Bound) { return Random() % Bound; }
  template <typename T> T pick(std::initializer_list<T> Choices) {
    return Choices.begin()[below(Choices.size())];
  }

  Operand fresh() { return Operand::reg(K.Registers++); }
  Operand emit(Step I);
  Operand compute(StringRef Name, Operand A, Operand B) {
    return emit({Op::Compute, Name, fresh(), A, B});
  }
  Operand special(StringRef Name) { return emit({Op::Special, Name, fresh()}); }
  Operand warpOp(const Scope &S, Op Code, StringRef Name, Operand A = {},
                 Operand B = {}, Operand C = {});
  unsigned branch(StringRef Compare, Operand A, Operand B);
  void land(unsigned Branch) { K.Code[Branch].Target = K.Code.size(); }
  void mix(Operand V);
  Operand threadIndex();
  Operand isPresent(const Scope &S, Operand Lane);
  Operand varyingBy(Unit U, const Scope &S);
  Unit pickUnit(const Scope &S);

  void statements(const Scope &S);
  void statement(const Scope &S);
  void meeting(Scope S);
  void shuffle(const Scope &S, unsigned Width);
  void exchangeInWarp(const Scope &S);
  void barrier(const Scope &S, StringRef Name = "sync", Operand Dest = {});
  void blockMeeting(const Scope &S);
  void conditional(const Scope &S);
  void meetFromBothSides(const Scope &S);
  void loop(Scope S);
  void teams(const Scope &S);
  void produceAndConsume();

  std::mt19937 Random;
  bool Lockstep;
  Kernel K;
  /// The smallest unit that may take a path of its own.
  Unit Finest = Unit::Block;
  /// The statements still to write.
  int Budget = 0;
  std::vector<std::pair<unsigned, Operand>> Loops;
};
} // namespace

Operand Generator::emit(Step I) {
  I.Loops = Loops;
  K.Code.push_back(std::move(I));
  return K.Code.back().Dest;
}

Operand Generator::warpOp(const Scope &S, Op Code, StringRef Name, Operand A,
                          Operand B, Operand C) {
  Step I = {Code, Name, fresh(), A, B, C};
  fresh();
  if (!Lockstep && Code != Op::ActiveMask)
    I.Mask = S.Mask;
  return emit(I);
}

static Operand second(Operand First) { return Operand::reg(First.Number + 1); }

unsigned Generator::branch(StringRef Compare, Operand A, Operand B) {
  emit({Op::Branch, Compare, {}, A, B});
  return K.Code.size() - 1;
}

void Generator::mix(Operand V) {
  Operand Product =
      compute("mul.lo.u32", compute("xor.b32", State, V), 0x9e3779b1);
  emit({Op::Compute, "add.u32", State, Product,
        compute("shr.u32", Product, 15)});
}

Operand Generator::threadIndex() {
  Operand Index = special("tid.z");
  for (auto [Size, Id] : {std::pair("ntid.y", "tid.y"), {"ntid.x", "tid.x"}}) {
    Index = compute("mul.lo.u32", Index, special(Size));
    Index = compute("add.u32", Index, special(Id));
  }
  return Index;
}

/// 1 if \p Lane takes part here, and else 0.
Operand Generator::isPresent(const Scope &S, Operand Lane) {
  Operand Present = warpOp(S, Op::Vote, "ballot", 1);
  return compute("and.b32", compute("shr.u32", Present, Lane), 1);
}

/// A number from 0 to 3 that is the same throughout each \p U.
Operand Generator::varyingBy(Unit U, const Scope &S) {
  Operand V = State;
  if (U == Unit::Block)
    V = compute("add.u32", Parameter, special("ctaid.x"));
  else if (U == Unit::Lane && below(2))
    V = compute("shr.u32", special("laneid"), below(5));
  else if (U == Unit::Warp && below(3) == 0)
    V = compute("rem.u32",
                warpOp(S, Op::Vote, "ballot", compute("and.b32", State, 1)),
                13);
  else if (U == Unit::Warp &&
           (K.Shape[0] % 32 == 0 || K.threads() == K.Shape[0]))
    V = compute("shr.u32", special("tid.x"), 5);
  else if (U == Unit::Warp)
    V = special("warpid");
  return compute("and.b32", compute("add.u32", V, below(4)), 3);
}

/// What a branch in \p S is to keep together.
Unit Generator::pickUnit(const Scope &S) {
  return std::max(S.Together, Unit(below(unsigned(Finest) + 1)));
}

void Generator::shuffle(const Scope &S, unsigned Width) {
  StringRef Mode = pick({"up", "down", "bfly", "idx"});
  Operand Offset =
      below(2) ? Operand(below(Width)) : compute("and.b32", State, Width - 1);
  uint32_t Control = ((32 - Width) << 8) | (Mode == "up" ? 0 : 31);
  Operand Result = warpOp(S, Op::Shfl, Mode, State, Offset, Control);

  // What comes from an absent lane is undefined, so it is cleared.
  Operand Lane = special("laneid");
  Operand Source =
      Mode == "idx"
          ? compute("or.b32", compute("and.b32", Lane, 32 - Width), Offset)
          : compute(Mode == "up"     ? "sub.u32"
                    : Mode == "down" ? "add.u32"
                                     : "xor.b32",
                    Lane, Offset);
  Operand Hop =
      compute("mul.lo.u32", compute("sub.u32", Source, Lane), second(Result));
  if (Finest == Unit::Lane || K.threads() % 32)
    mix(compute("mul.lo.u32", Result,
                isPresent(S, compute("add.u32", Lane, Hop))));
  else
    mix(compute("add.u32", Result, Hop));
}

void Generator::exchangeInWarp(const Scope &S) {
  StringRef Kind = Lockstep ? ".volatile" : "";
  uint32_t Distance = 1U << below(5);
  Operand Hop = compute(
      "mul.lo.u32",
      isPresent(S, compute("xor.b32", special("laneid"), Distance)), Distance);
  Operand Thread = threadIndex();
  emit({Op::Store, Kind, {}, Thread, State});
  if (!Lockstep)
    warpOp(S, Op::WarpSync, "");
  mix(emit({Op::Load, Kind, fresh(), compute("xor.b32", Thread, Hop)}));
  if (!Lockstep)
    warpOp(S, Op::WarpSync, "");
}

void Generator::meeting(Scope S) {
  unsigned Width = 2U << below(5);
  if (!Lockstep && S.Together != Unit::Lane && Width < 32 && below(2))
    S.Mask = compute("shl.b32", (1U << Width) - 1,
                     compute("and.b32", special("laneid"), 32 - Width));
  Operand Result;
  switch (below(Lockstep ? 6 : 9)) {
  case 0:
  case 1:
    return shuffle(S, Width);
  case 2:
    return exchangeInWarp(S);
  case 3:
    return mix(warpOp(S, Op::ActiveMask, ""));
  case 4:
  case 5:
    Result = compute("and.b32", State, pick({1U, 31U}));
    return mix(
        warpOp(S, Op::Vote, pick({"ballot", "all", "any", "uni"}), Result));
  case 6:
    return mix(warpOp(S, Op::Redux,
                      pick({"add.s32", "min.s32", "max.s32", "min.u32",
                            "max.u32", "and.b32", "or.b32", "xor.b32"}),
                      State));
  case 7:
    Result = compute("and.b32", State, pick({0U, 1U, 0x30U}));
    Result = warpOp(S, Op::Match, pick({"any", "all"}), Result);
    return mix(Result);
  default:
    Result = warpOp(S, Op::Elect, "");
    return mix(compute("add.u32", Result, second(Result)));
  }
}

void Generator::barrier(const Scope &S, StringRef Name, Operand Dest) {
  emit({Op::Barrier, Name, Dest, S.Barrier, S.Begin, S.End});
}

void Generator::blockMeeting(const Scope &S) {
  if (below(3) == 0) {
    Operand Vote = compute("and.b32", State, pick({1U, 0xffU}));
    barrier(S, pick({"red.popc", "red.and", "red.or"}), Vote);
    return mix(Vote);
  }
  Operand Slot = K.sharedWords() - 2;
  if (Finest == Unit::Lane && !S.End && below(3) == 0) {
    emit({Op::LockedAdd, "", fresh(), Slot, State});
    if (below(2))
      meeting(S);
  } else {
    Operand Thread = threadIndex();
    emit({Op::Store, "", {}, Thread, State});
    uint32_t Size = S.End ? (S.End - S.Begin) * 32 : K.threads();
    Slot = compute("rem.u32", compute("add.u32", Thread, below(Size)), Size);
    Slot = compute("add.u32", Slot, S.Begin * 32);
  }
  barrier(S);
  mix(emit({Op::Load, "", fresh(), Slot}));
  barrier(S);
}

void Generator::conditional(const Scope &S) {
  Scope Then = S;
  Then.Together = pickUnit(S);
  ++Then.Depth;
  Scope Else = Then;
  Operand V = varyingBy(Then.Together, S);
  uint32_t Bit = pick({1U, 2U, 3U});
  Operand Taken = compute("and.b32", V, Bit);
  if (Then.Together == Unit::Lane && !Lockstep) {
    Then.Mask = warpOp(S, Op::Vote, "ballot", Taken);
    Else.Mask = compute("xor.b32", S.Mask, Then.Mask);
  }
  unsigned ToElse = branch("eq", Taken, 0);
  statements(Then);
  if (below(2))
    return land(ToElse);
  unsigned ToEnd = branch("", 0, 0);
  land(ToElse);
  statements(Else);
  land(ToEnd);
}

/// Lanes meet from two different instructions.
void Generator::meetFromBothSides(const Scope &S) {
  bool IsBarrier = S.Together == Unit::Block && below(2);
  auto Side = [&] {
    mix(below(1000));
    if (IsBarrier) {
      Operand Vote = compute("and.b32", State, 1);
      barrier(S, "red.popc", Vote);
      return mix(Vote);
    }
    mix(warpOp(S, Op::Redux, "add.s32", State));
  };
  unsigned ToElse = branch("lt", varyingBy(Unit::Lane, S), 2);
  Side();
  unsigned ToEnd = branch("", 0, 0);
  land(ToElse);
  Side();
  land(ToEnd);
}

void Generator::loop(Scope S) {
  Scope Outer = S;
  S.Together = pickUnit(S);
  ++S.Depth;
  Operand Turns = varyingBy(S.Together, Outer);
  Operand Counter = compute("add.u32", 0, 0);
  bool NeedsMask = S.Together == Unit::Lane && !Lockstep;
  if (NeedsMask)
    S.Mask = compute("add.u32", S.Mask, 0);

  unsigned Start = K.Code.size();
  Loops.emplace_back(Start, Counter);
  std::vector<unsigned> Breaks;
  auto BreakIfZero = [&](Operand V) {
    if (NeedsMask)
      emit({Op::Compute, "add.u32", S.Mask, warpOp(S, Op::Vote, "ballot", V),
            0});
    Breaks.push_back(branch("eq", V, 0));
  };
  BreakIfZero(compute("sub.u32", Turns, Counter));
  statements(S);
  if (below(3) == 0) {
    BreakIfZero(varyingBy(S.Together, S));
    statements(S);
  }
  emit({Op::Compute, "add.u32", Counter, Counter, 1});
  K.Code[branch("", 0, 0)].Target = Start;
  Loops.pop_back();
  for (unsigned Break : Breaks)
    land(Break);
}

/// Two parts of the block go their own ways, each with a named barrier.
void Generator::teams(const Scope &S) {
  unsigned Split = 1 + below(K.warps() - 1);
  unsigned ToSecond = branch("ge", special("warpid"), Split);
  statements({Unit::Block, S.Mask, 1, 0, Split, S.Depth + 1});
  unsigned ToEnd = branch("", 0, 0);
  land(ToSecond);
  statements({Unit::Block, S.Mask, 2, Split, K.warps(), S.Depth + 1});
  land(ToEnd);
}

void Generator::produceAndConsume() {
  Scope Both = {Unit::Block, ~0U, 3, 0, K.warps()};
  uint32_t Producers = 32 * (1 + below(K.warps() - 1));
  Operand Thread = threadIndex();
  unsigned ToConsumer = branch("ge", Thread, Producers);
  emit({Op::Store, "", {}, Thread, State});
  barrier(Both, "arrive");
  unsigned ToEnd = branch("", 0, 0);
  land(ToConsumer);
  barrier(Both);
  mix(emit({Op::Load, "", fresh(), compute("rem.u32", Thread, Producers)}));
  land(ToEnd);
  barrier({});
}

void Generator::statement(const Scope &S) {
  bool IsBlock = S.Together == Unit::Block;
  bool CanSplit = IsBlock && !S.End && Finest == Unit::Lane && K.warps() > 1 &&
                  K.threads() % 32 == 0;
  bool CanNest = S.Depth < 4 && Budget > 0;
  uint32_t Choice = below(20);
  if (Choice < 4 && CanNest)
    return conditional(S);
  if (Choice >= 4 && Choice < 7 && CanNest)
    return loop(S);
  if (Choice == 7 && CanNest) {
    emit({Op::Enter, "", {}, S.Mask});
    statements(S);
    emit({Op::Leave, "", {}, S.Mask});
    return;
  }
  if (Choice == 8 && CanSplit)
    return below(2) ? teams(S) : produceAndConsume();
  if (Choice == 9 && Finest == Unit::Lane && !Lockstep)
    return meetFromBothSides(S);
  if (Choice == 10 || Choice == 11) {
    // A thread's own branch; or some of the units leave.
    bool Leaves = Choice == 11;
    unsigned Skip =
        branch("ne", varyingBy(Leaves ? pickUnit(S) : Unit::Lane, S), 0);
    mix(below(1000));
    if (Leaves)
      emit({Op::Exit, "", {}, State});
    return land(Skip);
  }
  if (Choice >= 17 && IsBlock)
    return blockMeeting(S);
  meeting(S);
}

void Generator::statements(const Scope &S) {
  for (unsigned Count = 1 + below(2); Count; --Count) {
    --Budget;
    statement(S);
  }
}

Kernel Generator::run() {
  K.Shape = pick<std::array<uint32_t, 3>>({{32, 1, 1},
                                           {64, 1, 1},
                                           {96, 1, 1},
                                           {128, 1, 1},
                                           {32, 3, 1},
                                           {64, 2, 1},
                                           {16, 4, 1},
                                           {8, 4, 2},
                                           {40, 4, 1},
                                           {10, 7, 1},
                                           {5, 4, 4},
                                           {48, 1, 1},
                                           {33, 1, 1},
                                           {7, 1, 1},
                                           {31, 2, 1}});
  if (below(50) == 0)
    K.Shape = pick<std::array<uint32_t, 3>>({{1024, 1, 1}, {32, 32, 1}});
  K.DeclaresShape = below(4) == 0;
  Finest = pick({Unit::Block, Unit::Warp, Unit::Lane, Unit::Lane});
  Budget = 4 + int(below(6));

  Operand Thread = threadIndex();
  emit({Op::Compute, "add.u32", State, Thread, Parameter});
  mix(special("ctaid.x"));
  emit({Op::Store, "", {}, Thread, State});
  unsigned Skip = branch("ne", Thread, 0);
  emit({Op::Store, "", {}, K.sharedWords() - 2, 0});
  emit({Op::Store, "", {}, K.sharedWords() - 1, 0});
  land(Skip);
  barrier({});
  while (Budget > 0)
    statements({});
  emit({Op::Exit, "", {}, State});
  return std::move(K);
}

Kernel ptx2spv::generated::generate(uint32_t Seed) {
  return Generator(Seed).run();
}
