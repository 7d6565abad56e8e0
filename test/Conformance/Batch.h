//===- Batch.h - Many cases in one kernel -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TEST_CONFORMANCE_BATCH_H
#define PTX2SPV_TEST_CONFORMANCE_BATCH_H

#include "Case.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/raw_ostream.h"

namespace ptx2spv::conformance {

/// Inputs by the types of a case's operands and its number of samples.
class InputPool {
public:
  explicit InputPool(Random &Dice) : Dice(Dice) {}
  const std::vector<uint64_t> &columnsFor(const Case &C, unsigned Samples);

private:
  Random &Dice;
  llvm::StringMap<std::vector<uint64_t>> Drawn;
};

/// The kernel `test(inputs, outputs, scratch)`, in which a thread runs each
/// case on one sample. Inputs and outputs are columns of 64-bit words.
class Batch {
public:
  static constexpr unsigned BlockSize = 64;
  /// Each thread has this much of the scratch buffer.
  static constexpr unsigned SlotBytes = 32;

  Batch(ptx::Platform Platform, unsigned Samples)
      : Platform(Platform), Samples(Samples) {}

  void add(const Case &C, InputPool &Pool);
  bool isFull() const;

  std::string ptx() const;
  unsigned samples() const { return Samples; }
  llvm::ArrayRef<uint64_t> inputs() const { return Inputs; }
  size_t outputWords() const { return OutputColumns * Samples; }

  /// Asks the oracle.
  std::vector<uint64_t> expectedOutputs() const;
  /// Counts the wrong results in \p Actual, and describes a few of each case.
  uint64_t compare(llvm::ArrayRef<uint64_t> Expected,
                   llvm::ArrayRef<uint64_t> Actual, llvm::StringRef Device,
                   llvm::raw_ostream &OS) const;

private:
  struct Entry {
    const Case &Test;
    /// The first columns.
    size_t Input, Output;
  };

  /// The operands of one sample, as the instruction sees them.
  llvm::SmallVector<uint64_t, 16> row(const Entry &E, unsigned Sample) const;

  ptx::Platform Platform;
  unsigned Samples;
  std::vector<Entry> Entries;
  std::vector<uint64_t> Inputs;
  /// Where in Inputs each of the pool's sets of columns starts.
  llvm::DenseMap<const void *, size_t> InputColumn;
  size_t OutputColumns = 0;
};

} // namespace ptx2spv::conformance

#endif // PTX2SPV_TEST_CONFORMANCE_BATCH_H
