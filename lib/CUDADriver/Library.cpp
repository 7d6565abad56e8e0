//===- Library.cpp - Libraries --------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Module.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace ptx2spv;
using namespace ptx2spv::cuda;

class cuda::Library
    : public Handled<Library, CUlibrary, CUDA_ERROR_INVALID_HANDLE> {
public:
  ~Library() { Locked::retire(std::move(Unused)); }

  CUresult moduleIn(Context &C, std::shared_ptr<Module> &To);
  CUresult kernel(StringRef Name, CUkernel &To);

  Code Source;
  std::vector<std::string> KernelNames;
  StringMap<std::shared_ptr<Kernel>> Kernels;
  std::map<CUcontext, CUmodule> Modules;
  /// The parse that gave the names, until a context takes it.
  std::optional<runtime::Program> Unused;
};

CUresult Library::moduleIn(Context &C, std::shared_ptr<Module> &To) {
  if ((To = Module::find(Modules[C.handle()])))
    return CUDA_SUCCESS;
  std::erase_if(Modules,
                [](auto &Entry) { return !Module::find(Entry.second); });
  if (!Modules.empty() && Source.mayBeManaged())
    return unsupported("a library with managed variables in two contexts");

  size_t HeapBytes = device().Options.HeapSize;
  std::optional<runtime::Program> Parsed = std::exchange(Unused, {});
  if (!Parsed)
    if (CUresult R = codeOf(Source.parse(HeapBytes).moveInto(Parsed)))
      return R;
  auto New = std::make_shared<Module>(C.shared_from_this(), Source,
                                      std::move(*Parsed), HeapBytes);
  if (CUresult R = New->growHeap(C.Set.HeapBytes))
    return R;
  // Another thread may have been quicker.
  if ((To = Module::find(Modules[C.handle()])))
    return CUDA_SUCCESS;
  New->IsOfLibrary = true;
  Modules[C.handle()] = New->open();
  return give(To, New);
}

CUresult Library::kernel(StringRef Name, CUkernel &To) {
  auto Found = Kernels.find(Name);
  if (Found == Kernels.end())
    return CUDA_ERROR_NOT_FOUND;
  if (!Found->second)
    Found->second = std::make_shared<Kernel>(handle(), Name);
  return give(To, Found->second->handle());
}

CUresult cuda::functionOf(Kernel &K, Context &C,
                          std::shared_ptr<Function> &To) {
  std::shared_ptr<Library> Owner = Library::find(K.Owner);
  if (!Owner)
    return CUDA_ERROR_INVALID_HANDLE;
  std::shared_ptr<Module> M;
  if (CUresult R = Owner->moduleIn(C, M))
    return R;
  if (CUresult R = M->function(K.Name, To))
    return R;
  return give(To->Origin, K.shared_from_this());
}

static CUresult load(CUlibrary &Result, CUjit_option *Names, void **Values,
                     unsigned Count, function_ref<Error(Code &)> Read) {
  JitOptions Options;
  if (CUresult R = Options.take(Count, Names, Values))
    return R;
  auto New = std::make_shared<Library>();
  if (Error E = Read(New->Source))
    return Options.report(std::move(E));
  if (Error E =
          New->Source.parse(device().Options.HeapSize).moveInto(New->Unused))
    return Options.report(std::move(E));
  New->KernelNames = New->Unused->kernelNames();
  for (StringRef Name : New->KernelNames)
    New->Kernels.try_emplace(Name);
  Result = New->open();
  return Options.report(Error::success());
}

// The options of a library only let a driver save memory or share addresses.

static CUresult loadImage(CUlibrary &Result, const void *Image,
                          CUjit_option *Names, void **Values, unsigned Count,
                          CUlibraryOption *, void **, unsigned) {
  return load(Result, Names, Values, Count,
              [&](Code &To) { return To.addAt(Image); });
}
EXPORT(cuLibraryLoadData, loadImage)

static CUresult loadFile(CUlibrary &Result, StringRef Path, CUjit_option *Names,
                         void **Values, unsigned Count, CUlibraryOption *,
                         void **, unsigned) {
  return load(Result, Names, Values, Count,
              [&](Code &To) { return To.addFile(Path); });
}
EXPORT(cuLibraryLoadFromFile, loadFile)

static CUresult unload(Library &L) {
  for (auto [Owner, Handle] : L.Modules)
    if (std::shared_ptr<Module> M = Module::find(Handle))
      M->unload();
  L.close();
  return CUDA_SUCCESS;
}
EXPORT(cuLibraryUnload, unload)

static CUresult getKernel(CUkernel &Result, Library &L, StringRef Name) {
  return L.kernel(Name, Result);
}
EXPORT(cuLibraryGetKernel, getKernel)

static CUresult countKernels(unsigned &Count, Library &L) {
  return give(Count, L.KernelNames.size());
}
EXPORT(cuLibraryGetKernelCount, countKernels)

static CUresult listKernels(CUkernel &First, unsigned Room, Library &L) {
  for (auto [Result, Name] : zip(MutableArrayRef(&First, Room), L.KernelNames))
    if (CUresult R = L.kernel(Name, Result))
      return R;
  return CUDA_SUCCESS;
}
EXPORT(cuLibraryEnumerateKernels, listKernels)

static CUresult getModule(CUmodule &Result, Library &L, Context &C) {
  std::shared_ptr<Module> M;
  if (CUresult R = L.moduleIn(C, M))
    return R;
  return give(Result, M->handle());
}
EXPORT(cuLibraryGetModule, getModule)

template <bool OnlyManaged>
static CUresult getVariable(CUdeviceptr *Start, size_t *Size, Library &L,
                            StringRef Name, Context &C) {
  std::shared_ptr<Module> M;
  if (CUresult R = L.moduleIn(C, M))
    return R;
  std::shared_ptr<Allocation> Found;
  if (CUresult R = M->variable(Name, Found))
    return R;
  if (OnlyManaged && Found->Is != Allocation::Managed)
    return CUDA_ERROR_NOT_FOUND;
  giveIfAsked(Start, Found->Start);
  return giveIfAsked(Size, Found->Size);
}
EXPORT(cuLibraryGetGlobal, getVariable<false>)
EXPORT(cuLibraryGetManaged, getVariable<true>)

static CUresult getFunction(CUfunction &Result, Kernel &K, Context &C) {
  std::shared_ptr<Function> F;
  if (CUresult R = functionOf(K, C, F))
    return R;
  return give(Result, F->handle());
}
EXPORT(cuKernelGetFunction, getFunction)

static CUresult getLibrary(CUlibrary &Result, Kernel &K) {
  return give(Result, K.Owner);
}
EXPORT(cuKernelGetLibrary, getLibrary)

static CUresult getName(const char *&Result, Kernel &K) {
  return give(Result, K.Name.c_str());
}
EXPORT(cuKernelGetName, getName)
