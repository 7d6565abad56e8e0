//===- InMemory.cpp - Images that come without a size ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ELF.h"
#include "Fatbin.h"
#include "ptx2spv/Support/Limits.h"
#include <cstring>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::image;

/// No magic number has a NUL, so this stays inside even a short text.
static StringRef magicAt(const char *Start) {
  return {Start, strnlen(Start, sizeof(uint32_t))};
}

static StringRef imageAt(const char *Start) {
  if (!Start)
    return "";
  if (magicAt(Start) == FatbinMagic)
    return {Start, Fatbin::sizeAt(Start)};
  if (magicAt(Start) == ELFMagic)
    return {Start, ELFFile::sizeAt(Start)};
  return {Start, strnlen(Start, limits::InputSize + 1)};
}

/// A damaged image counts as having PTX, so that its damage is reported.
static bool lacksPTXEntry(StringRef Image) {
  if (!Image.starts_with(FatbinMagic))
    return false;
  std::optional<Fatbin> Read = expectedToOptional(Fatbin::read(Image));
  return Read && Read->choose(FatbinEntry::PTX, {}).empty();
}

static bool isWrapper(const char *Start) {
  return Start && magicAt(Start).size() == sizeof(uint32_t) &&
         support::endian::read32le(Start) == FatbinWrapper::Signature;
}

std::vector<StringRef> image::imagesAt(const void *Start) {
  const auto *Bytes = static_cast<const char *>(Start);
  if (!isWrapper(Bytes))
    return {imageAt(Bytes)};

  FatbinWrapper Wrapper = {};
  std::memcpy(&Wrapper, Start, sizeof(Wrapper));
  std::vector<StringRef> Parts;
  if (Wrapper.Version == FatbinWrapper::Linked)
    for (const char *const *Part = Wrapper.Parts; Part && *Part; ++Part)
      Parts.push_back(imageAt(*Part));
  // The linked cubin may carry PTX where its parts are only LTO-IR.
  if (all_of(Parts, lacksPTXEntry))
    return {imageAt(Wrapper.Image)};
  return Parts;
}
