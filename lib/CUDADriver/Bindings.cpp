//===- Bindings.cpp - What a module's references are bound to -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bindings.h"
#include "Memory.h"
#include "Stream.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;

static bool isOver(const runtime::Event &E) {
  return expectedToOptional(E.isReached()).value_or(true);
}

CUresult Binder::writeAtOnce(const Bindings &Changed) {
  for (const auto &[At, Bytes] : Changed) {
    std::shared_ptr<Allocation> Variable = Allocation::find(At);
    if (!Variable)
      return CUDA_ERROR_INVALID_HANDLE;
    if (CUresult R = codeOf(
            Locked::without([&] { return Variable->Storage.write(Bytes); })))
      return R;
    Written[At] = Bytes;
  }
  return CUDA_SUCCESS;
}

CUresult Binder::write(Stream &S, const Bindings &Wanted) {
  std::erase_if(Readers, [](const auto &Each) { return isOver(Each.second); });
  if (Change && isOver(*Change))
    Change.reset();
  if (Change)
    if (CUresult R = S.waitFor(*Change))
      return R;
  auto Changed = std::make_shared<Bindings>();
  std::ranges::set_difference(Wanted, Written,
                              std::inserter(*Changed, Changed->end()));
  if (Changed->empty())
    return CUDA_SUCCESS;
  // Other streams then need not wait for this one.
  if (!Change && Readers.empty())
    return writeAtOnce(*Changed);

  for (const auto &[Handle, End] : Readers)
    if (CUresult R = S.waitFor(End))
      return R;
  for (const auto &[At, Bytes] : *Changed) {
    if (CUresult R = S.enqueue([&](const runtime::Queue &Q) {
          return Q.write(At, Bytes.data(), Bytes.size());
        }))
      return R;
    Written[At] = Bytes;
    if (CUresult R = S.keep(Changed))
      return R;
  }
  Readers.clear();
  return S.end(Change.emplace());
}

CUresult Binder::launch(Stream &S, const Bindings &Wanted,
                        function_ref<CUresult()> Launch) {
  if (Wanted.empty())
    return Launch();
  Locked::waitUntil([&] { return !IsBusy; });
  IsBusy = true;
  auto Leave = make_scope_exit([&] {
    IsBusy = false;
    Locked::announce();
  });
  if (CUresult R = write(S, Wanted))
    return R;
  if (CUresult R = Launch())
    return R;
  return S.end(Readers[S.handle()]);
}
