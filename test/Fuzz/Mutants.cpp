//===- Mutants.cpp - Fuzzing that needs no special build ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Checks numbered mutants of some files, without libFuzzer and so without its
// guidance. A mutant depends only on its number and the files. One that fails
// is saved in the current folder.
//
//===----------------------------------------------------------------------===//

#include "Fuzzer.h"
#include "ptx2spv/Support/OutputFiles.h"
#include "ptx2spv/Support/ReadInput.h"
#include "llvm/Support/CommandLine.h"
#include <map>
#include <random>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace ptx2spv;

static cl::list<std::string> Paths(cl::Positional, cl::OneOrMore,
                                   cl::desc("<PTX, IR or bitcode>..."));
static cl::opt<unsigned> First("first", cl::desc("The first mutant's number"));
static cl::opt<unsigned> Count("count", cl::init(100),
                               cl::desc("How many mutants to check"));

static const ExitOnError ExitOnErr("ptx2spv-mutants: error: ");
static std::mt19937 Random;

size_t LLVMFuzzerMutate(uint8_t *Data, size_t Size, size_t) {
  if (!Size)
    return 0;
  size_t At = Random() % Size;
  if (Random() % 16 == 0)
    return At;
  Data[At] ^= Random() % 4 ? 1 << Random() % 8 : Random();
  return Size;
}

static std::string makeMutant(unsigned Number, ArrayRef<std::string> Files) {
  Random.seed(Number);
  std::string Bytes = Files[Number % Files.size()];
  for (unsigned Steps = 1 + Random() % 4; Steps; --Steps) {
    size_t Size = Bytes.size();
    Bytes.resize(2 * Size + 4096);
    Bytes.resize(
        LLVMFuzzerCustomMutator(reinterpret_cast<uint8_t *>(Bytes.data()), Size,
                                Bytes.size(), Random()));
  }
  return Bytes;
}

/// Nothing after a crash, an exit or a finding.
static std::optional<fuzz::Outcome> checkInChild(StringRef Input) {
  // The Khronos translator exits with the small numbers.
  constexpr int FirstOutcome = 200;
  if (fork() == 0) {
    constexpr rlimit Seconds = {40, 40}, Bytes = {2U << 30, 2U << 30};
    setrlimit(RLIMIT_CPU, &Seconds);
    setrlimit(RLIMIT_DATA, &Bytes);
    _exit(FirstOutcome + to_underlying(fuzz::check(Input)));
  }
  int Status = 0;
  wait(&Status);
  if (!WIFEXITED(Status) || WEXITSTATUS(Status) < FirstOutcome)
    return std::nullopt;
  return fuzz::Outcome(WEXITSTATUS(Status) - FirstOutcome);
}

int main(int Argc, char **Argv) {
  cl::ParseCommandLineOptions(Argc, Argv);
  std::vector<std::string> Files;
  for (const std::string &Path : Paths)
    Files.push_back(ExitOnErr(readInput(Path))->getBuffer().str());

  std::map<std::optional<fuzz::Outcome>, unsigned> Counts;
  for (unsigned Number : seq<unsigned>(First, First + Count)) {
    std::string Mutant = makeMutant(Number, Files);
    std::optional<fuzz::Outcome> Result = checkInChild(Mutant);
    ++Counts[Result];
    if (Result)
      continue;
    std::string Name = "mutant-" + std::to_string(Number);
    ExitOnErr(writeFiles(OutputFile{Name, Mutant}));
    errs() << Name << " fails; it was made from "
           << Paths[Number % Files.size()] << '\n';
  }
  outs() << Counts[fuzz::Outcome::Translated] << " translated, "
         << Counts[fuzz::Outcome::Refused] << " refused, "
         << Counts[fuzz::Outcome::Invalid] << " invalid, "
         << Counts[std::nullopt] << " failed\n";
  return Counts[std::nullopt] != 0;
}
