//===- Hooks.cpp - What ptx-exec has the loader do ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Hooks.h"
#include <algorithm>
#include <bit>

using namespace ptx2spv::loader;

/// Until the libraries that the program is linked with are all there.
static bool IsStarting = true;

// NOLINTBEGIN(readability-identifier-naming)
unsigned la_version(unsigned Version) {
  return std::min<unsigned>(Version, LAV_CURRENT);
}

void la_activity(uintptr_t *, unsigned Change) {
  if (Change == LA_ACT_CONSISTENT)
    IsStarting = false;
}

/// Gets the name that was asked for, and then each path that will be tried. If
/// we changed one of those, glibc would still give debuggers the old one.
char *la_objsearch(const char *Name, uintptr_t *Asker, unsigned Stage) {
  char *Instead = Stage == LA_SER_ORIG
                      ? findReplacement(Name, std::bit_cast<link_map *>(*Asker))
                      : nullptr;
  return Instead ? Instead : const_cast<char *>(Name);
}

unsigned la_objopen(link_map *Library, Lmid_t, uintptr_t *) {
  if (IsStarting)
    makeRoomForTLS(*Library);
  return isCompiler(*Library) ? LA_FLG_BINDTO : LA_FLG_BINDFROM;
}

uintptr_t la_symbind64(Elf64_Sym *Symbol, unsigned, uintptr_t *, uintptr_t *,
                       unsigned *, const char *Name) {
  return bindKeepingPTX(Name, Symbol->st_value);
}
// NOLINTEND(readability-identifier-naming)
