//===- Output.cpp - Printing for kernels ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Output.h"
#include "ptx2spv/DeviceLib/Conversion.h"
#include "ptx2spv/DeviceLib/Output.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace ptx2spv::device;
using ptx2spv::runtime::Finding;

namespace {

/// Past its end, a record has zeros and empty strings.
class RecordReader {
public:
  explicit RecordReader(StringRef Bytes)
      : Data(Bytes, /*IsLittleEndian=*/true, /*AddressSize=*/0) {}

  uint32_t word() { return Data.getU32(&At); }
  uint64_t number() { return Data.getU64(&At); }
  const char *text() {
    const char *Text = Data.getCStr(&At);
    return Text ? Text : "";
  }

private:
  DataExtractor Data;
  uint64_t At = 0;
};

} // namespace

/// Prints one conversion with the C library, as CUDA does.
static void printArgument(raw_ostream &OS, const Conversion &C,
                          RecordReader &In) {
  auto Size = [&](int32_t Written, int32_t Default) {
    if (Written == Conversion::FromArgument)
      return std::clamp(int32_t(In.number()), -Conversion::Longest,
                        Conversion::Longest);
    return Written == Conversion::Absent ? Default : Written;
  };
  int Width = Size(C.Width, 0), Precision = Size(C.Precision, -1);
  uint64_t Bits = In.number();

  std::string Format = "%";
  for (auto [Set, Flag] :
       zip_equal(std::array{C.Left, C.Plus, C.Space, C.Alternate, C.Zero},
                 StringRef("-+ #0")))
    Format.append(Set, Flag);
  Format = Format + (C.isInteger() ? "*.*ll" : "*.*") + C.Kind;
  auto Print = [&](auto Value) {
    OS << format(Format.c_str(), Width, Precision, Value);
  };
  if (C.isFloat())
    Print(llvm::bit_cast<double>(Bits));
  else if (C.isInteger())
    Print(C.isSigned() ? uint64_t(SignExtend64(Bits, C.Bits))
                       : Bits & maxUIntN(C.Bits));
  else if (C.Kind == 'c')
    Print(int(Bits));
  else if (C.Kind == 's')
    Print(Bits ? In.text() : "(null)");
  else
    Print(llvm::bit_cast<void *>(Bits));
}

static void printFormatted(raw_ostream &OS, RecordReader &In) {
  unsigned Count = 0;
  for (const char *At = In.text(); *At;) {
    Conversion C;
    const char *Start = At;
    At = *Start == '%' ? C.parse(Start + 1) : Start + 1;
    if (C.takesArgument() && Count < MaxPrintfArguments) {
      Count += 1 + (C.Width == Conversion::FromArgument) +
               (C.Precision == Conversion::FromArgument);
      printArgument(OS, C, In);
    } else {
      OS << (C.Kind == '%' ? "%" : StringRef(Start, At - Start));
    }
  }
}

static void printAssertion(raw_ostream &OS, RecordReader &In) {
  OS << In.text() << ':' << In.number() << ": " << In.text() << ": ";
  for (StringRef Before : {"block: [", ",", ",", "], thread: [", ",", ","})
    OS << Before << In.number();
  OS << "] Assertion `" << In.text() << "` failed.\n";
}

static Finding readFinding(RecordReader &In) {
  auto Ids = [&] {
    return ptx2spv::Dim3{uint32_t(In.number()), uint32_t(In.number()),
                         uint32_t(In.number())};
  };
  return {In.number(), In.number(), In.number(), Ids(), Ids()};
}

std::string ptx2spv::runtime::formatRecords(StringRef Records,
                                            std::string *Assertions,
                                            std::vector<Finding> &Findings) {
  std::string Text;
  raw_string_ostream OS(Text), Failures(Assertions ? *Assertions : Text);
  while (uint32_t Size = RecordReader(Records).word()) {
    RecordReader In(Records.slice(sizeof(Size), Size));
    auto Kind = RecordKind(In.word());
    if (Kind == RecordKind::Assertion)
      printAssertion(Failures, In);
    else if (Kind == RecordKind::Finding)
      Findings.push_back(readFinding(In));
    else
      printFormatted(OS, In);
    Records = Records.substr(Size);
  }
  return Text;
}
