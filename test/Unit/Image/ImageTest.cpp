//===- ImageTest.cpp - Reading images -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Image/Image.h"
#include "Builder.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace ptx2spv::image;
using namespace ptx2spv::image::test;
using namespace std::string_literals;

/// Modules are parted by ` | `, and the files of one by ` + `.
static std::string read(StringRef Image, StringRef Wanted = "89",
                        StringRef (MemoryBuffer::*Show)()
                            const = &MemoryBuffer::getBuffer) {
  Expected<Contents> Found = extractModules(
      {Image, "x"}, Architecture::parse(Wanted).value_or(Architecture()));
  std::string Result;
  if (!Found) {
    handleAllErrors(Found.takeError(), [&](const ImageError &E) {
      Result =
          (E.Why == ImageError::NoPTX ? "NoPTX: " : "Damaged: ") + E.Message;
    });
    return Result;
  }
  ListSeparator Bar(" | ");
  for (const Sources &Module : Found->Modules) {
    Result += StringRef(Bar);
    ListSeparator Plus(" + ");
    for (const auto &File : Module)
      Result += (StringRef(Plus) + (*File.*Show)()).str();
  }
  return Found->Warning.empty() ? Result : Result + " ! " + Found->Warning;
}

static std::string names(StringRef Image) {
  return read(Image, "89", &MemoryBuffer::getBufferIdentifier);
}

static testing::AssertionResult refused(StringRef Image, StringRef Cause,
                                        StringRef Part) {
  std::string Result = read(Image);
  if (Result.starts_with(Cause) && StringRef(Result).contains(Part))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << Result.substr(0, 300);
}

static std::string withPTX(StringRef Text, uint64_t Flags = 0) {
  return fatbin({entry(PTXKind, 80, Text, Flags)});
}

static std::string machineCode(ArrayRef<std::string> PTX = {}) {
  return fatbin({entry(CubinKind, 80, cubin(PTX), Zstd)});
}

static std::string poked(std::string Bytes, size_t Offset, size_t Size,
                         uint64_t Value) {
  poke(Bytes, Offset, Size, Value);
  return Bytes;
}

/// Where a field of the first entry is in a fatbin.
static constexpr size_t inEntry(size_t Offset) { return 16 + Offset; }

TEST(Image, TextGivesItself) {
  EXPECT_EQ(read(".version 1\n.version 2"), ".version 1\n.version 2");
  EXPECT_EQ(names("text"), "x");
  EXPECT_EQ(read(""), "");
}

TEST(Image, Architectures) {
  for (const char *Name : {"sm_80", "sm_90a", "sm_100f"})
    EXPECT_EQ(Architecture::parse(Name).value_or(Architecture()).str(), Name);
  EXPECT_EQ(Architecture::parse("compute_90a"), Architecture::parse("90a"));
  for (const char *Name : {"", "sm_", "8", "8.9", "90b", "-80", "99999999999"})
    EXPECT_FALSE(Architecture::parse(Name)) << Name;
}

TEST(Fatbin, Compression) {
  std::string Text = storing("k", 1) + std::string(100000, ' ');
  for (uint64_t Flags : {uint64_t(0), LZ4, Zstd})
    EXPECT_EQ(read(withPTX(Text + '\0', Flags)), Text) << Flags;
}

TEST(Fatbin, ChoosesAVersion) {
  std::string All =
      fatbin({entry(PTXKind, 90, "90a", SuffixA), entry(PTXKind, 86, "86"),
              entry(LTOKind, 89, "IR"), entry(CubinKind, 89, cubin({"cubin"})),
              entry(PTXKind, 75, "75"), entry(PTXKind, 100, "100f", SuffixF),
              entry(PTXKind, 90, "90"), entry(PTXKind, 103, "103a", SuffixA)});
  for (auto [Wanted, Chosen] : {std::pair{"70", "75"},
                                {"80", "75"},
                                {"86", "86"},
                                {"89", "86"},
                                {"90", "90"},
                                {"90a", "90a"},
                                {"101", "100f"},
                                {"103", "103a"},
                                {"120", "90"}})
    EXPECT_EQ(read(All, Wanted), Chosen) << Wanted;
  EXPECT_EQ(read(fatbin({entry(PTXKind, 100, "100"),
                         entry(PTXKind, 90, "90a", SuffixA),
                         entry(PTXKind, 90, "90")})),
            "90");
}

