//===- KeepPTX.cpp - Make NVIDIA's compilers leave the PTX in a cubin -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clients ask NVRTC and nvJitLink for a cubin, which carries its PTX only if it
// has line information. So where the loader binds the function that takes a
// compiler's options, it is given a stand-in that adds one. The cubin is still
// NVIDIA's own, and is right on a GPU if the client keeps it in a cache.
//
//===----------------------------------------------------------------------===//

#include "Hooks.h"
#include <algorithm>
#include <alloca.h>
#include <atomic>
#include <span>
#include <utility>

using namespace ptx2spv;

using Options = std::span<const char *const>;

static bool hasOption(Options Given, std::string_view Wanted) {
  return std::ranges::any_of(
      Given, [&](const char *Option) { return Option && Option == Wanted; });
}

namespace {
/// Debug information includes the PTX, and both at once would cause a warning.
struct NVRTC {
  static constexpr const char *Extra = "--ptxas-options=-lineinfo";
  static bool needsExtra(Options Given) {
    return !hasOption(Given, "-G") && !hasOption(Given, "--device-debug");
  }
};

struct JitLink {
  static constexpr const char *Extra = "-lineinfo";
  static bool needsExtra(Options Given) { return !hasOption(Given, "-g"); }
};

/// nvrtcCompileProgram and nvJitLinkCreate are called alike.
using TakesOptions = int (*)(void *Handle, int Count, const char *const *List);

/// A process may have several releases of a compiler, and nvJitLink has an
/// entry point for each minor version. Each needs a stand-in of its own.
template <typename Compiler> class StandIns {
  static constexpr size_t Capacity = 32;
  static constexpr int MostOptions = 1 << 14;
  static inline std::atomic<TakesOptions> Originals[Capacity];

  template <size_t Slot>
  static int call(void *Handle, int Count, const char *const *List) {
    TakesOptions Original = Originals[Slot];
    if (Count < 0 || Count > MostOptions || (Count && !List) ||
        !Compiler::needsExtra(Options(List, Count)))
      return Original(Handle, Count, List);
    // Our copy of the C library does not know this thread, so avoid its heap.
    auto **Longer =
        static_cast<const char **>(alloca((Count + 1) * sizeof(char *)));
    *std::copy_n(List, Count, Longer) = Compiler::Extra;
    return Original(Handle, Count + 1, Longer);
  }

  template <size_t... Slots>
  static TakesOptions wrap(TakesOptions Original,
                           std::index_sequence<Slots...>) {
    static constexpr TakesOptions Calls[] = {call<Slots>...};
    for (size_t Slot = 0; Slot != Capacity; ++Slot) {
      TakesOptions Held = nullptr;
      if (Originals[Slot].compare_exchange_strong(Held, Original) ||
          Held == Original)
        return Calls[Slot];
    }
    return Original;
  }

public:
  static uintptr_t wrap(uintptr_t Address) {
    return reinterpret_cast<uintptr_t>(
        wrap(reinterpret_cast<TakesOptions>(Address),
             std::make_index_sequence<Capacity>()));
  }
};
} // namespace

bool loader::isCompiler(const link_map &Library) {
  std::string_view File = fileOf(Library.l_name);
  return File.starts_with("libnvrtc") || File.starts_with("libnvJitLink");
}

uintptr_t loader::bindKeepingPTX(std::string_view Name, uintptr_t Address) {
  if (Name == "nvrtcCompileProgram")
    return StandIns<NVRTC>::wrap(Address);
  if (Name == "nvJitLinkCreate" || Name.starts_with("__nvJitLinkCreate_"))
    return StandIns<JitLink>::wrap(Address);
  return Address;
}
