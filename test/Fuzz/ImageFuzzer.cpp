//===- ImageFuzzer.cpp - What must hold for any image ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Any bytes must give PTX or an ImageError, and whatever PTX they give must
// come back from a fatbin that is written of it.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Image/Image.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace ptx2spv::image;

static void require(bool Holds, const char *Property) {
  if (!Holds)
    report_fatal_error(Twine("FINDING: expected that ") + Property);
}

static void checkRoundTrip(const Sources &Files) {
  std::vector<StringRef> Texts;
  for (const auto &File : Files)
    Texts.push_back(File->getBuffer().rtrim('\0'));
  std::string Fatbin = writeFatbin(Texts);
  require(imagesAt(Fatbin.data()) == std::vector<StringRef>{Fatbin},
          "a fatbin states its size");
  Sources Again = cantFail(extractPTX({Fatbin, "again"}, 89));
  require(std::ranges::equal(Texts, Again, {}, {}, &MemoryBuffer::getBuffer),
          "a fatbin gives its PTX back");
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  constexpr Architecture Targets[] = {
      {70}, {89}, {90, Architecture::Specific}, {103}};
  Expected<Contents> Found =
      extractModules({toStringRef(ArrayRef(Data, Size)), "input"},
                     Targets[Size % std::size(Targets)]);
  if (!Found) {
    handleAllErrors(Found.takeError(), [](const ImageError &E) {
      require(StringRef(E.Message).contains("'input"),
              "an error names the image");
    });
    return 0;
  }
  require(!Found->Modules.empty(), "there is a module");
  for (const Sources &Files : Found->Modules) {
    require(!Files.empty(), "a module has a file");
    checkRoundTrip(Files);
  }
  return 0;
}
