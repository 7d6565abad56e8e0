//===- registration.h - What ptx-cc's plugin calls --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The plugin, in tools/ptx-cc/Plugin, rewrites the host's side of
// `__managed__` variables and of relocatable device code into calls of these
// functions. A program or a shared library gets one copy of each.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_CUDA_DETAIL_REGISTRATION_H
#define PTX2SPV_CUDA_DETAIL_REGISTRATION_H

#if defined(__PTX_CC__) && !defined(__CUDA_ARCH__)

#include "../cuda_runtime_api.h"
#include <stdio.h>
#include <stdlib.h>

#define __PTX2SPV_SUPPORT inline __attribute__((used, visibility("hidden")))

// Under names of our own, since programs may declare these with other types.
namespace __ptx2spv {
void **__register_fatbin(const void *) __asm__("__cudaRegisterFatBinary");
void __end_fatbin(void **) __asm__("__cudaRegisterFatBinaryEnd");
void __unregister_fatbin(void **) __asm__("__cudaUnregisterFatBinary");
char __init_module(void **) __asm__("__cudaInitModule");
void __register_managed(void **, void **, char *, const char *, int, size_t,
                        int, int) __asm__("__cudaRegisterManagedVar");
} // namespace __ptx2spv

extern "C" {
struct __ptx2spv_managed {
  /// Null until the module is loaded.
  void *__address;
  void **__module;
};

/// Takes the place of __cudaRegisterVar.
__PTX2SPV_SUPPORT void
__ptx2spv_register_managed(void **__module, __ptx2spv_managed *__variable,
                           char *__symbol, const char *__name, int __is_extern,
                           size_t __size, int __is_constant, int __is_global) {
  __variable->__module = __module;
  __ptx2spv::__register_managed(__module, &__variable->__address, __symbol,
                                __name, __is_extern, __size, __is_constant,
                                __is_global);
}

__PTX2SPV_SUPPORT void *
__ptx2spv_managed_address(__ptx2spv_managed *__variable) {
  if (void *__known = __atomic_load_n(&__variable->__address, __ATOMIC_ACQUIRE))
    return __known;
  if (__variable->__module)
    __ptx2spv::__init_module(__variable->__module);
  if (!__variable->__address) {
    fprintf(stderr, "error: a __managed__ variable is not loaded: %s\n",
            __variable->__module ? cudaGetErrorString(cudaGetLastError())
                                 : "it is not registered yet");
    abort();
  }
  return __variable->__address;
}

#ifdef __CUDACC_RDC__
struct __ptx2spv_wrapper {
  unsigned __magic, __version;
  const void *__fatbin;
  /// In version 2, the fatbins that make one module, and then null.
  const void **__parts;
};

struct __ptx2spv_unit {
  void (*__register_symbols)(void **);
  const __ptx2spv_wrapper *__wrapper;
};

// The linker defines these around the section.
extern __ptx2spv_unit __start_ptx2spv_units[]
    __attribute__((visibility("hidden")));
extern __ptx2spv_unit __stop_ptx2spv_units[]
    __attribute__((visibility("hidden")));

__PTX2SPV_SUPPORT void __ptx2spv_register_units() {
  static __ptx2spv_wrapper __whole;
  static void **__module;
  if (__whole.__parts)
    return;
  const __ptx2spv_unit *__units = __start_ptx2spv_units;
  size_t __count = __stop_ptx2spv_units - __units;
  __whole = *__units[0].__wrapper;
  __whole.__version = 2;
  __whole.__parts = new const void *[__count + 1]();
  for (size_t __i = 0; __i != __count; ++__i)
    __whole.__parts[__i] = __units[__i].__wrapper->__fatbin;

  __module = __ptx2spv::__register_fatbin(&__whole);
  for (size_t __i = 0; __i != __count; ++__i)
    __units[__i].__register_symbols(__module);
  __ptx2spv::__end_fatbin(__module);
  atexit([] {
    __ptx2spv::__unregister_fatbin(__module);
    delete[] __whole.__parts;
  });
}
#endif
}

#undef __PTX2SPV_SUPPORT

#endif

#endif // PTX2SPV_CUDA_DETAIL_REGISTRATION_H
