//===- Parameters.cpp - Lowering options as text --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Support/Options.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace ptx2spv;

template <typename IntT>
static Error parseSize(StringRef Name, StringRef Text, IntT &Size) {
  if (Text.getAsInteger(0, Size))
    return createStringError("'" + Name + "' takes a number of bytes, not '" +
                             Text + "'");
  return Error::success();
}

Error ptx2spv::applyParameter(LoweringOptions &Options, StringRef Text) {
  if (Text.empty() || Options.Device.enable(Text))
    return Error::success();
  if (bool *Flag = StringSwitch<bool *>(Text)
                       .Case("fast-math", &Options.FastMath)
                       .Case("force-resumable", &Options.ForceResumable)
                       .Case("linkable", &Options.Linkable)
                       .Case("line-info", &Options.LineInfo)
                       .Default(nullptr)) {
    *Flag = true;
    return Error::success();
  }
  if (Text == "O0" || Text == "O1" || Text == "O2") {
    Options.Optimize = OptLevel(Text[1] - '0');
    return Error::success();
  }
  auto [Name, Value] = Text.split('=');
  if (Name == "stack-size")
    return parseSize(Name, Value, Options.StackSize);
  if (Name == "heap-size")
    return parseSize(Name, Value, Options.HeapSize);
  if (Name == "param")
    return ParameterOverride::parse(Value).moveInto(
        Options.Parameters.emplace_back());
  return createStringError("unknown parameter '" + Text + "'");
}