TEST(Fatbin, TakesARepeatedVersionOnce) {
  EXPECT_EQ(read(fatbin({entry(PTXKind, 80, "a"), entry(PTXKind, 80, "a")})),
            "a");
}

TEST(Fatbin, FallsBackOnItsCubins) {
  EXPECT_EQ(read(fatbin({entry(CubinKind, 90, cubin({"90\n"}), LZ4),
                         entry(CubinKind, 80, cubin({"80\n"}), Zstd)})),
            "80\n");
}

TEST(Fatbin, PrefersACubinToPTXThatIsTooNew) {
  std::string Newest = entry(PTXKind, 120, "120");
  std::string Both = fatbin({entry(CubinKind, 80, cubin({"80\n"})), Newest});
  EXPECT_EQ(read(Both), "80\n");
  EXPECT_EQ(read(Both, "75"), "120");
  EXPECT_EQ(read(Both, "120"), "120");
  EXPECT_EQ(read(fatbin({entry(CubinKind, 80, cubin({})), Newest})), "120");
}

TEST(Fatbin, GivesBackWhatWasWritten) {
  EXPECT_EQ(read(writeFatbin({"12345678", "", "same", "same"})),
            "12345678 +  + same + same");
  EXPECT_TRUE(refused(writeFatbin({}), "NoPTX", "no CUDA device code"));
}

TEST(Fatbin, WithoutPTX) {
  EXPECT_TRUE(refused(machineCode(), "NoPTX", "'x' has only machine code"));
  EXPECT_TRUE(refused(machineCode(), "NoPTX", "code=compute_80"));
  EXPECT_TRUE(
      refused(fatbin({entry(LTOKind, 80, "IR")}), "NoPTX", "only LTO-IR,"));
}

TEST(Fatbin, Damage) {
  std::string Plain = withPTX("text");
  EXPECT_TRUE(refused(poked(Plain, 4, 2, 2), "Damaged", "version 2"));
  EXPECT_TRUE(refused(poked(Plain, 6, 2, 0), "Damaged", "impossible"));
  EXPECT_TRUE(refused(poked(Plain, 8, 8, ~0ULL), "Damaged", "cut short"));
  EXPECT_TRUE(refused(poked(Plain, inEntry(4), 4, 0), "Damaged", "impossible"));
  EXPECT_TRUE(
      refused(poked(Plain, inEntry(8), 8, -80ULL), "Damaged", "cut short"));
  EXPECT_TRUE(
      refused(poked(Plain, inEntry(16), 4, 4), "Damaged", "--no-compress"));
  EXPECT_TRUE(refused(Plain + "junk", "Damaged", "neither a fatbin nor PTX"));
  for (uint64_t Flags : {LZ4, Zstd})
    for (uint64_t Size : {3, 5})
      EXPECT_TRUE(refused(poked(withPTX("text", Flags), inEntry(56), 8, Size),
                          "Damaged", "sm_80 does not decompress"));
}

TEST(Fatbin, Limits) {
  EXPECT_TRUE(
      refused(poked(withPTX("text", Zstd), inEntry(56), 8, (256 << 20) + 1),
              "Damaged", "limit of 256 MiB"));
  std::vector<StringRef> Texts(MaxFiles + 1, "a");
  EXPECT_TRUE(refused(writeFatbin(Texts), "Damaged", "limit of 65536 files"));

  // Cubins are dropped once they are searched, so this takes little memory.
  std::string Large = fatbin(
      {entry(CubinKind, 80, cubin({}) + std::string(1 << 20, '\0'), Zstd)});
  std::vector<std::string> Many(MaxUnpackedBytes >> 20, Large);
  EXPECT_TRUE(refused(join(Many, ""), "Damaged", "limit of 2 GiB"));
}

