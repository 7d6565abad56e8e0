//===- Job.h - One translation, from files to files -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_TOOLS_PTX2SPV_JOB_H
#define PTX2SPV_TOOLS_PTX2SPV_JOB_H

#include "Inputs.h"
#include "ptx2spv/Driver/Translate.h"

namespace ptx2spv {

struct Job {
  std::vector<std::string> Inputs;
  std::string Output;
  /// Empty if none is wanted.
  std::string Reflection;
  /// The part of the only input to take, if that has been read already.
  std::optional<InputModules> Part;
  /// Whether the output may be that of several modules, each under its name.
  bool IsListing = false;
};

/// What there is to tell the user about a job.
struct JobReport {
  bool Succeeded = false;
  std::vector<Diagnostic> Diagnostics;
  std::vector<PhaseTime> Times;
  /// About the inputs as files.
  std::vector<std::string> Warnings;
  /// Why a file could not be read or written, if one could not.
  std::string FileError;
};

/// translate(), or something else that gives an output.
using Action = Translation(llvm::ArrayRef<llvm::MemoryBufferRef>,
                           const TranslateOptions &);

/// Fails if \p Jobs would write over a file that they read or write.
llvm::Error checkFiles(llvm::ArrayRef<Job> Jobs);

JobReport run(const Job &J, Action *Act, const TranslateOptions &Options);

/// A job for each module of \p Inputs, which writes under its input's name into
/// \p Folder.
llvm::Expected<std::vector<Job>>
separateJobs(llvm::ArrayRef<std::string> Inputs, llvm::StringRef Folder,
             Stage Emit);

} // namespace ptx2spv

#endif // PTX2SPV_TOOLS_PTX2SPV_JOB_H
