//===- UserObject.cpp - What a program has a graph keep alive -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Entry.h"
#include "Errors.h"
#include "Graph.h"
#include <thread>

using namespace llvm;
using namespace ptx2spv::cuda;

namespace {
/// A destructor may wait for a thread that is calling us, as Python's do. So it
/// has a thread of its own, which nothing waits for.
struct DestroyApart {
  void operator()(void *Pointer) const {
    std::thread([Destroy = Destroy, Pointer] {
      IsInHostFunction = true;
      Destroy(Pointer);
    }).detach();
  }
  CUhostFn Destroy;
};
} // namespace

static bool isCount(unsigned Count) { return Count && isUInt<31>(Count); }

static CUresult retain(UserObject &Object, unsigned Count) {
  if (!isCount(Count))
    return CUDA_ERROR_INVALID_VALUE;
  Object.OfProgram.Object = Object.shared_from_this();
  Object.OfProgram.Count += Count;
  return CUDA_SUCCESS;
}
EXPORT(cuUserObjectRetain, retain)

static CUresult release(UserObject &Object, unsigned Count) {
  if (!isCount(Count) || Count > Object.OfProgram.Count)
    return CUDA_ERROR_INVALID_VALUE;
  if (!(Object.OfProgram.Count -= Count))
    Object.OfProgram.Object.reset();
  return CUDA_SUCCESS;
}
EXPORT(cuUserObjectRelease, release)

static CUresult create(CUuserObject &Result, void *Pointer, CUhostFn Destroy,
                       unsigned Count, unsigned Flags) {
  if (!Destroy || !isCount(Count) || Flags != CU_USER_OBJECT_NO_DESTRUCTOR_SYNC)
    return CUDA_ERROR_INVALID_VALUE;
  auto New = std::make_shared<UserObject>();
  New->Resource.reset(Pointer, DestroyApart{Destroy});
  Result = New->handle();
  return retain(*New, Count);
}
EXPORT(cuUserObjectCreate, create)

static CUresult retainInGraph(Graph &G, UserObject &Object, unsigned Count,
                              unsigned Flags) {
  if (!isCount(Count) || Flags > CU_GRAPH_USER_OBJECT_MOVE)
    return CUDA_ERROR_INVALID_VALUE;
  if (Flags == CU_GRAPH_USER_OBJECT_MOVE)
    if (CUresult R = release(Object, Count))
      return R;
  UserObject::References &Own = G.Objects[Object.handle()];
  Own.Object = Object.shared_from_this();
  Own.Count += Count;
  return CUDA_SUCCESS;
}
EXPORT(cuGraphRetainUserObject, retainInGraph)

static CUresult releaseInGraph(Graph &G, UserObject &Object, unsigned Count) {
  auto Own = G.Objects.find(Object.handle());
  if (!isCount(Count) || Own == G.Objects.end() || Count > Own->second.Count)
    return CUDA_ERROR_INVALID_VALUE;
  if (!(Own->second.Count -= Count))
    G.Objects.erase(Own);
  return CUDA_SUCCESS;
}
EXPORT(cuGraphReleaseUserObject, releaseInGraph)
