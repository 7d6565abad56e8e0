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

/// How many names a message lists.
static constexpr size_t MaxListed = 20;

namespace {
struct Candidate {
  StringRef Name;
  /// In ranks from the most exact to the least, without spaces.
  std::array<SmallVector<std::string, 1>, 7> Spellings;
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

/// Adds \p Text at \p Rank, and three ranks lower what is left of it without
/// some or all of the namespaces in \p Scope.
static void addSpellings(Candidate &C, size_t Rank, StringRef Text,
                         StringRef Scope) {
  C.Spellings[Rank].push_back(withoutSpaces(Text.str()));
  for (size_t At = 0; (At = Scope.find("::", At)) != StringRef::npos;) {
    At += 2;
    C.Spellings[Rank + 3].push_back(withoutSpaces(Text.substr(At).str()));
  }
}

static Candidate describe(const std::string &Name) {
  Candidate C = {Name};
  C.Spellings.front() = {linkageName(Name)};
  ItaniumPartialDemangler Parts;
  std::string Mangled = withoutFile(Name);
  // It would take a name such as `f` for the type `float`.
  if (!Mangled.starts_with("_Z") || Parts.partialDemangle(Mangled.c_str()))
    return C;
  if (!Parts.isFunction()) {
    C.Signature = take(Parts.finishDemangle(nullptr, nullptr));
    addSpellings(C, 1, C.Signature, StringRef(C.Signature).split('<').first);
    return C;
  }
  std::string Whole = take(Parts.getFunctionName(nullptr, nullptr));
  std::string Scope = take(Parts.getFunctionDeclContextName(nullptr, nullptr));
  std::string Base = take(Parts.getFunctionBaseName(nullptr, nullptr));
  Scope += Scope.empty() ? "" : "::";
  C.Signature = Whole + take(Parts.getFunctionParameters(nullptr, nullptr));
  addSpellings(C, 1, C.Signature, Scope);
  addSpellings(C, 2, Whole, Scope);
  addSpellings(C, 3, Scope + Base, Scope);
  return C;
}

static Error listing(const Twine &Message, ArrayRef<Candidate> Listed,
                     StringRef What) {
  std::string List;
  for (const Candidate &C : Listed.take_front(MaxListed))
    List += "\n  " + C.Name.str() +
            (C.Signature.empty() ? "" : ", which is " + C.Signature);
  if (Listed.size() > MaxListed)
    List += "\n  and " + utostr(Listed.size() - MaxListed) + " more" +
            (What == "kernel" ? "; 'ptx2spv --list-kernels' shows them" : "");
  return createStringError(Message + (Listed.empty() ? " none" : ":") + List);
}

/// Those that are fewest edits from \p Given, unless that is over a third of
/// it.
static std::vector<Candidate> nearest(StringRef Given,
                                      ArrayRef<Candidate> All) {
  unsigned Best = (Given.size() + 2) / 3;
  std::vector<Candidate> Near;
  for (const Candidate &C : All) {
    unsigned Distance = UINT_MAX;
    for (const auto &Rank : C.Spellings)
      for (StringRef Spelling : Rank)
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

/// \p What is the kind of thing that \p Names name.
static Expected<std::string>
findName(StringRef Given, ArrayRef<std::string> Names, StringRef What) {
  if (is_contained(Names, Given))
    return Given.str();
  SmallVector<Candidate, 0> All(map_range(Names, describe));
  std::string Wanted = withoutSpaces(Given.str());
  for (size_t Rank : seq(Candidate().Spellings.size())) {
    std::vector<Candidate> Found;
    copy_if(All, std::back_inserter(Found), [&](const Candidate &C) {
      return is_contained(C.Spellings[Rank],
                          Rank ? Wanted : linkageName(Given));
    });
    if (Found.size() == 1)
      return Found.front().Name.str();
    if (!Found.empty())
      return listing("'" + Given + "' could be any of these", Found, What);
  }
  std::vector<Candidate> Near = nearest(Wanted, All);
  return listing("no " + What + " is named '" + Given + "'; " +
                     (Near.empty() ? "the module has" : "did you mean"),
                 Near.empty() ? ArrayRef(All) : ArrayRef(Near), What);
}

Expected<std::string> ptx2spv::findKernel(StringRef Given,
                                          ArrayRef<std::string> Names) {
  if (!Given.empty())
    return findName(Given, Names, "kernel");
  if (Names.size() == 1)
    return Names.front();
  return listing("name the kernel to run; the module has",
                 to_vector<0>(map_range(Names, describe)), "kernel");
}

Expected<std::string> ptx2spv::findVariable(StringRef Given,
                                            ArrayRef<std::string> Names) {
  return findName(Given, Names, "variable");
}
