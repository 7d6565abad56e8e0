//===- Module.cpp - Modules -----------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Module.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;

Module::Module(std::shared_ptr<Context> Owner, const Code &Given,
               runtime::Program Parsed, size_t HeapBytes)
    : Owner(std::move(Owner)), Parsed(std::move(Parsed)), HeapBytes(HeapBytes) {
  if (Given.mayUseHeap())
    Source = Given;
}

CUresult Module::function(StringRef Name, std::shared_ptr<Function> &To) {
  if ((To = Functions.lookup(Name)))
    return CUDA_SUCCESS;
  if (Name.empty())
    return CUDA_ERROR_NOT_FOUND;
  if (CUresult R = codeOf(Parsed.kernel(Name).takeError()))
    return R;
  To = Functions[Name] = std::make_shared<Function>(weak_from_this(), Name);
  return CUDA_SUCCESS;
}

CUresult Module::variable(StringRef Name, std::shared_ptr<Allocation> &To) {
  if ((To = Variables.lookup(Name)))
    return CUDA_SUCCESS;
  IsInUse = true;
  Expected<runtime::Buffer> Found =
      Locked::without([&] { return Parsed.variable(Name); });
  if (!Found)
    return codeOf(Found.takeError());
  bool IsManaged = Parsed.isManaged(Name);
  if (IsManaged && !device().info().SharesBuffers)
    return unsupported("managed memory on '" + device().info().Name + "'");
  std::shared_ptr<Allocation> &Known = Variables[Name];
  if (!Known)
    Known = std::make_shared<Allocation>(
        IsManaged ? Allocation::Managed : Allocation::OnDevice,
        Found->address(), Found->size(), *Found);
  Known->Owner = Owner->handle();
  return give(To, Known);
}

CUresult Module::growHeap(size_t Bytes) {
  if (!Source || Bytes <= HeapBytes)
    return CUDA_SUCCESS;
  Expected<runtime::Program> Again = Source->parse(Bytes);
  if (!Again)
    return codeOf(Again.takeError());
  if (IsInUse)
    return explain(CUDA_ERROR_INVALID_VALUE,
                   "the heap can grow only before the first launch or variable "
                   "of a module that calls malloc");
  Locked::retire(std::exchange(Parsed, std::move(*Again)));
  return give(HeapBytes, Bytes);
}

void Module::unload() {
  for (auto &Entry : Functions)
    Entry.second->close();
  Functions.clear();
  Variables.clear();
  Referenced = {};
  close();
}

static CUresult load(CUmodule &Result, const JitOptions &Options, Context &C,
                     function_ref<Error(Code &)> Read) {
  Code Source;
  if (Error E = Read(Source))
    return Options.report(std::move(E));
  size_t HeapBytes = C.Set.HeapBytes;
  Expected<runtime::Program> Parsed = Source.parse(HeapBytes);
  if (Parsed)
    Result = std::make_shared<Module>(C.shared_from_this(), Source,
                                      std::move(*Parsed), HeapBytes)
                 ->open();
  return Options.report(Parsed.takeError());
}

static CUresult loadWithOptions(CUmodule &Result, const void *Image,
                                unsigned Count, CUjit_option *Names,
                                void **Values, Context &C) {
  JitOptions Options;
  if (CUresult R = Options.take(Count, Names, Values))
    return R;
  return load(Result, Options, C, [&](Code &To) { return To.addAt(Image); });
}
EXPORT(cuModuleLoadDataEx, loadWithOptions)

static CUresult loadImage(CUmodule &Result, const void *Image, Context &C) {
  return loadWithOptions(Result, Image, 0, nullptr, nullptr, C);
}
EXPORT(cuModuleLoadData, loadImage)
EXPORT(cuModuleLoadFatBinary, loadImage)

static CUresult loadFile(CUmodule &Result, StringRef Path, Context &C) {
  return load(Result, {}, C, [&](Code &To) { return To.addFile(Path); });
}
EXPORT(cuModuleLoad, loadFile)

static CUresult unload(Module &M) {
  if (M.IsOfLibrary)
    return CUDA_ERROR_NOT_PERMITTED;
  M.unload();
  return CUDA_SUCCESS;
}
EXPORT(cuModuleUnload, unload)

static CUresult getLoadingMode(CUmoduleLoadingMode &Mode) {
  return give(Mode, CU_MODULE_LAZY_LOADING);
}
EXPORT(cuModuleGetLoadingMode, getLoadingMode)

static CUresult getFunction(CUfunction &Result, Module &M, StringRef Name) {
  std::shared_ptr<Function> F;
  if (CUresult R = M.function(Name, F))
    return R;
  return give(Result, F->handle());
}
EXPORT(cuModuleGetFunction, getFunction)

static CUresult countFunctions(unsigned &Count, Module &M) {
  return give(Count, M.Parsed.kernelNames().size());
}
EXPORT(cuModuleGetFunctionCount, countFunctions)

static CUresult listFunctions(CUfunction &First, unsigned Room, Module &M) {
  for (auto [Result, Name] :
       zip(MutableArrayRef(&First, Room), M.Parsed.kernelNames()))
    if (CUresult R = getFunction(Result, M, Name))
      return R;
  return CUDA_SUCCESS;
}
EXPORT(cuModuleEnumerateFunctions, listFunctions)

static CUresult getVariable(CUdeviceptr *Start, size_t *Size, Module &M,
                            StringRef Name) {
  std::shared_ptr<Allocation> Found;
  if (CUresult R = M.variable(Name, Found))
    return R;
  giveIfAsked(Start, Found->Start);
  return giveIfAsked(Size, Found->Size);
}
EXPORT(cuModuleGetGlobal_v2, getVariable)
