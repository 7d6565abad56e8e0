//===- Textures.h - Arrays as textures and surfaces -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TOOLS_PTX_RUN_TEXTURES_H
#define PTX2SPV_TOOLS_PTX_RUN_TEXTURES_H

#include "Value.h"

namespace ptx2spv {

/// Describes \p Texels as \p Words say, as in `texture,linear,channels=4`. The
/// addresses are left for when the texels have one.
llvm::Expected<TextureDescriptor> describeTexture(llvm::StringRef Words,
                                                  const HostValue &Texels);

// A device's rows are aligned, and those of a NumPy array are not.
std::string padRows(const HostValue &Texels);
std::string trimRows(const HostValue &Texels, llvm::StringRef Padded);

} // namespace ptx2spv

#endif // PTX2SPV_TOOLS_PTX_RUN_TEXTURES_H
