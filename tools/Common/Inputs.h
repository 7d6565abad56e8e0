//===- Inputs.h - The modules in an input file ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TOOLS_COMMON_INPUTS_H
#define PTX2SPV_TOOLS_COMMON_INPUTS_H

#include "ptx2spv/Image/Image.h"
#include "llvm/Support/CommandLine.h"

namespace ptx2spv {

/// Files that are translated together.
struct InputModule {
  std::vector<llvm::MemoryBufferRef> refs() const;
  llvm::StringRef name() const { return Files.front()->getBufferIdentifier(); }

  std::vector<std::shared_ptr<llvm::MemoryBuffer>> Files;
  /// That of its first file, counted from 1.
  unsigned Number = 1;
  /// Known only if the input has several modules.
  std::vector<std::string> Kernels;
};

struct InputModules {
  /// Without repeats.
  std::vector<std::string> kernelNames() const;
  /// The only module, or else the only one that has all of \p Kernels.
  llvm::Expected<InputModule> choose(llvm::ArrayRef<std::string> Kernels) const;

  std::string Path;
  /// At least one.
  std::vector<InputModule> Modules;
  /// Empty if there is none.
  std::string Warning;
};

/// Adds `--sm` and `--module`, which readModules() obeys.
void addInputFlags(llvm::cl::OptionCategory &Category);

/// Whether \p Path is a regular file that holds a fatbin, an ELF file or an
/// archive.
bool isImageFile(llvm::StringRef Path);

/// The modules of such an image, less those without kernels if any has one. Any
/// other file is one module as it stands. An error names the file.
llvm::Expected<InputModules> readModules(llvm::StringRef Path);

} // namespace ptx2spv

#endif // PTX2SPV_TOOLS_COMMON_INPUTS_H
