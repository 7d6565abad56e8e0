//===- Binary.h - SPIR-V's encoding -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The few numbers of the specification that reading a finished module needs.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_EMIT_BINARY_H
#define PTX2SPV_LIB_EMIT_BINARY_H

#include <cstddef>
#include <cstdint>

namespace ptx2spv::binary {

inline constexpr size_t HeaderWords = 5;
inline constexpr size_t BoundWord = 3;

enum Opcode : uint16_t {
  OpUndef = 1,
  OpSourceContinued = 2,
  OpSource = 3,
  OpSourceExtension = 4,
  OpName = 5,
  OpMemberName = 6,
  OpString = 7,
  OpExtension = 10,
  OpExtInstImport = 11,
  OpExtInst = 12,
  OpMemoryModel = 14,
  OpEntryPoint = 15,
  OpExecutionMode = 16,
  OpCapability = 17,
  OpTypeInt = 21,
  OpFunction = 54,
  OpFunctionParameter = 55,
  OpFunctionCall = 57,
  OpVariable = 59,
  OpLoad = 61,
  OpStore = 62,
  OpCopyMemory = 63,
  OpCopyMemorySized = 64,
  OpAccessChain = 65,
  OpPtrAccessChain = 67,
  OpInBoundsPtrAccessChain = 70,
  OpDecorate = 71,
  OpMemberDecorate = 72,
  OpVectorExtractDynamic = 77,
  OpVectorInsertDynamic = 78,
  OpVectorShuffle = 79,
  OpCompositeConstruct = 80,
  OpCompositeExtract = 81,
  OpCompositeInsert = 82,
  OpConvertFToU = 109,
  OpGenericCastToPtr = 122,
  OpBitcast = 124,
  OpBitCount = 205,
  OpControlBarrier = 224,
  OpPhi = 245,
  OpLabel = 248,
  OpBranch = 249,
  OpBranchConditional = 250,
  OpSwitch = 251,
  OpReturn = 253,
  OpUnreachable = 255,
  OpExecutionModeId = 331,
  OpDecorateId = 332,
};

enum StorageClass : uint32_t { Workgroup = 4, CrossWorkgroup = 5 };
inline constexpr uint32_t ConstantDecoration = 22;
inline constexpr uint32_t UnknownLanguage = 0;

/// OpenCL.std's loads and stores, some of which end with a literal.
inline constexpr uint32_t FirstVectorAccess = 171, LastVectorAccess = 181;

} // namespace ptx2spv::binary

#endif // PTX2SPV_LIB_EMIT_BINARY_H
