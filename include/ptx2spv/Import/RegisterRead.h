//===- RegisterRead.h - Special registers in the IR -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_IMPORT_REGISTERREAD_H
#define PTX2SPV_IMPORT_REGISTERREAD_H

#include "ptx2spv/Syntax/SpecialRegisters.h"
#include "llvm/IR/IRBuilder.h"

namespace ptx2spv {

using ptx::SpecialRegister;

/// One value of a special register, such as `%tid.y` or `%laneid`.
struct RegisterRead {
  enum Axis : uint8_t { X, Y, Z, W };

  SpecialRegister Register;
  Axis Component = X;

  auto operator<=>(const RegisterRead &) const = default;
  /// Without the `%`.
  std::string str() const;
  /// Lets it stand in a pattern of PatternMatch.
  bool match(llvm::Value *V) const;
};

namespace sreg {
inline constexpr RegisterRead TidX{SpecialRegister::Tid, RegisterRead::X},
    TidY{SpecialRegister::Tid, RegisterRead::Y},
    TidZ{SpecialRegister::Tid, RegisterRead::Z},
    NtidX{SpecialRegister::Ntid, RegisterRead::X},
    NtidY{SpecialRegister::Ntid, RegisterRead::Y},
    LaneId{SpecialRegister::Laneid}, WarpId{SpecialRegister::Warpid};
} // namespace sreg

/// Emits a call to `llvm.nvvm.read.ptx.sreg.*` where LLVM has one, and else a
/// canonical `mov`.
llvm::Value *readSpecialRegister(llvm::IRBuilderBase &B, RegisterRead Read);

/// What \p V reads, in either form.
std::optional<RegisterRead> matchSpecialRegister(llvm::Value &V);

} // namespace ptx2spv

#endif // PTX2SPV_IMPORT_REGISTERREAD_H
