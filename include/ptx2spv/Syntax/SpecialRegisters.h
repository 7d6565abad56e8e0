//===- SpecialRegisters.h - %tid and its kind -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SYNTAX_SPECIALREGISTERS_H
#define PTX2SPV_SYNTAX_SPECIALREGISTERS_H

#include "ptx2spv/Syntax/Types.h"
#include "llvm/ADT/ArrayRef.h"

namespace ptx2spv::ptx {

/// Each of a numbered family, such as `%envreg3`, has its own value.
enum class SpecialRegister : uint8_t {
#define PTX_REGISTER(Name, ...) Name,
#include "ptx2spv/Syntax/SpecialRegisters.def"
};

struct SpecialRegisterInfo {
  /// Without the `%`.
  llvm::StringRef Name;
  Type ElementType;
  /// 4 for those that have `.x`, `.y` and `.z`.
  uint8_t VectorWidth;
  /// The first `.version` and `.target` that have it: 78 and 90.
  uint8_t Version;
  uint8_t Target;
  /// Whether all threads of a block read the same value.
  bool IsUniform = false;
};

inline bool isClock(SpecialRegister R) {
  using enum SpecialRegister;
  return llvm::is_contained(
      {Clock, ClockHi, Clock64, Globaltimer, GlobaltimerLo, GlobaltimerHi}, R);
}

const SpecialRegisterInfo &describe(SpecialRegister R);
std::optional<SpecialRegister> parseSpecialRegister(llvm::StringRef Name);
llvm::ArrayRef<SpecialRegisterInfo> allSpecialRegisters();

} // namespace ptx2spv::ptx

#endif // PTX2SPV_SYNTAX_SPECIALREGISTERS_H
