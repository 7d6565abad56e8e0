//===- Search.cpp - Which file the loader takes for a library -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Hooks.h"
#include <alloca.h>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <span>
#include <unistd.h>

using namespace ptx2spv::loader;

/// Our library of this file name, if there is one. The loader holds its lock,
/// and is done with one answer before it asks again.
static char *findStandIn(const char *FileName) {
  static char Path[PATH_MAX];
  static Dl_info Self;
  if (strncmp(FileName, "libcuda", strlen("libcuda")) != 0)
    return nullptr;
  if (!Self.dli_fname && !dladdr(Path, &Self))
    return nullptr;
  int FolderSize = fileOf(Self.dli_fname) - Self.dli_fname;
  snprintf(Path, sizeof(Path), "%.*s%s", FolderSize, Self.dli_fname, FileName);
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
                                       : findStandIn(fileOf(Name));
}
