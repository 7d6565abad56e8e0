//===- ProgramState.h - What the kernels of a module share ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_RUNTIME_PROGRAMSTATE_H
#define PTX2SPV_LIB_RUNTIME_PROGRAMSTATE_H

#include "KernelState.h"

namespace ptx2spv::runtime {

class ProgramState {
public:
  ProgramState(Context Owner, TranslatorClient::Module Source)
      : Owner(std::move(Owner)), Source(std::move(Source)) {}
  ProgramState(Context Owner, std::shared_ptr<Executable> Whole)
      : Owner(std::move(Owner)), Whole(std::move(Whole)) {}
  ProgramState(const ProgramState &) = delete;
  ~ProgramState();

  /// Finds the names of the kernels and variables.
  llvm::Error open();

  bool canTranslate() const { return !Whole; }
  const TranslateOptions &options() const { return Source.Options; }
  /// Code for the kernel or variable \p Root. What that reaches of the context
  /// then has its initial values.
  llvm::Expected<std::shared_ptr<Executable>>
  codeOf(llvm::StringRef Root, const TranslateOptions &Options);
  /// Only after codeOf(). Null with the plain ABI.
  Address context() const { return Storage.address(); }

  llvm::Expected<KernelState &> kernel(llvm::StringRef Name);
  llvm::Expected<Buffer> variable(llvm::StringRef Name);
  bool isManaged(llvm::StringRef Name);
  llvm::Expected<uint64_t> variableSize(llvm::StringRef Name);
  llvm::Error writeVariable(llvm::StringRef Name, llvm::StringRef Bytes);
  /// For a program that can fail, a failure since there were \p Count. The
  /// checker's is left for the queue that \p HasFindings, since only those say
  /// which mistake it was.
  llvm::Expected<Status> failureSince(uint64_t Count, bool HasFindings);

  const Context Owner;
  std::vector<std::string> KernelNames, VariableNames;
  /// All queues share one status, which is counted here when it is cleared.
  std::atomic<uint64_t> Failures = 0;

private:
  llvm::Error initialize(const ContextInfo &Image);
  void allowKernelsInto(const ContextInfo &Image);
  llvm::Error copyPlainVariable(llvm::StringRef Name, const Buffer &Bytes,
                                bool Write);
  llvm::Expected<Status> takeStatus(bool HasFindings);
  Access storageAccess() const;
  bool isPlain() const { return Whole && !Whole->Info.Context; }

  /// One of these is empty.
  TranslatorClient::Module Source;
  std::shared_ptr<Executable> Whole;
  /// Where each name is in its list.
  llvm::StringMap<size_t> KernelIndices, VariableIndices;

  std::mutex Mutex;
  std::map<size_t, KernelState> Kernels;
  std::map<size_t, Buffer> Variables;
  llvm::StringSet<> Managed;
  Buffer Storage;
  /// The parts of it that are in the checker's ledger.
  llvm::SmallVector<Address, 2> Allowed;
  /// The offsets of the data and addresses that have been written there.
  llvm::DenseSet<uint64_t> WrittenData, WrittenAddresses;
  std::optional<Variant> VariableKernel;
  KernelInfo VariableKernelInfo;
  std::mutex TakingStatus;
  Status LastFailure = Status::Ok;
};

} // namespace ptx2spv::runtime

#endif // PTX2SPV_LIB_RUNTIME_PROGRAMSTATE_H
