//===- DiskCache.cpp - What has been compiled, kept between runs ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DiskCache.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <fcntl.h>
#include <sys/resource.h>
#include <utime.h>

using namespace llvm;
using namespace ptx2spv::runtime;
namespace fs = sys::fs;

/// The folder may be one that has other files too.
static constexpr StringLiteral Prefix = "ptx2spv-entry-";
/// Each new entry costs a look at all of them.
static constexpr size_t MaxEntries = 8192;

std::string ptx2spv::runtime::digest(ArrayRef<StringRef> Parts) {
  BLAKE3 Hash;
  for (StringRef Part : Parts) {
    Hash.update(utostr(Part.size()) + ":");
    Hash.update(Part);
  }
  return toHex(Hash.final<20>(), /*LowerCase=*/true);
}

std::string DiskCache::pathOf(StringRef Key) const {
  return (Folder + "/" + Prefix + Key).str();
}

std::optional<std::string> DiskCache::get(StringRef Key) const {
  if (!isOn())
    return std::nullopt;
  std::string Path = pathOf(Key);
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/true,
                                    /*IsVolatile=*/true);
  if (!File)
    return std::nullopt;
  auto [Checksum, Bytes] = (*File)->getBuffer().split('\n');
  if (Checksum != digest({Key, Bytes}))
    return std::nullopt;
  // It is now the last that trim() would remove.
  utime(Path.c_str(), nullptr);
  return Bytes.str();
}

/// A write past `ulimit -f` would end the process.
static uint64_t largestFile() {
  rlimit Limit = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &Limit);
  return Limit.rlim_cur;
}

// LLVM's writeToOutput() would install signal handlers, its createUniqueFile()
// reseeds rand(), and its pruneCache() ends the process if the folder goes
// away.
void DiskCache::put(StringRef Key, StringRef Bytes) const {
  if (!isOn())
    return;
  std::string Checksum = digest({Key, Bytes}) + '\n';
  if (Checksum.size() + Bytes.size() > std::min(MaxBytes, largestFile()) ||
      fs::create_directories(Folder, /*IgnoreExisting=*/true, fs::owner_all))
    return;
  std::string Unfinished = pathOf(Key) + ".XXXXXX";
  int File = mkostemp(Unfinished.data(), O_CLOEXEC);
  if (File < 0)
    return;
  raw_fd_ostream OS(File, /*shouldClose=*/true);
  OS << Checksum << Bytes;
  OS.close();
  if (OS.has_error() || fs::rename(Unfinished, pathOf(Key)))
    std::ignore = fs::remove(Unfinished);
  OS.clear_error();
  trim();
}

/// Keeps the entries that were used last.
void DiskCache::trim() const {
  std::vector<std::tuple<sys::TimePoint<>, uint64_t, std::string>> Entries;
  std::error_code Failure;
  for (fs::directory_iterator File(Folder, Failure), End;
       !Failure && File != End; File.increment(Failure))
    if (sys::path::filename(File->path()).starts_with(Prefix))
      if (ErrorOr<fs::basic_file_status> Status = File->status())
        Entries.emplace_back(Status->getLastModificationTime(),
                             Status->getSize(), File->path());
  sort(Entries, std::greater());
  uint64_t Bytes = 0;
  for (auto [Index, Entry] : enumerate(Entries)) {
    auto &[Time, Size, Path] = Entry;
    Bytes += Size;
    if (Bytes > MaxBytes || Index >= MaxEntries)
      std::ignore = fs::remove(Path);
  }
}
