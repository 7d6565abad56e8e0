//===- KernelNames.cpp - Kernels by the names that people know ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "KernelNames.h"
#include "ptx2spv/Support/LinkageName.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;
using namespace ptx2spv;

/// How many kernels a message lists.
static constexpr size_t MaxListed = 20;

namespace {
struct Candidate {
  StringRef Name;
  /// From the most exact to the least, without spaces.
  std::array<std::string, 6> Spellings;
  /// Empty if the name is not mangled.
  std::string Signature;
};
} // namespace

static std::string withoutSpaces(std::string Text) {
  erase(Text, ' ');
  return Text;
}

static std::string take(char *Allocated) {
  std::string Text = Allocated ? Allocated : "";
  std::free(Allocated);
  return Text;
}

/// With -rdc, nvcc starts a static kernel's name with `__nv_static_`, a length,
/// and that many characters for its file between two underscores.
static std::string withoutFile(StringRef Name) {
  StringRef Rest = Name;
  unsigned Length = 0;
  if (Rest.consume_front("__nv_static_") && !Rest.consumeInteger(10, Length))
    return Rest.substr(size_t(Length) + 2).str();
  return Name.str();
}

static Candidate describe(const std::string &Name) {
  Candidate C = {Name, {linkageName(Name)}};
  ItaniumPartialDemangler Parts;
  std::string Mangled = withoutFile(Name);
  if (Parts.partialDemangle(Mangled.c_str()) || !Parts.isFunction())
    return C;
  std::string Whole = take(Parts.getFunctionName(nullptr, nullptr));
  std::string Scope = take(Parts.getFunctionDeclContextName(nullptr, nullptr));
  std::string Base = take(Parts.getFunctionBaseName(nullptr, nullptr));
  Scope += Scope.empty() ? "" : "::";
  C.Signature = Whole + take(Parts.getFunctionParameters(nullptr, nullptr));
  C.Spellings = {linkageName(Name),
                 C.Signature,
                 Whole,
                 Scope + Base,
                 StringRef(Whole).substr(Scope.size()).str(),
                 Base};
  for (std::string &Spelling : drop_begin(C.Spellings))
    Spelling = withoutSpaces(Spelling);
  return C;
}

static Error listing(const Twine &Message, ArrayRef<Candidate> Kernels) {
  std::string List;
  for (const Candidate &C : Kernels.take_front(MaxListed))
    List += "\n  " + C.Name.str() +
            (C.Signature.empty() ? "" : ", which is " + C.Signature);
  if (Kernels.size() > MaxListed)
    List += "\n  and " + utostr(Kernels.size() - MaxListed) +
            " more; 'ptx2spv --list-kernels' shows them";
  return createStringError(Message + (Kernels.empty() ? " none" : ":") + List);
}

/// Those that are fewest edits from \p Given, unless that is over a third of
/// it.
static std::vector<Candidate> nearest(StringRef Given,
                                      ArrayRef<Candidate> Kernels) {
  unsigned Best = (Given.size() + 2) / 3;
  std::vector<Candidate> Near;
  for (const Candidate &C : Kernels) {
    unsigned Distance = UINT_MAX;
    for (StringRef Spelling : C.Spellings)
      if (!Spelling.empty())
        Distance =
            std::min(Distance,
                     Given.edit_distance_insensitive(Spelling, true, Best + 1));
    if (Distance < Best)
      Near.clear();
    if (Distance <= Best) {
      Near.push_back(C);
      Best = Distance;
    }
  }
  return Near;
}

Expected<std::string> ptx2spv::findKernel(StringRef Given,
                                          ArrayRef<std::string> Names) {
  if (Given.empty() && Names.size() == 1)
    return Names.front();
  if (is_contained(Names, Given))
    return Given.str();
  std::vector<Candidate> Kernels;
  transform(Names, std::back_inserter(Kernels), describe);
  if (Given.empty())
    return listing("name the kernel to run; the module has", Kernels);

  std::string Wanted = withoutSpaces(Given.str());
  for (size_t Rank : seq(Candidate().Spellings.size())) {
    std::vector<Candidate> Found;
    copy_if(Kernels, std::back_inserter(Found), [&](const Candidate &C) {
      return !Wanted.empty() &&
             C.Spellings[Rank] == (Rank ? Wanted : linkageName(Given));
    });
    if (Found.size() == 1)
      return Found.front().Name.str();
    if (!Found.empty())
      return listing("'" + Given + "' could be any of these", Found);
  }
  std::vector<Candidate> Near = nearest(Wanted, Kernels);
  return listing("no kernel is named '" + Given + "'; " +
                     (Near.empty() ? "the module has" : "did you mean"),
                 Near.empty() ? Kernels : Near);
}
