//===- Findings.cpp - What the checker has found, in words ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Threads that made one mistake at one line share a report, which describes the
// first of them in the grid's order:
//
//   blur.cu:41: error: 4-byte store just past the end of a 4,096-byte
//   allocation
//     in kernel blur(float*, int), block (3,0,0), thread (255,0,0)
//
//===----------------------------------------------------------------------===//

#include "Findings.h"
#include "Whereabouts.h"
#include "ptx2spv/DeviceLib/Checks.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;
namespace race = device::race;

/// More would bury the first, which is the likeliest cause.
static constexpr size_t MaxReports = 10;
/// A 32-bit index this close to wrapping was probably meant to be negative.
static constexpr uint64_t NearZero = 1 << 16;

namespace {
/// One thread's mistake.
struct Mistake {
  const Finding *Found;
  const CheckSite *Site;
  uint64_t Bytes;
  Whereabouts Where;
  bool IsRace = false;
  /// The earlier access of a race, if it is known.
  const CheckSite *Other = nullptr;
  bool IsMisaligned = false;
};

class Explainer {
public:
  Explainer(ContextState &Owner, const CheckedLaunch &Launch)
      : Launch(Launch), Checks(*Launch.Kernel->Checks), Map(Owner, Launch) {}

  /// Nothing for a record that a stray access has damaged.
  std::optional<Mistake> read(const Finding &F);
  void print(raw_ostream &OS, const Mistake &M, uint64_t Others, bool AreAll);

private:
  Mistake readRace(const Finding &F, const CheckSite &Site);
  std::string describe(const Mistake &M) const;

  const CheckedLaunch &Launch;
  const CheckInfo &Checks;
  MemoryMap Map;
};
} // namespace

static uint64_t field(uint64_t Word, unsigned Shift, unsigned Bits) {
  return Word >> Shift & maskTrailingOnes<uint64_t>(Bits);
}

Mistake Explainer::readRace(const Finding &F, const CheckSite &Site) {
  uint64_t Other = field(F.Where, race::SiteShift, race::SiteBits);
  bool IsKnown = Other != race::UnknownSite && Other < Checks.Sites.size();
  return {&F,
          &Site,
          Site.Bytes,
          Map.ofPlace(uint32_t(F.Where)),
          /*IsRace=*/true,
          IsKnown ? &Checks.Sites[Other] : nullptr};
}

std::optional<Mistake> Explainer::read(const Finding &F) {
  uint32_t Number = F.What & (device::finding::IsInside - 1);
  if (Number >= Checks.Sites.size())
    return std::nullopt;
  const CheckSite &Leader = Checks.Sites[Number];
  uint64_t Varying = F.What >> device::finding::BytesShift;
  if (F.What & device::finding::IsRace)
    return readRace(F, Leader);

  // A follower is misaligned only if its leader is.
  std::optional<Mistake> First;
  for (const CheckSite &Site : ArrayRef(&Leader, Leader.Followers + 1)) {
    uint64_t At = F.Where + Site.Offset;
    Mistake M = {&F, &Site, Site.Bytes + Varying,
                 Leader.Object ? Map.ofOffset(*Leader.Object, At)
                               : Map.ofAddress(At)};
    if (F.What & device::finding::IsInside && !M.Where.Size)
      M.Where.Object = formatv("at an address that ends in {0:x2}", At & 0xff);
    M.IsMisaligned =
        M.Where.Address % Site.Alignment &&
        (F.What & device::finding::IsInside || M.Where.holds(M.Bytes));
    if (M.IsMisaligned || !M.Where.holds(M.Bytes))
      return M;
    First = First.value_or(M);
  }
  // Only the device knows how a variable is aligned.
  if (Leader.Object && Leader.Object->Is != CheckedObject::Kind::Buffer) {
    First->IsMisaligned = true;
    return First;
  }
  // The memory has been given out again since.
  First->Where.IsFreed =
      Leader.Action != FreeAction || First->Where.Offset == 0;
  return First;
}

/// The program's own line is the innermost in the file that has the kernel.
static const SourceLine *mainLineOf(const CheckSite &Site) {
  auto Found = find_if(Site.Lines, [&](const SourceLine &L) {
    return L.File == Site.Lines.back().File;
  });
  return Found == Site.Lines.end() ? nullptr : &*Found;
}

static std::string describeLine(const SourceLine *L) {
  return L ? formatv("{0}:{1}", L->File, L->Line).str() : "<unknown line>";
}

static std::string describeAccess(const CheckSite &Site, uint64_t Bytes) {
  return Bytes ? formatv("{0:N}-byte {1}", Bytes, Site.Action).str()
               : Site.Action;
}

