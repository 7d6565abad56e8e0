//===- Workloads.cpp - What the benchmarks translate ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workloads.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace ptx2spv::bench;

static constexpr StringLiteral Header =
    ".version 8.0\n.target sm_80\n.address_size 64\n";

// In these, {0} is a number that differs each time.
static constexpr char KernelStart[] = R"(
.visible .entry k{0}(.param .u64 in, .param .u64 out, .param .u32 count)
{{
	.reg .pred %p<2>;
	.reg .b32 %r<8>;
	.reg .f32 %f<4>;
	.reg .b64 %rd<6>;
	.shared .align 4 .b8 tile[4096];
	ld.param.u64 %rd1, [in];
	ld.param.u64 %rd2, [out];
	ld.param.u32 %r1, [count];
	cvta.to.global.u64 %rd1, %rd1;
	cvta.to.global.u64 %rd2, %rd2;
	mov.u32 %r2, %tid.x;
	mov.u32 %r3, %ctaid.x;
	mov.u32 %r4, %ntid.x;
	mad.lo.s32 %r3, %r3, %r4, %r2;
	mov.f32 %f1, 0f00000000;
)";
static constexpr char KernelEnd[] = R"(
	mul.wide.u32 %rd3, %r3, 4;
	add.s64 %rd4, %rd2, %rd3;
	st.global.f32 [%rd4], %f1;
	ret;
}
)";
static constexpr char Arithmetic[] = R"(
	mad.lo.s32 %r3, %r3, 1664525, {0};
	shr.u32 %r5, %r3, 13;
	xor.b32 %r5, %r5, %r3;
	and.b32 %r5, %r5, 1023;
	mul.wide.u32 %rd3, %r5, 4;
	add.s64 %rd4, %rd1, %rd3;
	ld.global.f32 %f2, [%rd4+16];
	cvt.rn.f32.u32 %f3, %r5;
	fma.rn.f32 %f1, %f2, %f3, %f1;
)";
static constexpr char Branch[] = R"(
	setp.ge.u32 %p1, %r5, %r1;
	@%p1 bra $L{0};
	mul.f32 %f1, %f1, %f2;
	st.global.f32 [%rd4], %f1;
$L{0}:
)";
static constexpr char Exchange[] = R"(
	mov.u32 %r6, tile;
	mad.lo.s32 %r7, %r2, 4, %r6;
	st.shared.f32 [%r7], %f1;
	bar.sync 0;
	mad.lo.s32 %r7, %r5, 4, %r6;
	ld.shared.f32 %f2, [%r7];
	add.f32 %f1, %f1, %f2;
	bar.sync 0;
)";

static void appendKernel(std::string &Text, size_t Number, unsigned Rounds) {
  Text += formatv(KernelStart, Number);
  for (unsigned Round : seq(Rounds)) {
    Text += formatv(Arithmetic, Number + Round);
    if (Round % 4 == 1)
      Text += formatv(Branch, Round);
    if (Round % 8 == 7)
      Text += Exchange;
  }
  Text += KernelEnd;
}

static constexpr unsigned RoundsInKernel = 32;

std::string ptx2spv::bench::generateKernels(size_t Count) {
  std::string Text = Header.str();
  for (size_t Number : seq(Count))
    appendKernel(Text, Number, RoundsInKernel);
  return Text;
}

std::string ptx2spv::bench::generate(Shape Kind, size_t Bytes) {
  std::string Text = Header.str();
  if (Kind == Shape::Kernels) {
    for (size_t Number = 0; Text.size() < Bytes; ++Number)
      appendKernel(Text, Number, std::min<size_t>(RoundsInKernel, Bytes / 512));
    return Text;
  }
  if (Kind == Shape::Initialiser) {
    Text += ".visible .global .b8 table[] = {1";
    for (size_t Number = 0; Text.size() < Bytes; ++Number)
      Text += formatv(", {0}", Number * 7919 % 251);
    Text += "};\n";
    appendKernel(Text, 0, 1);
    return Text;
  }

  Text += formatv(KernelStart, 0);
  for (size_t Number = 0; Text.size() < Bytes; ++Number) {
    Text += formatv(Arithmetic, Number);
    if (Kind == Shape::Blocks)
      Text += formatv(Branch, Number);
    if (Kind == Shape::Barriers)
      Text += Exchange;
  }
  return Text + KernelEnd;
}

Workload ptx2spv::bench::startUpWorkload() {
  std::string Text = Header.str() + ".visible .entry k() { ret; }\n";
  return {StartUp, Text.size(), [=] { return Text; }};
}

std::vector<Workload> ptx2spv::bench::generatedWorkloads(size_t MaxBytes) {
  std::vector<Workload> All;
  auto Add = [&](StringRef Name, Shape Kind, size_t Bytes) {
    std::string Size = Bytes < 1000000 ? formatv("{0}KB", Bytes / 1000)
                                       : formatv("{0}MB", Bytes / 1000000);
    if (Bytes <= MaxBytes)
      All.push_back({(Name + "-" + Size).str(), Bytes,
                     [=] { return generate(Kind, Bytes); }});
  };
  for (size_t Bytes = 1000; Bytes <= 100000000; Bytes *= 10)
    Add("kernels", Shape::Kernels, Bytes);
  for (size_t Bytes : {100000, 1000000}) {
    Add("statements", Shape::Statements, Bytes);
    Add("blocks", Shape::Blocks, Bytes);
    Add("barriers", Shape::Barriers, Bytes);
    Add("initialiser", Shape::Initialiser, Bytes);
  }
  return All;
}

std::vector<Workload> ptx2spv::bench::workloadsIn(StringRef Folder,
                                                  size_t MinBytes) {
  std::vector<Workload> All;
  std::error_code Failure;
  for (sys::fs::recursive_directory_iterator Entry(Folder, Failure), End;
       Entry != End && !Failure; Entry.increment(Failure)) {
    StringRef Path = Entry->path();
    if (!Path.ends_with(".ptx"))
      continue;
    auto Buffer = MemoryBuffer::getFile(Path);
    if (!Buffer || (*Buffer)->getBufferSize() < MinBytes)
      continue;
    // Every benchmark of every round has a copy of the workload.
    std::shared_ptr<MemoryBuffer> File = std::move(*Buffer);
    All.push_back({Path.drop_front(Folder.size()).ltrim('/').str(),
                   File->getBufferSize(),
                   [File] { return File->getBuffer().str(); }});
  }
  sort(All,
       [](const Workload &A, const Workload &B) { return A.Name < B.Name; });
  return All;
}
