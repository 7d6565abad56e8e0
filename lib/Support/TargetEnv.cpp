//===- TargetEnv.cpp - What the output is made for ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Support/TargetEnv.h"
#include "ptx2spv/Support/TargetNames.h"

using namespace llvm;
using namespace ptx2spv;

Expected<Features> Features::parse(StringRef List) {
  SmallVector<StringRef> Names;
  // In the pipelines of `opt`, a comma would end the pass.
  SplitString(List, Names, ",+");
  Features Result;
  for (StringRef Name : Names) {
    Expected<bool Features::*> Flag = lookUp(FeatureNames, "feature", Name);
    if (!Flag)
      return Flag.takeError();
    Result.**Flag = true;
  }
  return Result;
}

std::string Features::str() const {
  SmallVector<StringRef> Names;
  for (auto [Name, Flag] : FeatureNames)
    if (this->*Flag)
      Names.push_back(Name);
  return join(Names, ",");
}

bool TargetEnv::has(Quirk Q) const {
  static constexpr DeviceDriver Drivers[] = {
#define PTX2SPV_QUIRK(ID, NAME, DRIVER) DeviceDriver::DRIVER,
#include "ptx2spv/Support/Quirks.def"
  };
  static_assert(std::size(Drivers) <= 8 * sizeof(Ignored));
  return !(Ignored >> unsigned(Q) & 1) &&
         (RunsOn == DeviceDriver::Any || RunsOn == Drivers[size_t(Q)]);
}
