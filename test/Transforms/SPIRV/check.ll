; The Khronos translator would end the process on each of these, or write invalid SPIR-V.
; RUN: split-file %s %t
; DEFINE: %{check} = not %opt -passes=ptx2spv-check -disable-output
; RUN: %{check} %t/width.ll 2>&1 | FileCheck %t/width.ll
; RUN: %{check} %t/half.ll 2>&1 | FileCheck %t/half.ll
; RUN: %opt -passes='ptx2spv-check<f16>' -disable-output %t/half.ll
; RUN: %{check} %t/cast.ll 2>&1 | FileCheck %t/cast.ll
; RUN: %{check} %t/atomic.ll 2>&1 | FileCheck %t/atomic.ll
; RUN: %{check} %t/indirect.ll 2>&1 | FileCheck %t/indirect.ll
; RUN: %{check} %t/recursion.ll 2>&1 | FileCheck %t/recursion.ll
; RUN: %{check} %t/private.ll 2>&1 | FileCheck %t/private.ll
; RUN: %{check} %t/address.ll 2>&1 | FileCheck %t/address.ll
; RUN: %{check} %t/instruction.ll 2>&1 | FileCheck %t/instruction.ll
; RUN: %python -c "print('@long = addrspace(1) global [65536 x i8] c\"' + 'x' * 65536 + '\"')" \
; RUN:   | %{check} 2>&1 | FileCheck %s --check-prefix=LONG
; LONG: error: variable 'long': a constant has too many elements

;--- width.ll
; CHECK: error: {{.*}} in function f {{.*}}: the type 'i24' is not supported
define void @f(ptr %p) {
  store i24 0, ptr %p
  ret void
}
;--- half.ll
; CHECK: error: {{.*}}: the type 'half' is not supported
define half @f(half %x) {
  ret half %x
}
;--- cast.ll
; CHECK: error: {{.*}}: this 'addrspacecast' instruction is not supported
define ptr addrspace(1) @f(ptr addrspace(3) %p) {
  %r = addrspacecast ptr addrspace(3) %p to ptr addrspace(1)
  ret ptr addrspace(1) %r
}
;--- atomic.ll
; CHECK: error: {{.*}}: this 'fence' instruction is not supported
define void @f() {
  fence acquire
  ret void
}
;--- indirect.ll
; CHECK: error: {{.*}}: a call through a pointer
define void @f(ptr %p) {
  call void %p()
  ret void
}
;--- recursion.ll
; CHECK: error: {{.*}}: recursion is not supported here
define void @f() {
  call void @f()
  ret void
}
;--- private.ll
; CHECK: error: variable 'v': its address space is not supported
@v = global i32 0
;--- address.ll
; CHECK: error: variable 'v': an address inside a constant is not supported
@v = addrspace(1) global [1 x ptr addrspace(1)] [ptr addrspace(1) @v]
;--- instruction.ll
; CHECK: error: {{.*}}: 'bar.sync' is valid PTX, but it is not supported
define void @f() {
  call void asm sideeffect "bar.sync $0;", "r"(i32 0) "ptx-call"
  ret void
}
