//===- ProgramTest.cpp - Modules and their state --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixture.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;
using namespace ptx2spv::runtime::test;

using ProgramTest = RuntimeTest;

TEST_F(ProgramTest, CompilesOnlyWhatIsLaunched) {
  Options.CacheFolder = "";
  onEachDevice([](const Context &C) {
    Program P = load(C);
    Queue Q = Exit(Queue::create(C));
    EXPECT_EQ(P.kernelNames().size(), 8U);
    EXPECT_EQ(C.statistics().Translations, 0U);
    for (StringRef Name : {"bump", "bump", "stop"})
      Exit(Q.launch(Exit(P.kernel(Name)), {}, {}));
    EXPECT_EQ(C.statistics().Parses, 1U);
    EXPECT_EQ(C.statistics().Translations, 2U);
    EXPECT_EQ(C.statistics().Builds, 2U);
  });
}

TEST_F(ProgramTest, KernelsShareVariablesAndFunctions) {
  onEachMemory([](const Context &C) {
    Program P = load(C), Other = load(C);
    Queue Q = Exit(Queue::create(C));
    auto Run = [&](StringRef Name, ArrayRef<KernelArg> Arguments = {}) {
      Exit(Q.run(Exit(P.kernel(Name)), {}, Arguments));
    };
    Run("bump");
    Run("choose", {1U});
    Run("apply");
    Run("choose", {0U});
    Run("apply");
    EXPECT_EQ(firstWord(Exit(P.variable("count"))), 82U * 82);
    EXPECT_EQ(firstWord(Exit(Other.variable("count"))), 40U);
  });
}

TEST_F(ProgramTest, LaterKernelsKeepWhatTheHostWrote) {
  onEachDevice([](const Context &C) {
    Program P = load(C);
    Exit(P.writeVariable("count", KernelArg(7U).bytes()));
    // This variable starts as the address of that one.
    Exit(Exit(Queue::create(C))
             .run(Exit(P.kernel("follow")), {}, {Exit(P.variable("where"))}));
    EXPECT_EQ(firstWord(Exit(P.variable("count"))), 8U);
    EXPECT_EQ(Exit(Exit(P.variable("unused")).read<uint32_t>()),
              (std::vector<uint32_t>{7, 8, 9}));
  });
}

TEST_F(ProgramTest, RefusesAnOverrideForNoKernel) {
  Context C = Exit(Context::open(Options));
  MemoryBufferRef Source(".version 8.0\n.target sm_80\n.address_size 64\n"
                         ".entry k(.param .u64 p) {}",
                         "k.ptx");
  TranslateOptions Asked = C.defaults();
  Asked.Parameters = {{.Kernel = "k"}};
  Exit(Program::load(C, Source, Asked));
  Asked.Parameters = {{.Kernel = "absent"}};
  EXPECT_EQ(codeOf(Program::load(C, Source, Asked)), ErrorCode::Refused);
}

TEST_F(ProgramTest, ErrorsHaveCodes) {
  Context C = Exit(Context::open(Options));
  Program P = load(C);
  Queue Q = Exit(Queue::create(C));
  Kernel Bump = Exit(P.kernel("bump"));
  EXPECT_EQ(codeOf(P.kernel("absent")), ErrorCode::NotFound);
  EXPECT_EQ(codeOf(P.variable("absent")), ErrorCode::NotFound);
  EXPECT_EQ(codeOf(P.writeVariable("count", "12345")), ErrorCode::InvalidValue);
  EXPECT_EQ(codeOf(Q.launch(Bump, {}, {1U})), ErrorCode::InvalidValue);
  EXPECT_EQ(codeOf(Q.launch(Bump, {.Block = {1025}}, {})),
            ErrorCode::InvalidLaunch);
  EXPECT_EQ(codeOf(Q.launch(Exit(P.kernel("refused")), {}, {})),
            ErrorCode::Refused);
  EXPECT_EQ(codeOf(Program::load(C, MemoryBufferRef("junk", "junk.ptx"),
                                 C.defaults())),
            ErrorCode::Refused);
  EXPECT_EQ(codeOf(Exit(Queue::create(Exit(Context::open(Options))))
                       .launch(Bump, {}, {})),
            ErrorCode::InvalidValue);
  EXPECT_EQ(codeOf(Context::open({.Platform = "absent"})), ErrorCode::NoDevice);
  // None of that has done any harm.
  Exit(Q.run(Bump, {}, {}));
  EXPECT_EQ(firstWord(Exit(P.variable("count"))), 41U);
}
