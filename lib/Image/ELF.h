//===- ELF.h - The sections of a cubin or a host's file ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's own reader is in a library that needs most of LLVM, which cannot come
// along into other people's processes.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_IMAGE_ELF_H
#define PTX2SPV_LIB_IMAGE_ELF_H

#include "llvm/Object/ELFTypes.h"

namespace ptx2spv::image {

inline constexpr llvm::StringLiteral ELFMagic = "\177ELF";

class ELFFile {
public:
  using Header = llvm::object::ELF64LE::Ehdr;
  using Section = llvm::object::ELF64LE::Shdr;

  static llvm::Expected<ELFFile> open(llvm::StringRef Bytes);

  /// How far the file at \p Start reaches, according to its headers.
  static uint64_t sizeAt(const char *Start);

  bool isCubin() const { return Head->e_machine == llvm::ELF::EM_CUDA; }
  bool isObject() const { return Head->e_type == llvm::ELF::ET_REL; }
  llvm::ArrayRef<Section> sections() const { return Sections; }

  /// The start of the name, which is enough to tell ours from others.
  llvm::StringRef nameOf(const Section &S) const;
  /// Null if there is none.
  const Section *findSection(llvm::StringRef Name) const;

  /// Each section may be read once. Reading more than the file has is refused,
  /// so that sections that overlap cannot multiply the work.
  llvm::Expected<llvm::StringRef> read(const Section &S);

  /// The 64-bit words of \p S, with pointers to local symbols filled in: as
  /// addresses, or in an object as offsets into the symbol's section.
  llvm::Expected<std::vector<uint64_t>> readRelocated(const Section &S);

private:
  llvm::StringRef Bytes;
  const Header *Head = nullptr;
  llvm::ArrayRef<Section> Sections;
  llvm::StringRef Names;
  uint64_t BytesRead = 0;
};

} // namespace ptx2spv::image

#endif // PTX2SPV_LIB_IMAGE_ELF_H
