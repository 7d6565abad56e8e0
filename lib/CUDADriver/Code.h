//===- Code.h - The PTX of a module, a library or a link --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDADRIVER_CODE_H
#define PTX2SPV_LIB_CUDADRIVER_CODE_H

#include "Device.h"
#include "ptx2spv/Image/Image.h"

namespace ptx2spv::cuda {

/// The options of a call that compiles. Those that tune a GPU's compiler mean
/// nothing here.
class JitOptions {
public:
  CUresult take(unsigned Count, CUjit_option *Names, void **Values);
  /// Writes the logs that the program has asked for, and gives the code of \p
  /// E.
  CUresult report(llvm::Error E) const;

private:
  void **valueOf(CUjit_option Name) const;
  void writeLog(CUjit_option Buffer, CUjit_option Size,
                llvm::StringRef Text) const;

  std::vector<CUjit_option> Names;
  /// The program's array, which takes results too.
  void **Values = nullptr;
  std::map<CUjit_option, size_t> Sizes;
  std::chrono::steady_clock::time_point Start;
};

/// Files of PTX that make one module. All that may take long lets go of the
/// library's lock.
class Code {
public:
  llvm::Error add(llvm::MemoryBufferRef Image);
  /// For an image that the program gives without a size.
  llvm::Error addAt(const void *Image);
  llvm::Error addFile(llvm::StringRef Path);

  llvm::Expected<runtime::Program> parse(size_t HeapBytes) const;
  std::string toFatbin() const;

  bool mayUseHeap() const { return mentions("malloc"); }
  bool mayBeManaged() const { return mentions(".managed"); }

private:
  bool mentions(llvm::StringRef Word) const;

  std::vector<std::shared_ptr<llvm::MemoryBuffer>> Files;
};

} // namespace ptx2spv::cuda

#endif // PTX2SPV_LIB_CUDADRIVER_CODE_H
