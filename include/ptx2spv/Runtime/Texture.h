//===- Texture.h - Textures, samplers and surfaces --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_RUNTIME_TEXTURE_H
#define PTX2SPV_RUNTIME_TEXTURE_H

#include "ptx2spv/Runtime/Context.h"
#include "ptx2spv/Support/TextureDescriptor.h"

namespace ptx2spv::runtime {

/// A descriptor in device memory. It does not own the texels. A kernel that is
/// passed the handle is translated for the descriptor's mode.
class Texture {
public:
  static llvm::Expected<Texture> create(const Context &Owner,
                                        const TextureDescriptor &Description);

  Address handle() const { return Descriptor->address(); }

private:
  std::shared_ptr<const Buffer> Descriptor;
};

/// Fails if kernels on that device could not read such a texture.
llvm::Error checkTexture(const Context &Owner, const TextureDescriptor &D);

/// The bytes of a descriptor, as a variable or a buffer holds them.
inline llvm::StringRef bytesOf(const TextureDescriptor &D) {
  return {reinterpret_cast<const char *>(&D), sizeof(D)};
}

/// Places each level of \p D after the one before, from \p Start on, with the
/// shortest rows that are aligned. Returns the size of them all.
uint64_t packImages(TextureDescriptor &D, Address Start);

/// Makes \p Colour the border of \p D, whose format must be set. For a format
/// of integers, it holds their bits, as in CUDA.
void setBorder(TextureDescriptor &D, llvm::ArrayRef<float> Colour);

} // namespace ptx2spv::runtime

#endif // PTX2SPV_RUNTIME_TEXTURE_H
