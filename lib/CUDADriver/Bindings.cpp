//===- Bindings.cpp - What a module's references are bound to -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bindings.h"
#include "Stream.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;

CUresult Binder::write(Stream &S, const Bindings &Wanted) {
  if (Change)
    if (CUresult R = S.waitFor(*Change))
      return R;
  auto Changed = std::make_shared<Bindings>();
  std::ranges::set_difference(Wanted, Written,
                              std::inserter(*Changed, Changed->end()));
  if (Changed->empty())
    return CUDA_SUCCESS;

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
  std::erase_if(Readers, [](const auto &Reader) {
    return expectedToOptional(Reader.second.isReached()).value_or(true);
  });
  return S.end(Readers[S.handle()]);
}
