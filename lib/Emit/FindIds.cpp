//===- FindIds.cpp - Which words of a module are ids ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// SPIRV-Tools knows the operands of every instruction, but takes a quarter of
// the time that writing them did. So it reads what comes before the functions,
// and reads those too only if they hold an instruction that is not common.
//
//===----------------------------------------------------------------------===//

#include "Binary.h"
#include "ptx2spv/Emit/Join.h"
#include "llvm/ADT/ScopeExit.h"
#include <cstring>
#include <spirv-tools/libspirv.h>
#include <spirv/unified1/OpenCL.std.h>

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::binary;
using enum spv::Op;

static bool isId(spv_operand_type_t Type) {
  return is_contained({SPV_OPERAND_TYPE_ID, SPV_OPERAND_TYPE_TYPE_ID,
                       SPV_OPERAND_TYPE_RESULT_ID, SPV_OPERAND_TYPE_SCOPE_ID,
                       SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID},
                      Type);
}

static bool findIdsByGrammar(SPIRVShard &Shard, size_t End) {
  struct Cursor {
    SPIRVShard &Shard;
    size_t At = HeaderWords;
  } C{Shard};
  auto Visit = [](void *Data, const spv_parsed_instruction_t *I) {
    Cursor &C = *static_cast<Cursor *>(Data);
    for (const spv_parsed_operand_t &O :
         ArrayRef(I->operands, I->num_operands)) {
      C.Shard.IsId[C.At + O.offset] = isId(O.type);
      C.Shard.IsResult[C.At + O.offset] = O.type == SPV_OPERAND_TYPE_RESULT_ID;
    }
    C.At += I->num_words;
    return SPV_SUCCESS;
  };
  spv_context Context = spvContextCreate(SPV_ENV_UNIVERSAL_1_4);
  auto Destroy = make_scope_exit([&] { spvContextDestroy(Context); });
  return spvBinaryParse(Context, &C, Shard.Words.data(), End, nullptr, Visit,
                        nullptr) == SPV_SUCCESS;
}

/// The words of a common instruction that are literals, as a half-open range.
static std::optional<std::pair<size_t, size_t>>
literalsOf(ArrayRef<uint32_t> I) {
  auto From = [&](size_t First) { return std::pair(First, I.size()); };
  uint16_t Op = I[0];
  switch (Op) {
  case OpExtInst:
    // Some of the loads and stores end with a literal.
    if (I[4] >= OpenCLLIB::Vloadn && I[4] <= OpenCLLIB::Vstorea_halfn_r)
      return std::nullopt;
    return std::pair(4, 5);
  case OpFunction:
  case OpVariable:
    return std::pair(3, 4);
  case OpStore:
  case OpCopyMemory:
    return From(3);
  case OpLoad:
  case OpCopyMemorySized:
  case OpCompositeExtract:
  case OpBranchConditional:
    return From(4);
  case OpVectorShuffle:
  case OpCompositeInsert:
    return From(5);
  default:
    break;
  }
  static constexpr std::pair<uint16_t, uint16_t> OnlyIds[] = {
      {OpBitcast, OpBitCount},
      {OpConvertFToU, OpGenericCastToPtr},
      {OpInBoundsPtrAccessChain, OpInBoundsPtrAccessChain},
      {OpAccessChain, OpPtrAccessChain},
      {OpLabel, OpBranch},
      {OpControlBarrier, OpPhi},
      {OpFunctionParameter, OpFunctionCall},
      {OpVectorExtractDynamic, OpVectorInsertDynamic},
      {OpCompositeConstruct, OpCompositeConstruct},
      {OpReturn, OpUnreachable},
      {OpUndef, OpUndef}};
  for (auto [First, Last] : OnlyIds)
    if (Op >= First && Op <= Last)
      return From(I.size());
  return std::nullopt;
}

/// Fails at an instruction that is not common.
static bool findIdsInFunctions(SPIRVShard &Shard, size_t Start) {
  ArrayRef<uint32_t> Words = Shard.Words;
  // A switch on a 64-bit value has two words for each case.
  uint32_t WideType = 0;
  BitVector IsWide(Words[BoundWord]);
  for (size_t At = HeaderWords; At < Words.size(); At += Words[At] >> 16) {
    ArrayRef<uint32_t> I = Words.slice(At, Words[At] >> 16);
    uint16_t Op = I[0];
    if (Op == OpTypeInt && I[2] == 64)
      WideType = I[1];
    else if (I.size() > 2 && I[1] == WideType &&
             (At >= Start || Shard.IsResult[At + 2]))
      IsWide.set(I[2]);
    if (At < Start)
      continue;

    Shard.IsId.set(At + 1, At + I.size());
    if (Op == OpSwitch) {
      size_t Width = 1 + IsWide[I[1]];
      for (size_t Case = At + 3; Case < At + I.size(); Case += Width + 1)
        Shard.IsId.reset(Case, Case + Width);
    } else if (auto Literals = literalsOf(I)) {
      Shard.IsId.reset(At + Literals->first, At + Literals->second);
    } else {
      return false;
    }
  }
  return true;
}

Expected<SPIRVShard> SPIRVShard::parse(StringRef Binary) {
  SPIRVShard Shard;
  size_t Size = Binary.size() / 4;
  Shard.Words.resize(Size);
  std::memcpy(Shard.Words.data(), Binary.data(), 4 * Size);
  Shard.IsId.resize(Size);
  Shard.IsResult.resize(Size);

  size_t Functions = HeaderWords;
  while (Functions < Size && uint16_t(Shard.Words[Functions]) != OpFunction)
    Functions += Shard.Words[Functions] >> 16;
  if (findIdsByGrammar(Shard, Functions) &&
      findIdsInFunctions(Shard, Functions))
    return Shard;
  Shard.IsId.reset();
  if (findIdsByGrammar(Shard, Size))
    return Shard;
  return createStringError("the Khronos translator wrote malformed SPIR-V");
}
