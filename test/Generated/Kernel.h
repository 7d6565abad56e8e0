//===- Kernel.h - A generated kernel ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The generator's own small instruction set. It is printed as PTX for the
// translator, and interpreted for the right answers.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TEST_GENERATED_KERNEL_H
#define PTX2SPV_TEST_GENERATED_KERNEL_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"
#include <array>
#include <optional>
#include <vector>

namespace ptx2spv::generated {

/// A 32-bit register or constant.
struct Operand {
  Operand(uint32_t Constant = 0) : Number(Constant) {}
  static Operand reg(uint32_t Index) {
    Operand Result(Index);
    Result.IsRegister = true;
    return Result;
  }

  uint32_t Number;
  bool IsRegister = false;
};

enum class Op : uint8_t {
  /// Dest = A <Name> B.
  Compute,
  /// Dest = the special register Name.
  Special,
  /// Goes to Target if A <Name> B.
  Branch,
  /// Dest = shared[A]; shared[A] = B. Name is empty or `.volatile`.
  Load,
  Store,
  /// Under a spin lock, shared[A] += B.
  LockedAdd,
  /// Writes A as the thread's result, and ends it.
  Exit,
  /// The instructions between these two are printed as a called function, which
  /// needs the mask A.
  Enter,
  Leave,
  // The PTX instructions of these names. A second result goes to Dest + 1.
  Shfl,
  Vote,
  Match,
  Redux,
  Elect,
  ActiveMask,
  WarpSync,
  /// Barrier A, for the warps from B to before C, or for all if C is 0. Name is
  /// `sync`, `arrive`, or a reduction of Dest.
  Barrier,
};

struct Step {
  Op Code;
  llvm::StringRef Name;
  Operand Dest, A, B, C;
  /// The member mask, for the `.sync` forms.
  std::optional<Operand> Mask;
  unsigned Target = 0;
  /// The start and the counter of each enclosing loop, outermost first.
  std::vector<std::pair<unsigned, Operand>> Loops;
};

/// The registers that hold a thread's state, and the kernel's parameter.
inline const Operand State = Operand::reg(0);
inline const Operand Parameter = Operand::reg(1);

inline constexpr unsigned Blocks = 2;

struct Kernel {
  uint32_t Seed = 0;
  std::array<uint32_t, 3> Shape = {};
  bool DeclaresShape = false;
  unsigned Registers = 2;
  std::vector<Step> Code;

  std::string name() const { return "seed" + std::to_string(Seed); }
  unsigned threads() const { return Shape[0] * Shape[1] * Shape[2]; }
  unsigned warps() const { return (threads() + 31) / 32; }
  /// A word for each lane, and then a counter and its lock.
  unsigned sharedWords() const { return (warps() * 32) + 2; }
};

/// Whether the kernel of \p Seed is for sm_60, where warps run in lockstep.
inline bool isLockstep(uint32_t Seed) { return Seed % 5 == 4; }

/// A kernel that has no data race and no undefined result.
Kernel generate(uint32_t Seed);

void printHeader(llvm::raw_ostream &OS, bool Lockstep);
void print(llvm::raw_ostream &OS, const Kernel &K);

/// The result of each thread, when the parameter is the seed. It is empty if
/// the threads deadlock.
std::vector<uint32_t> interpret(const Kernel &K);

} // namespace ptx2spv::generated

#endif // PTX2SPV_TEST_GENERATED_KERNEL_H
