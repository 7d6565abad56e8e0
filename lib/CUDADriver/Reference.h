//===- Reference.h - Texture and surface references -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDADRIVER_REFERENCE_H
#define PTX2SPV_LIB_CUDADRIVER_REFERENCE_H

#include "Bindings.h"
#include "ptx2spv/Support/TextureDescriptor.h"

namespace ptx2spv::cuda {

class Context;

class TextureReference
    : public Handled<TextureReference, CUtexref, CUDA_ERROR_INVALID_VALUE> {
public:
  /// It starts with the properties that its variable was \p Declared with.
  explicit TextureReference(const TextureDescriptor &Declared);

  /// Fails if its properties do not suit what it is bound to.
  CUresult describe(TextureDescriptor &D) const;

  /// Only one that the program has made itself has this. No kernel can use it.
  CUcontext Owner = nullptr;
  std::optional<CUDA_RESOURCE_DESC> Resource;
  /// How far the start of a line was moved back to align it.
  size_t Skipped = 0;
  CUarray_format Format = CU_AD_FORMAT_FLOAT;
  unsigned Channels = 1;
  CUDA_TEXTURE_DESC Sampling = {};
  /// The axes that keep a mode which PTX can declare and the API cannot name.
  bool ClampsAsOpenGL[3] = {};
  /// It says nothing of sampling.
  TextureDescriptor Layout;
};

class SurfaceReference
    : public Handled<SurfaceReference, CUsurfref, CUDA_ERROR_INVALID_VALUE> {
public:
  explicit SurfaceReference(const TextureDescriptor &Declared)
      : Layout(Declared) {}

  CUarray Bound = nullptr;
  TextureDescriptor Layout;
};

/// The references of a module that the program has asked for, by address.
struct References {
  CUresult describe(Bindings &Result) const;

  std::map<Address, std::shared_ptr<TextureReference>> Textures;
  std::map<Address, std::shared_ptr<SurfaceReference>> Surfaces;
};

void destroyReferencesOf(const Context &C);

} // namespace ptx2spv::cuda

#endif // PTX2SPV_LIB_CUDADRIVER_REFERENCE_H
