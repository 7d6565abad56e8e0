//===- Checks.h - What the checker has added to a kernel --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A checked kernel reports only numbers. The runtime makes its messages from
// those and from this part of the reflection, which is never stored.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_SUPPORT_CHECKS_H
#define PTX2SPV_SUPPORT_CHECKS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace ptx2spv {

/// Each includes those before it.
enum class CheckLevel { Off, Memory, Races };

/// Reads a list such as `memory,races`. An empty one means `memory`.
llvm::Expected<CheckLevel> parseCheckLevel(llvm::StringRef List);

struct CheckOptions {
  CheckLevel Level = CheckLevel::Off;
  /// Whether each pointer parameter is null or the start of an allocation. Any
  /// other may be meant to lead into a different one than it points to.
  bool PointsToStarts = true;
  /// Without addresses on the device, the host cannot give a table of them.
  bool HasAddresses = true;

  /// What such a start is aligned to.
  static constexpr uint64_t StartAlignment = 128;

  explicit operator bool() const { return Level != CheckLevel::Off; }
};

struct SourceLine {
  std::string File;
  uint64_t Line = 0;
  uint64_t Column = 0;

  auto operator<=>(const SourceLine &) const = default;
};

/// What an address is known to be in.
struct CheckedObject {
  enum class Kind {
    /// What the pointer with this Index points to.
    Buffer,
    Global,
    Shared,
    DynamicShared,
    Local,
    /// The struct with this Index.
    Parameter
  };

  Kind Is = Kind::Global;
  std::string Name;
  uint64_t Index = 0;
  /// 0 if it depends on the launch.
  uint64_t Size = 0;

  bool operator==(const CheckedObject &) const = default;
};

/// One access in the code.
struct CheckSite {
  /// Its own line, and then each call that it was inlined at.
  std::vector<SourceLine> Lines;
  /// Whether the line is one of PTX, for want of a better one.
  bool IsInPTX = false;
  /// A noun, such as "load".
  std::string Action;
  /// 0 if it varies.
  uint64_t Bytes = 0;
  uint64_t Alignment = 1;
  /// A thread reports an offset into this, or else a generic address.
  std::optional<CheckedObject> Object;
  /// So many of the next sites are checked at once with this one, which the
  /// thread then reports for any of them.
  uint64_t Followers = 0;
  /// How far a follower's address is from the one that is reported.
  int64_t Offset = 0;

  bool operator==(const CheckSite &) const = default;
};

/// The Action of a call of `free`.
inline constexpr llvm::StringLiteral FreeAction = "free";

struct CheckInfo {
  std::vector<CheckSite> Sites;
  /// After its own parameters the kernel takes so many numbers: for each
  /// pointer, the bytes from there to the end of its allocation.
  uint64_t Extents = 0;
  /// If races are looked for: the shared variables in the order of their
  /// places, and race::Block::CellShift.
  std::vector<CheckedObject> Watched;
  uint64_t CellShift = 0;

  /// How many places \p Variables take, without dynamic memory.
  static uint64_t placesOf(llvm::ArrayRef<CheckedObject> Variables);

  static llvm::Expected<CheckInfo> parse(llvm::StringRef JSON);
  std::string str() const;

  bool operator==(const CheckInfo &) const = default;
};

} // namespace ptx2spv

#endif // PTX2SPV_SUPPORT_CHECKS_H
