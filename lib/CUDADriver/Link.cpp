//===- Link.cpp - Linking -------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What CUDA calls the linked cubin is a fatbin here, with the PTX of each
// input.
//
//===----------------------------------------------------------------------===//

#include "Code.h"
#include "Context.h"

using namespace llvm;
using namespace ptx2spv::cuda;

namespace {
struct Link : Handled<Link, CUlinkState, CUDA_ERROR_INVALID_HANDLE> {
  JitOptions Options;
  Code Inputs;
  std::string Output;
};
} // namespace

static CUresult create(unsigned Count, CUjit_option *Names, void **Values,
                       CUlinkState &Result) {
  auto New = std::make_shared<Link>();
  if (CUresult R = New->Options.take(Count, Names, Values))
    return R;
  return give(Result, New->open());
}
EXPORT(cuLinkCreate, create)
EXPORT(cuLinkCreate_v2, create)

static CUresult checkType(CUjitInputType Type) {
  if (Type == CU_JIT_INPUT_NVVM)
    return unsupported("linking NVVM IR");
  return require(Type < CU_JIT_NUM_INPUT_TYPES);
}

static CUresult addData(Link &L, CUjitInputType Type, void *Data, size_t Size,
                        const char *Name, unsigned, CUjit_option *, void **) {
  if (!Data)
    return CUDA_ERROR_INVALID_VALUE;
  if (CUresult R = checkType(Type))
    return R;
  StringRef Image(static_cast<const char *>(Data), Size);
  if (Type == CU_JIT_INPUT_PTX)
    Image = Image.split('\0').first;
  return L.Options.report(L.Inputs.add({Image, Name ? Name : "<input>"}));
}
EXPORT(cuLinkAddData, addData)
EXPORT(cuLinkAddData_v2, addData)

static CUresult addFile(Link &L, CUjitInputType Type, StringRef Path, unsigned,
                        CUjit_option *, void **) {
  if (CUresult R = checkType(Type))
    return R;
  return L.Options.report(L.Inputs.addFile(Path));
}
EXPORT(cuLinkAddFile, addFile)
EXPORT(cuLinkAddFile_v2, addFile)

static CUresult complete(Link &L, void **Image, size_t *Size) {
  if (CUresult R = L.Options.report(
          L.Inputs.parse(device().Options.HeapSize).takeError()))
    return R;
  L.Output = L.Inputs.toFatbin();
  giveIfAsked(Image, L.Output.data());
  return giveIfAsked(Size, L.Output.size());
}
EXPORT(cuLinkComplete, complete)

static CUresult destroy(Link &L) {
  L.close();
  return CUDA_SUCCESS;
}
EXPORT(cuLinkDestroy, destroy)
