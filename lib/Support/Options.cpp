//===- Options.cpp - What users choose about the lowering -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Support/Options.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ptx2spv;

static constexpr std::pair<StringLiteral, bool Features::*> FeatureNames[] = {
    {"sub-groups", &Features::SubGroups},
    {"independent-sub-groups", &Features::IndependentSubGroups},
    {"f16", &Features::F16},
    {"float-atomics", &Features::FloatAtomics},
    {"rounded-divide-sqrt", &Features::RoundedDivideSqrt},
    {"cheap-barriers", &Features::CheapBarriers},
    {"coherent-caches", &Features::CoherentCaches},
};

bool Features::enable(StringRef Name) {
  for (auto [Known, Flag] : FeatureNames)
    if (Name == Known)
      return this->*Flag = true;
  return false;
}

Expected<Features> Features::parse(StringRef List) {
  SmallVector<StringRef> Names;
  List.split(Names, ',', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  Features Result;
  for (StringRef Name : Names)
    if (!Result.enable(Name))
      return createStringError(
          "unknown feature '" + Name + "'; the features are " +
          join(to_vector(make_first_range(FeatureNames)), ", "));
  return Result;
}

std::string Features::str() const {
  SmallVector<StringRef> Names;
  for (auto [Name, Flag] : FeatureNames)
    if (this->*Flag)
      Names.push_back(Name);
  return join(Names, ",");
}

Expected<ParameterOverride> ParameterOverride::parse(StringRef Text) {
  auto [Target, Kind] = Text.rsplit('=');
  ParameterOverride Result;
  if (Target.contains(':')) {
    Result.Kernel = Target.rsplit(':').first;
    Target = Target.rsplit(':').second;
  }
  Result.IsPointer = Kind == "pointer";
  if (Target.getAsInteger(10, Result.Index) ||
      (!Result.IsPointer && Kind != "integer"))
    return createStringError("'" + Text +
                             "' is not [KERNEL:]INDEX=pointer or "
                             "[KERNEL:]INDEX=integer");
  return Result;
}
