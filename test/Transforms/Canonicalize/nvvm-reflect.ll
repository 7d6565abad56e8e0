; RUN: %opt -passes=ptx2spv-nvvm-reflect -S %s | FileCheck %s --implicit-check-not=asm

@arch = private addrspace(4) constant [12 x i8] c"__CUDA_ARCH\00"
@ftz = private constant [11 x i8] c"__CUDA_FTZ\00"
declare i32 @__nvvm_reflect(ptr)

; CHECK-LABEL: @kernel(
; CHECK: store i32 860
; CHECK-NEXT: store i32 1
define ptx_kernel void @kernel(ptr %out) "target-cpu"="sm_86" {
  %arch = call i32 @__nvvm_reflect(ptr addrspacecast (ptr addrspace(4) @arch to ptr))
  %new = icmp uge i32 %arch, 900
  br i1 %new, label %hopper, label %end
hopper:
  call void @for_hopper()
  br label %end
end:
  %ftz = call i32 @llvm.nvvm.reflect(ptr @ftz)
  store i32 %arch, ptr %out
  store i32 %ftz, ptr %out
  ret void
}

define void @for_hopper() {
  call void asm sideeffect "wgmma.fence.sync.aligned;", ""()
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 4, !"nvvm-reflect-ftz", i32 1}
