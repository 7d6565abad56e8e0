//===- Batch.cpp - Many cases in one kernel -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Batch.h"
#include "Oracle/Real.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::conformance;
using oracle::lowBits;

const std::vector<uint64_t> &InputPool::columnsFor(const Case &C,
                                                   unsigned Samples) {
  std::string Key = std::to_string(Samples);
  for (const Operand &Input : C.Inputs)
    Key +=
        formatv(" {0}{1}x{2}", Input.Type.Float ? Input.Type.Float->Name : "b",
                Input.Type.Width, Input.Type.Lanes);
  std::vector<uint64_t> &Columns = Drawn[Key];
  if (Columns.empty())
    Columns = drawColumns(C.Inputs, Samples, Dice);
  return Columns;
}

void Batch::add(const Case &C, InputPool &Pool) {
  const std::vector<uint64_t> &Columns = Pool.columnsFor(C, Samples);
  auto [Place, IsNew] =
      InputColumn.try_emplace(&Columns, Inputs.size() / Samples);
  if (IsNew)
    append_range(Inputs, Columns);
  Entries.push_back({C, Place->second, OutputColumns});
  OutputColumns += C.Outputs.size();
}

// Devices take time to start a build, and more than linear time to finish it.
bool Batch::isFull() const { return Entries.size() >= 64; }

static constexpr char Prologue[] = R"(.version {0}.{1}
.target {2}
.address_size 64

.visible .entry test(.param .u64 inputs, .param .u64 outputs, .param .u64 scratch) {{
.shared .align {3} .b8 shared_slots[{4}];
.local .align {3} .b8 local_slot[{3}];
.reg .b32 %thread, %block, %size, %sample, %shared, %word;
.reg .b64 %in, %out, %generic, %global, %local;
mov.u32 %thread, %tid.x;
mov.u32 %block, %ctaid.x;
mov.u32 %size, %ntid.x;
mad.lo.u32 %sample, %block, %size, %thread;
ld.param.u64 %in, [inputs];
cvta.to.global.u64 %in, %in;
mad.wide.u32 %in, %sample, 8, %in;
ld.param.u64 %out, [outputs];
cvta.to.global.u64 %out, %out;
mad.wide.u32 %out, %sample, 8, %out;
ld.param.u64 %generic, [scratch];
mad.wide.u32 %generic, %sample, {3}, %generic;
cvta.to.global.u64 %global, %generic;
mov.u32 %shared, shared_slots;
mad.lo.u32 %shared, %thread, {3}, %shared;
mov.u64 %local, local_slot;
)";

static void declare(raw_ostream &OS, const Operand &O, char Letter,
                    size_t Index) {
  OS << (O.RegisterBits == 1 ? ".reg .pred"
                             : ".reg .b" + std::to_string(O.RegisterBits))
     << ' ' << Letter << Index << ";\n";
}

std::string Batch::ptx() const {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << formatv(Prologue, Platform.Version / 10, Platform.Version % 10,
                Platform.Target.str(), SlotBytes, SlotBytes * BlockSize);
  for (const Entry &E : Entries) {
    OS << "{\n";
    for (auto [Index, O] : enumerate(E.Test.Inputs)) {
      if (O.Literal)
        continue;
      declare(OS, O, 'x', Index);
      OS << formatv(
          O.RegisterBits == 1
              ? "ld.global.b32 %word, [%in+{1}];\nand.b32 %word, %word, 1;\n"
                "setp.eq.b32 x{0}, %word, {2};\n"
              : "ld.global.b{2} x{0}, [%in+{1}];\n",
          Index, (E.Input + Index) * Samples * 8, O.RegisterBits);
    }
    for (auto [Index, O] : enumerate(E.Test.Outputs))
      declare(OS, O, 'y', Index);
    OS << E.Test.Code;
    for (auto [Index, O] : enumerate(E.Test.Outputs))
      OS << formatv(O.RegisterBits == 1
                        ? "selp.b32 %word, {2}, 0, y{0};\nst.global.b32 "
                          "[%out+{1}], %word;\n"
                        : "st.global.b{2} [%out+{1}], y{0};\n",
                    Index, (E.Output + Index) * Samples * 8, O.RegisterBits);
    OS << "}\n";
  }
  OS << "ret;\n}\n";
  return Text;
}

SmallVector<uint64_t, 16> Batch::row(const Entry &E, unsigned Sample) const {
  SmallVector<uint64_t, 16> Row;
  for (const Operand &O : E.Test.Inputs) {
    uint64_t Word =
        O.Literal.value_or(Inputs[(E.Input + Row.size()) * Samples + Sample]);
    Row.push_back((Word ^ O.Negated) & lowBits(O.bits()));
  }
  return Row;
}

std::vector<uint64_t> Batch::expectedOutputs() const {
  std::vector<uint64_t> Expected(outputWords());
  for (const Entry &E : Entries) {
    std::vector<uint64_t> Results(E.Test.Outputs.size());
    for (unsigned Sample = 0; Sample < Samples; ++Sample) {
      if (!oracle::evaluate(E.Test.Meaning, row(E, Sample), Results))
        report_fatal_error("the oracle does not know " +
                               Twine(E.Test.Statement),
                           /*gen_crash_diag=*/false);
      for (size_t Index = 0; Index < Results.size(); ++Index) {
        // A wider register is filled as the type's sign says.
        const Operand &O = E.Test.Outputs[Index];
        oracle::Type Whole{O.bits(), 1, O.Type.Signed};
        Expected[(E.Output + Index) * Samples + Sample] =
            Whole.integer(Results[Index]) & lowBits(O.RegisterBits);
      }
    }
  }
  return Expected;
}

uint64_t Batch::compare(ArrayRef<uint64_t> Expected, ArrayRef<uint64_t> Actual,
                        StringRef Device, raw_ostream &OS) const {
  uint64_t Total = 0;
  for (const Entry &E : Entries) {
    uint64_t Wrong = 0;
    size_t First = E.Output * Samples, Count = E.Test.Outputs.size() * Samples;
    for (size_t Index = 0; Index < Count; ++Index) {
      uint64_t Wanted = Expected[First + Index], Got = Actual[First + Index];
      if (Wanted == Got)
        continue;
      SmallVector<uint64_t, 16> Row = row(E, Index % Samples);
      if (!oracle::tolerates(E.Test.Meaning, Row, Wanted, Got) && Wrong++ < 2)
        OS << formatv(
            "{0}: {1} on {2:$[ ]@[x]} gives y{3} = {4:x}, not {5:x}\n", Device,
            E.Test.Statement, make_range(Row.begin(), Row.end()),
            Index / Samples, Got, Wanted);
    }
    Total += Wrong;
  }
  return Total;
}
