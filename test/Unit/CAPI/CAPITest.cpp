//===- CAPITest.cpp - Tests of the C API ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv-c/ptx2spv.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "gtest/gtest.h"
#include <malloc.h>

using llvm::StringRef;

namespace {

constexpr StringRef Header = ".version 8.0\n.target sm_80\n.address_size 64\n";

std::string kernel(StringRef Name, StringRef Body) {
  return Header.str() + ".entry " + Name.str() + "(.param .u64 out) {\n" +
         ".reg .b64 %out; ld.param.u64 %out, [out];\n" + Body.str() + "\n}\n";
}

const std::string Good = kernel("good", "st.global.u32 [%out], 42;");
const std::string Mistyped = kernel("bad", "st.global.u32 [%in], 42;");
const std::string Unsupported = kernel(
    "textured", ".reg .b32 %w, %x, %y, %z;\n"
                "tex.2dms.v4.u32.s32 {%w, %x, %y, %z}, [%out, {0, 0, 0, 0}];\n"
                "st.global.u32 [%out], %w;");

class Translated {
public:
  Translated(std::vector<StringRef> Texts,
             std::vector<const char *> Options = {}) {
    std::vector<ptx2spv_source> Sources;
    for (StringRef Text : Texts)
      Sources.push_back({"in.ptx", Text.data(), Text.size()});
    Result.reset(ptx2spv_translate(Sources.data(), Sources.size(),
                                   Options.data(), Options.size()));
  }

