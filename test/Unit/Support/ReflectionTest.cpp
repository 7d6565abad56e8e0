//===- ReflectionTest.cpp - Tests of Reflection ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Support/Reflection.h"
#include "llvm/Support/MemoryBuffer.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace ptx2spv;

namespace {

using Names = std::vector<std::string>;

const ExitOnError ExitOnErr;

/// As release 0.1.0 wrote it, with every key that it had. Never regenerate it.
std::string released() {
  return ExitOnErr(errorOrToExpected(
                       MemoryBuffer::getFile(INPUTS "/reflection-0.1.0.json")))
      ->getBuffer()
      .str();
}

TEST(Reflection, AReleasedOneOpensWhole) {
  Reflection R = ExitOnErr(Reflection::parse(released()));
  EXPECT_EQ(R.str(), released());

  const KernelInfo &Fixed = *R.kernel("fixed");
  EXPECT_TRUE(Fixed.Parameters[0].isPointer());
  EXPECT_EQ(Fixed.RequiredBlock, (Dim3{8, 4, 1}));
  const KernelInfo &Busy = *R.kernel("busy");
  EXPECT_EQ(Busy.SharedBytes, 15U);
  EXPECT_EQ(Busy.Threads, "barriers");
  EXPECT_EQ(R.variable("__ptx2spv_status")->Index, 1U);
  EXPECT_EQ(R.Skipped.at(0).Name, "textured");
}

TEST(Reflection, KeysOfLaterReleasesArePassedOver) {
  std::string Later = released();
  Later.insert(Later.find("\"shared_bytes\""), "\"lattice\": [2, 1, 1],");
  Later.insert(1, "\"textures\": [],");
  EXPECT_EQ(ExitOnErr(Reflection::parse(Later)).str(), released());
}

TEST(Reflection, AMissingKeyIsNamed) {
  std::string Damaged = released();
  Damaged.replace(Damaged.find("\"index\""), 2, "\"I");
  EXPECT_EQ(toString(Reflection::parse(Damaged).takeError()),
            "missing value at reflection.variables[0].index");
}

TEST(Reflection, NamesAreWrittenAsUTF8) {
  Reflection R{.Skipped = {{"a\xFF", "why"}}};
  EXPECT_EQ(ExitOnErr(Reflection::parse(R.str())).Skipped.at(0).Name,
            "a\uFFFD");
}

TEST(Reflection, ShardsAddUp) {
  Reflection R{.Requires = {"f64", "sub-groups"}, .Kernels = {{"b"}}};
  R.append({.Requires = {"f16", "f64"}, .Kernels = {{"a"}}});
  R.append({.VariableKernel = "copy", .Variables = {{"v"}}});
  EXPECT_EQ(R.Requires, (Names{"f16", "f64", "sub-groups"}));
  EXPECT_EQ(R.Kernels.at(1).Name, "a");
  EXPECT_EQ(R.VariableKernel, "copy");
  EXPECT_TRUE(R.variable("v"));
}

} // namespace
