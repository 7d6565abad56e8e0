//===- OutputFiles.cpp - Writing results safely ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Support/OutputFiles.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"
#include <csignal>
#include <filesystem>
#include <map>
#include <mutex>
#include <random>
#include <unistd.h>

using namespace llvm;
using namespace ptx2spv;
namespace fs = llvm::sys::fs;

namespace {

/// What a path leads to.
struct Destination {
  /// Not a symbolic link, as renaming onto one would replace the link.
  std::filesystem::path Path;
  /// One of this process's descriptors. To open it by name would start a second
  /// stream at the beginning of its file.
  std::optional<int> Descriptor;
  fs::file_status Status;

  Destination(StringRef Name, int StandardStream);

  /// A stream or a device cannot be renamed over.
  bool isReplaced() const {
    return !Descriptor && (!exists(Status) || is_regular_file(Status));
  }
  std::string folder() const { return Path.parent_path(); }

  /// A file, or a folder and the name that a new file will have in it.
  using Identity = std::pair<fs::UniqueID, std::string>;
  /// None where nothing is stored.
  std::optional<Identity> identity() const;
};

/// A file that is removed unless it is renamed. LLVM's TempFile would replace
/// each `%` in the name of the folder.
struct Replacement {
  std::string Temporary;
  std::string Target;
  StringRef Name;
};

} // namespace

Destination::Destination(StringRef Name, int StandardStream)
    : Path(std::filesystem::path(".") / Name.str()) {
  constexpr unsigned MaxLinks = 40;
  if (Name == "-")
    Descriptor = StandardStream;
  for (unsigned Links = 0; !Descriptor && Links != MaxLinks; ++Links) {
    if (int Number; to_integer(Path.filename().native(), Number, 10) &&
                    (fs::equivalent(folder(), "/proc/self/fd") ||
                     fs::equivalent(folder(), "/proc/thread-self/fd")))
      Descriptor = Number;
    std::error_code NoLink;
    std::filesystem::path Next = std::filesystem::read_symlink(Path, NoLink);
    if (NoLink)
      break;
    Path = Path.parent_path() / Next;
  }
  std::ignore =
      Descriptor ? fs::status(*Descriptor, Status) : fs::status(Name, Status);
}

std::optional<Destination::Identity> Destination::identity() const {
  if (is_regular_file(Status))
    return Identity(Status.getUniqueID(), "");
  fs::UniqueID Folder;
  if (!isReplaced() || fs::getUniqueID(folder(), Folder))
    return std::nullopt;
  return Identity(Folder, Path.filename());
}

static std::string describe(StringRef Name, StringRef StandardStream) {
  return Name == "-" ? StandardStream.str() : ("'" + Name + "'").str();
}

Error ptx2spv::checkOutputs(ArrayRef<std::string> Inputs,
                            ArrayRef<std::string> Outputs) {
  std::map<Destination::Identity, StringRef> Read;
  for (StringRef Input : Inputs)
    if (Destination From(Input, STDIN_FILENO); is_regular_file(From.Status))
      Read.emplace(*From.identity(), Input);

  std::map<Destination::Identity, std::pair<StringRef, std::optional<int>>>
      Written;
  for (StringRef Output : Outputs) {
    Destination To(Output, STDOUT_FILENO);
    std::optional<Destination::Identity> File = To.identity();
    if (!File)
      continue;
    std::string Name = describe(Output, "standard output");
    if (auto Input = Read.find(*File); Input != Read.end())
      return createStringError(describe(Input->second, "standard input") +
                               " would be overwritten by " + Name);
    auto [Other, IsNew] = Written.try_emplace(*File, Output, To.Descriptor);
    auto [OtherOutput, OtherDescriptor] = Other->second;
    // On one stream, an output follows the other.
    if (!IsNew && (!To.Descriptor || To.Descriptor != OtherDescriptor))
      return createStringError("the outputs " +
                               describe(OtherOutput, "standard output") +
                               " and " + Name + " are the same file");
  }
  return Error::success();
}

static std::error_code write(int File, StringRef Contents) {
  raw_fd_ostream OS(File, /*shouldClose=*/false);
  OS << Contents;
  OS.flush();
  std::error_code Failure = OS.error();
  OS.clear_error();
  return Failure;
}

/// The stream would leave a file open that got the number of a closed standard
/// output, and the next output would then go there.
static std::error_code writeAndClose(int File, StringRef Contents) {
  std::error_code Failure = write(File, Contents);
  std::error_code Closing = fs::closeFile(File);
  return Failure ? Failure : Closing;
}

static std::error_code writeInPlace(const OutputFile &File,
                                    const Destination &To) {
  if (To.Descriptor)
    return write(*To.Descriptor, File.Contents);
  int Device = -1;
  if (std::error_code Failure = fs::openFileForWrite(File.Path, Device))
    return Failure;
  return writeAndClose(Device, File.Contents);
}

static std::error_code writeBeside(const OutputFile &File,
                                   const Destination &To,
                                   SmallVectorImpl<Replacement> &Pending) {
  // A rename would also replace a protected file, or a circle of links.
  if (To.Status.type() != fs::file_type::file_not_found)
    if (std::error_code Failure = fs::access(File.Path, fs::AccessMode::Write))
      return Failure;
  std::random_device Random;
  std::string Temporary = To.folder() + "/.ptx2spv-" + utohexstr(Random()) +
                          utohexstr(Random()) + ".tmp";
  // Others may read the new file only if they could read the old one.
  unsigned Mode = exists(To.Status) ? To.Status.permissions() & fs::all_all
                                    : fs::all_read | fs::all_write;
  int New = -1;
  if (std::error_code Failure = fs::openFileForWrite(
          Temporary, New, fs::CD_CreateNew, fs::OF_None, Mode))
    return Failure;
  sys::RemoveFileOnSignal(Temporary);
  // Past `ulimit -f` the write is to fail, and LLVM would report a crash.
  signal(SIGXFSZ, SIG_IGN);
  Pending.push_back({Temporary, To.Path, File.Path});
  return writeAndClose(New, File.Contents);
}

Error ptx2spv::writeFiles(ArrayRef<OutputFile> Files) {
  // Temporary files are listed in state that the whole process shares.
  static std::mutex Writing;
  std::scoped_lock Lock(Writing);
  SmallVector<Replacement, 2> Pending;
  auto CleanUp = make_scope_exit([&] {
    for (const Replacement &R : Pending) {
      std::ignore = fs::remove(R.Temporary);
      sys::DontRemoveFileOnSignal(R.Temporary);
    }
  });

  // What goes to a stream cannot be taken back, so it comes second.
  for (bool Replaces : {true, false})
    for (const OutputFile &File : Files)
      if (Destination To(File.Path, STDOUT_FILENO); To.isReplaced() == Replaces)
        if (std::error_code Failure = Replaces ? writeBeside(File, To, Pending)
                                               : writeInPlace(File, To))
          return createFileError(File.Path, Failure);
  for (const Replacement &R : Pending)
    if (std::error_code Failure = fs::rename(R.Temporary, R.Target))
      return createFileError(R.Name, Failure);
  return Error::success();
}
