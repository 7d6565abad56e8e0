//===- KhronosWriterTest.cpp - Tests of emitSPIRV -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Emit/Emit.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/Support/SourceMgr.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace ptx2spv;

TEST(KhronosWriter, AnUnwantedExtensionIsAnError) {
  LLVMContext Context;
  SMDiagnostic Message;
  std::unique_ptr<Module> M = parseAssemblyString(R"(
    target triple = "spirv64-unknown-unknown"
    define spir_func i7 @twice(i7 %x) {
      %y = add i7 %x, %x
      ret i7 %y
    })",
                                                  Message, Context);
  ASSERT_TRUE(M);
  EXPECT_EQ(toString(emitSPIRV(*M).takeError()),
            "the SPIR-V would need the extension "
            "SPV_INTEL_arbitrary_precision_integers");
}
