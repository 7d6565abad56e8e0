//===- Reference.cpp - The right answers, thread by thread ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each thread runs until it has to wait. Then one meeting whose members are all
// there is completed, and so on. It follows the PTX manual, and shares no code
// with the translator.
//
//===----------------------------------------------------------------------===//

#include "Kernel.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include <map>

using namespace llvm;
using namespace ptx2spv::generated;

namespace {
struct Thread {
  unsigned Index = 0;
  unsigned Next = 0;
  bool Exited = false;
  std::vector<uint32_t> Registers;

  unsigned lane() const { return Index % 32; }
  uint32_t get(Operand O) const {
    return O.IsRegister ? Registers[O.Number] : O.Number;
  }
};

using Group = std::vector<Thread *>;

class Block {
public:
  Block(const Kernel &K, unsigned Id);
  /// Appends the threads' results; false after a deadlock.
  bool run(std::vector<uint32_t> &Results);

private:
  const Step &at(const Thread *T) const { return K.Code[T->Next]; }
  uint32_t special(const Thread &T, StringRef Name) const;
  void advance(Thread &T);
  void access(Thread &T);
  std::pair<uint32_t, bool> resultOf(const Thread &T, const Group &G) const;
  void complete(const Group &G);
  Group alive(unsigned BeginWarp, unsigned EndWarp);
  bool completeMasked(const Group &Warp);
  bool completeConvergent(const Group &Warp);
  bool completeBarrier(unsigned Warp);

  const Kernel &K;
  unsigned Id;
  std::vector<Thread> Threads;
  std::vector<uint32_t> Shared;
  /// For each barrier, the warps that have passed it by `arrive`.
  std::map<uint32_t, uint32_t> Passed;
};
} // namespace

static uint32_t compute(StringRef Name, uint32_t A, uint32_t B) {
  bool Less = Name.ends_with("s32") ? int32_t(A) < int32_t(B) : A < B;
  return StringSwitch<uint32_t>(Name.split('.').first)
      .Case("add", A + B)
      .Case("sub", A - B)
      .Case("mul", A * B)
      .Case("rem", B ? A % B : 0)
      .Case("and", A & B)
      .Case("or", A | B)
      .Case("xor", A ^ B)
      .Case("shl", B < 32 ? A << B : 0)
      .Case("shr", B < 32 ? A >> B : 0)
      .Case("min", Less ? A : B)
      .Case("max", Less ? B : A)
      .Case("eq", A == B)
      .Case("ne", A != B)
      .Case("lt", Less)
      .Case("ge", !Less);
}

Block::Block(const Kernel &K, unsigned Id)
    : K(K), Id(Id), Threads(K.threads()), Shared(K.sharedWords()) {
  for (auto [Index, T] : enumerate(Threads)) {
    T.Index = Index;
    T.Registers.resize(K.Registers + 1);
    T.Registers[Parameter.Number] = K.Seed;
  }
}

uint32_t Block::special(const Thread &T, StringRef Name) const {
  return StringSwitch<uint32_t>(Name)
      .Case("tid.x", T.Index % K.Shape[0])
      .Case("tid.y", T.Index / K.Shape[0] % K.Shape[1])
      .Case("tid.z", T.Index / K.Shape[0] / K.Shape[1])
      .Case("ntid.x", K.Shape[0])
      .Case("ntid.y", K.Shape[1])
      .Case("ctaid.x", Id)
      .Case("laneid", T.lane())
      .Case("warpid", T.Index / 32);
}

void Block::access(Thread &T) {
  const Step &I = at(&T);
  uint32_t &Word = Shared[T.get(I.A)];
  if (I.Code == Op::Load)
    T.Registers[I.Dest.Number] = Word;
  else
    Word = T.get(I.B) + (I.Code == Op::LockedAdd ? Word : 0);
}

/// Runs \p T until it waits or exits.
void Block::advance(Thread &T) {
  while (!T.Exited) {
    const Step &I = at(&T);
    if (I.Code >= Op::Shfl || I.Name == ".volatile")
      return;
    if (I.Code == Op::Compute)
      T.Registers[I.Dest.Number] = compute(I.Name, T.get(I.A), T.get(I.B));
    else if (I.Code == Op::Special)
      T.Registers[I.Dest.Number] = special(T, I.Name);
    else if (is_contained({Op::Load, Op::Store, Op::LockedAdd}, I.Code))
      access(T);
    T.Exited = I.Code == Op::Exit;
    bool Jumps = I.Code == Op::Branch &&
                 (I.Name.empty() || compute(I.Name, T.get(I.A), T.get(I.B)));
    T.Next = Jumps ? I.Target : T.Next + 1;
  }
}

/// The lane that a shuffle reads, if it is in range.
static std::optional<int> sourceLane(const Step &I, const Thread &T) {
  int Lane = int(T.lane());
  int Offset = int(T.get(I.B) & 31);
  int Segment = int((T.get(I.C) >> 8) & 31);
  int Bound = (Lane & Segment) | (int(T.get(I.C) & 31) & ~Segment);
  int Source = StringSwitch<int>(I.Name)
                   .Case("up", Lane - Offset)
                   .Case("down", Lane + Offset)
                   .Case("bfly", Lane ^ Offset)
                   .Case("idx", (Lane & Segment) | (Offset & ~Segment));
  if (I.Name == "up" ? Source >= Bound : Source <= Bound)
    return Source;
  return std::nullopt;
}

