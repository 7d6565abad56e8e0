//===- SpecialRegisters.cpp - %tid and its kind ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Syntax/SpecialRegisters.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ptx2spv::ptx {

static constexpr bool Uniform = true;
static constexpr SpecialRegisterInfo Registers[] = {
#define PTX_REGISTER(Name, Spelling, ElementType, ...)                         \
  {Spelling, Type::ElementType, __VA_ARGS__},
#include "ptx2spv/Syntax/SpecialRegisters.def"
};

const SpecialRegisterInfo &describe(SpecialRegister R) {
  return Registers[unsigned(R)];
}

std::optional<SpecialRegister> parseSpecialRegister(StringRef Name) {
  for (auto [Index, Info] : enumerate(Registers))
    if (Info.Name == Name)
      return SpecialRegister(Index);
  return std::nullopt;
}

ArrayRef<SpecialRegisterInfo> allSpecialRegisters() { return Registers; }

} // namespace ptx2spv::ptx
