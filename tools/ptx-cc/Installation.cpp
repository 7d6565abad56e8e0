//===- Installation.cpp - Where Clang and our own files are ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Installation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace ptx2spv::cc;
using sys::path::parent_path;

/// Only the release that our plugin was built for will do.
static Expected<std::string> findClang(StringRef OwnFolder, StringRef Choice) {
  if (!Choice.empty()) {
    ErrorOr<std::string> Path = sys::findProgramByName(Choice);
    if (Path && sys::fs::can_execute(*Path))
      return *Path;
    return createStringError("cannot run '" + Choice + "'");
  }
  std::string Name = "clang-" + utostr(LLVM_VERSION_MAJOR);
  if (ErrorOr<std::string> Path = sys::findProgramByName(Name, OwnFolder))
    return *Path;
  if (sys::fs::can_execute(PTX2SPV_CLANG))
    return PTX2SPV_CLANG;
  if (ErrorOr<std::string> Path = sys::findProgramByName(Name))
    return *Path;
  return createStringError("cannot find " + Name +
                           "; install it, or name it with --clang=FILE");
}

Expected<Installation> Installation::find(const char *Argv0, StringRef Clang) {
  std::string Self =
      sys::fs::getMainExecutable(Argv0, reinterpret_cast<void *>(&findClang));
  StringRef Prefix = parent_path(parent_path(Self));

  Installation Found;
  Found.Headers = (Prefix + "/include/ptx2spv-cuda").str();
  Found.Libraries = (Prefix + "/lib/ptx2spv-cuda").str();
  Found.Plugin = Found.Libraries + "/ptx-cc-plugin.so";
  if (!sys::fs::exists(Found.Headers + "/cuda_runtime.h"))
    return createStringError("cannot find the headers in '" + Found.Headers +
                             "'");
  if (Error E = findClang(parent_path(Self), Clang).moveInto(Found.Clang))
    return E;

  // Conda's Clang compiles for a newer libstdc++ than the system may have.
  StringRef ClangPrefix = parent_path(parent_path(Found.Clang));
  if (sys::fs::exists(ClangPrefix + "/conda-meta"))
    Found.CXXLibrary = (ClangPrefix + "/lib").str();
  return Found;
}
