//===- Reflection.cpp - What a host needs to know -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx2spv/Support/Reflection.h"
#include "ptx2spv/Support/LinkageName.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace ptx2spv;

/// Each shard has the initial values of the variables that it reaches.
template <typename T>
static void mergeByOffset(std::vector<T> &Into, std::vector<T> &More) {
  auto Middle = Into.insert(Into.end(), std::make_move_iterator(More.begin()),
                            std::make_move_iterator(More.end()));
  std::ranges::inplace_merge(Into, Middle, {}, &T::Offset);
  Into.erase(unique(Into), Into.end());
}

void Reflection::append(Reflection Shard) {
  if (Target.empty())
    Target = std::move(Shard.Target);
  ConstantBytes = Shard.ConstantBytes;
  if (!Context) {
    Context = std::move(Shard.Context);
  } else if (Shard.Context) {
    mergeByOffset(Context->Data, Shard.Context->Data);
    mergeByOffset(Context->Addresses, Shard.Context->Addresses);
  }
  append_range(Requires, Shard.Requires);
  sort(Requires);
  Requires.erase(unique(Requires), Requires.end());
  move(Shard.Kernels, std::back_inserter(Kernels));
  if (VariableKernel.empty())
    VariableKernel = std::move(Shard.VariableKernel);
  move(Shard.Variables, std::back_inserter(Variables));
  move(Shard.Skipped, std::back_inserter(Skipped));
}

template <typename T>
static const T *findNamed(const std::vector<T> &All, StringRef Name) {
  for (const std::string &Spelling : {Name.str(), linkageName(Name)})
    for (const T &Entry : All)
      if (Entry.Name == Spelling)
        return &Entry;
  return nullptr;
}

const KernelInfo *Reflection::kernel(StringRef Name) const {
  return findNamed(Kernels, Name);
}

const VariableInfo *Reflection::variable(StringRef Name) const {
  return findNamed(Variables, Name);
}
