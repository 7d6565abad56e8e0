//===- Common.cpp - What every family shares ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Families.h"

constexpr llvm::StringLiteral ptx2spv::ptx::CommonText = R"(
.bits = b16|b32|b64
.unsigned = u16|u32|u64
.signed = s16|s32|s64
.integer = unsigned|signed
.word = u32|s32
.rnd = rn|rz|rm|rp
.logic = and|or|xor
.scope = cta|cluster|gpu|sys
.ownShared = shared|shared::cta
.anyShared = shared|shared::cta|shared::cluster
.prefetchSize = L2::64B|L2::128B|L2::256B
.multicast = multicast::cluster|multicast::cluster::16b|multicast::cluster::32b

needs 7.4 sm_75 with .prefetchSize
needs 7.4 sm_80 with .L2::256B|L2::cache_hint
needs 7.8 with .shared::cta without .async
needs 7.8 sm_90 with .cluster|shared::cluster
needs 8.3 with .param::entry|param::func
needs 8.3 sm_70 with .b128
needs 9.4 with .multicast::cluster::16b
needs 9.4 sm_107f with .multicast::cluster::32b
)";
