//===- KhronosWriter.cpp - The call of the Khronos translator -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// No other file knows the translator's interface.
//
// The translator exits the process when one of its checks fails. It can be told
// to ignore them, but then goes on with null pointers, so the lowering's
// allow-list must keep it from failing. An extension that is not allowed fails
// such a check too. That is why all are allowed in release 19, and the output
// is checked. Later releases use some extensions wherever they may, such as
// untyped pointers, so they are allowed only those of our features.
//
//===----------------------------------------------------------------------===//

#include "Binary.h"
#include "ptx2spv/Emit/Emit.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/Endian.h"
#include <map>
#include <ostream>
#include <unordered_map>

#ifdef PTX2SPV_HAS_TRANSLATOR_HEADERS
#include "LLVMSPIRVLib.h"
#else
// conda-forge's package of the translator has no headers. Translator.cmake lets
// only the versions that are known to match these declarations do without.
namespace SPIRV {
enum class ExtensionID : uint32_t { SPV_EXT_shader_atomic_float_add = 2 };

/// The layout and the defaults that the options have in version 22.1.6.
struct TranslatorOpts {
  uint32_t MaxVersion = 0x10600;
  std::map<ExtensionID, std::optional<bool>> Extensions;
  bool PromotesMemory = false, NamesArguments = false;
  std::unordered_map<uint32_t, uint64_t> Specializations;
  uint32_t InstructionSet = 0, BuiltinSpelling = 0, Contraction = 0;
  std::optional<llvm::SmallVector<llvm::StringRef, 4>> UnknownIntrinsics;
  bool AllowsMoreExpressions = false;
  uint32_t DebugFormat = 1;
  bool MakesMad = true, KeepsArgumentTypes = false, HasCodeSpace = false,
       KeepsAuxiliaryData = false;
  std::optional<uint32_t> VariantTarget[4];
  std::vector<uint32_t> VariantFeatures, VariantCapabilities;
  std::string VariantOutput;
  bool SpecializesVariants = false;
  uint32_t BuiltinFormat = 0;
  bool UsesLLVMTarget = false;

  void setAllowedToUseExtension(ExtensionID ID) { Extensions[ID] = true; }
};
} // namespace SPIRV

namespace llvm {
bool writeSpirv(Module *M, std::ostream &OS, std::string &ErrMsg);
bool writeSpirv(Module *M, const SPIRV::TranslatorOpts &Opts, std::ostream &OS,
                std::string &ErrMsg);
} // namespace llvm
#endif

using namespace llvm;
using namespace ptx2spv::binary;
using enum spv::Op;

/// The extensions that a feature of the device can bring in.
static constexpr StringLiteral FeatureExtensions[] = {
    "SPV_EXT_shader_atomic_float_add"};

static bool translate(Module &M, std::ostream &OS, std::string &Message) {
#if LLVM_VERSION_MAJOR >= 20
  SPIRV::TranslatorOpts Options;
  Options.setAllowedToUseExtension(
      SPIRV::ExtensionID::SPV_EXT_shader_atomic_float_add);
  return writeSpirv(&M, Options, OS, Message);
#else
  return writeSpirv(&M, OS, Message);
#endif
}

/// A device that lacks an extension would refuse the module without saying why.
static Error checkExtensions(StringRef Binary) {
  for (Binary = Binary.substr(4 * HeaderWords); Binary.size() >= 4;) {
    uint32_t Word = support::endian::read32(Binary.data(), endianness::native);
    uint16_t Opcode = Word;
    if (Opcode == OpExtension) {
      StringRef Name = Binary.data() + 4;
      if (!is_contained(FeatureExtensions, Name))
        return createStringError("the SPIR-V would need the extension " + Name);
    } else if (Opcode != OpCapability) {
      break;
    }
    Binary = Binary.substr(4 * (Word >> 16));
  }
  return Error::success();
}

namespace {
/// The translator writes one word at a time, which is slow in a stringbuf.
struct WordBuffer : std::streambuf {
  std::streamsize xsputn(const char *Start, std::streamsize Count) override {
    // A copy of a constant size needs no call.
    if (Count == 4)
      Bytes.append(Start, Start + 4);
    else
      Bytes.append(Start, Start + Count);
    return Count;
  }
  int_type overflow(int_type Byte) override {
    if (Byte != traits_type::eof())
      Bytes.push_back(traits_type::to_char_type(Byte));
    return traits_type::not_eof(Byte);
  }

  SmallVector<char, 0> Bytes;
};
} // namespace

Expected<std::string> ptx2spv::emitSPIRV(Module &M) {
  WordBuffer Buffer;
  std::ostream OS(&Buffer);
  std::string Message;
  // The translator is not instrumented, so ThreadSanitizer sees it fill its
  // function-local tables, through libc, but not the guards around them.
  TsanIgnoreWritesBegin();
  bool Written = translate(M, OS, Message);
  TsanIgnoreWritesEnd();
  if (!Written)
    return createStringError("the Khronos translator failed: " + Message);
  std::string Binary(Buffer.Bytes.begin(), Buffer.Bytes.end());
  if (Error E = checkExtensions(Binary))
    return E;
  return Binary;
}
