//===- Files.cpp - Files as people have them ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Driver/Translate.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace ptx2spv;
using namespace std::string_literals;

namespace {

const std::string Clean = R"(.version 8.5
.target sm_80
.address_size 64
.file 1 "a.cu"
.visible .entry shift(.param .u64 data)
{
  .reg .b32 %r1;
  .reg .b64 %rd1;
  .loc 1 2 3
  ld.param.u64 %rd1, [data];
  ld.global.u32 %r1, [%rd1+-4];
  st.global.u32 [%rd1], %r1;
  ret;
}
)";

std::string replace(StringRef From, StringRef To, StringRef Text = Clean) {
  EXPECT_TRUE(Text.contains(From));
  SmallVector<StringRef> Pieces;
  Text.split(Pieces, From);
  return join(Pieces, To);
}

Translation translateText(StringRef Text) {
  return translate(MemoryBufferRef(Text, "input.ptx"));
}

void expectSameAsClean(StringRef Text) {
  static const std::string Expected = translateText(Clean).Output;
  Translation T = translateText(Text);
  ASSERT_TRUE(T.Diagnostics.empty()) << T.Diagnostics.front().Message;
  ASSERT_FALSE(Expected.empty());
  EXPECT_TRUE(T.Output == Expected) << Text.str();
}

void expectRefusal(StringRef Text, StringRef Cause, StringRef WayOut) {
  Translation T = translateText(Text);
  EXPECT_FALSE(T.Succeeded);
  ASSERT_EQ(T.Diagnostics.size(), 1U);
  const Diagnostic &D = T.Diagnostics.front();
  EXPECT_EQ(D.File, "input.ptx");
  EXPECT_NE(D.Line, 0U);
  EXPECT_TRUE(StringRef(D.Message).contains(Cause)) << D.Message;
  EXPECT_TRUE(StringRef(D.Message).contains(WayOut)) << D.Message;
}

TEST(Files, LineEnds) {
  std::string Commented = "// A comment.\n" + Clean;
  expectSameAsClean(replace("\n", "\r\n", Commented));
  expectSameAsClean(replace("\n", "\r", Commented));
  expectSameAsClean(replace("\n", " "));
  expectSameAsClean(StringRef(Clean).rtrim());
  expectSameAsClean(Clean + "// No newline.");
}

TEST(Files, Encodings) {
  expectSameAsClean("\xef\xbb\xbf" + Clean);
  expectSameAsClean("// Größe 大小 \xe9\n/* \xff */" + Clean);
  expectSameAsClean(replace("a.cu", "/home/zoë/内核.cu"));
  expectSameAsClean(replace("a.cu", R"(C:\Users\)"));
  expectSameAsClean(Clean + "\0"s);
  expectSameAsClean(Clean + "\0\0\0\0"s);
  expectSameAsClean(Clean + "\0\n"s);
}

TEST(Files, Spellings) {
  expectSameAsClean("# 1 \"a.cu\" 2\n" + replace("{", "{\n#line 7 \"a.cu\""));
  expectSameAsClean(replace("+-4", "-4"));
  expectSameAsClean(replace(".address_size 64", ""));
}

TEST(Files, Empty) {
  for (StringRef Text : {"", " \n", "// Only this.\n", "\xef\xbb\xbf"})
    expectRefusal(Text, "empty", "starts with '.version'");
}

TEST(Files, UTF16) {
  std::string Little, Big;
  for (char C : Clean) {
    Little += {C, 0};
    Big += {0, C};
  }
  for (const std::string &Text :
       {Little, Big, "\xff\xfe" + Little, "\xfe\xff" + Big})
    expectRefusal(Text, "UTF-16", "save it as UTF-8");
}

TEST(Files, Binaries) {
  expectRefusal("\177ELF\2\1\1\0"s, "cubin", "nvcc -ptx");
  expectRefusal("\x50\xed\x55\xba\1\0\x10\0"s + Clean, "fatbin", "cuobjdump");
  expectRefusal(translateText(Clean).Output, "SPIR-V already", "");
}

TEST(Files, OtherText) {
  expectRefusal("#include <cstdio>\n__global__ void k() {}\n", "CUDA source",
                "nvcc -ptx");
  expectRefusal("\nFatbin ptx code:\n================\narch = sm_80\n" + Clean,
                "'cuobjdump', with its banners", "-xptx all");
  expectRefusal("\033[1m" + Clean, "colour code", "without colours");
  expectRefusal("#include \"a.ptx\"\n" + Clean, "preprocessor", "cpp -P");
  expectRefusal(replace("{", "{\n#define N 4"), "preprocessor", "cpp -P");
}

TEST(Files, Addresses32) {
  std::string Narrow = replace("b64", "b32", replace("u64", "u32"));
  expectRefusal(replace("size 64", "size 32", Narrow), "32-bit", "-m64");
  expectRefusal(replace(".address_size 64", "", Narrow), "32-bit", "-m64");
}

} // namespace
