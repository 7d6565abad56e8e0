//===- StaticTLS.cpp - Room for the thread-local variables of libraries ---===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With any hooks, glibc sizes each thread's static TLS before it has seen the
// program's libraries. One that needs much, as rustc's and GCC's libtsan do,
// then fails to load. A tunable adds room, but takes it from every stack, so it
// is set only for a program that cannot start without it.
//
//===----------------------------------------------------------------------===//

#include "Hooks.h"
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <span>
#include <sys/auxv.h>
#include <unistd.h>

using namespace ptx2spv;

/// About half of what glibc leaves spare by itself.
static constexpr size_t SpareBytes = 1024;
static constexpr std::string_view Tunable = "glibc.rtld.optional_static_tls=";

static char **Arguments;

[[gnu::constructor]] static void keepArguments(int, char **Given) {
  Arguments = Given;
}

static bool hasStaticTLS(const link_map &Library) {
  for (const Elf64_Dyn *Entry = Library.l_ld; Entry && Entry->d_tag; ++Entry)
    if (Entry->d_tag == DT_FLAGS)
      return Entry->d_un.d_val & DF_STATIC_TLS;
  return false;
}

static size_t staticTLSBytes(const link_map &Library) {
  Dl_info Mapped;
  // The program itself has no name, and has been counted.
  if (!*Library.l_name || !hasStaticTLS(Library) ||
      !dladdr(Library.l_ld, &Mapped))
    return 0;
  const auto *Start = static_cast<const char *>(Mapped.dli_fbase);
  const auto &Header = *reinterpret_cast<const Elf64_Ehdr *>(Start);
  for (const Elf64_Phdr &Segment :
       std::span(reinterpret_cast<const Elf64_Phdr *>(Start + Header.e_phoff),
                 Header.e_phnum))
    if (Segment.p_type == PT_TLS)
      return Segment.p_memsz + Segment.p_align;
  return 0;
}

/// The last setting is the one that counts.
static size_t roomIn(const char *Tunables) {
  size_t At = std::string_view(Tunables).rfind(Tunable);
  return At == std::string_view::npos
             ? 0
             : strtoul(Tunables + At + Tunable.size(), nullptr, 0);
}

void loader::makeRoomForTLS(const link_map &Library) {
  static size_t Needed = 0;
  Needed += staticTLSBytes(Library);
  // A loader that was run as a command has no base, and has lost arguments.
  if (Needed <= SpareBytes || !getauxval(AT_BASE))
    return;
  const char *Old = getenv("GLIBC_TUNABLES");
  if (Old && roomIn(Old) >= Needed)
    return;
  char *New = nullptr;
  static char Program[PATH_MAX];
  if (asprintf(&New, "%s%s%.*s%zu", Old ? Old : "", Old ? ":" : "",
               int(Tunable.size()), Tunable.data(),
               Needed + 2 * SpareBytes) > 0 &&
      realpath("/proc/self/exe", Program) && !setenv("GLIBC_TUNABLES", New, 1))
    execv(Program, Arguments);
}
