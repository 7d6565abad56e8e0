//===- ProcessTest.cpp - The runtime as a guest of a program --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixture.h"
#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <pthread.h>
#include <sys/stat.h>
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

/// A script in \p Folder that runs \p Command and then becomes the translator.
static std::string wrapTranslator(StringRef Folder, const char *Command) {
  std::string Wrapper = (Folder + "/ptx2spv").str();
  std::ofstream(Wrapper) << "#!/bin/sh\n"
                         << Command << "\nexec '" TRANSLATOR "' \"$@\"\n";
  EXPECT_FALSE(sys::fs::setPermissions(Wrapper, sys::fs::owner_all));
  return Wrapper;
}

TEST_F(ProcessTest, OutlivesTheTranslator) {
  // The translator is killed between two requests.
  std::string Wrapper = wrapTranslator(Folder, "echo $$ >\"$0.pid\"");
  Options.Translator = Wrapper;
  Context C = Exit(Context::open(Options));
  Program P = load(C);
  pid_t Process = 0;
  ASSERT_TRUE(std::ifstream(Wrapper + ".pid") >> Process);
  ASSERT_EQ(killpg(Process, SIGKILL), 0);

  Exit(Exit(Queue::create(C)).run(Exit(P.kernel("bump")), {}, {}));
  EXPECT_EQ(firstWord(Exit(P.variable("count"))), 41U);
  EXPECT_EQ(C.statistics().Parses, 2U);
}

// Another thread of the program may be changing the environment by then.
TEST_F(ProcessTest, ReadsTheEnvironmentOnlyAsItOpens) {
  Options.Translator = wrapTranslator(Folder, "echo $MOMENT >\"$0.seen\"");
  setenv("MOMENT", "before", /*replace=*/1);
  Context C = Exit(Context::open(Options));
  setenv("MOMENT", "after", /*replace=*/1);
  load(C);
  unsetenv("MOMENT");
  std::string Seen;
  std::ifstream(Options.Translator + ".seen") >> Seen;
  EXPECT_EQ(Seen, "before");
}

TEST_F(ProcessTest, LeavesRandAlone) {
  Context C = Exit(Context::open(Options));
  srand(7);
  int Expected = rand();
  srand(7);
  load(C);
  EXPECT_EQ(rand(), Expected);
}

TEST_F(ProcessTest, HasNoChild) {
  Context C = Exit(Context::open(Options));
  Program P = load(C);
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

static std::string moduleWith(StringRef Kernel) {
  return (".version 8.0\n.target sm_80\n.address_size 64\n.entry " + Kernel +
          "() { ret; }")
      .str();
}

TEST_F(ProcessTest, SharesNoTranslatorAfterAFork) {
  Context C = Exit(Context::open(Options));
  std::optional<Program> First = load(C);
  pid_t Child = fork();
  if (Child == 0) {
    First.reset();
    Program Own = load(C, moduleWith("child"));
    _exit(Own.kernelNames().front() != "child");
  }
  int Status = -1;
  waitpid(Child, &Status, 0);
  EXPECT_EQ(Status, 0);
  EXPECT_EQ(load(C, moduleWith("parent")).kernelNames().front(), "parent");
  EXPECT_EQ(firstWord(Exit(First->variable("count"))), 40U);
}

TEST_F(ProcessTest, LeavesADescriptorThatWasReused) {
  Context C = Exit(Context::open(Options));
  Program P = load(C);
  SmallVector<int> Reused;
  int Null = open("/dev/null", O_RDONLY);
  for (int File = STDERR_FILENO + 1; File < 256; ++File)
    if (struct stat Facts; !fstat(File, &Facts) && S_ISSOCK(Facts.st_mode))
      Reused.push_back(dup2(Null, File));
  ASSERT_FALSE(Reused.empty());
  EXPECT_EQ(firstWord(Exit(P.variable("count"))), 40U);
  for (int File : Reused)
    EXPECT_EQ(close(File), 0);
  close(Null);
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
