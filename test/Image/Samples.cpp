//===- Samples.cpp - Write sample images into a folder --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Builder.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

int main(int Argc, char **Argv) {
  ExitOnError ExitOnErr("ptx2spv-image-samples: ");
  if (Argc != 2)
    ExitOnErr(createStringError("expected a folder"));
  std::string Folder = std::string(Argv[1]) + "/";
  ExitOnErr(errorCodeToError(sys::fs::create_directories(Folder)));
  for (const auto &[Name, Bytes] : ptx2spv::image::test::samples())
    ExitOnErr(writeToOutput(Folder + Name, [&](raw_ostream &OS) {
      OS << Bytes;
      return Error::success();
    }));
}
