//===- Architecture.cpp - What code was compiled for ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Image/Image.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ptx2spv::image;

/// In the order of Architecture::Reach.
static constexpr StringLiteral Suffixes[] = {"", "f", "a"};

std::optional<Architecture> Architecture::parse(StringRef Text) {
  if (!Text.consume_front("sm_"))
    Text.consume_front("compute_");
  unsigned SM = 0;
  if (Text.consumeInteger(10, SM) || SM < 10 || !is_contained(Suffixes, Text))
    return std::nullopt;
  return Architecture{SM, Reach(find(Suffixes, Text) - std::begin(Suffixes))};
}

std::string Architecture::str() const {
  return "sm_" + utostr(SM) + Suffixes[RunsOn].str();
}

bool Architecture::runsOn(unsigned GPU) const {
  switch (RunsOn) {
  case Portable:
    return SM <= GPU;
  case Family:
    return SM <= GPU && SM / 10 == GPU / 10;
  case Specific:
    return SM == GPU;
  }
  llvm_unreachable("unknown reach");
}
