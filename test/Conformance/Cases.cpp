//===- Cases.cpp - Choosing cases from the instruction table --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Case.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::conformance;
using ptx::Mod;
using ptx::Opcode;

static bool accessesMemory(Opcode Code) {
  return is_contained(
      {Opcode::Ld, Opcode::Ldu, Opcode::St, Opcode::Atom, Opcode::Red}, Code);
}

/// The others need threads, addresses or control flow to show anything, and
/// have tests of their own. A new opcode fails here until it has an oracle.
static bool isScalar(Opcode Code) {
  using enum Opcode;
  return !is_contained({Activemask,   Alloca,     Bar,
                        Barrier,      Bra,        Brkpt,
                        Brx,          Call,       Cp,
                        Cvta,         Elect,      Exit,
                        Fence,        Getctarank, Griddepcontrol,
                        Isspacep,     Ldmatrix,   Mapa,
                        Match,        Mbarrier,   Membar,
                        Mma,          Movmatrix,  Nanosleep,
                        Redux,        Ret,        Shfl,
                        Stackrestore, Stacksave,  Stmatrix,
                        Trap,         Vote,       Wmma,
                        Istypep,      Suld,       Suq,
                        Sured,        Sust,       Tex,
                        Tld4,         Txq,        Clusterlaunchcontrol,
                        Tcgen05,      Tensormap,  Wgmma},
                       Code);
}

/// The manual does not have these loads, and NVIDIA's assembler crashes on
/// them.
static bool loadsEightNarrow(const ptx::Operation &Op) {
  return Op.opcode() == Opcode::Ld && Op.has(Mod::V8) && bitsOf(Op.type()) < 32;
}

/// A thread has no parameter memory that it may both write and read.
static bool isTestable(const ptx::Operation &Op) {
  return isScalar(Op.opcode()) && Op.support() == ptx::Support::Translated &&
         !Op.hasAny(Mod::Async, Mod::Bulk) && Op.space() != ptx::Space::Param &&
         !loadsEightNarrow(Op);
}

/// A number for each modifier, and for each type in its place.
static SmallVector<unsigned> wordsOf(const ptx::Operation &Op) {
  SmallVector<unsigned> Words;
  for (Mod M : Op.modifiers())
    Words.push_back(unsigned(M));
  for (auto [Index, T] : enumerate(Op.types()))
    Words.push_back((Index + 1) << 12 | unsigned(T));
  return Words;
}

/// Keeps the operations that bring a new word or, with \p Pairs, a new pair.
static void thinOut(std::vector<ptx::Operation> &Operations, bool Pairs,
                    Random &Dice) {
  llvm::shuffle(Operations.begin(), Operations.end(), Dice);
  DenseSet<std::pair<unsigned, unsigned>> Seen;
  erase_if(Operations, [&](const ptx::Operation &Op) {
    size_t Before = Seen.size();
    SmallVector<unsigned> Words = wordsOf(Op);
    for (unsigned First : Words)
      for (unsigned Second : Words)
        if (Pairs || First == Second)
          Seen.insert({First, Second});
    return Seen.size() == Before;
  });
}

/// Literals take paths of their own, so forms with few operations get many.
static unsigned variantCount(const ptx::Operation &Op, size_t Operations,
                             bool Long) {
  if (accessesMemory(Op.opcode()))
    return 1;
  if (!Long)
    return Op.opcode() == Opcode::Lop3                ? 16
           : Operations < 5 && Op.types().size() == 1 ? 2
                                                      : 1;
  return Op.opcode() == Opcode::Lop3
             ? 256
             : std::clamp<unsigned>(64 / Operations, 1, 16);
}

std::vector<Case>
conformance::chooseCases(bool Long,
                         function_ref<bool(const ptx::Operation &)> Wanted,
                         Random &Dice) {
  std::vector<Case> Cases;
  for (const ptx::Form *Form : ptx::allForms()) {
    std::vector<ptx::Operation> Operations;
    ptx::forEachOperation(*Form, [&](const ptx::Operation &Op) {
      if (isTestable(Op) && Wanted(Op))
        Operations.push_back(Op);
    });
    if (Operations.empty())
      continue;
    if (!Long || accessesMemory(Operations[0].opcode()))
      thinOut(Operations, /*Pairs=*/Long, Dice);

    for (const ptx::Operation &Op : Operations) {
      unsigned Count = variantCount(Op, Operations.size(), Long);
      for (const ptx::Operation &Whole : Op.withEachOperandList()) {
        ptx::Signature Operands = Whole.operands();
        // With one variant, take turns at having only registers.
        unsigned First = Count == 1 ? Cases.size() % 2 : 0;
        for (unsigned Variant = First; Variant < First + Count; ++Variant)
          Cases.push_back(writeCase(Op, Operands, Variant, Dice));
        // But the long run leaves no operation to literals alone.
        if (Long && First &&
            any_of(Cases.back().Inputs,
                   [](const Operand &O) { return O.Literal.has_value(); }) &&
            !accessesMemory(Op.opcode()))
          Cases.push_back(writeCase(Op, Operands, 0, Dice));
      }
    }
  }
  return Cases;
}

unsigned conformance::longSampleCount(const Case &C) {
  unsigned Bits = 0, LaneBits = 0;
  for (const Operand &Input : C.Inputs) {
    if (Input.Literal)
      return 1 << 12;
    Bits += Input.bits();
    LaneBits += Input.Type.Width;
  }
  if (Bits <= 16)
    return 1 << 16;
  bool Rounds =
      any_of(C.Op.types(), ptx::isFloat) && !accessesMemory(C.Op.opcode()) &&
      !is_contained({Opcode::Set, Opcode::Setp, Opcode::Mov}, C.Op.opcode());
  return Rounds || LaneBits <= 16 ? (1 << 16) / lanesOf(C.Op.type()) : 1 << 12;
}
