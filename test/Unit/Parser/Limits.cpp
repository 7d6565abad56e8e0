//===- Limits.cpp - At each limit, and past it ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Support/Limits.h"
#include "ptx2spv/Syntax/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

using namespace ptx2spv;
using llvm::StringRef;
using llvm::Twine;

namespace {

class Limits : public testing::Test {
protected:
  std::unique_ptr<ptx::Module> parse(const Twine &Body) {
    std::string Text = (".version 8.5 .target sm_80\n" + Body).str();
    return ptx::parse({Text, "input.ptx"}, Diags);
  }

  /// The messages, one a line.
  std::string messages(const Twine &Body) {
    parse(Body);
    std::string Result;
    for (const Diagnostic &D : Diags.take())
      Result += D.Message + "\n";
    return Result;
  }

  DiagnosticEngine Diags;
};

std::string repeat(StringRef Text, unsigned Count) {
  std::string Result;
  while (Count--)
    Result += Text;
  return Result;
}

std::string nest(StringRef Open, StringRef Inner, StringRef Close,
                 unsigned Depth) {
  return repeat(Open, Depth) + Inner.str() + repeat(Close, Depth);
}

TEST_F(Limits, Blocks) {
  EXPECT_EQ(messages(".entry k()" + nest("{", "ret;", "}", 256)), "");
  for (unsigned Depth : {257, 100000})
    EXPECT_EQ(messages(".entry k()" + nest("{", "ret;", "}", Depth)),
              "blocks nest deeper than the limit of 256 levels\n");
}

TEST_F(Limits, Expressions) {
  for (auto [Open, Close] :
       {std::pair("(", ")"), {"-", ""}, {"(.s64)", ""}, {"0?0:", ""}}) {
    EXPECT_EQ(messages(".global .u32 a=" + nest(Open, "1", Close, 256) + ";"),
              "");
    for (unsigned Depth : {257, 100000})
      EXPECT_EQ(
          messages(".global .u32 a=" + nest(Open, "1", Close, Depth) + ";"),
          "expressions nest deeper than the limit of 256 levels\n");
  }
  EXPECT_EQ(messages(".global .u32 a=" + repeat("1+", 100000) + "1;"), "");
}

TEST_F(Limits, Initializers) {
  auto Array = [](unsigned Depth) {
    return ".global .u32 a" + repeat("[1]", Depth) + "=" +
           nest("{", "1", "}", Depth) + ";";
  };
  EXPECT_EQ(messages(Array(256)), "");
  EXPECT_EQ(messages(Array(257)),
            "arrays nest deeper than the limit of 256 levels\n");
  EXPECT_EQ(messages(".global .u64 a[] = {" + repeat("1,", 1 << 25) + "1};"),
            "the initial values of this file exceed the limit of 256 MiB\n");
}

TEST_F(Limits, Arrays) {
  auto M = parse(".global .u8 a[4294967295] = {1, 2};");
  ASSERT_TRUE(M);
  const auto &V = llvm::cast<ptx::Variable>(*M->Symbols[0]);
  EXPECT_EQ(V.Size, limits::VariableSize);
  EXPECT_EQ(V.Bytes.size(), 2U);

  for (StringRef Extents : {"[1<<30]", "[1<<32][1<<32]", "[-1]", "[][1<<30]"})
    EXPECT_EQ(messages(".global .u32 a" + Extents + ";"),
              "'a' is larger than the limit of 4294967295 bytes\n");
}

TEST_F(Limits, Ranges) {
  auto M = parse(".entry k() { .reg .b32 %r<4294967295>;"
                 "mov.b32 %r4294967294, %r0; }");
  ASSERT_TRUE(M);
  EXPECT_EQ(llvm::cast<ptx::Function>(M->Symbols[0])->Registers.size(), 2U);

  EXPECT_EQ(messages(".entry k() { .reg .b32 %r<4294967296>; }"),
            "the length of a range must be from 0 to 4294967295, but is "
            "4294967296\n");
  EXPECT_EQ(messages(".global .b32 a<1>, b<262144>;"),
            "ranges other than of registers spell more names than the limit "
            "of 262144\n");
}

TEST_F(Limits, Errors) {
  EXPECT_EQ(messages(repeat("a;", 1000)),
            repeat("expected a directive, but found 'a'\n", 20) +
                "stopping here, after 20 errors\n");
}

TEST_F(Limits, InputSize) {
  // These pages are never touched, so they take no memory.
  size_t Size = limits::InputSize + 1;
  std::unique_ptr<char, void (*)(void *)> Bytes(
      static_cast<char *>(std::calloc(Size, 1)), std::free);
  EXPECT_FALSE(ptx::parse({StringRef(Bytes.get(), Size), "huge.ptx"}, Diags));
  EXPECT_EQ(Diags.take().at(0).Message,
            "this file is larger than the limit of 256 MiB; split it, and pass "
            "the parts together");
}

} // namespace
