//===- Lifetime.cpp - Starting, forking and exiting -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Context.h"
#include "Progress.h"
#include "ptx2spv/Support/OptionTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <atomic>
#include <dlfcn.h>
#include <pthread.h>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;

static std::atomic<CUresult> State = CUDA_ERROR_NOT_INITIALIZED;

Device &cuda::device() { return immortal<Device>(); }

CUresult cuda::checkUsable() {
  return IsInHostFunction ? CUDA_ERROR_NOT_PERMITTED : State.load();
}

static std::string setting(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

/// This library is in `lib/ptx2spv-cuda`, and that in `bin`.
static std::string findTranslator() {
  Dl_info Self = {};
  dladdr(&State, &Self);
  SmallString<128> Path;
  std::ignore = sys::fs::real_path(Self.dli_fname, Path);
  sys::path::remove_filename(Path);
  sys::path::append(Path, "../../bin/ptx2spv");
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return Path.str().str();
}

/// The library may have been found by a path that is relative.
static const std::string &Translator = *new std::string(findTranslator());

static bool isHidden() {
  std::optional<std::string> List =
      sys::Process::GetEnv("CUDA_VISIBLE_DEVICES");
  return List && (List->empty() || List->starts_with('-'));
}

/// A client that compiles its own kernels would repeat a warning for each one,
/// at a place in a text that its user never sees.
static void warnOnce(const Diagnostic &D) {
  explain(CUDA_SUCCESS, "warning: " + D.Message);
}

static void printToError(const std::string &Text) {
  fputs(Text.c_str(), stderr);
}

static void printReport(const std::string &Text) {
  HasFailedCheck = true;
  printToError(Text);
}

static CUresult openDevice() {
  if (isHidden())
    return CUDA_ERROR_NO_DEVICE;
  Device &D = device();
  if (std::string SM = setting("PTX2SPV_SM");
      !SM.empty() && (!to_integer(SM, D.SM, 10) || !Architecture::of(D.SM)))
    return explain(CUDA_ERROR_INVALID_VALUE,
                   "PTX2SPV_SM is '" + SM + "', not a number from 50, like 89");
  unsigned Patience = runtime::ContextOptions().DeadlockSeconds;
  if (std::string Text = setting("PTX2SPV_DEADLOCK_AFTER");
      !Text.empty() && !to_integer(Text, Patience, 10))
    return explain(CUDA_ERROR_INVALID_VALUE, "PTX2SPV_DEADLOCK_AFTER is '" +
                                                 Text + "', not whole seconds");
  CheckLevel Check = CheckLevel::Off;
  if (std::string List = setting("PTX2SPV_CHECK"); !List.empty())
    if (Error E = parseCheckLevel(List).moveInto(Check))
      return explain(CUDA_ERROR_INVALID_VALUE,
                     "PTX2SPV_CHECK: " + toString(std::move(E)));
  if (Error E = runtime::Context::open({.Platform = setting("PTX2SPV_PLATFORM"),
                                        .Device = setting("PTX2SPV_DEVICE"),
                                        .Translator = Translator,
                                        .DeadlockSeconds = Patience,
                                        .Check = Check,
                                        .PrintAssertions = printToError,
                                        .Report = printReport,
                                        .Warn = warnOnce,
                                        .Compiling = progressReporter()})
                    .moveInto(D.Runtime))
    return explain(CUDA_ERROR_NO_DEVICE, toString(std::move(E)));
  D.Options = D.Runtime.defaults();
  std::string Options = setting("PTX2SPV_OPTIONS");
  SmallVector<StringRef> Words;
  SplitString(Options, Words);
  for (StringRef Word : Words)
    if (Error E = applyOption(D.Options, Word))
      return explain(CUDA_ERROR_INVALID_VALUE,
                     "PTX2SPV_OPTIONS: " + toString(std::move(E)));
  if (D.Options.ABI != KernelABI::Context)
    return explain(CUDA_ERROR_INVALID_VALUE,
                   "PTX2SPV_OPTIONS: CUDA programs need the context ABI");
  D.WaitsForLaunches = setting("CUDA_LAUNCH_BLOCKING") == "1";
  return CUDA_SUCCESS;
}

void cuda::drainAtExit() {
  if (checkUsable())
    return;
  Locked Lock;
  for (const std::shared_ptr<Context> &Each : Context::all())
    Each->drain();
}

static CUresult start() {
  if (CUresult R = openDevice())
    return R;
  // The driver's threads do not exist in a fork.
  pthread_atfork(nullptr, nullptr, [] { State = CUDA_ERROR_NOT_INITIALIZED; });
  // What runs after this may find the OpenCL driver destroyed.
  on_exit(
      [](int Status, void *) {
        drainAtExit();
        State = CUDA_ERROR_DEINITIALIZED;
        // The program may have ignored the error. With glibc, a second exit
        // goes on with the other handlers, and its status counts.
        if (HasFailedCheck && Status == EXIT_SUCCESS)
          exit(EXIT_FAILURE);
      },
      nullptr);
  return State = CUDA_SUCCESS;
}

static CUresult initialize(unsigned Flags) {
  if (Flags)
    return CUDA_ERROR_INVALID_VALUE;
  static const CUresult Result = start();
  return Result ? Result : checkUsable();
}
EXPORT_AS_IT_IS(cuInit, initialize)

static CUresult getVersion(int *Version) {
  return giveAs(Version, CUDA_VERSION);
}
EXPORT_AS_IT_IS(cuDriverGetVersion, getVersion)

/// As with NVIDIA's driver, these do nothing unless a profiler is attached.
static CUresult markForProfiler(Context &) { return CUDA_SUCCESS; }
EXPORT(cuProfilerStart, markForProfiler)
EXPORT(cuProfilerStop, markForProfiler)
