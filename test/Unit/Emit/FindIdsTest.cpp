//===- FindIdsTest.cpp - SPIRVShard against the grammar -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// SPIRVShard::parse() knows the operands of common instructions by itself. Here
// it must agree with SPIRV-Tools on every instruction.
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Emit/Join.h"
#include "llvm/ADT/Sequence.h"
#include "gtest/gtest.h"
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp>

using namespace llvm;
using namespace ptx2spv;

namespace {

using Words = std::vector<uint32_t>;

class FindIds : public testing::Test {
protected:
  /// A module that ends inside a function. OpenCL.std is its id 1.
  Words assemble(const std::string &Body) const {
    Words Module;
    EXPECT_TRUE(Tools.Assemble(R"(
      %1 = OpExtInstImport "OpenCL.std"
      %10 = OpTypeInt 32 0
      %11 = OpTypeInt 64 0
      %12 = OpTypeFunction %10
      %13 = OpConstant %11 5
      %14 = OpFunction %10 None %12
    )" + Body,
                               &Module,
                               SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS));
    return Module;
  }

  /// Compares the ids that are found. False if the grammar refuses \p Module.
  bool compare(const Words &Module) {
    std::vector<unsigned> Wanted;
    unsigned At = 5;
    auto Header = [](auto &&...) { return SPV_SUCCESS; };
    auto Instruction = [&](const spv_parsed_instruction_t &I) {
      for (const spv_parsed_operand_t &O : ArrayRef(I.operands, I.num_operands))
        if (is_contained({SPV_OPERAND_TYPE_ID, SPV_OPERAND_TYPE_TYPE_ID,
                          SPV_OPERAND_TYPE_RESULT_ID, SPV_OPERAND_TYPE_SCOPE_ID,
                          SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID},
                         O.type))
          Wanted.push_back(At + O.offset);
      At += I.num_words;
      return SPV_SUCCESS;
    };
    if (!Tools.Parse(Module, Header, Instruction))
      return false;

    SPIRVShard Shard = cantFail(SPIRVShard::parse(
        {reinterpret_cast<const char *>(Module.data()), 4 * Module.size()}));
    std::vector<unsigned> Found;
    for (unsigned Word : Shard.IsId.set_bits())
      Found.push_back(Word);
    EXPECT_EQ(Found, Wanted);
    return true;
  }

  /// Compares \p Opcode with each number of operands after \p Operands. False
  /// if the grammar refuses all. 2 is an id, a number and, as a memory operand,
  /// the one that a literal follows.
  bool compareAllLengths(uint32_t Opcode, Words Operands = {}) {
    bool IsKnown = false;
    for (; Operands.size() < 12; Operands.push_back(2)) {
      Words Module = Start;
      Module.push_back((Operands.size() + 1) << 16 | Opcode);
      append_range(Module, Operands);
      IsKnown |= compare(Module);
    }
    return IsKnown;
  }

  spvtools::SpirvTools Tools{SPV_ENV_UNIVERSAL_1_4};
  const Words Start = assemble("");
};

TEST_F(FindIds, CoreInstructions) {
  unsigned Known = 0;
  for (uint32_t Opcode : seq(1024)) {
    SCOPED_TRACE(spvOpcodeString(Opcode));
    Known += compareAllLengths(Opcode);
  }
  EXPECT_GT(Known, 300U);
}

TEST_F(FindIds, OpenCLInstructions) {
  unsigned Known = 0;
  for (uint32_t Number : seq(256)) {
    SCOPED_TRACE(Number);
    Known += compareAllLengths(spv::OpExtInst, {10, 3, 1, Number});
  }
  EXPECT_GT(Known, 150U);
}

TEST_F(FindIds, SwitchesOfBothWidths) {
  EXPECT_TRUE(compare(assemble(R"(
    %20 = OpUndef %10
    %21 = OpUndef %11
    OpSwitch %20 %30 1 %31 2 %32
    OpSwitch %21 %30 1 %31 2 %32
    OpSwitch %13 %30 1 %31 2 %32
  )")));
}

} // namespace
