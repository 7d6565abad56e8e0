; What cannot be translated is an error that says what and where, from each of the three tools.
; RUN: rm -rf %t && split-file %s %t
; RUN: bash %S/Inputs/refused.sh %plugin %t/out.spv %t/*.ll
; RUN: not ls %t/out.spv
; RUN: ptx2spv --linkable --validate --emit=spirv-text %t/function.ll | FileCheck %s --check-prefix=LINKABLE
; RUN: not ptx2spv --linkable %S/../Execute/Legalize/names.ptx 2>&1 | FileCheck %s --check-prefix=EXPORT
; EXPORT: names.ptx:[[#]]:[[#]]: error: a linkable function cannot be named '_Z4sqrtf'
; LINKABLE: LinkageAttributes "elsewhere" Import

;--- foreign.ll
; CHECK: error: the module is for 'x86_64-unknown-linux-gnu', not for 'nvptx64-nvidia-cuda'
target triple = "x86_64-unknown-linux-gnu"
;--- narrow.ll
; CHECK: error: 32-bit addressing is not supported
target triple = "nvptx-nvidia-cuda"
;--- function.ll
; CHECK: kernel.cu:7:3: {{.*}}undefined function 'elsewhere'
declare void @elsewhere()
define ptx_kernel void @k() !dbg !3 {
  call void @elsewhere(), !dbg !DILocation(line: 7, column: 3, scope: !3)
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "kernel.cu", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, line: 5, unit: !0, type: !DISubroutineType(types: !{}),
                            spFlags: DISPFlagDefinition)
;--- variable.ll
; CHECK: error: {{.*}}variable 'elsewhere'{{.*}}not defined
@elsewhere = external addrspace(1) global i32
define ptx_kernel void @k() {
  store i32 1, ptr addrspace(1) @elsewhere
  ret void
}
;--- texture.ll
; CHECK: error: {{.*}}PTX has no instruction for 'llvm.nvvm.sust.p.1d.i8.trap'
define ptx_kernel void @k(i64 %texture, ptr %out) {
  call void @llvm.nvvm.sust.p.1d.i8.trap(i64 %texture, i32 0, i16 0)
  ret void
}
;--- quad.ll
; CHECK: error: {{.*}}the type 'fp128' is not supported
define ptx_kernel void @k(ptr %p) {
  %x = load fp128, ptr %p
  %y = fadd fp128 %x, %x
  store fp128 %y, ptr %p
  ret void
}
;--- huge.ll
; CHECK: error: {{.*}}a value of this 'load' has more than the limit of 1024 lanes or 64-bit words
define ptx_kernel void @k(ptr %p) {
  %x = load i1000000, ptr %p
  %y = add i1000000 %x, 1
  store i1000000 %y, ptr %p
  ret void
}
;--- assembly.ll
; CHECK: error: {{.*}}frobnicate
define ptx_kernel void @k() {
  call void asm sideeffect "frobnicate;", ""()
  ret void
}
;--- printf.ll
; CHECK: error: {{.*}}a kernel cannot be named 'printf'
define ptx_kernel void @printf() {
  ret void
}
;--- sqrt.ll
; CHECK: error: {{.*}}a kernel cannot be named '_Z4sqrtf'
define ptx_kernel void @_Z4sqrtf(float %x) {
  ret void
}
;--- builtin.ll
; CHECK: error: {{.*}}the name '_Z22__spirv_ControlBarrierv' is reserved
declare void @_Z22__spirv_ControlBarrierv()
define ptx_kernel void @k() {
  call void @_Z22__spirv_ControlBarrierv()
  ret void
}
;--- constructor.ll
; CHECK: error: {{.*}}constructors and destructors of variables are not supported
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @f, ptr null }]
define void @f() {
  ret void
}
;--- cluster.ll
; CHECK: error: {{.*}}a cluster has at most 16 blocks, not 32,1,1
define void @k() {
  ret void
}
!nvvm.annotations = !{!0}
!0 = !{ptr @k, !"kernel", i32 1, !"cluster_dim_x", i32 32}
;--- cluster-attribute.ll
; CHECK: error: {{.*}}a cluster has at most 16 blocks, not 1,17,1
define ptx_kernel void @k() "nvvm.cluster_dim"="1,17,1" {
  ret void
}
;--- variadic.ll
; CHECK: error: {{.*}}this kind of variadic call is not supported
define void @f(...) {
  ret void
}
define ptx_kernel void @k() {
  call fastcc void (...) @f(i32 1)
  ret void
}
;--- variadic-result.ll
; CHECK: error: {{.*}}this kind of variadic call is not supported
define i32 @f(...) {
  ret i32 0
}
define ptx_kernel void @k() {
  call double @f(i32 1)
  ret void
}
;--- scalable.ll
; CHECK: error: in 'k', scalable vectors are not supported
define ptx_kernel void @k(ptr %p) {
  %slot = alloca <vscale x 2 x float>
  store ptr %slot, ptr %p
  ret void
}
;--- variable-mode.ll
; CHECK: error: {{.*}}PTX has no instruction for 'llvm.nvvm.vote.sync' with these types and constants
declare { i32, i1 } @llvm.nvvm.vote.sync(i32, i32, i1)
define ptx_kernel void @k(i32 %mode) {
  call { i32, i1 } @llvm.nvvm.vote.sync(i32 -1, i32 %mode, i1 true)
  ret void
}
;--- mistyped-intrinsic.ll
; CHECK: error: {{.*}}PTX has no instruction for 'llvm.nvvm.shfl.sync.i32' with these types and constants
declare double @llvm.nvvm.shfl.sync.i32(i32, i32, ptr)
define ptx_kernel void @k(ptr %p) {
  %x = call double @llvm.nvvm.shfl.sync.i32(i32 -1, i32 0, ptr %p)
  store double %x, ptr %p
  ret void
}
