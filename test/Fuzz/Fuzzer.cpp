//===- Fuzzer.cpp - What must hold for any input --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Any input must give valid SPIR-V or a refusal, which for PTX is located, and
// whatever PTX parses must print as PTX that prints as itself.
//
//===----------------------------------------------------------------------===//

#include "Fuzzer.h"
#include "ptx2spv/Driver/Translate.h"
#include "ptx2spv/Emit/Emit.h"
#include "ptx2spv/Syntax/Parser.h"
#include "llvm/ADT/StringExtras.h"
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
    Options.Device = Features{true, true, true, true, true};
  Options.ForceResumable = Choose("--force-resumable", 2);
  Options.FastMath = Choose("--fast-math", 3);
  Options.Linkable = Choose("--linkable", 3);
  Options.LineInfo = Choose("-g", 2);
  Options.KeepGoing = Choose("--keep-going", 2);
  if (Choose("-O2", 2))
    Options.Optimize = OptLevel::O2;
  if (Choose("--driver=pocl", 3))
    Options.Device.RunsOn = DeviceDriver::PoCL;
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

/// False if \p Text is not PTX.
static bool checkPrinting(StringRef Text) {
  DiagnosticEngine Diags;
  std::optional<std::string> Printed = reprint(Text, Diags);
  if (!Printed) {
    if (!Diags.errorCount())
      fail("the parser failed without a message");
    for (const Diagnostic &D : Diags.take())
      D.print(nulls());
    return false;
  }
  if (reprint(*Printed, Diags) != Printed)
    fail("the printed module does not print as itself", Diags.take());
  return true;
}

fuzz::Outcome fuzz::check(StringRef Input) {
  bool IsIR = isIR(Input);
  if (!IsIR && !checkPrinting(Input))
    return Outcome::Invalid;

  std::string Flags = "ptx2spv --validate";
  TranslateOptions Options = chooseOptions(xxh3_64bits(Input), Flags);
  // A child process may hide the crashes of LLVM's reader, but not ours.
  Options.InProcess = !IsIR || isValidIR(Input);
  Translation T = translate(
      MemoryBufferRef(Input, IsIR ? "input.ll" : "input.ptx"), Options);
  if (T.Succeeded) {
    if (Error E = validateSPIRV(T.Output))
      fail(Flags + ": " + toString(std::move(E)));
    return Outcome::Translated;
  }
  if (none_of(T.Diagnostics, [&](const Diagnostic &D) {
        return D.Level == Severity::Error && (IsIR || D.Line);
      }))
    fail(Flags + ": a refusal without a location", T.Diagnostics);
  return Options.InProcess ? Outcome::Refused : Outcome::Invalid;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  fuzz::check(toStringRef(ArrayRef(Data, Size)));
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *Data, size_t Size,
                                          size_t MaxSize, unsigned Seed) {
  StringRef Input = toStringRef(ArrayRef(Data, Size));
  std::optional<std::string> Result = fuzz::isIR(Input)
                                          ? fuzz::mutateIR(Input, Seed)
                                          : fuzz::mutatePTX(Input, Seed);
  if (!Result || Result->size() > MaxSize)
    return LLVMFuzzerMutate(Data, Size, MaxSize);
  copy(*Result, Data);
  return Result->size();
}

/// LLVM's library is not instrumented, so it would not undo the poison that
/// our copies of its inline allocators and containers leave.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0:detect_container_overflow=0";
}
