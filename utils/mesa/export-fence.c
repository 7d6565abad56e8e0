//===- export-fence.c - What Mesa's stand-in for a GPU lacks --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// asahi exports a fence as a file whenever a queue is flushed, as when a
// module's variables are written. mesa-drm-shim gives no file, and Rusticl then
// panics. Nothing runs under the shim, so any file will do.
//
//===----------------------------------------------------------------------===//

#include <fcntl.h>
#include <stdint.h>

// NOLINTNEXTLINE(readability-identifier-naming): it replaces libdrm's.
int drmSyncobjExportSyncFile(int Device, uint32_t Fence, int *File) {
  *File = open("/dev/null", O_RDONLY | O_CLOEXEC);
  return 0;
}
