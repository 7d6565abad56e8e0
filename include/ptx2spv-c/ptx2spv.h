//===- ptx2spv.h - The C API --------------------------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These functions never print or exit, keep no state between calls, and may be
// called from many threads at once. LLVM IR is translated in a child process,
// unless the options have "in-process". docs/api.md has an example.
//
//===----------------------------------------------------------------------===//

#ifndef PTX2SPV_C_PTX2SPV_H
#define PTX2SPV_C_PTX2SPV_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// One input: PTX, NVPTX IR or bitcode. It need not end with a null byte.
typedef struct {
  /// The file name in messages; may be null.
  const char *name;
  const void *data;
  size_t size;
} ptx2spv_source;

typedef enum {
  PTX2SPV_ERROR = 0,
  PTX2SPV_WARNING = 1,
  PTX2SPV_REMARK = 2,
  PTX2SPV_NOTE = 3
} ptx2spv_severity;

/// Later releases may add members at the end.
typedef struct {
  ptx2spv_severity severity;
  const char *file;
  /// Counted from 1; 0 where unknown.
  unsigned line;
  unsigned column;
  const char *message;
} ptx2spv_diagnostic;

/// The outcome of one translation. It owns everything that is read from it.
typedef struct ptx2spv_result ptx2spv_result;

/// The library's version, as in "1.2.3".
const char *ptx2spv_version(void);

/// Translates PTX files, linked into one module, or one module of NVPTX IR.
/// Each option is a word such as "fast-math" or "kernel=saxpy"; one that is
/// not known is an error. Never returns null.
ptx2spv_result *ptx2spv_translate(const ptx2spv_source *sources,
                                  size_t source_count,
                                  const char *const *options,
                                  size_t option_count);

bool ptx2spv_result_succeeded(const ptx2spv_result *result);

/// The SPIR-V, aligned for 32-bit words, or what "emit=" asked for. A null byte
/// follows its \p size bytes. Empty after a failure.
const void *ptx2spv_result_output(const ptx2spv_result *result, size_t *size);

/// The reflection, as JSON. Empty after a failure.
const char *ptx2spv_result_reflection(const ptx2spv_result *result);

/// The diagnostic at \p index, or null past the last one.
const ptx2spv_diagnostic *
ptx2spv_result_diagnostic(const ptx2spv_result *result, size_t index);

/// The errors and warnings as the command line prints them.
const char *ptx2spv_result_log(const ptx2spv_result *result);

/// Does nothing if \p result is null.
void ptx2spv_result_destroy(ptx2spv_result *result);

#ifdef __cplusplus
}
#endif

#endif // PTX2SPV_C_PTX2SPV_H
