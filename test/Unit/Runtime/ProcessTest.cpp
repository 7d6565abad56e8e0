//===- ProcessTest.cpp - The runtime as a guest of a program --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixture.h"
#include <csignal>
#include <fstream>
#include <pthread.h>
#include <sys/wait.h>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;
using namespace ptx2spv::runtime::test;

using ProcessTest = RuntimeTest;

static size_t defaultStack() {
  pthread_attr_t Attributes;
  size_t Bytes = 0;
  pthread_getattr_default_np(&Attributes);
  pthread_attr_getstacksize(&Attributes, &Bytes);
  pthread_attr_destroy(&Attributes);
  return Bytes;
}

static const size_t StackAtStart = defaultStack();

TEST_F(ProcessTest, LeavesTheDefaultStack) {
  onEachDevice(
      [](const Context &) { EXPECT_EQ(defaultStack(), StackAtStart); });
}

TEST_F(ProcessTest, OutlivesTheTranslator) {
  // The translator is killed between two requests.
  std::string Wrapper = (Folder + "/ptx2spv").str();
  std::ofstream(Wrapper) << "#!/bin/sh\necho $$ >\"$0.pid\"\nexec '" TRANSLATOR
                            "' \"$@\"\n";
  ASSERT_FALSE(sys::fs::setPermissions(Wrapper, sys::fs::owner_all));
  Options.Translator = Wrapper;
  Context C = Exit(Context::open(Options));
  Program P = load(C);
  pid_t Process = 0;
  ASSERT_TRUE(std::ifstream(Wrapper + ".pid") >> Process);
  ASSERT_EQ(kill(Process, SIGKILL), 0);
  siginfo_t Ended;
  waitid(P_PID, Process, &Ended, WEXITED | WNOWAIT);

  Exit(Exit(Queue::create(C)).run(Exit(P.kernel("bump")), {}, {}));
  EXPECT_EQ(firstWord(Exit(P.variable("count"))), 41U);
  EXPECT_EQ(C.statistics().Parses, 2U);
}

TEST_F(ProcessTest, SaysWhyItHasNoTranslator) {
  for (auto [Path, Why] : {std::pair("/absent", "No such file"),
                           {"/bin/true", "not the ptx2spv of this release"}}) {
    Options.Translator = Path;
    Context C = Exit(Context::open(Options));
    std::string Message = toString(
        Program::load(C, MemoryBufferRef(Sample, "a.ptx"), C.defaults())
            .takeError());
    EXPECT_TRUE(StringRef(Message).contains(Why)) << Message;
  }
}