TEST(Cubin, CarriesPTX) {
  std::string A = storing("a", 1), B = storing("b", 2);
  EXPECT_EQ(read(cubin({"\n\n" + A})), "\n\n" + A);
  EXPECT_EQ(read(cubin({A, B})), A + " + " + B);
  EXPECT_EQ(read(cubin({A + B})), A + " + " + B);
  EXPECT_EQ(names(cubin({A, B})), "x#1 + x#2");
  EXPECT_TRUE(refused(cubin({}), "NoPTX", "-lineinfo"));
}

TEST(HostFile, KeepsModulesApart) {
  std::string Host =
      elf({{"__nv_relfatbin", withPTX("r1") + withPTX("r2")},
           {".nv_fatbin", withPTX("a") + std::string(24, '\0') + withPTX("b")},
           {".rodata", withPTX("data")}});
  EXPECT_EQ(read(Host), "a | b | r1 + r2");
  EXPECT_EQ(names(Host), "x#1 | x#2 | x#3 + x#4");
  EXPECT_EQ(cantFail(extractPTX({Host, "x"}, 89)).size(), 4U);
}

TEST(HostFile, HoldsText) {
  std::string A = storing("a", 1), B = storing("b", 2);
  EXPECT_EQ(read(elf({{".nv_fatbin", A + B + withPTX("c") + A + '\0' + B}})),
            join_items(" | ", A, B, "c", A, B));
}

TEST(HostFile, UsesTheLinkedFatbinOnlyAsALastResort) {
  std::string LTO = fatbin({entry(LTOKind, 80, "IR")});
  for (uint16_t Type : {ELF::ET_REL, ELF::ET_DYN, ELF::ET_EXEC}) {
    EXPECT_EQ(read(deviceLinked(Type, withPTX("a"), "", machineCode())), "a");
    EXPECT_EQ(read(deviceLinked(Type, withPTX("a"), withPTX("r"),
                                machineCode({"linked"}))),
              "a | r");
    EXPECT_EQ(
        read(deviceLinked(Type, withPTX("a"), LTO, machineCode({"linked"}))),
        "a | linked");
  }
}

TEST(HostFile, WarnsOfFilesWithoutPTX) {
  EXPECT_TRUE(read(deviceLinked(ELF::ET_DYN, machineCode() + withPTX("a"),
                                withPTX("r") + machineCode(), machineCode()))
                  .starts_with("a | r ! 'x' has no PTX for 2 of its files"));
}

TEST(HostFile, WithoutDeviceCode) {
  EXPECT_TRUE(refused(elf({}), "NoPTX", "no CUDA device code"));
  EXPECT_TRUE(refused(elf({{".nv_fatbin", "junk", 0, ELF::SHT_NOBITS}}),
                      "NoPTX", "no CUDA device code"));
  EXPECT_TRUE(refused(elf({{".llvm.offloading"}}), "NoPTX", "yet to link"));
}

TEST(HostFile, CountsSectionsInTheFirst) {
  std::string Host = elf({{".nv_fatbin", withPTX("a")}});
  size_t First = Host.size() - 3 * sizeof(ELF::Elf64_Shdr);
  poke(Host, 60, 4, 0xffff0000);
  poke(Host, First + 32, 8, 3);
  poke(Host, First + 40, 4, 1);
  EXPECT_EQ(read(Host), "a");
  EXPECT_EQ(imagesAt(Host.data()).front().size(), Host.size());
  EXPECT_TRUE(
      refused(poked(Host, First + 32, 8, 1ULL << 58), "Damaged", "cut short"));
}

