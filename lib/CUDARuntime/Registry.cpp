//===- Registry.cpp - The program's kernels and variables -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Registry.h"
#include "CallDriver.h"
#include "Calls.h"
#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <vector>

using namespace ptx2spv::cudart;

namespace {
class Binary;

struct Symbol {
  enum KindType { Kernel, Variable, Managed };

  Binary &Owner;
  KindType Kind;
  const char *Name;
  /// For a managed variable, this is where the host keeps a pointer to it.
  void *OnHost;
  /// A kernel's, once it has been used.
  std::atomic<CUkernel> Handle;
};

/// The device code of one object file, or of all that were linked with -rdc.
class Binary {
public:
  explicit Binary(const void *Image) : Image(Image) {}
  ~Binary();

  void add(Symbol::KindType Kind, const char *Name, const void *OnHost);
  Status load(CUlibrary &Result);

private:
  Status publishManaged();

  const void *Image;
  std::deque<Symbol> Symbols;
  std::mutex Loading;
  CUlibrary Library = nullptr;
  bool HasPublished = false;
};

/// Symbols by their address on the host. A template's instance can be in many
/// binaries, and the first that is still registered serves.
///
/// The dynamic loader holds its lock while a library registers, and the driver
/// may need that lock. So the driver is never called under ours.
class Index {
public:
  void add(const void *Address, Symbol &S) {
    std::lock_guard Lock(Mutex);
    Symbols.emplace(Address, &S);
  }

  void remove(const Binary &Owner) {
    std::lock_guard Lock(Mutex);
    std::erase_if(Symbols,
                  [&](auto &Entry) { return &Entry.second->Owner == &Owner; });
  }

  Symbol *find(const void *Address) {
    std::shared_lock Lock(Mutex);
    auto It = Symbols.lower_bound(Address);
    return It != Symbols.end() && It->first == Address ? It->second : nullptr;
  }

  std::vector<std::pair<const void *, CUkernel>> usedKernels() {
    std::shared_lock Lock(Mutex);
    std::vector<std::pair<const void *, CUkernel>> Kernels;
    for (auto [Address, S] : Symbols)
      if (CUkernel Handle = S->Handle)
        Kernels.emplace_back(Address, Handle);
    return Kernels;
  }

private:
  std::shared_mutex Mutex;
  std::multimap<const void *, Symbol *> Symbols;
};
} // namespace

/// Never destroyed, since binaries are unregistered during exit.
static Index &symbols() {
  static Index &Symbols = *new Index;
  return Symbols;
}

Binary::~Binary() {
  symbols().remove(*this);
  // This fails during exit, when the driver has gone already.
  if (Library)
    cuLibraryUnload(Library);
}

void Binary::add(Symbol::KindType Kind, const char *Name, const void *OnHost) {
  symbols().add(OnHost, Symbols.emplace_back(*this, Kind, Name,
                                             const_cast<void *>(OnHost)));
}

Status Binary::load(CUlibrary &Result) {
  std::lock_guard Lock(Loading);
  if (!Library)
    if (Status S = cuLibraryLoadData(&Library, Image, nullptr, nullptr, 0,
                                     nullptr, nullptr, 0))
      return S;
  if (!HasPublished)
    if (Status S = publishManaged())
      return S;
  HasPublished = true;
  Result = Library;
  return cudaSuccess;
}

/// Host code reaches a managed variable through a pointer, so it names the
/// variable to us by its real address.
Status Binary::publishManaged() {
  for (Symbol &Variable : Symbols) {
    if (Variable.Kind != Symbol::Managed)
      continue;
    auto **Pointer = static_cast<void **>(Variable.OnHost);
    if (Status S = callDriver(cuLibraryGetManaged, Pointer, nullptr, Library,
                              Variable.Name))
      return S;
    symbols().add(*Pointer, Variable);
  }
  return cudaSuccess;
}

//===----------------------------------------------------------------------===//
// Looking up
//===----------------------------------------------------------------------===//

Status ptx2spv::cudart::findKernel(CUkernel &Handle, const void *Kernel) {
  Symbol *Found = symbols().find(Kernel);
  if (!Found) {
    Handle = static_cast<CUkernel>(const_cast<void *>(Kernel));
    const char *Name;
    return cuKernelGetName(&Name, Handle) ? cudaErrorInvalidDeviceFunction
                                          : cudaSuccess;
  }
  if (Found->Kind != Symbol::Kernel)
    return cudaErrorInvalidDeviceFunction;
  if ((Handle = Found->Handle))
    return cudaSuccess;

  CUlibrary Library;
  if (Status S = Found->Owner.load(Library))
    return S;
  if (Status S = cuLibraryGetKernel(&Handle, Library, Found->Name))
    return S.renaming(CUDA_ERROR_NOT_FOUND, cudaErrorInvalidDeviceFunction);
  Found->Handle = Handle;
  return cudaSuccess;
}

Status ptx2spv::cudart::findFunction(CUfunction &Function, const void *Kernel) {
  CUkernel Handle;
  if (Status S = findKernel(Handle, Kernel))
    return S;
  return cuKernelGetFunction(&Function, Handle);
}

const void *ptx2spv::cudart::addressOf(CUfunction Function) {
  for (auto [Address, Handle] : symbols().usedKernels())
    if (CUfunction Its; !cuKernelGetFunction(&Its, Handle) && Its == Function)
      return Address;
  return nullptr;
}

Status ptx2spv::cudart::findVariable(void *&Address, size_t &Size,
                                     const void *OnHost) {
  Symbol *Found = symbols().find(OnHost);
  if (!Found || Found->Kind == Symbol::Kernel)
    return cudaErrorInvalidSymbol;
  CUlibrary Library;
  if (Status S = Found->Owner.load(Library))
    return S;
  auto *Get =
      Found->Kind == Symbol::Managed ? cuLibraryGetManaged : cuLibraryGetGlobal;
  return callDriver(Get, &Address, &Size, Library, Found->Name)
      .renaming(CUDA_ERROR_NOT_FOUND, cudaErrorInvalidSymbol);
}

//===----------------------------------------------------------------------===//
// Registering
//===----------------------------------------------------------------------===//

static Binary *binaryOf(void **Handle) {
  return reinterpret_cast<Binary *>(Handle);
}

extern "C" {

void **__cudaRegisterFatBinary(void *Image) {
  return reinterpret_cast<void **>(new Binary(Image));
}

void __cudaRegisterFatBinaryEnd(void **) {}

void __cudaUnregisterFatBinary(void **Handle) { delete binaryOf(Handle); }

void __cudaRegisterFunction(void **Handle, const char *OnHost, char *,
                            const char *Name, int, uint3 *, uint3 *, dim3 *,
                            dim3 *, int *) {
  binaryOf(Handle)->add(Symbol::Kernel, Name, OnHost);
}

void __cudaRegisterVar(void **Handle, char *OnHost, char *, const char *Name,
                       int, size_t, int, int) {
  binaryOf(Handle)->add(Symbol::Variable, Name, OnHost);
}

void __cudaRegisterManagedVar(void **Handle, void **Pointer, char *,
                              const char *Name, int, size_t, int, int) {
  binaryOf(Handle)->add(Symbol::Managed, Name, Pointer);
}

/// Host code calls this before it first uses a managed variable.
char __cudaInitModule(void **Handle) {
  CUlibrary Library;
  Status Result = enterContext();
  return !recordError(Result ? Result : binaryOf(Handle)->load(Library));
}

} // extern "C"
