; Names and attributes that are nearly NVPTX's are refused.
; RUN: rm -rf %t && split-file %s %t
; RUN: not ptx2spv %t/registers.ll -o - 2>&1 | FileCheck %s --check-prefix=REGISTERS
; RUN: not ptx2spv %t/bounds.ll -o - 2>&1 | FileCheck %s --check-prefix=BOUNDS

;--- registers.ll
target triple = "nvptx64-nvidia-cuda"
; REGISTERS-DAG: error: {{.*}}sreg.cluster'
; REGISTERS-DAG: error: {{.*}}sreg.tid.q'
; REGISTERS-DAG: error: {{.*}}sreg.laneid.x'
declare i32 @llvm.nvvm.read.ptx.sreg.cluster()
declare i32 @llvm.nvvm.read.ptx.sreg.tid.q()
declare i32 @llvm.nvvm.read.ptx.sreg.laneid.x()
define ptx_kernel void @k(ptr %out) {
  %a = call i32 @llvm.nvvm.read.ptx.sreg.cluster()
  %b = call i32 @llvm.nvvm.read.ptx.sreg.tid.q()
  %c = call i32 @llvm.nvvm.read.ptx.sreg.laneid.x()
  store volatile i32 %a, ptr %out
  store volatile i32 %b, ptr %out
  store volatile i32 %c, ptr %out
  ret void
}

;--- bounds.ll
target triple = "nvptx64-nvidia-cuda"
; BOUNDS: error: {{.*}}'nvvm.reqntid' must be up to three sizes
define ptx_kernel void @empty() "nvvm.reqntid"="" { ret void }
; BOUNDS: error: {{.*}}'nvvm.cluster_dim' must be up to three sizes
define ptx_kernel void @huge() "nvvm.cluster_dim"="4294967298" { ret void }
