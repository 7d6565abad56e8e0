; The verifier accepts what a stage promises, and names what it should have removed.
; RUN: %opt -passes=ptx2spv-verify-canonicalize -disable-output %s
; RUN: not %opt -passes=ptx2spv-verify-calls -disable-output %s 2>&1 | FileCheck %s --check-prefix=CALLS
; RUN: %opt -passes=ptx2spv-layout,ptx2spv-indirect-calls,ptx2spv-verify-calls -disable-output %s
; RUN: not %opt -passes=ptx2spv-layout,ptx2spv-indirect-calls,ptx2spv-verify-services -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=SERVICES

; CALLS: the calls stage left an indirect call: {{.*}}call void %callee()
; SERVICES: the services stage left a trap

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(i64 %address) {
  %callee = inttoptr i64 %address to ptr
  call void %callee()
  call void @llvm.trap()
  unreachable
}