TEST(HostFile, Damage) {
  std::string Host =
      elf({{".nv_fatbin", std::string(1000, '\0')}, {".nv_fatbin"}});
  EXPECT_TRUE(refused(poked(Host, 4, 1, 1), "Damaged", "32-bit"));
  EXPECT_TRUE(refused(poked(Host, 40, 8, 0), "Damaged", "no table"));
  EXPECT_TRUE(refused(poked(Host, 62, 2, 4), "Damaged", "no names"));
  // The last section becomes a copy of the one before.
  std::string Before = Host.substr(Host.size() - 128, 64);
  EXPECT_TRUE(refused(Host.replace(Host.size() - 64, 64, Before), "Damaged",
                      "overlap"));
}

TEST(Archive, LinksRelocatableMembers) {
  std::string Library = archive(
      {{"a.o", elf({{"__nv_relfatbin", withPTX("r1")}})},
       {"b_with_a_long_name.o", elf({{".nv_fatbin", withPTX("b")}})},
       {"c.txt", "odd"},
       {"d_with_a_long_name.o", elf({{"__nv_relfatbin", withPTX("r2")}})}});
  EXPECT_EQ(read(Library), "b | r1 + r2");
  EXPECT_EQ(names(Library), "x(b_with_a_long_name.o)#1 | x(a.o)#2 + "
                            "x(d_with_a_long_name.o)#3");
}

TEST(Archive, Damage) {
  EXPECT_TRUE(refused("!<thin>\n", "Damaged", "pass its objects"));
  EXPECT_TRUE(refused("!<arch>\n" + std::string(60, ' '), "Damaged", "byte 8"));
  EXPECT_TRUE(refused(archive({{"a.o", "\177ELF"}}), "Damaged", "'x(a.o)'"));
}

TEST(Image, RefusesEveryTruncation) {
  for (const auto &[Name, Bytes] : samples()) {
    // An archive may end after any member.
    if (Name.ends_with(".a"))
      continue;
    for (size_t Size = 4; Size != Bytes.size(); ++Size)
      ASSERT_TRUE(refused(Bytes.substr(0, Size), "Damaged", "cut short"))
          << Name << ' ' << Size;
  }
}

namespace {
struct Wrapper {
  uint32_t Magic = 0x466243b1, Version = 1;
  const void *Image = nullptr, *Second = nullptr;
};
} // namespace

using Images = std::vector<StringRef>;

TEST(InMemory, FindsTheEnd) {
  for (const std::string &Image : {""s, "a"s, storing("k", 1), cubin({"a"}),
                                   withPTX("a", Zstd), writeFatbin({"a", "b"})})
    EXPECT_EQ(imagesAt((Image + '\0' + "more").data()), Images{Image});
  EXPECT_EQ(imagesAt(nullptr), Images{""});
}

TEST(InMemory, DoesNotFollowAbsurdSizes) {
  for (const std::string &Image :
       {poked(withPTX("a"), 8, 8, 1ULL << 60), poked(cubin({}), 40, 8, ~0ULL)})
    EXPECT_TRUE(
        refused(imagesAt(Image.data()).front(), "Damaged", "cut short"));
}

TEST(InMemory, Wrappers) {
  std::string A = withPTX("a"), B = withPTX("b"), Linked = machineCode();
  std::string LTO = fatbin({entry(LTOKind, 80, "IR")});
  auto ImagesOf = [](const Wrapper &W) { return imagesAt(&W); };
  EXPECT_EQ(ImagesOf({.Image = A.data(), .Second = "a file's name"}),
            Images{A});
  EXPECT_EQ(ImagesOf({.Image = "text"}), Images{"text"});

  auto PartsOf = [&](std::vector<const char *> Parts) {
    Parts.push_back(nullptr);
    return ImagesOf(
        {.Version = 2, .Image = Linked.data(), .Second = &Parts.front()});
  };
  EXPECT_EQ(PartsOf({A.data(), LTO.data(), B.data()}), Images({A, LTO, B}));
  EXPECT_EQ(PartsOf({LTO.data()}), Images{Linked});
  EXPECT_EQ(PartsOf({}), Images{Linked});
}
