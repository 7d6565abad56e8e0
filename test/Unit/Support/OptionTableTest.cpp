//===- OptionTableTest.cpp - Tests of options as words --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Support/OptionTable.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace ptx2spv;

TEST(OptionTable, AFeatureAddsAndAListReplaces) {
  TranslateOptions Options;
  for (StringRef Word : {"f16", "features=sub-groups", "float-atomics"})
    ASSERT_EQ(toString(applyOption(Options, Word)), "");
  EXPECT_EQ(Options.Device.str(), "sub-groups,float-atomics");
}

TEST(OptionTable, AWordHasAValueOnlyIfItsOptionTakesOne) {
  TranslateOptions Options;
  EXPECT_EQ(toString(applyOption(Options, "fast-math=0")),
            "unknown parameter 'fast-math=0'");
  EXPECT_EQ(toString(applyOption(Options, "kernel")),
            "unknown parameter 'kernel'");
}

TEST(OptionTable, TheLoweringTakesOnlyItsOwnWords) {
  LoweringOptions Options;
  for (StringRef Word : {"linkable", "stack-size=0x40"})
    ASSERT_EQ(toString(applyLoweringOption(Options, Word)), "");
  EXPECT_TRUE(Options.Linkable);
  EXPECT_EQ(Options.StackSize, 64U);
  EXPECT_EQ(toString(applyLoweringOption(Options, "keep-going")),
            "unknown parameter 'keep-going'");
}
