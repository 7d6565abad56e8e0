//===- Hooks.h - What ptx-exec has the loader do ----------------*- C++ -*-===//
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
// The hooks live apart from the process, with their own copy of the C library
// and no other library.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDASTANDINS_HOOKS_H
#define PTX2SPV_LIB_CUDASTANDINS_HOOKS_H

#include <link.h>
#include <string_view>

namespace ptx2spv::loader {

/// The last part of \p Path. Valgrind finds fault with the C library's function
/// for this, until its own helpers are loaded.
inline const char *fileOf(const char *Path) {
  const char *File = Path;
  for (; *Path; ++Path)
    if (*Path == '/')
      File = Path + 1;
  return File;
}

/// The path to load when \p Asker wants the library \p Name, or null to search
/// as usual. It lasts until the next call.
char *findReplacement(const char *Name, link_map *Asker);

/// Whether \p Library has a function that bindKeepingPTX() replaces.
bool isCompiler(const link_map &Library);
/// What to call for the function \p Name, which is at \p Address.
uintptr_t bindKeepingPTX(std::string_view Name, uintptr_t Address);

/// Starts the program again if that makes room for the thread-local variables
/// of \p Library. None of the program may have run yet.
void makeRoomForTLS(const link_map &Library);

} // namespace ptx2spv::loader

#endif // PTX2SPV_LIB_CUDASTANDINS_HOOKS_H
