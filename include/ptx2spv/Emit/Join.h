//===- Join.h - Many SPIR-V modules as one ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A large input is translated in shards. Each is a whole module that needs
// nothing from the others, so joining them is renumbering: equal types,
// constants and module variables become one, and code is copied.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_EMIT_JOIN_H
#define PTX2SPV_EMIT_JOIN_H

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include <array>
#include <vector>

namespace ptx2spv {

/// A module whose ids have been found. That is most of the work, and shards
/// can do it in parallel.
struct SPIRVShard {
  std::vector<uint32_t> Words;
  /// Which words are ids, and, before the functions, which define theirs.
  llvm::BitVector IsId, IsResult;

  static llvm::Expected<SPIRVShard> parse(llvm::StringRef Binary);
};

class SPIRVJoiner {
public:
  /// Fails if a variable is not what an earlier shard said it is.
  llvm::Error append(const SPIRVShard &Shard);
  std::string finish() &&;

private:
  class Appender;

  /// The logical layout of a module.
  enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    EntryPoints,
    ExecutionModes,
    Sources,
    Names,
    Processes,
    Decorations,
    Globals,
    Functions,
    SectionCount
  };

  /// A string for each shard, so that growing copies nothing.
  std::array<std::vector<std::string>, SectionCount> Sections;
  /// The id of each instruction that may be there only once, by its words.
  llvm::StringMap<uint32_t> Unique;
  llvm::StringSet<> GlobalNames;
  /// The one OpSource.
  std::string Source;
  /// The highest among the shards.
  uint32_t Version = 0;
  uint32_t Generator = 0;
  uint32_t Bound = 1;
};

} // namespace ptx2spv

#endif // PTX2SPV_EMIT_JOIN_H
