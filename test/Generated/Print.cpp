//===- Print.cpp - Generated kernels as PTX -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Kernel.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ptx2spv::generated;

static std::string text(Operand O) {
  return (O.IsRegister ? "%r" : "") + std::to_string(O.Number);
}

/// The PTX for \p I. {0} to {4} stand for its two results and its operands, {5}
/// for its name, {6} and {7} for `.sync` and the mask, and {8} for its target.
static std::string patternOf(const Step &I, bool Lockstep) {
  const std::string Address = "mov.u32 %a, words; mad.lo.u32 %a, {2}, 4, %a; ";
  const std::string Second = " selp.u32 {1}, 1, 0, %p;";
  const std::string Truth = " selp.u32 {0}, 1, 0, %p;";
  switch (I.Code) {
  case Op::Compute:
    return "{5} {0}, {2}, {3};";
  case Op::Special:
    return "mov.u32 {0}, %{5};";
  case Op::Branch:
    if (I.Name.empty())
      return "bra L{8};";
    // With the opposite test, the block has its successors in the other order.
    return I.Target % 2
               ? "setp.{5}.u32 %p, {2}, {3}; @%p bra L{8};"
               : "setp.{5}.u32 %p, {2}, {3}; not.pred %p, %p; @!%p bra L{8};";
  case Op::Load:
    return Address + "ld{5}.shared.u32 {0}, [%a];";
  case Op::Store:
    return Address + "st{5}.shared.u32 [%a], {3};";
  case Op::LockedAdd: {
    std::string Label = "Lock" + std::to_string(I.Dest.Number);
    return Address + Label + ": atom.shared.cas.b32 {0}, [%a+4], 0, 1; " +
           "setp.ne.u32 %p, {0}, 0; @%p bra " + Label + "; membar.cta; " +
           "ld.shared.u32 {0}, [%a]; add.u32 {0}, {0}, {3}; " +
           "st.shared.u32 [%a], {0}; membar.cta; " +
           "atom.shared.exch.b32 {0}, [%a+4], 0;";
  }
  case Op::Exit:
    return "st.global.u32 [%out], {2}; exit;";
  case Op::Shfl:
    return "shfl{6}.{5}.b32 {0}|%p, {2}, {3}, {4}{7};" + Second;
  case Op::Vote:
    return "setp.ne.u32 %p, {2}, 0; " +
           (I.Name == "ballot" ? "vote{6}.ballot.b32 {0}, %p{7};"
                               : "vote{6}.{5}.pred %p, %p{7};" + Truth);
  case Op::Match:
    return "match.{5}.sync.b32 {0}, {2}{7};";
  case Op::Redux:
    return "redux.sync.{5} {0}, {2}{7};";
  case Op::Elect:
    return "elect.sync {0}|%p{7};" + Second;
  case Op::ActiveMask:
    return "activemask.b32 {0};";
  case Op::WarpSync:
    return "bar.warp.sync " + text(I.Mask.value_or(0)) + ";";
  default:
    break;
  }

  std::string Start = Lockstep ? "bar.{5}" : "barrier.{5}";
  std::string Which = "{2}";
  if (I.C.Number)
    Which += ", " + std::to_string((I.C.Number - I.B.Number) * 32);
  if (!I.Name.starts_with("red"))
    return Start + " " + Which + ";";
  Start = "setp.ne.u32 %p, {0}, 0; " + Start;
  return I.Name == "red.popc" ? Start + ".u32 {0}, " + Which + ", %p;"
                              : Start + ".pred %p, " + Which + ", %p;" + Truth;
}

static std::string render(const Step &I, bool Lockstep) {
  return formatv(patternOf(I, Lockstep).c_str(), text(I.Dest),
                 text(Operand::reg(I.Dest.Number + 1)), text(I.A), text(I.B),
                 text(I.C), I.Name, I.Mask ? ".sync" : "",
                 I.Mask ? ", " + text(*I.Mask) : "", I.Target);
}

void ptx2spv::generated::printHeader(raw_ostream &OS, bool Lockstep) {
  OS << (Lockstep ? ".version 6.2\n.target sm_60"
                  : ".version 8.0\n.target sm_90")
     << "\n.address_size 64\n.shared .align 4 .b32 words[1026];\n";
}

void ptx2spv::generated::print(raw_ostream &OS, const Kernel &K) {
  DenseSet<unsigned> Targets;
  for (const Step &I : K.Code)
    if (I.Code == Op::Branch)
      Targets.insert(I.Target);
  std::string Registers = formatv(
      "{{\n  .reg .b32 %r<{0}>, %a, %b; .reg .b64 %out; .reg .pred %p;\n",
      K.Registers);

  // The kernel, and the functions that are being written within it.
  std::vector<std::string> Bodies = {""};
  for (auto [Index, I] : enumerate(K.Code)) {
    if (Targets.contains(Index))
      Bodies.back() += formatv("L{0}:\n", Index);
    if (I.Code == Op::Enter) {
      Bodies.emplace_back();
    } else if (I.Code == Op::Leave) {
      std::string Name = formatv("{0}_{1}", K.name(), Index);
      OS << ".func (.reg .b32 %result) " << Name
         << "(.reg .b32 %state, .reg .b32 %seed, .reg .b32 %mask, .reg .b64 "
            "%to)\n"
         << Registers
         << "  mov.b32 %r0, %state; mov.b32 %r1, %seed; mov.b64 %out, %to;\n";
      if (I.A.IsRegister)
        OS << "  mov.b32 " << text(I.A) << ", %mask;\n";
      OS << Bodies.back() << "  mov.b32 %result, %r0; ret;\n}\n";
      Bodies.pop_back();
      Bodies.back() += formatv("  call (%r0), {0}, (%r0, %r1, {1}, %out);\n",
                               Name, text(I.A));
    } else {
      Bodies.back() += "  " + render(I, isLockstep(K.Seed)) + "\n";
    }
  }

  OS << ".visible .entry " << K.name()
     << "(.param .u64 out, .param .u32 seed)\n";
  if (K.DeclaresShape)
    OS << formatv(".reqntid {0}, {1}, {2}\n", K.Shape[0], K.Shape[1],
                  K.Shape[2]);
  OS << Registers << "  ld.param.u32 %r1, [seed]; ld.param.u64 %out, [out];\n"
     << "  mov.u32 %a, %ctaid.x;\n";
  for (unsigned Axis : {2, 1, 0})
    OS << formatv("  mov.u32 %b, %tid.{0}; mad.lo.u32 %a, %a, {1}, %b;\n",
                  "xyz"[Axis], K.Shape[Axis]);
  OS << "  cvta.to.global.u64 %out, %out; mad.wide.u32 %out, %a, 4, %out;\n"
     << Bodies.back() << "}\n";
}
