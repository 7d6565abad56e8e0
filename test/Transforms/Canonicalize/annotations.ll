; RUN: %opt -passes=ptx2spv-annotations -S %s | FileCheck %s --implicit-check-not=nvvm.annotations

; CHECK: define ptx_kernel void @kernel(ptr byval(i32) {{.*}}%constant) [[BOUNDS:#[0-9]+]]
define void @kernel(ptr byval(i32) %constant) {
  ret void
}

; CHECK: define void @function() {
define void @function() {
  ret void
}

; CHECK: attributes [[BOUNDS]] = { "nvvm.maxntid"="64,1,2" "nvvm.minctasm"="3" "nvvm.reqntid"="1,8{{(,1)?}}" }
!nvvm.annotations = !{!0, !1, !2, !3}
!0 = !{ptr @kernel, !"kernel", i32 1, !"maxntidz", i32 2, !"grid_constant", !{i32 1}}
!1 = !{ptr @kernel, !"maxntidx", i32 64, !"reqntidy", i32 8, !"minctasm", i32 3}
!2 = !{ptr @function, !"kernel", i32 0}
!3 = !{null, !"kernel", i32 1}
