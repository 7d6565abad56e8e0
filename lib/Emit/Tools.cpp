//===- Tools.cpp - Validate and disassemble with SPIRV-Tools --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Emit/Emit.h"
#include "spirv-tools/libspirv.hpp"
#include <cstring>

using namespace llvm;

using Words = std::vector<uint32_t>;

/// Runs \p Tool, and turns its complaints into an error.
static Error
runTool(StringRef Binary,
        function_ref<bool(spvtools::SpirvTools &, const Words &)> Tool) {
  if (Binary.empty() || Binary.size() % sizeof(uint32_t))
    return createStringError("invalid SPIR-V: it is not a series of words");
  Words Module(Binary.size() / sizeof(uint32_t));
  std::memcpy(Module.data(), Binary.data(), Binary.size());

  std::string Complaints;
  spvtools::SpirvTools Tools(SPV_ENV_UNIVERSAL_1_3);
  Tools.SetMessageConsumer([&](spv_message_level_t, const char *,
                               const spv_position_t &,
                               const char *Message) { Complaints += Message; });
  if (!Tool(Tools, Module))
    return createStringError("invalid SPIR-V: " + StringRef(Complaints).trim());
  return Error::success();
}

Error ptx2spv::validateSPIRV(StringRef Binary) {
  return runTool(Binary, [](spvtools::SpirvTools &Tools, const Words &Module) {
    return Tools.Validate(Module);
  });
}

Expected<std::string> ptx2spv::disassembleSPIRV(StringRef Binary) {
  std::string Text;
  if (Error E = runTool(
          Binary, [&](spvtools::SpirvTools &Tools, const Words &Module) {
            return Tools.Disassemble(Module, &Text,
                                     SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES |
                                         SPV_BINARY_TO_TEXT_OPTION_INDENT);
          }))
    return E;
  return Text;
}
