//===- LinkageName.h - A symbol's name on the device ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_LINKAGENAME_H
#define PTX2SPV_SUPPORT_LINKAGENAME_H

#include "llvm/ADT/StringExtras.h"

namespace ptx2spv {

/// The name by which a device knows the kernel or export \p Name. Only IR has
/// names that change: the Khronos translator garbles bytes past ASCII, and PoCL
/// makes a folder of a kernel's name.
inline std::string linkageName(llvm::StringRef Name) {
  std::string Result;
  for (char C : Name)
    if (!llvm::isASCII(C) || C == '/' || C == '\0')
      Result += "_x" + llvm::toHex(llvm::StringRef(&C, 1));
    else
      Result += C;
  return Result;
}

} // namespace ptx2spv

#endif // PTX2SPV_SUPPORT_LINKAGENAME_H
