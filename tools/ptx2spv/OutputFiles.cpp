//===- OutputFiles.cpp - Writing results safely ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OutputFiles.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace ptx2spv;

static Error write(raw_fd_ostream &OS, const OutputFile &File) {
  OS << File.Contents;
  OS.flush();
  std::error_code Failure = OS.error();
  OS.clear_error();
  return Failure ? createFileError(File.Path, Failure) : Error::success();
}

/// Writes the first file, then the others, and only then renames the first.
Error ptx2spv::writeFiles(ArrayRef<OutputFile> Files) {
  if (Files.empty())
    return Error::success();
  const OutputFile &File = Files.front();

  // A stream or a device cannot be renamed over.
  if (File.Path == "-" ||
      (sys::fs::exists(File.Path) && !sys::fs::is_regular_file(File.Path))) {
    std::error_code Failure;
    raw_fd_ostream OS(File.Path, Failure);
    if (Failure)
      return createFileError(File.Path, Failure);
    if (Error E = write(OS, File))
      return E;
    return writeFiles(Files.drop_front());
  }

  // Renaming onto a symbolic link would replace the link, not its file.
  SmallString<128> Target;
  if (sys::fs::real_path(File.Path, Target))
    Target = File.Path;
  Expected<sys::fs::TempFile> Temporary =
      sys::fs::TempFile::create(Target + ".%%%%%%.tmp");
  if (!Temporary)
    return createFileError(File.Path, Temporary.takeError());
  raw_fd_ostream OS(Temporary->FD, /*shouldClose=*/false);
  Error E = write(OS, File);
  if (!E)
    E = writeFiles(Files.drop_front());
  if (E)
    return joinErrors(std::move(E), Temporary->discard());
  return Temporary->keep(Target);
}
