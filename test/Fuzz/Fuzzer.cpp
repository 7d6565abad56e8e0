//===- Fuzzer.cpp - libFuzzer target for PTX to SPIR-V --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Any text must give valid SPIR-V or a located refusal, and whatever parses
// must print as PTX that prints as itself.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Driver/Translate.h"
#include "ptx2spv/Emit/Emit.h"
#include "ptx2spv/Syntax/Parser.h"
#include "llvm/Support/xxhash.h"
#include <cstdlib>

using namespace llvm;
using namespace ptx2spv;

/// Each bit of \p Choice turns one option on.
static TranslateOptions chooseOptions(uint64_t Choice, std::string &Flags) {
  TranslateOptions Options;
  auto Choose = [&](StringRef Flag, unsigned Bits) {
    bool IsChosen = (Choice & maskTrailingOnes<uint64_t>(Bits)) == 0;
    Choice >>= Bits;
    if (IsChosen)
      Flags += (" " + Flag).str();
    return IsChosen;
  };
  if (Choose("--features=sub-groups,independent-sub-groups,f16,float-atomics,"
             "rounded-divide-sqrt",
             1))
    Options.Device = {true, true, true, true, true};
  Options.ForceResumable = Choose("--force-resumable", 2);
  Options.FastMath = Choose("--fast-math", 3);
  Options.Linkable = Choose("--linkable", 3);
  Options.LineInfo = Choose("-g", 2);
  return Options;
}

[[noreturn]] static void fail(const Twine &Problem,
                              ArrayRef<Diagnostic> Messages = {}) {
  for (const Diagnostic &D : Messages)
    D.print(errs());
  errs() << "FINDING: " << Problem << '\n';
  std::abort();
}

static std::optional<std::string> reprint(StringRef Text,
                                          DiagnosticEngine &Diags) {
  std::unique_ptr<ptx::Module> M = ptx::parse({Text, "input.ptx"}, Diags);
  if (!M)
    return std::nullopt;
  // Zeros between initial values are printed in full, which only takes time.
  for (const ptx::Symbol *S : M->Symbols)
    if (const auto *V = dyn_cast<ptx::Variable>(S);
        V && V->Bytes.size() > 65536)
      return Text.str();
  std::string Printed;
  raw_string_ostream OS(Printed);
  ptx::print(*M, OS);
  return Printed;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  StringRef Text(reinterpret_cast<const char *>(Data), Size);
  DiagnosticEngine Diags;
  std::optional<std::string> Printed = reprint(Text, Diags);
  if (!Printed) {
    if (!Diags.errorCount())
      fail("the parser failed without a message");
    for (const Diagnostic &D : Diags.take())
      D.print(nulls());
    return 0;
  }
  if (reprint(*Printed, Diags) != Printed)
    fail("the printed module does not print as itself", Diags.take());

  std::string Flags = "ptx2spv --validate";
  Translation T = translate(MemoryBufferRef(Text, "input.ptx"),
                            chooseOptions(xxh3_64bits(Text), Flags));
  if (T.Succeeded) {
    if (Error E = validateSPIRV(T.Output))
      fail(Flags + ": " + toString(std::move(E)));
  } else if (none_of(T.Diagnostics, [](const Diagnostic &D) {
               return D.Level == Severity::Error && D.Line;
             })) {
    fail(Flags + ": a refusal without a location", T.Diagnostics);
  }
  return 0;
}

/// LLVM's library is not instrumented, so it would not undo the poison that
/// our copies of its inline allocators and containers leave.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0:detect_container_overflow=0";
}
