//===- ChildProcessTest.cpp - Tests of runInChild -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Support/ChildProcess.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/raw_ostream.h"
#include "gtest/gtest.h"
#include <csignal>
#include <fcntl.h>
#include <mutex>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;
using namespace ptx2spv;

namespace {

/// What the child writes, or else the error.
std::string run(function_ref<void(raw_ostream &)> Work) {
  Expected<std::string> Reply =
      runInChild(Work, {.Bytes = 64 << 20, .Seconds = 1});
  return Reply ? *Reply : toString(Reply.takeError());
}

TEST(ChildProcess, GivesWhatIsWritten) {
  const std::string Long(1 << 20, '\0');
  EXPECT_EQ(run([&](raw_ostream &OS) { OS << Long; }), Long);
  EXPECT_EQ(run([](raw_ostream &) {}), "");
}

TEST(ChildProcess, ReportsEachWayOut) {
  EXPECT_EQ(run([](raw_ostream &) { std::abort(); }), "crashed: Aborted");
  EXPECT_EQ(run([](raw_ostream &) { report_fatal_error("no"); }),
            "crashed: no");
  EXPECT_EQ(run([](raw_ostream &OS) {
              OS << "half";
              errs() << "goodbye\n";
              std::exit(0);
            }),
            "crashed: goodbye");
}

TEST(ChildProcess, KeepsToItsLimits) {
  EXPECT_EQ(run([](raw_ostream &OS) {
              std::vector<std::string> Hoard;
              while (Hoard.size() != 1024)
                Hoard.emplace_back(1 << 20, 'x');
              OS << Hoard.back();
            }),
            "needs more than the limit of 64 MiB of memory");
  EXPECT_EQ(run([](raw_ostream &) {
              for (volatile bool Again = true; Again;)
                ;
            }),
            "takes longer than the limit of 1 seconds");
}

TEST(ChildProcess, HasItsTimeAnewWhenRenewed) {
  EXPECT_EQ(run([](raw_ostream &OS) {
              while (clock() < CLOCKS_PER_SEC * 5 / 4)
                renewChildTime();
              OS << "done";
            }),
            "done");
}

TEST(ChildProcess, NeedsOnlyTwoDescriptors) {
  int Own = open("/dev/null", O_WRONLY);
  int First = dup(Own), Second = dup(Own);
  close(First);
  close(Second);
  rlimit Before = {};
  getrlimit(RLIMIT_NOFILE, &Before);
  auto Restore = make_scope_exit([&] {
    setrlimit(RLIMIT_NOFILE, &Before);
    close(Own);
  });
  rlimit Tight = {rlim_t(Second + 1), Before.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &Tight), 0);
  EXPECT_EQ(run([](raw_ostream &OS) { OS << "done"; }), "done");
}

TEST(ChildProcess, WorksWhereChildrenAreIgnored) {
  signal(SIGCHLD, SIG_IGN);
  auto Restore = make_scope_exit([] { signal(SIGCHLD, SIG_DFL); });
  EXPECT_EQ(run([](raw_ostream &OS) { OS << "done"; }), "done");
  EXPECT_EQ(run([](raw_ostream &) { std::abort(); }), "crashed");
}

TEST(ChildProcess, StartsAgainIfALockWasHeld) {
  static std::mutex Lock;
  static std::once_flag Released;
  Lock.lock();
  pthread_atfork(
      nullptr, [] { std::call_once(Released, [] { Lock.unlock(); }); },
      nullptr);
  EXPECT_EQ(run([](raw_ostream &OS) {
              std::scoped_lock Held(Lock);
              OS << "done";
            }),
            "done");
}

} // namespace
