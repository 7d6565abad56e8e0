//===- Builder.h - Images for tests -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These spell out each format by its offsets, and share nothing with the
// library that reads them.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TEST_IMAGE_BUILDER_H
#define PTX2SPV_TEST_IMAGE_BUILDER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/BinaryFormat/ELF.h"
#include <map>
#include <string>

namespace ptx2spv::image::test {

/// A module whose kernel \p Name stores \p Value through its one parameter.
std::string storing(llvm::StringRef Name, unsigned Value);

/// Overwrites \p Size bytes with a little-endian number.
void poke(std::string &Bytes, size_t Offset, size_t Size, uint64_t Value);

inline constexpr unsigned PTXKind = 1, CubinKind = 2, LTOKind = 8;
inline constexpr uint64_t LZ4 = 0x2000, Zstd = 0x8000, SuffixA = 0x100000,
                          SuffixF = 0x200000;

std::string entry(unsigned Kind, unsigned SM, llvm::StringRef Payload,
                  uint64_t Flags = 0);
std::string fatbin(llvm::ArrayRef<std::string> Entries);

struct Section {
  std::string Name;
  std::string Bytes;
  uint64_t Address = 0;
  uint32_t Type = llvm::ELF::SHT_PROGBITS;
  uint32_t Info = 0;
};

/// Section 0 is null and section 1 has the names, so these start at 2. Their
/// table ends the file.
std::string elf(llvm::ArrayRef<Section> Sections,
                uint16_t Type = llvm::ELF::ET_REL,
                uint16_t Machine = llvm::ELF::EM_X86_64);

/// As ptxas and nvlink make one: it carries each of \p PTX.
std::string cubin(llvm::ArrayRef<std::string> PTX);

/// A program or object with \p Whole and then \p Linked in `.nv_fatbin`, and
/// the device linker's wrapper for \p Linked.
std::string deviceLinked(uint16_t Type, const std::string &Whole,
                         const std::string &Relocatable,
                         const std::string &Linked);

/// In GNU's format, from each member's name and bytes.
std::string archive(const std::map<std::string, std::string> &Members);

/// One image of each sort, by file name.
std::map<std::string, std::string> samples();

} // namespace ptx2spv::image::test

#endif // PTX2SPV_TEST_IMAGE_BUILDER_H
