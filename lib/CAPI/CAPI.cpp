//===- CAPI.cpp - The C API -----------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv-c/ptx2spv.h"
#include "ptx2spv/Driver/Translate.h"
#include "ptx2spv/Support/OptionTable.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace ptx2spv;

// NOLINTNEXTLINE(readability-identifier-naming): the C API names it.
struct ptx2spv_result {
  Translation Done;
  /// Views of Done.Diagnostics.
  std::vector<ptx2spv_diagnostic> Diagnostics;
  std::string Log;
};

static ptx2spv_severity wrap(Severity Level) {
  switch (Level) {
  case Severity::Error:
    return PTX2SPV_ERROR;
  case Severity::Warning:
    return PTX2SPV_WARNING;
  case Severity::Remark:
    return PTX2SPV_REMARK;
  case Severity::Note:
    return PTX2SPV_NOTE;
  }
  llvm_unreachable("every severity is listed");
}

static Translation translateWith(ArrayRef<ptx2spv_source> Sources,
                                 ArrayRef<const char *> Words) {
  TranslateOptions Options;
  for (const char *Word : Words)
    if (Error E = applyOption(Options, Word))
      return {.Diagnostics = {{.Message = toString(std::move(E))}}};

  std::vector<MemoryBufferRef> Buffers;
  for (const ptx2spv_source &Source : Sources)
    Buffers.emplace_back(
        StringRef(static_cast<const char *>(Source.data), Source.size),
        Source.name ? Source.name : "<source>");
  return translate(Buffers, Options);
}

const char *ptx2spv_version() { return PTX2SPV_VERSION; }

ptx2spv_result *ptx2spv_translate(const ptx2spv_source *Sources,
                                  size_t SourceCount,
                                  const char *const *Options,
                                  size_t OptionCount) {
  auto *Result = new ptx2spv_result{
      translateWith({Sources, SourceCount}, {Options, OptionCount})};
  raw_string_ostream Log(Result->Log);
  for (const Diagnostic &D : Result->Done.Diagnostics) {
    Result->Diagnostics.push_back(
        {wrap(D.Level), D.File.c_str(), D.Line, D.Column, D.Message.c_str()});
    if (D.Level != Severity::Remark)
      D.print(Log);
  }
  return Result;
}

bool ptx2spv_result_succeeded(const ptx2spv_result *Result) {
  return Result->Done.Succeeded;
}

const void *ptx2spv_result_output(const ptx2spv_result *Result, size_t *Size) {
  *Size = Result->Done.Output.size();
  return Result->Done.Output.c_str();
}

const char *ptx2spv_result_reflection(const ptx2spv_result *Result) {
  return Result->Done.Reflection.c_str();
}

const ptx2spv_diagnostic *
ptx2spv_result_diagnostic(const ptx2spv_result *Result, size_t Index) {
  return Index < Result->Diagnostics.size() ? &Result->Diagnostics[Index]
                                            : nullptr;
}

const char *ptx2spv_result_log(const ptx2spv_result *Result) {
  return Result->Log.c_str();
}

void ptx2spv_result_destroy(ptx2spv_result *Result) { delete Result; }