std::pair<uint32_t, bool> Block::resultOf(const Thread &T,
                                          const Group &G) const {
  const Step &I = at(&T);
  std::optional<int> Source =
      I.Code == Op::Shfl ? sourceLane(I, T) : std::nullopt;
  uint32_t Own = T.get(I.A);
  uint32_t Present = 0, True = 0, Equal = 0, Shuffled = Own, Reduced = 0;
  for (const Thread *Other : G) {
    uint32_t V = Other->get(at(Other).A);
    uint32_t Bit = 1U << Other->lane();
    if (I.Code == Op::Redux)
      Reduced = Present ? compute(I.Name, Reduced, V) : V;
    Present |= Bit;
    True |= V ? Bit : 0;
    Equal |= V == Own ? Bit : 0;
    Shuffled = Source == int(Other->lane()) ? V : Shuffled;
  }
  switch (I.Code) {
  case Op::Shfl:
    return {Shuffled, Source.has_value()};
  case Op::Vote:
    return {StringSwitch<uint32_t>(I.Name)
                .Case("ballot", True)
                .Case("all", True == Present)
                .Case("any", True != 0)
                .Case("uni", True == Present || True == 0),
            false};
  case Op::Match:
    return {I.Name == "any" || Equal == Present ? Equal : 0, false};
  case Op::Redux:
    return {Reduced, false};
  case Op::Elect:
    return {G.front()->lane(), G.front() == &T};
  default:
    return {Present, false};
  }
}

void Block::complete(const Group &G) {
  std::vector<std::pair<uint32_t, bool>> Results;
  for (const Thread *T : G)
    Results.push_back(resultOf(*T, G));
  for (auto [T, Result] : zip(G, Results)) {
    if (at(T).Name == ".volatile") {
      access(*T);
    } else {
      T->Registers[at(T).Dest.Number] = Result.first;
      T->Registers[at(T).Dest.Number + 1] = Result.second;
    }
    ++T->Next;
  }
}

Group Block::alive(unsigned BeginWarp, unsigned EndWarp) {
  Group G;
  for (unsigned I = BeginWarp * 32; I < std::min(EndWarp * 32, K.threads());
       ++I)
    if (!Threads[I].Exited)
      G.push_back(&Threads[I]);
  return G;
}

bool Block::completeMasked(const Group &Warp) {
  auto MaskOf = [&](const Thread *T) { return T->get(at(T).Mask.value_or(0)); };
  for (const Thread *T : Warp) {
    Group Members;
    copy_if(Warp, std::back_inserter(Members),
            [&](Thread *Other) { return (MaskOf(T) >> Other->lane()) & 1; });
    if (!Members.empty() && all_of(Members, [&](const Thread *Other) {
          return at(Other).Code == at(T).Code && at(Other).Name == at(T).Name &&
                 MaskOf(Other) == MaskOf(T);
        })) {
      complete(Members);
      return true;
    }
  }
  return false;
}

/// Lanes are together if they are at one instruction in the same turn of each
/// loop. Those that are furthest behind go first.
bool Block::completeConvergent(const Group &Warp) {
  std::map<std::vector<uint32_t>, Group> Places;
  for (Thread *T : Warp) {
    if (at(T).Mask || at(T).Code == Op::Barrier)
      continue;
    std::vector<uint32_t> Place;
    for (auto [Start, Counter] : at(T).Loops)
      Place.insert(Place.end(), {Start, T->get(Counter)});
    Place.push_back(T->Next);
    Places[Place].push_back(T);
  }
  if (!Places.empty())
    complete(Places.begin()->second);
  return !Places.empty();
}

bool Block::completeBarrier(unsigned Warp) {
  const Step &I = at(alive(Warp, Warp + 1).front());
  bool Arrives = I.Name == "arrive";
  Group Members = Arrives
                      ? alive(Warp, Warp + 1)
                      : alive(I.B.Number, I.C.Number ? I.C.Number : K.warps());
  uint32_t &Gone = Passed[I.A.Number];
  erase_if(Members, [&](Thread *T) { return (Gone >> (T->Index / 32)) & 1; });
  if (Members.empty() || !all_of(Members, [&](const Thread *T) {
        return at(T).Code == Op::Barrier && at(T).A.Number == I.A.Number &&
               at(T).Name == I.Name;
      }))
    return false;

  Gone = Arrives ? Gone | (1U << Warp) : 0;
  // A barrier that nobody was left to wait at starts afresh with the next one.
  if (I.A.Number == 0)
    Passed.clear();
  size_t Votes =
      count_if(Members, [&](Thread *T) { return T->get(at(T).Dest); });
  for (Thread *T : Members) {
    if (I.Name.starts_with("red"))
      T->Registers[at(T).Dest.Number] =
          StringSwitch<uint32_t>(I.Name)
              .Case("red.popc", Votes)
              .Case("red.and", Votes == Members.size())
              .Case("red.or", Votes != 0);
    ++T->Next;
  }
  return true;
}

bool Block::run(std::vector<uint32_t> &Results) {
  for (Thread &T : Threads)
    advance(T);
  for (bool Moved = true; Moved;) {
    Moved = false;
    for (unsigned Index = 0; Index != K.warps(); ++Index) {
      Group Warp = alive(Index, Index + 1);
      if (Warp.empty())
        continue;
      bool InWarp = completeMasked(Warp) || completeConvergent(Warp);
      if (!InWarp &&
          (at(Warp.front()).Code != Op::Barrier || !completeBarrier(Index)))
        continue;
      Moved = true;
      for (Thread *T : InWarp ? Warp : alive(0, K.warps()))
        advance(*T);
    }
  }
  for (const Thread &T : Threads)
    Results.push_back(T.get(State));
  return alive(0, K.warps()).empty();
}

std::vector<uint32_t> ptx2spv::generated::interpret(const Kernel &K) {
  std::vector<uint32_t> Results;
  for (unsigned Id = 0; Id != Blocks; ++Id)
    if (!Block(K, Id).run(Results))
      return {};
  return Results;
}