  bool succeeded() const { return ptx2spv_result_succeeded(Result.get()); }
  StringRef output() const {
    size_t Size = 0;
    const void *Data = ptx2spv_result_output(Result.get(), &Size);
    return {static_cast<const char *>(Data), Size};
  }
  StringRef reflection() const {
    return ptx2spv_result_reflection(Result.get());
  }
  StringRef log() const { return ptx2spv_result_log(Result.get()); }
  const ptx2spv_diagnostic *diagnostic(size_t Index) const {
    return ptx2spv_result_diagnostic(Result.get(), Index);
  }

private:
  std::unique_ptr<ptx2spv_result, void (*)(ptx2spv_result *)> Result{
      nullptr, ptx2spv_result_destroy};
};

TEST(CAPI, GivesSPIRVAndReflection) {
  Translated T({Good}, {"validate"});
  ASSERT_TRUE(T.succeeded()) << T.log().str();
  EXPECT_TRUE(T.output().starts_with("\x03\x02\x23\x07"));
  EXPECT_EQ(reinterpret_cast<uintptr_t>(T.output().data()) % 4, 0u);
  EXPECT_TRUE(T.reflection().contains("\"good\""));
  EXPECT_EQ(T.log(), "");
}

TEST(CAPI, ReadsOnlyTheBytesThatItIsGiven) {
  std::string Longer = Good + "nonsense";
  EXPECT_TRUE(Translated({StringRef(Longer).drop_back(8)}).succeeded());
  StringRef IR = "target triple = \"nvptx64-nvidia-cuda\"\n"
                 "define ptx_kernel void @k() { ret void }nonsense";
  EXPECT_TRUE(Translated({IR.drop_back(8)}).succeeded());
}

TEST(CAPI, LocatesAnErrorWithoutPrinting) {
  testing::internal::CaptureStderr();
  Translated T({Mistyped});
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");

  EXPECT_FALSE(T.succeeded());
  EXPECT_EQ(T.output(), "");
  EXPECT_EQ(T.reflection(), "");
  ASSERT_NE(T.diagnostic(0), nullptr);
  EXPECT_EQ(T.diagnostic(0)->severity, PTX2SPV_ERROR);
  EXPECT_STREQ(T.diagnostic(0)->file, "in.ptx");
  EXPECT_EQ(T.diagnostic(0)->line, 6u);
  EXPECT_EQ(T.diagnostic(0)->column, 16u);
  EXPECT_TRUE(StringRef(T.diagnostic(0)->message).contains("%in"));
  EXPECT_EQ(T.diagnostic(100), nullptr);
  EXPECT_TRUE(T.log().starts_with("in.ptx:6:16: error: "));
}

/// A kernel in a module that claims to have debug information, which makes
/// LLVM's reader verify it.
std::string bitcode(bool IsValid) {
  llvm::LLVMContext Context;
  llvm::Module M("", Context);
  M.addModuleFlag(llvm::Module::Warning, "Debug Info Version",
                  llvm::DEBUG_METADATA_VERSION);
  llvm::IRBuilder<> B(Context);
  auto *Kernel = llvm::Function::Create(
      llvm::FunctionType::get(B.getVoidTy(), B.getPtrTy(), false),
      llvm::Function::ExternalLinkage, "k", M);
  Kernel->setCallingConv(llvm::CallingConv::PTX_Kernel);
  B.SetInsertPoint(llvm::BasicBlock::Create(Context, "", Kernel));
  llvm::LoadInst *Load = B.CreateLoad(B.getPtrTy(), Kernel->getArg(0));
  if (!IsValid)
    Load->setOperand(0, Load);
  B.CreateRetVoid();
  std::string Bytes;
  llvm::raw_string_ostream OS(Bytes);
  WriteBitcodeToFile(M, OS);
  return Bytes;
}

TEST(CAPI, RefusesInvalidBitcode) {
  EXPECT_TRUE(Translated({bitcode(true)}).succeeded());
  EXPECT_TRUE(Translated({bitcode(false)}).log().contains("invalid LLVM IR"));
  EXPECT_TRUE(Translated({bitcode(false)}, {"in-process"})
                  .log()
                  .contains("invalid LLVM IR"));
}

TEST(CAPI, OutlivesACrashOfLLVM) {
  // The parser recurses for each of these words, which have no brackets.
  std::string IR = "@g = global ptr ";
  for (int I = 0; I != 200000; ++I)
    IR += "no_cfi ";
  testing::internal::CaptureStderr();
  Translated T({IR});
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_FALSE(T.succeeded());
  EXPECT_TRUE(T.log().contains("this LLVM IR crashed")) << T.log().str();
}

TEST(CAPI, ChoosesKernels) {
  EXPECT_FALSE(Translated({Good, Unsupported}).succeeded());
  EXPECT_TRUE(Translated({Good, Unsupported}, {"kernel=good"}).succeeded());

  Translated T({Good, Unsupported}, {"keep-going"});
  EXPECT_TRUE(T.succeeded());
  ASSERT_NE(T.diagnostic(0), nullptr);
  EXPECT_EQ(T.diagnostic(0)->severity, PTX2SPV_WARNING);
}

TEST(CAPI, TakesOptions) {
  for (auto [Option, Text] : {std::pair{"emit=ptx", ".entry good"},
                              {"emit=nvvm", "nvptx64"},
                              {"emit=llvm", "spir_kernel"},
                              {"emit=spirv-text", "OpEntryPoint"}})
    EXPECT_TRUE(Translated({Good}, {Option}).output().contains(Text)) << Option;
  EXPECT_TRUE(Translated({Good}, {"threads=2", "O2"}).succeeded());
  EXPECT_TRUE(Translated({Good}).reflection().contains("\"pointer\""));
  EXPECT_TRUE(Translated({Good}, {"param=0=integer"})
                  .reflection()
                  .contains("\"value\""));
}

TEST(CAPI, RefusesWhatItDoesNotKnow) {
  EXPECT_TRUE(Translated({Good}, {"turbo"}).log().contains("'turbo'"));
  EXPECT_TRUE(Translated({Good}, {"emit=sass"}).log().contains("'sass'"));
  EXPECT_FALSE(Translated({Good}, {"stack-size=big"}).succeeded());
  EXPECT_FALSE(Translated({Good}, {"threads=many"}).succeeded());
  EXPECT_FALSE(Translated({}).succeeded());
  EXPECT_FALSE(Translated({StringRef()}).succeeded());
}

TEST(CAPI, DoesNotGrow) {
  // This one links the device library.
  const std::string Rounded =
      kernel("rounded", ".reg .f32 %f; ld.global.f32 %f, [%out];\n"
                        "add.rz.f32 %f, %f, %f; st.global.f32 [%out], %f;");
  auto HeapAfter = [&](int Calls) {
    for (int I = 0; I != Calls; ++I) {
      // Names differ, so that a table of them would show.
      std::string Named = kernel("k" + std::to_string(I), "");
      const std::string *Inputs[] = {&Good, &Named, &Mistyped, &Unsupported};
      bool IsRare = I % 100 == 0;
      EXPECT_EQ(Translated({IsRare ? Rounded : *Inputs[I % 4]}).succeeded(),
                I % 4 < 2);
    }
    struct mallinfo2 Heap = mallinfo2();
    return Heap.uordblks + Heap.hblkhd;
  };
  size_t Warm = HeapAfter(200);
  // The smallest leak from any of the four common inputs would be 80 KB; the
  // allocator's caches account for a few.
  EXPECT_LT(HeapAfter(10000), Warm + 32 * 1024);
}

} // namespace
