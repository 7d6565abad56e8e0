//===- ChildProcess.cpp - Work that may crash or never end ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The parent is somebody else's program. The child must run none of its signal
// handlers or exit handlers, and the parent may ignore SIGCHLD or reap the
// child itself. So the outcome goes by a file in memory, not by an exit status.
//
// Another thread may hold a lock at the moment of the fork, such as the guard
// of a static variable, and the child would wait for it for ever. It notices
// that it gets nothing done, and is started again.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Support/ChildProcess.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstring>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace ptx2spv;
using namespace std::chrono;

/// The first byte of the reply, which is written last.
enum class Outcome : char { Crashed, Done, OutOfMemory, OutOfTime, Stuck };

/// In the child. A parent may have no other descriptor to spare.
static constexpr int ReplyFile = STDIN_FILENO;
static constexpr microseconds Tick = 10ms;
/// A child that runs for less than MinProgress in this many ticks is stuck. A
/// busy machine does not look so, as ticks that the child misses count as one.
static constexpr unsigned TicksPerCheck = 32;
static constexpr microseconds MinProgress = Tick;
static constexpr unsigned MaxAttempts = 16;
/// How much of what the child prints goes into the error.
static constexpr size_t MaxLogBytes = 1000;

/// For the child's signal handler. The parent never reads it.
static struct {
  uint64_t MaxBytes;
  microseconds MaxTime;
  /// The CPU time from which MaxTime counts.
  microseconds Start;
  std::atomic<bool> IsRenewed;
  microseconds LastCheck;
  unsigned Ticks;
} Watch;

[[noreturn]] static void finish(Outcome How) {
  std::ignore = pwrite(ReplyFile, &How, 1, 0);
  _exit(0);
}

static std::pair<uint64_t, microseconds> peakBytesAndTime() {
  rusage Usage = {};
  getrusage(RUSAGE_SELF, &Usage);
  return {uint64_t(Usage.ru_maxrss) << 10,
          seconds(Usage.ru_utime.tv_sec + Usage.ru_stime.tv_sec) +
              microseconds(Usage.ru_utime.tv_usec + Usage.ru_stime.tv_usec)};
}

static void onTick(int) {
  auto [Bytes, Time] = peakBytesAndTime();
  if (Bytes > Watch.MaxBytes)
    finish(Outcome::OutOfMemory);
  if (Watch.IsRenewed.exchange(false))
    Watch.Start = Time;
  if (Time - Watch.Start > Watch.MaxTime)
    finish(Outcome::OutOfTime);
  if (++Watch.Ticks % TicksPerCheck == 0 &&
      Time - std::exchange(Watch.LastCheck, Time) < MinProgress)
    finish(Outcome::Stuck);
}

static void setTimer(microseconds Period) {
  timeval Interval = {0, Period.count()};
  itimerval Timer = {Interval, Interval};
  setitimer(ITIMER_REAL, &Timer, nullptr);
}

/// Limits on address space would count what allocators only reserve.
static void startWatching(ChildLimits Limits) {
  Watch.MaxBytes = peakBytesAndTime().first + Limits.Bytes;
  Watch.MaxTime = seconds(Limits.Seconds);
  signal(SIGALRM, onTick);
  sigset_t Alarm;
  sigemptyset(&Alarm);
  sigaddset(&Alarm, SIGALRM);
  sigprocmask(SIG_UNBLOCK, &Alarm, nullptr);
  setTimer(Tick);
}

void ptx2spv::renewChildTime() { Watch.IsRenewed = true; }

/// A fault ends the process at once, as its signal is blocked. These are the
/// other ways out, which would run the parent's handlers.
static void disownHandlers() {
  signal(SIGABRT, SIG_DFL);
  std::set_terminate(std::abort);
  std::atexit([] { finish(Outcome::Crashed); });
  remove_bad_alloc_error_handler();
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { finish(Outcome::OutOfMemory); });
  std::set_new_handler([] { finish(Outcome::OutOfMemory); });
  remove_fatal_error_handler();
  install_fatal_error_handler([](void *, const char *Reason, bool) {
    errs() << Reason;
    finish(Outcome::Crashed);
  });
}

[[noreturn]] static void beChild(function_ref<void(raw_ostream &)> Work,
                                 ChildLimits Limits, int Reply, int Log) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_DUMPABLE, 0);
  // In a parent without standard streams, the files have their numbers, and
  // the reply has the lower one.
  dup2(Reply, ReplyFile);
  dup2(Log, STDOUT_FILENO);
  dup2(Log, STDERR_FILENO);
  closefrom(STDERR_FILENO + 1);
  startWatching(Limits);
  disownHandlers();

  raw_fd_ostream OS(ReplyFile, /*shouldClose=*/false);
  OS << char(Outcome::Crashed);
  Work(OS);
  OS.flush();
  // `ulimit -f` holds for a file in memory too.
  if (OS.has_error())
    errs() << "writing the result: " << OS.error().message();
  finish(OS.has_error() ? Outcome::Crashed : Outcome::Done);
}

static Error cannotRun(std::error_code Why) {
  return createStringError("could not run in a child process: " +
                           Why.message());
}

/// Nothing if the child was stuck.
static Expected<std::optional<std::string>>
attempt(function_ref<void(raw_ostream &)> Work, ChildLimits Limits) {
  int Reply = memfd_create("reply", MFD_CLOEXEC);
  int Log = memfd_create("log", MFD_CLOEXEC);
  auto Close = make_scope_exit([&] {
    close(Reply);
    close(Log);
  });
  if (Reply < 0 || Log < 0)
    return cannotRun(errnoAsErrorCode());

  sigset_t All, Before;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Before);
  pid_t Child = fork();
  if (Child == 0)
    beChild(Work, Limits, Reply, Log);
  std::error_code Failure = errnoAsErrorCode();
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
  if (Child < 0)
    return cannotRun(Failure);
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0);

  auto Written = MemoryBuffer::getOpenFile(Reply, "", /*FileSize=*/-1);
  if (!Written)
    return cannotRun(Written.getError());
  // An empty buffer ends in a zero too.
  switch (Outcome(*(*Written)->getBufferStart())) {
  case Outcome::Done:
    return (*Written)->getBuffer().drop_front().str();
  case Outcome::Stuck:
    return std::nullopt;
  case Outcome::OutOfMemory:
    return createStringError("needs more than the limit of " +
                             Twine(Limits.Bytes >> 20) + " MiB of memory");
  case Outcome::OutOfTime:
    return createStringError("takes longer than the limit of " +
                             Twine(Limits.Seconds) + " seconds");
  case Outcome::Crashed:
    break;
  }
  std::string Printed(MaxLogBytes, 0);
  Printed.resize(
      std::max<ssize_t>(pread(Log, Printed.data(), Printed.size(), 0), 0));
  if (Printed.empty() && WIFSIGNALED(Status))
    Printed = strsignal(WTERMSIG(Status));
  return createStringError(Twine("crashed") + (Printed.empty() ? "" : ": ") +
                           StringRef(Printed).rtrim());
}

Expected<std::string>
ptx2spv::runInChild(function_ref<void(raw_ostream &)> Work,
                    ChildLimits Limits) {
  for (unsigned Attempt = 0; Attempt != MaxAttempts; ++Attempt) {
    Expected<std::optional<std::string>> Reply = attempt(Work, Limits);
    if (!Reply)
      return Reply.takeError();
    if (*Reply)
      return std::move(**Reply);
  }
  return cannotRun(make_error_code(std::errc::resource_deadlock_would_occur));
}
