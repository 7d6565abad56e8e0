//===- Builder.cpp - Images for tests -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Builder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <lz4.h>
#include <zstd.h>

using namespace llvm;

namespace ptx2spv::image::test {

std::string storing(StringRef Name, unsigned Value) {
  return ".version 8.0\n.target sm_80\n.address_size 64\n.visible .entry " +
         Name.str() +
         "(.param .u64 out) {\n.reg .b64 %at;\nld.param.u64 %at, [out];\n"
         "st.global.u32 [%at], " +
         utostr(Value) + ";\n}\n";
}

void poke(std::string &Bytes, size_t Offset, size_t Size, uint64_t Value) {
  for (size_t I = 0; I != Size; ++I)
    Bytes.at(Offset + I) = char(Value >> 8 * I);
}

static std::string words(ArrayRef<uint64_t> Values) {
  std::string Bytes(8 * Values.size(), '\0');
  for (auto [Index, Value] : enumerate(Values))
    poke(Bytes, 8 * Index, 8, Value);
  return Bytes;
}

static std::string compress(StringRef Plain, uint64_t Flags) {
  std::string Packed(2 * Plain.size() + 128, '\0');
  if (Flags & Zstd)
    Packed.resize(ZSTD_compress(Packed.data(), Packed.size(), Plain.data(),
                                Plain.size(), 1));
  else
    Packed.resize(LZ4_compress_default(Plain.data(), Packed.data(),
                                       int(Plain.size()), int(Packed.size())));
  return Packed;
}

std::string entry(unsigned Kind, unsigned SM, StringRef Payload,
                  uint64_t Flags) {
  bool IsPacked = Flags & (LZ4 | Zstd);
  std::string Stored = IsPacked ? compress(Payload, Flags) : Payload.str();
  std::string Header(80, '\0');
  if (IsPacked) {
    poke(Header, 16, 4, Stored.size());
    poke(Header, 56, 8, Payload.size());
  }
  Stored.resize(alignTo(Stored.size(), 8));
  poke(Header, 0, 2, Kind);
  poke(Header, 4, 4, Header.size());
  poke(Header, 8, 8, Stored.size());
  poke(Header, 28, 4, SM);
  poke(Header, 40, 8, Flags | 0x11);
  return Header + Stored;
}

std::string fatbin(ArrayRef<std::string> Entries) {
  std::string All = join(Entries, "");
  return words({0x00100001ba55ed50, All.size()}) + All;
}

std::string elf(ArrayRef<Section> Sections, uint16_t Type, uint16_t Machine) {
  std::vector<Section> All = {{.Type = ELF::SHT_NULL},
                              {.Name = ".shstrtab", .Type = ELF::SHT_STRTAB}};
  append_range(All, Sections);
  for (const Section &S : All)
    All[1].Bytes += S.Name + '\0';

  std::string File = "\177ELF\2\1\1", Table;
  File.resize(64);
  uint32_t NameOffset = 0;
  for (const Section &S : All) {
    Table += words({Make_64(S.Type, NameOffset), 0, S.Address, File.size(),
                    S.Bytes.size(), Make_64(S.Info, 0), 1, 0});
    NameOffset += S.Name.size() + 1;
    File += S.Bytes;
  }
  poke(File, 16, 2, Type);
  poke(File, 18, 2, Machine);
  poke(File, 40, 8, File.size());
  poke(File, 58, 2, 64);
  poke(File, 60, 2, All.size());
  poke(File, 62, 2, 1);
  return File + Table;
}

std::string cubin(ArrayRef<std::string> PTX) {
  std::vector<Section> Sections = {{".text.k", "machine code"}};
  for (auto [Index, Text] : enumerate(PTX)) {
    Sections.push_back(
        {".nv_debug_ptx_txt" + (PTX.size() > 1 ? "." + utostr(Index) : ""),
         Text});
    std::ranges::replace(Sections.back().Bytes, '\n', '\0');
  }
  return elf(Sections, ELF::ET_EXEC, ELF::EM_CUDA);
}

std::string deviceLinked(uint16_t Type, const std::string &Whole,
                         const std::string &Relocatable,
                         const std::string &Linked) {
  bool IsObject = Type == ELF::ET_REL;
  uint64_t Fatbins = IsObject ? 0 : 0x1000, Wrappers = IsObject ? 0 : 0x9000;
  uint64_t Pointer = Fatbins + Whole.size();
  // Only a program at a fixed address has the pointer in place.
  bool IsFixed = Type == ELF::ET_EXEC;
  return elf({{".nv_fatbin", Whole + Linked, Fatbins},
              {"__nv_relfatbin", Relocatable},
              {".nvFatBinSegment",
               words({0x2466243b1, IsFixed ? Pointer : 0, 0}), Wrappers},
              {".rela", IsFixed ? "" : words({Wrappers + 8, 0, Pointer}), 0,
               ELF::SHT_RELA, IsObject ? 4U : 0U}},
             Type);
}

static std::string member(StringRef Name, StringRef Bytes) {
  return formatv("{0,-48}{1,-10}`\n{2}{3}", Name, Bytes.size(), Bytes,
                 Bytes.size() % 2 ? "\n" : "");
}

std::string archive(const std::map<std::string, std::string> &Members) {
  std::string LongNames, Body;
  for (const auto &[Name, Bytes] : Members) {
    bool IsLong = Name.size() > 15;
    Body += member(IsLong ? "/" + utostr(LongNames.size()) : Name + "/", Bytes);
    if (IsLong)
      LongNames += Name + "/\n";
  }
  return "!<arch>\n" + member("/", "index") + member("//", LongNames) + Body;
}

std::map<std::string, std::string> samples() {
  auto WithPTX = [](StringRef Name, unsigned Value, uint64_t Flags) {
    return fatbin({entry(CubinKind, 80, cubin({})),
                   entry(PTXKind, 80, storing(Name, Value), Flags)});
  };
  std::string MachineCode = fatbin({entry(CubinKind, 80, cubin({}), Zstd)});
  std::string Linked = cubin({storing("first", 1), storing("second", 2)});
  std::string Program =
      deviceLinked(ELF::ET_DYN, WithPTX("whole", 3, Zstd) + MachineCode,
                   WithPTX("first", 1, LZ4) + WithPTX("second", 2, 0),
                   fatbin({entry(CubinKind, 80, Linked)}));
  std::string Text = elf({{".nv_fatbin", storing("text", 4)}});
  return {
      {"versions.fatbin",
       fatbin({entry(PTXKind, 90, storing("k", 901), SuffixA | LZ4),
               entry(PTXKind, 75, storing("k", 75)),
               entry(PTXKind, 86, storing("k", 86), Zstd),
               entry(PTXKind, 90, storing("k", 90), LZ4)})},
      {"machine.fatbin", MachineCode},
      {"lto.fatbin", fatbin({entry(LTOKind, 80, "IR")})},
      {"machine.cubin", cubin({})},
      {"linked.cubin", Linked},
      {"program", Program},
      {"text.o", Text},
      {"library.a",
       archive({{"text.o", Text},
                {"with_a_long_name.o",
                 deviceLinked(ELF::ET_REL, "", WithPTX("first", 1, 0),
                              MachineCode)}})},
  };
}

} // namespace ptx2spv::image::test
