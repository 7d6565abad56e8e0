; LLVM 22 would put the second member at 32, and we at 16.
; RUN: bash %S/Inputs/refused.sh %plugin %t.spv %s
; RUN: not %llc -march=ptx2spv -o %t.spv < %s 2>&1 | FileCheck %s
; CHECK: error: padding for integers of more than 128 bits is not supported

target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"

define ptx_kernel void @k(ptr %p) {
  %member = getelementptr { i8, i256 }, ptr %p, i32 0, i32 1
  store i256 1, ptr %member
  ret void
}
