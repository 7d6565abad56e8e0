//===- Search.cpp - Which file the loader takes for a library -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Hooks.h"
#include <algorithm>
#include <alloca.h>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <span>
#include <unistd.h>

using namespace ptx2spv::loader;

/// The file name that we have for the library \p Name, if it is CUDA's.
static std::string_view standInFor(const char *Name) {
  constexpr std::string_view Runtime = "libcudart.so.";
  std::string_view File = fileOf(Name);
  if (File.starts_with("libcuda.so"))
    return "libcuda.so.1";
  if (!File.starts_with("libcudart.so"))
    return {};
  // A toolkit's libcudart.so is a link to its own version, whose layouts the
  // program expects.
  static char Target[PATH_MAX];
  if (File.data() != Name && realpath(Name, Target) &&
      std::string_view(fileOf(Target)).starts_with(Runtime))
    File = fileOf(Target);
  size_t MajorEnd = File.find('.', Runtime.size());
  return {File.data(), std::min(MajorEnd, File.size())};
}

/// Our library for \p Name, if there is one. The loader holds its lock, and is
/// done with one answer before it asks again.
static char *findStandIn(const char *Name) {
  static char Path[PATH_MAX];
  static Dl_info Self;
  std::string_view File = standInFor(Name);
  if (File.empty())
    return nullptr;
  if (!Self.dli_fname && !dladdr(Path, &Self))
    return nullptr;
  int FolderSize = fileOf(Self.dli_fname) - Self.dli_fname;
  snprintf(Path, sizeof(Path), "%.*s%.*s", FolderSize, Self.dli_fname,
           int(File.size()), File.data());
  return access(Path, R_OK) == 0 ? Path : nullptr;
}

static constexpr char CXXLibrary[] = "libstdc++.so.6";

/// Writes into \p Path the file that \p Asker would get for the C++ library.
static bool findOwnCXXLibrary(link_map *Asker, char *Path) {
  Dl_serinfo Sizes;
  if (dlinfo(Asker, RTLD_DI_SERINFOSIZE, &Sizes))
    return false;
  auto *Search = static_cast<Dl_serinfo *>(alloca(Sizes.dls_size));
  *Search = Sizes;
  if (dlinfo(Asker, RTLD_DI_SERINFO, Search))
    return false;
  for (const Dl_serpath &Folder :
       std::span(&Search->dls_serpath[0], Search->dls_cnt)) {
    static char Link[PATH_MAX];
    snprintf(Link, sizeof(Link), "%s/%s", Folder.dls_name, CXXLibrary);
    if (realpath(Link, Path))
      return true;
  }
  return false;
}

/// The C++ library of ptx-exec, if \p Asker would get an older one. A file's
/// own name has its version, as in libstdc++.so.6.0.30.
static char *findNewerCXXLibrary(link_map *Asker) {
  static char Theirs[PATH_MAX];
  char *Ours = getenv("PTX2SPV_LIBSTDCXX");
  if (!Ours || !findOwnCXXLibrary(Asker, Theirs))
    return nullptr;
  bool HasVersion = strlen(fileOf(Theirs)) > strlen(CXXLibrary);
  return HasVersion && strverscmp(fileOf(Theirs), fileOf(Ours)) < 0 ? Ours
                                                                    : nullptr;
}

char *ptx2spv::loader::findReplacement(const char *Name, link_map *Asker) {
  return strcmp(Name, CXXLibrary) == 0 ? findNewerCXXLibrary(Asker)
                                       : findStandIn(Name);
}