std::string Explainer::describe(const Mistake &M) const {
  std::string Access = describeAccess(*M.Site, M.Bytes);
  if (M.IsRace && M.Other)
    return formatv("{0} races with the {1} at {2}", Access,
                   describeAccess(*M.Other, M.Other->Bytes),
                   describeLine(mainLineOf(*M.Other)));
  if (M.IsRace)
    return Access + " races with an earlier access";
  if (M.Site->Action == FreeAction)
    return "free of an address " + M.Where.describe(1);
  return (M.IsMisaligned ? "misaligned " : "") + Access + " " +
         M.Where.describe(M.Bytes);
}

void Explainer::print(raw_ostream &OS, const Mistake &M, uint64_t Others,
                      bool AreAll) {
  const SourceLine *Main = mainLineOf(*M.Site);
  OS << describeLine(Main) << ": error: " << describe(M) << "\n  in kernel "
     << demangle(Launch.Kernel->Name) << ", block (" << M.Found->Block.str()
     << "), thread (" << M.Found->Thread.str() << ')';
  if (Others)
    OS << formatv("; {0}{1:N} more thread{2} did the same",
                  AreAll ? "" : "at least ", Others, Others == 1 ? "" : "s");
  OS << '\n';
  for (const SourceLine &L : M.Site->Lines)
    if (&L != Main)
      OS << (&L < Main ? "  by way of " : "  inlined at ") << describeLine(&L)
         << '\n';
  if (M.IsRace) {
    uint32_t Index = field(M.Found->Where, race::ThreadShift, race::ThreadBits);
    auto [X, Y, Z] = Launch.Shape.Block;
    OS << "  the other thread is ("
       << Dim3{Index % X, Index / X % Y, Index / X / Y}.str()
       << "), and they meet " << M.Where.describe(1) << '\n';
  }
  if (!M.IsRace && !M.Where.Note.empty())
    OS << "  " << M.Where.Note << '\n';
  if (M.Bytes &&
      (uint64_t(1) << 32) - (M.Where.Offset / M.Bytes) - 1 < NearZero)
    OS << "  an unsigned index may have gone below 0\n";
}

static auto gridOrder(const Mistake &M) {
  const Dim3 &Block = M.Found->Block, &Thread = M.Found->Thread;
  return std::array{Block.Z, Block.Y, Block.X, Thread.Z, Thread.Y, Thread.X};
}

Explanation runtime::explain(ContextState &Owner, const CheckedLaunch &Launch,
                             ArrayRef<Finding> Found, bool AreAll) {
  struct Group {
    Mistake First;
    uint64_t Others = 0;
  };
  // Unrolling makes many sites of one line.
  using Key = std::tuple<ArrayRef<SourceLine>, StringRef, bool>;
  auto KeyOf = [](const Mistake &M) {
    return Key(M.Site->Lines, M.Site->Action, M.IsRace);
  };
  Explainer Words(Owner, Launch);
  std::vector<Group> Groups;
  for (const Finding &F : Found) {
    std::optional<Mistake> M =
        F.Launch == Launch.Id ? Words.read(F) : std::nullopt;
    if (!M)
      continue;
    auto Same = find_if(
        Groups, [&](const Group &G) { return KeyOf(G.First) == KeyOf(*M); });
    if (Same == Groups.end()) {
      Groups.push_back({std::move(*M)});
      continue;
    }
    ++Same->Others;
    if (gridOrder(*M) < gridOrder(Same->First))
      Same->First = std::move(*M);
  }

  Explanation Result;
  if (Groups.empty())
    return Result;
  sort(Groups, [](const Group &A, const Group &B) {
    return gridOrder(A.First) < gridOrder(B.First);
  });
  raw_string_ostream OS(Result.Text);
  for (const Group &G : ArrayRef(Groups).take_front(MaxReports))
    Words.print(OS, G.First, G.Others, AreAll);
  if (Groups.size() > MaxReports)
    OS << "and mistakes at " << Groups.size() - MaxReports << " more lines\n";
  const Mistake &First = Groups.front().First;
  auto LacksLine = [](const CheckSite &Site) {
    return Site.IsInPTX || Site.Lines.empty();
  };
  if (all_of(Launch.Kernel->Checks->Sites, LacksLine))
    OS << "note: to see the lines of the source, compile with -lineinfo, or "
          "with Clang's -gline-tables-only\n";
  else if (First.Site->IsInPTX)
    OS << "note: that is a line of the PTX, since the compiler gave this code "
          "no line of the source\n";
  Result.Failure = First.IsRace         ? Status::Race
                   : First.IsMisaligned ? Status::MisalignedAddress
                                        : Status::IllegalAddress;
  return Result;
}
