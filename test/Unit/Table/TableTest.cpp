//===- TableTest.cpp - Tests of the instruction table ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Syntax/Table.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"
#include <set>
#include <thread>

using namespace ptx2spv::ptx;
using llvm::StringRef;

namespace {

Operation parse(StringRef Mnemonic) {
  return Operation::parse(Mnemonic).value();
}

/// The length of each operand, in the shortest list.
std::vector<unsigned> lengths(StringRef Mnemonic) {
  std::vector<unsigned> Lengths;
  for (const OperandShape &S : parse(Mnemonic).operands())
    Lengths.push_back(S.Length);
  return Lengths;
}

TEST(Table, ModifiersMatchInAnyOrder) {
  std::vector<std::string> Words = {"L2::128B", "acquire", "f32",
                                    "global",   "gpu",     "v4"};
  do {
    EXPECT_EQ(parse("ld." + llvm::join(Words, ".")).str(),
              "ld.acquire.gpu.global.L2::128B.v4.f32");
  } while (std::next_permutation(Words.begin(), Words.end()));
}

TEST(Table, TypesSpacesAndLayoutsKeepTheirOrder) {
  Operation Cvt = parse("cvt.f32.rn.s16");
  EXPECT_EQ(Cvt.type(0), Type::F32);
  EXPECT_EQ(Cvt.type(1), Type::S16);
  EXPECT_EQ(Cvt.type(2), Type::None);
  EXPECT_FALSE(Operation::parse("cvt.rn.s16.f32"));

  Operation Copy = parse("cp.async.ca.shared::cta.global");
  EXPECT_EQ(Copy.space(0), Space::Shared);
  EXPECT_EQ(Copy.space(1), Space::Global);
  EXPECT_EQ(Copy.space(2), Space::Generic);

  EXPECT_EQ(parse("mma.col.sync.aligned.m8n8k4.row.f16.f16.f16.f16").str(),
            "mma.sync.aligned.m8n8k4.col.row.f16.f16.f16.f16");
  EXPECT_FALSE(
      Operation::parse("mma.sync.aligned.m16n8k8.col.row.f16.f16.f16.f16"));
}

TEST(Table, RejectsWhatIsNoMnemonic) {
  for (StringRef Text : {"", ".", "add.", "add..u32", ".add.u32", "add.u32.",
                         "add.u32 ", "add.u32.u32"})
    EXPECT_FALSE(Operation::parse(Text)) << Text.str();
}

TEST(Table, SaysWhatIsSupported) {
  EXPECT_EQ(parse("fma.rn.f16").support(), Support::Translated);
  EXPECT_EQ(parse("prefetch.global.L2").support(), Support::Hint);
  EXPECT_EQ(parse("tex.2dms.v4.f32.s32").support(), Support::Refused);
  EXPECT_EQ(parse("tex.2dms.v4.f32.s32").missingFeature(),
            "multi-sample textures");
}

TEST(Table, KnowsTheOldestPlatform) {
  EXPECT_EQ(oldestPlatform(parse("add.u32")), (Platform{10, {10}}));
  EXPECT_EQ(oldestPlatform(parse("atom.sys.exch.b128")), (Platform{84, {90}}));
  EXPECT_EQ(oldestPlatform(parse("wgmma.fence.sync.aligned")),
            (Platform{80, {90, 'a'}}));
}

TEST(Table, FragmentsHaveTheManualsLengths) {
  using List = std::vector<unsigned>;
  EXPECT_EQ(lengths("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"),
            (List{4, 4, 2, 4}));
  EXPECT_EQ(lengths("mma.sync.aligned.m8n8k4.row.col.f32.f16.f16.f16"),
            (List{8, 2, 2, 4}));
  EXPECT_EQ(lengths("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64"),
            (List{2, 1, 1, 2}));
  EXPECT_EQ(lengths("mma.sp.sync.aligned.m16n8k64.row.col.s32.s4.u4.s32"),
            (List{4, 2, 2, 4, 1, 1}));
  EXPECT_EQ(lengths("wmma.mma.sync.aligned.row.row.m8n32k16.f16.f32"),
            (List{4, 8, 8, 8}));
  EXPECT_EQ(lengths("wmma.load.b.sync.aligned.row.m32n8k16.u8"), (List{1, 1}));
}

TEST(Table, EveryOpcodeHasForms) {
  std::set<Opcode> Missing = {
#define PTX_OPCODE(Name, Spelling) Opcode::Name,
#include "ptx2spv/Syntax/Opcodes.def"
  };
  std::set<Mod> Unused = {
#define PTX_MODIFIER(Name, Spelling) Mod::Name,
#include "ptx2spv/Syntax/Modifiers.def"
  };
  for (const Form *F : allForms()) {
    unsigned Count = 0;
    forEachOperation(*F, [&](const Operation &Op) {
      Missing.erase(Op.opcode());
      for (Mod M : Op.modifiers())
        Unused.erase(M);
      // A sample of each form reads back as itself, on a platform that exists.
      if (Count++ % 97)
        return;
      EXPECT_EQ(parse(Op.str()).str(), Op.str());
      EXPECT_NE(oldestPlatform(Op).Version, 0u) << Op.str();
      EXPECT_TRUE(isAvailable(Op, oldestPlatform(Op))) << Op.str();
    });
    EXPECT_NE(Count, 0u) << "an empty form in " << sectionOf(*F).str();
  }
  for (Opcode Code : Missing)
    ADD_FAILURE() << "no form of " << spelling(Code).str();
  // The warpgroup shapes are a full product, of which one-bit forms use a part.
  for (Mod M : Unused)
    EXPECT_TRUE(spelling(M).starts_with("m64n")) << spelling(M).str();
}

TEST(Table, ThreadsShareOneTable) {
  std::array<const Form *, 8> Found = {};
  {
    std::vector<std::jthread> Threads;
    for (const Form *&F : Found)
      Threads.emplace_back(
          [&F] { F = &parse("sured.p.add.1d.b32.trap").form(); });
  }
  EXPECT_TRUE(llvm::all_equal(Found));
}

} // namespace
