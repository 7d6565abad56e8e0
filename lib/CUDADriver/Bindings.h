//===- Bindings.h - What a module's references are bound to -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A `.texref` or `.surfref` variable is its own descriptor, so all launches of
// a module share it. Yet each must see the bindings that there were when it was
// made. So a launch copies them, and writes those that differ from the last
// launch's. If launches still read them, its stream does that once they are
// done.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_LIB_CUDADRIVER_BINDINGS_H
#define PTX2SPV_LIB_CUDADRIVER_BINDINGS_H

#include "Device.h"

namespace ptx2spv::cuda {

class Stream;

/// The bytes of the descriptor at each address.
using Bindings = std::map<Address, std::string>;

class Binder {
public:
  /// Lets \p Launch add to \p S a kernel that sees \p Wanted.
  CUresult launch(Stream &S, const Bindings &Wanted,
                  llvm::function_ref<CUresult()> Launch);

private:
  CUresult write(Stream &S, const Bindings &Wanted);
  CUresult writeAtOnce(const Bindings &Changed);

  /// What the variables hold from the point Change on.
  Bindings Written;
  std::optional<runtime::Event> Change;
  /// The end of each stream's last launch since then.
  std::map<CUstream, runtime::Event> Readers;
  /// Adding a launch lets go of the lock.
  bool IsBusy = false;
};

} // namespace ptx2spv::cuda

#endif // PTX2SPV_LIB_CUDADRIVER_BINDINGS_H
