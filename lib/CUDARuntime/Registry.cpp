//===- Registry.cpp - The program's kernels and variables -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Registry.h"
#include "CallDriver.h"
#include "Calls.h"
#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <set>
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
  /// What the program names it by, or null until it has such an address.
  const void *Address = nullptr;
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
  /// Lists \p S under \p Address alone, or nowhere if that is null.
  void place(Symbol &S, const void *Address) {
    std::lock_guard Lock(Mutex);
    auto [First, Last] = Symbols.equal_range(S.Address);
    auto Old = std::find_if(First, Last,
                            [&](auto &Entry) { return Entry.second == &S; });
    if (Old != Last)
      Symbols.erase(Old);
    S.Address = Address;
    if (Address)
      Symbols.emplace(Address, &S);
  }

  Symbol *find(const void *Address) {
    std::shared_lock Lock(Mutex);
    auto It = Symbols.lower_bound(Address);
    return It != Symbols.end() && It->first == Address ? It->second : nullptr;
  }

  /// Another thread may unload a symbol's library as soon as this returns.
  void forEach(auto Visit) {
    std::shared_lock Lock(Mutex);
    for (auto &Entry : Symbols)
      Visit(*Entry.second);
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
  for (Symbol &S : Symbols)
    symbols().place(S, nullptr);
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
    symbols().place(New, OnHost);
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
  for (Symbol &Variable : Symbols) {
    if (Variable.Kind != Symbol::Managed)
      continue;
    void *Address;
    if (Status S = callDriver(cuLibraryGetManaged, &Address, nullptr, Library,
                              Variable.Name))
      return S;
    // A thread that sees the pointer does not wait for the load, and may name
    // the variable to us at once.
    symbols().place(Variable, Address);
    std::atomic_ref(*static_cast<void **>(Variable.OnHost)) = Address;
  }
  Published = Module;
  return cudaSuccess;
}

Status ptx2spv::cudart::renewManaged() {
  std::set<Binary *> Owners;
  symbols().forEach([&](Symbol &S) {
    if (S.Kind == Symbol::Managed)
      Owners.insert(&S.Owner);
  });
  for (Binary *Owner : Owners) {
    CUlibrary Library;
    if (Status S = enterContext())
      return S;
    if (Status S = Owner->load(Library))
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
  std::vector<std::pair<const void *, CUkernel>> Used;
  symbols().forEach([&](Symbol &S) {
    if (CUkernel Handle = S.Handle)
      Used.emplace_back(S.Address, Handle);
  });
  for (auto [Address, Handle] : Used)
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
