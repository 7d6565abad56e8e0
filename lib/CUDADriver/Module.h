//===- Module.h - Modules, libraries and their kernels ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A module is in one context, and has functions. A library is in none and has
// kernels, and it becomes a module in each context that uses it.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDADRIVER_MODULE_H
#define PTX2SPV_LIB_CUDADRIVER_MODULE_H

#include "Code.h"
#include "Memory.h"
#include "Reference.h"
#include "llvm/ADT/StringMap.h"

namespace ptx2spv::cuda {

class Library;
class Module;

/// The attributes that a program has set.
using Attributes = std::map<CUfunction_attribute, int>;

class Kernel : public Handled<Kernel, CUkernel, CUDA_ERROR_INVALID_HANDLE> {
public:
  Kernel(CUlibrary Owner, llvm::StringRef Name) : Owner(Owner), Name(Name) {}

  const CUlibrary Owner;
  const std::string Name;
  Attributes Set;
};

class Function
    : public Handled<Function, CUfunction, CUDA_ERROR_INVALID_HANDLE> {
public:
  /// A kernel's handle stands for its function in the current context.
  static CUresult resolve(CUfunction H, bool, std::shared_ptr<Function> &To) {
    return resolveIn(nullptr, H, To);
  }
  static CUresult resolveIn(CUcontext In, CUfunction H,
                            std::shared_ptr<Function> &To);

  Function(std::weak_ptr<Module> Owner, llvm::StringRef Name)
      : Owner(std::move(Owner)), Name(Name) {}

  /// Translates the kernel, unless that has been done. The rest need it.
  CUresult load();
  int maxThreads() const;
  int staticSharedBytes() const {
    return Info->DeclaredSharedBytes.value_or(0);
  }
  int maxDynamicSharedBytes() const;
  /// The shape of clusters that its code or its attributes fix.
  std::optional<Dim3> requiredCluster() const;
  unsigned maxClusterBlocks() const;
  /// Gives \p Shape that cluster if it has none, and checks the one it has.
  CUresult settleCluster(runtime::Launch &Shape) const;
  /// How many blocks of a launch the device promises to run together.
  uint64_t residentBlocks(const runtime::Launch &Shape) const;
  std::optional<int> chosen(CUfunction_attribute Attribute) const;

  const std::weak_ptr<Module> Owner;
  const std::string Name;
  std::optional<KernelInfo> Info;
  uint64_t ConstantBytes = 0;
  /// The GPU that its PTX is for, such as 80.
  unsigned Target = 0;
  Attributes Set;
  /// Its attributes count where the function has none.
  std::shared_ptr<Kernel> Origin;

  /// What the oldest way to launch keeps between its calls.
  runtime::Launch NextShape;
  std::string NextArguments;
};

class Module : public Handled<Module, CUmodule, CUDA_ERROR_INVALID_HANDLE> {
public:
  Module(std::shared_ptr<Context> Owner, const Code &Source,
         runtime::Program Parsed, size_t HeapBytes);
  ~Module() { Locked::retire(std::move(Parsed)); }

  CUresult function(llvm::StringRef Name, std::shared_ptr<Function> &To);
  CUresult variable(llvm::StringRef Name, std::shared_ptr<Allocation> &To);
  /// The heap is a part of the module, so this parses it again.
  CUresult growHeap(size_t Bytes);
  void unload();

  const std::shared_ptr<Context> Owner;
  runtime::Program Parsed;
  /// Whether a launch or an address may have changed its variables.
  bool IsInUse = false;
  bool IsOfLibrary = false;
  References Referenced;
  Binder Binding;

private:
  /// Only if it may use the heap.
  std::optional<Code> Source;
  size_t HeapBytes;
  llvm::StringMap<std::shared_ptr<Function>> Functions;
  llvm::StringMap<std::shared_ptr<Allocation>> Variables;
};

/// Takes from \p Attribute what it says of how blocks work together.
void applyAttribute(runtime::Launch &Shape, const CUlaunchAttribute &Attribute);

/// The function of \p K in \p C.
CUresult functionOf(Kernel &K, Context &C, std::shared_ptr<Function> &To);

} // namespace ptx2spv::cuda

#endif // PTX2SPV_LIB_CUDADRIVER_MODULE_H
