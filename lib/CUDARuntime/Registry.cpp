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
  bool HasManaged = false;
  /// The module into which the pointers to managed variables point.
  CUmodule Published = nullptr;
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

  void remove(auto Matches) {
    std::lock_guard Lock(Mutex);
    std::erase_if(Symbols, [&](auto &Entry) { return Matches(*Entry.second); });
  }

  Symbol *find(const void *Address) {
    std::shared_lock Lock(Mutex);
    auto It = Symbols.lower_bound(Address);
    return It != Symbols.end() && It->first == Address ? It->second : nullptr;
  }

  auto select(auto Matches) {
    std::shared_lock Lock(Mutex);
    std::vector<std::pair<const void *, Symbol *>> Found;
    for (auto [Address, S] : Symbols)
      if (Matches(*S))
        Found.emplace_back(Address, S);
    return Found;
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
  symbols().remove([&](Symbol &S) { return &S.Owner == this; });
  // This fails during exit, when the driver has gone already.
  if (Library)
    cuLibraryUnload(Library);
}

void Binary::add(Symbol::KindType Kind, const char *Name, const void *OnHost) {
  Symbol &New =
      Symbols.emplace_back(*this, Kind, Name, const_cast<void *>(OnHost));
  if (Kind == Symbol::Managed)
    HasManaged = true;
  else
    symbols().add(OnHost, New);
}

Status Binary::load(CUlibrary &Result) {
  std::lock_guard Lock(Loading);
  if (!Library)
    if (Status S = cuLibraryLoadData(&Library, Image, nullptr, nullptr, 0,
                                     nullptr, nullptr, 0))
      return S;
  Result = Library;
  return HasManaged ? publishManaged() : cudaSuccess;
}

/// Host code reaches a managed variable through a pointer, so it names the
/// variable to us by its real address. That changes with a reset.
Status Binary::publishManaged() {
  CUmodule Module;
  if (Status S = cuLibraryGetModule(&Module, Library))
    return S;
  if (Module == Published)
    return cudaSuccess;
  symbols().remove(
      [&](Symbol &S) { return &S.Owner == this && S.Kind == Symbol::Managed; });
  for (Symbol &Variable : Symbols) {
    if (Variable.Kind != Symbol::Managed)
      continue;
    auto **Pointer = static_cast<void **>(Variable.OnHost);
    if (Status S = callDriver(cuLibraryGetManaged, Pointer, nullptr, Library,
                              Variable.Name))
      return S;
    symbols().add(*Pointer, Variable);
  }
  Published = Module;
  return cudaSuccess;
}

Status ptx2spv::cudart::renewManaged() {
  auto IsPublished = [](Symbol &S) { return S.Kind == Symbol::Managed; };
  for (auto [Address, Variable] : symbols().select(IsPublished)) {
    CUlibrary Library;
    if (Status S = enterContext())
      return S;
    if (Status S = Variable->Owner.load(Library))
      return S;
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
  CUlibrary Library;
  if (Status S = Found->Owner.load(Library))
    return S;
  if ((Handle = Found->Handle))
    return cudaSuccess;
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
  auto IsUsed = [](Symbol &S) { return S.Handle != nullptr; };
  for (auto [Address, Kernel] : symbols().select(IsUsed))
    if (CUfunction Its;
        !cuKernelGetFunction(&Its, Kernel->Handle) && Its == Function)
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
