; LLVM 19's scopes take upstream's names once, however often a module is admitted.
; RUN: %opt -passes=ptx2spv-admit -S %s | FileCheck %s --check-prefix=NAMES
; RUN: %opt -passes=ptx2spv-admit -S %s | %opt -passes=ptx2spv-admit -S | FileCheck %s --check-prefix=NAMES
; NAMES:      fence seq_cst
; NAMES-NEXT: fence syncscope("device") acq_rel
; NAMES-NEXT: fence syncscope("block") release

; SPIR-V's scopes: 0 all devices, 1 device, 2 work-group.
; RUN: %opt -passes=ptx2spv-admit,ptx2spv-lower -S %s | FileCheck %s
; RUN: %opt -passes=ptx2spv-admit -S %s | ptx2spv - --emit=llvm | FileCheck %s
; RUN: %opt -passes=ptx2spv-admit -S %s | ptx2spv - --emit=nvvm | ptx2spv - --emit=llvm | FileCheck %s
; CHECK:      MemoryBarrier{{.*}}(i32 0,
; CHECK-NEXT: MemoryBarrier{{.*}}(i32 1,
; CHECK-NEXT: MemoryBarrier{{.*}}(i32 2,

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k() {
  fence syncscope("sys") seq_cst
  fence acq_rel
  fence syncscope("block") release
  ret void
}
