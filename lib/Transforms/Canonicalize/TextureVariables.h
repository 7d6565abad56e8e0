//===- TextureVariables.h - Textures as variables of IR ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_TEXTUREVARIABLES_H
#define PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_TEXTUREVARIABLES_H

namespace llvm {
class Module;
} // namespace llvm

namespace ptx2spv {

/// Makes each variable that is annotated as a texture, sampler or surface hold
/// its descriptor, as one of PTX does. This must come before the layout.
void defineTextureVariables(llvm::Module &M);

} // namespace ptx2spv

#endif // PTX2SPV_LIB_TRANSFORMS_CANONICALIZE_TEXTUREVARIABLES_H
