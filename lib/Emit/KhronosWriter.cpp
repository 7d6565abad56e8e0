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
// such a check too. That is why all are allowed, and the output is checked.
//
//===----------------------------------------------------------------------===//

#include "Binary.h"
#include "ptx2spv/Emit/Emit.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/Endian.h"
#include <sstream>

namespace llvm {
// conda-forge's package of the translator has no headers.
bool writeSpirv(Module *M, std::ostream &OS, std::string &ErrMsg);
} // namespace llvm

using namespace llvm;
using namespace ptx2spv::binary;
using enum spv::Op;

/// The extensions that a feature of the device can bring in.
static constexpr StringLiteral FeatureExtensions[] = {
    "SPV_EXT_shader_atomic_float_add"};

/// The translator may use any extension that it knows, and a newer one knows
/// more. A device that lacks one would refuse the module without saying why.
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

Expected<std::string> ptx2spv::emitSPIRV(Module &M) {
  std::ostringstream OS;
  std::string Message;
  // The translator is not instrumented, so ThreadSanitizer sees it fill its
  // function-local tables, through libc, but not the guards around them.
  TsanIgnoreWritesBegin();
  bool Written = writeSpirv(&M, OS, Message);
  TsanIgnoreWritesEnd();
  if (!Written)
    return createStringError("the Khronos translator failed: " + Message);
  std::string Binary = std::move(OS).str();
  if (Error E = checkExtensions(Binary))
    return E;
  return Binary;
}
