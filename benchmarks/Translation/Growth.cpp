//===- Growth.cpp - Inputs that could take quadratic time -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Growth.h"
#include "ptx2spv/Driver/Translate.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::bench;

namespace {
/// The parts of a kernel. In those for Each register, {0} is its number and {1}
/// its offset in memory.
struct Recipe {
  const char *Name, *EachFirst, *Between, *EachNext;
};
} // namespace

static constexpr char Load[] = "ld.global.u32 %v{0}, [%a+{1}];\n";
static constexpr char Clear[] = "mov.u32 %v{0}, 0;\n";
static constexpr Recipe Recipes[] = {
    {"predicated-loads", Clear, "",
     "setp.lt.u32 %p, %t, {0}; @%p ld.global.u32 %v{0}, [%a+{1}];\n"},
    {"live-registers", Load, "",
     "setp.lt.u32 %p, %t, {0}; @%p bra L{0}; add.u32 %v{0}, %v{0}, %t;\n"
     "st.global.u32 [%a], %t; L{0}:\n"},
    {"exits", Clear, "",
     "ld.global.u32 %v{0}, [%a+{1}]; setp.eq.u32 %p, %v{0}, %t; @%p bra "
     "End;\n"},
    {"cases", Load, "Cases: .branchtargets End{0}; brx.idx %t, Cases;\n",
     "L{0}: add.u32 %v{0}, %v{0}, %t; bra End;\n"},
    {"default-cases", Load,
     "Cases: .branchtargets L0{1}; brx.idx %t, Cases;\nL0:\n",
     "add.u32 %v{0}, %v{0}, %t;\n"},
};

static std::string repeat(const char *Pattern, unsigned Count) {
  std::string Text;
  for (unsigned Number : seq(Count))
    Text += formatv(Pattern, Number, 4 * Number);
  return Text;
}

static std::string kernelOf(const Recipe &R, unsigned Registers) {
  return formatv(R"(.version 8.0
.target sm_80
.address_size 64
.visible .entry k(.param .u64 data) {{
.reg .b32 %v<{0}>, %t; .reg .b64 %a; .reg .pred %p;
ld.param.u64 %a, [data]; mov.u32 %t, %tid.x;
{1}{2}{3}End:
{4}})",
                 Registers, repeat(R.EachFirst, Registers),
                 formatv(R.Between, repeat(", L{0}", Registers),
                         repeat(", End", Registers))
                     .str(),
                 repeat(R.EachNext, Registers),
                 repeat("st.global.u32 [%a+{1}], %v{0};\n", Registers));
}

/// LLVM IR, with one kernel that is refused for each ten that are not.
static std::string kernelsAsIR(unsigned Count) {
  std::string Text =
      generateKernels(Count) +
      repeat(".visible .entry refused{0}(.param .u64 out) {{\n"
             ".reg .b32 %r; .reg .b64 %a; ld.param.u64 %a, [out];\n"
             "mov.u32 %r, %pm0; st.global.u32 [%a], %r; }\n",
             Count / 10);
  TranslateOptions Options;
  Options.Emit = Stage::NVVM;
  return translate(MemoryBufferRef(Text, "bench.ptx"), Options).Output;
}

std::vector<Workload> bench::growthWorkloads() {
  std::vector<Workload> All;
  for (unsigned Scale : {1, 8}) {
    auto Add = [&](StringRef Name, auto Text, std::optional<StringRef> Flag) {
      All.push_back({formatv("{0}-{1}x", Name, Scale), 0, Text, Flag});
    };
    for (const Recipe &R : Recipes)
      Add(R.Name, [=] { return kernelOf(R, 1000 * Scale); }, std::nullopt);
    for (StringRef Flag : {"--keep-going", "--list-kernels"})
      Add(Flag.drop_front(2), [=] { return kernelsAsIR(30 * Scale); }, Flag);
  }
  return All;
}
