//===- Checks.cpp - What the checker has added to a kernel ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Support/Checks.h"
#include "ptx2spv/Support/NameTable.h"

using namespace llvm;
using namespace ptx2spv;

Expected<CheckLevel> ptx2spv::parseCheckLevel(StringRef List) {
  static constexpr Named<CheckLevel> Names[] = {{"memory", CheckLevel::Memory},
                                                {"races", CheckLevel::Races}};
  SmallVector<StringRef> Words;
  List.split(Words, ',', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  CheckLevel Highest = CheckLevel::Memory;
  for (StringRef Word : Words) {
    Expected<CheckLevel> Level = lookUp(Names, "check", Word);
    if (!Level)
      return Level;
    Highest = std::max(Highest, *Level);
  }
  return Highest;
}

uint64_t CheckInfo::placesOf(ArrayRef<CheckedObject> Variables) {
  uint64_t Places = 0;
  // No cell is for parts of two variables.
  for (const CheckedObject &Variable : Variables)
    Places += alignTo(Variable.Size, 16);
  return Places;
}
