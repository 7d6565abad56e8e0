//===- Search.cpp - Which file the loader takes for a library -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LD_LIBRARY_PATH loses to an RPATH and to a full path, which is how wheels and
// conda packages find NVIDIA's libraries. LD_PRELOAD would load ours into every
// process, and ahead of a sanitizer. So ptx-exec uses the loader's own hooks,
// from rtld-audit(7), which act only when a process asks for such a library.
//
// The hooks live apart from the process, with the C library alone.
//
//===----------------------------------------------------------------------===//

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

/// Our library of this file name, if there is one. The loader holds its lock,
/// and is done with one answer before it asks again.
static char *findStandIn(const char *FileName) {
  static char Path[PATH_MAX];
  static Dl_info Self;
  if (strncmp(FileName, "libcuda", strlen("libcuda")) != 0)
    return nullptr;
  if (!Self.dli_fname && !dladdr(Path, &Self))
    return nullptr;
  int FolderSize = basename(Self.dli_fname) - Self.dli_fname;
  snprintf(Path, sizeof(Path), "%.*s%s", FolderSize, Self.dli_fname, FileName);
  return access(Path, R_OK) == 0 ? Path : nullptr;
}

/// The C++ library of ptx-exec, if \p Path leads to an older one. The file's
/// own name has the version, as in libstdc++.so.6.0.30.
static char *findNewerCXXLibrary(const char *Path) {
  constexpr char Soname[] = "libstdc++.so.6";
  if (strcmp(basename(Path), Soname) != 0 || !strchr(Path, '/'))
    return nullptr;
  static char Theirs[PATH_MAX];
  char *Ours = getenv("PTX2SPV_LIBSTDCXX");
  if (!Ours || !realpath(Path, Theirs))
    return nullptr;
  bool HasVersion = strlen(basename(Theirs)) > strlen(Soname);
  return HasVersion && strverscmp(basename(Theirs), basename(Ours)) < 0
             ? Ours
             : nullptr;
}

// NOLINTBEGIN(readability-identifier-naming)
unsigned la_version(unsigned Version) {
  return Version < LAV_CURRENT ? Version : LAV_CURRENT;
}

/// Gets the name that was asked for, and then each path that will be tried.
char *la_objsearch(const char *Name, uintptr_t *, unsigned Stage) {
  char *Instead = Stage == LA_SER_ORIG ? findStandIn(basename(Name)) : nullptr;
  if (!Instead)
    Instead = findNewerCXXLibrary(Name);
  return Instead ? Instead : const_cast<char *>(Name);
}
// NOLINTEND(readability-identifier-naming)
