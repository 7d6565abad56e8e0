//===- CacheTest.cpp - What is kept between runs --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fixture.h"
#include <filesystem>
#include <fstream>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::runtime;
using namespace ptx2spv::runtime::test;

namespace {
class CacheTest : public RuntimeTest {
protected:
  /// Runs a kernel in a new context, as another process would.
  Statistics runAfresh(StringRef Text = Sample, bool FastMath = false) {
    Context C = Exit(Context::open(Options));
    TranslateOptions Chosen = C.defaults();
    Chosen.FastMath = FastMath;
    Program P = Exit(Program::load(C, MemoryBufferRef(Text, "a.ptx"), Chosen));
    Buffer Data = Exit(C.zeros(256));
    Exit(Exit(Queue::create(C))
             .run(Exit(P.kernel("add")), {.Block = {64}}, {Data, 3U}));
    EXPECT_EQ(firstWord(Data), 3U);
    return C.statistics();
  }

  std::vector<std::filesystem::path> entries() const {
    return {std::filesystem::directory_iterator(*Options.CacheFolder), {}};
  }
};
} // namespace

TEST_F(CacheTest, SecondRunCompilesNothing) {
  for (const DeviceInfo &Device : listDevices()) {
    Options.Platform = Device.Platform;
    EXPECT_EQ(runAfresh().Builds, 1U);
    Statistics Again = runAfresh();
    EXPECT_EQ(Again.Parses + Again.Translations, 0U);
    EXPECT_EQ(Again.Builds, Device.CachesBuilds ? 1U : 0U);
  }
}

TEST_F(CacheTest, OtherInputsMiss) {
  runAfresh();
  EXPECT_EQ(runAfresh((Sample + " ").str()).Translations, 1U);
  EXPECT_EQ(runAfresh(Sample, /*FastMath=*/true).Translations, 1U);
  // Another build of the translator.
  std::string Wrapper = (Folder + "/ptx2spv").str();
  std::ofstream(Wrapper) << "#!/bin/sh\nexec '" TRANSLATOR "' \"$@\"\n";
  ASSERT_FALSE(sys::fs::setPermissions(Wrapper, sys::fs::owner_all));
  Options.Translator = Wrapper;
  EXPECT_EQ(runAfresh().Translations, 1U);
}

TEST_F(CacheTest, DamagedEntriesAreReplaced) {
  runAfresh();
  for (bool Cuts : {true, false}) {
    for (const std::filesystem::path &Entry : entries()) {
      auto Middle = std::streamoff(file_size(Entry) / 2);
      if (Cuts)
        resize_file(Entry, Middle);
      else
        std::fstream(Entry).seekp(Middle) << "damage";
    }
    Statistics Done = runAfresh();
    EXPECT_EQ(Done.Translations, 1U);
    EXPECT_EQ(Done.Builds, 1U);
    EXPECT_EQ(runAfresh().Translations, 0U);
  }
}

TEST_F(CacheTest, StaysWithinItsSizeAndKeepsOtherFiles) {
  Options.CacheBytes = 12000;
  runAfresh();
  std::string Other = *Options.CacheFolder + "/notes";
  std::ofstream(Other) << std::string(20000, 'x');
  std::string Text = Sample.str();
  for (unsigned Turn = 0; Turn != 8; ++Turn)
    runAfresh(Text += ' ');
  uint64_t Bytes = 0;
  for (const std::filesystem::path &Entry : entries())
    Bytes += file_size(Entry);
  EXPECT_GT(Bytes, 20000U);
  EXPECT_LE(Bytes, 20000U + 12000);
  EXPECT_EQ(runAfresh(Text).Translations, 0U);
  EXPECT_EQ(runAfresh().Translations, 1U);
}

TEST_F(CacheTest, RunsWhereNothingCanBeWritten) {
  Options.CacheFolder = "/dev/full/cache";
  EXPECT_EQ(runAfresh().Translations, 1U);
  EXPECT_EQ(runAfresh().Translations, 1U);
}
