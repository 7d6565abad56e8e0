//===- Fixture.h - A context on each device and kind of memory --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TEST_UNIT_RUNTIME_FIXTURE_H
#define PTX2SPV_TEST_UNIT_RUNTIME_FIXTURE_H

#include "ptx2spv/Runtime/Queue.h"
#include "llvm/Support/FileSystem.h"
#include <gtest/gtest.h>

namespace ptx2spv::runtime::test {

inline const llvm::ExitOnError Exit("unexpected error: ");

inline constexpr llvm::StringLiteral Sample = R"(
.version 8.0
.target sm_80
.address_size 64
.visible .global .u32 count = 40;
.visible .global .u64 where = count;
.visible .const .u32 unused[3] = {7, 8, 9};
.visible .global .u64 chosen;
.global .u8 $str[4] = {37, 117, 10, 0};
.extern .func (.param .b32 r) vprintf(.param .b64 f, .param .b64 a);

.func (.reg .b32 %y) twice(.reg .b32 %x) { add.u32 %y, %x, %x; }
.func (.reg .b32 %y) square(.reg .b32 %x) { mul.lo.u32 %y, %x, %x; }

.entry add(.param .u64 data, .param .u32 amount) {
  .reg .b64 %at; .reg .b32 %i, %x, %amount;
  ld.param.u64 %at, [data]; ld.param.u32 %amount, [amount];
  mov.u32 %i, %tid.x; mad.wide.u32 %at, %i, 4, %at;
  ld.global.u32 %x, [%at]; add.u32 %x, %x, %amount; st.global.u32 [%at], %x;
}
.entry bump() { red.global.add.u32 [count], 1; }
.entry follow(.param .u64 table) {
  .reg .b64 %at;
  ld.param.u64 %at, [table]; ld.global.u64 %at, [%at];
  red.global.add.u32 [%at], 1;
}
.entry choose(.param .u32 first) {
  .reg .b64 %f, %g; .reg .b32 %first; .reg .pred %p;
  ld.param.u32 %first, [first]; setp.ne.u32 %p, %first, 0;
  mov.u64 %f, twice; mov.u64 %g, square; selp.u64 %f, %f, %g, %p;
  st.global.u64 [chosen], %f;
}
.entry apply() {
  .reg .b64 %f; .reg .b32 %x;
  type: .callprototype (.reg .b32 _) _ (.reg .b32 _);
  ld.global.u64 %f, [chosen]; ld.global.u32 %x, [count];
  call (%x), %f, (%x), type;
  st.global.u32 [count], %x;
}
.entry print(.param .u32 number) {
  .local .u32 argument; .reg .b32 %n; .reg .b64 %f, %a;
  ld.param.u32 %n, [number]; st.local.u32 [argument], %n;
  cvta.global.u64 %f, $str; cvta.local.u64 %a, argument;
  { .param .b32 r; .param .b64 f; .param .b64 a;
    st.param.b64 [f], %f; st.param.b64 [a], %a; call (r), vprintf, (f, a); }
}
.entry stop() { trap; }
.entry refused() { .reg .b32 %r; mov.u32 %r, %pm3; st.global.u32 [count], %r; }
)";

/// The code of the RuntimeError in \p Result, if it has one.
inline std::optional<ErrorCode> codeOf(llvm::Error Result) {
  std::optional<ErrorCode> Code;
  handleAllErrors(std::move(Result),
                  [&](const RuntimeError &E) { Code = E.Code; });
  return Code;
}
template <typename T>
std::optional<ErrorCode> codeOf(llvm::Expected<T> Result) {
  return codeOf(Result.takeError());
}

inline uint32_t firstWord(const Buffer &B) {
  return Exit(B.read<uint32_t>()).at(0);
}

/// Each test has a cache of its own, and collects what is printed.
class RuntimeTest : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("runtime-test", Folder));
    Options.Translator = TRANSLATOR;
    Options.CacheFolder = (Folder + "/cache").str();
    Options.Print = [this](llvm::StringRef Text) { Printed += Text; };
    Options.Warn = [this](const Diagnostic &D) { Warned += D.Message; };
    if (listDevices().empty())
      GTEST_SKIP() << "no OpenCL device takes SPIR-V";
  }
  void TearDown() override {
    EXPECT_FALSE(llvm::sys::fs::remove_directories(Folder));
  }

  static Program load(const Context &C, llvm::StringRef Text = Sample) {
    return Exit(Program::load(C, llvm::MemoryBufferRef(Text, "test.ptx"),
                              C.defaults()));
  }

  void onEachDevice(llvm::function_ref<void(const Context &)> Test) {
    for (const DeviceInfo &Device : listDevices()) {
      SCOPED_TRACE(Device.Platform);
      Options.Platform = Device.Platform;
      Test(Exit(Context::open(Options)));
    }
  }

  void onEachMemory(llvm::function_ref<void(const Context &)> Test) {
    for (const DeviceInfo &Device : listDevices())
      for (MemoryKind Kind : Device.Memories) {
        SCOPED_TRACE(Device.Platform + ", kind " + std::to_string(int(Kind)));
        Options.Platform = Device.Platform;
        Options.Memory = Kind;
        Test(Exit(Context::open(Options)));
      }
  }

  llvm::SmallString<64> Folder;
  ContextOptions Options;
  std::string Printed, Warned;
};

} // namespace ptx2spv::runtime::test

#endif // PTX2SPV_TEST_UNIT_RUNTIME_FIXTURE_H
