; RUN: %opt -passes=ptx2spv-dead-code,ptx2spv-finalize -S %s | FileCheck %s --implicit-check-not=define
; RUN: %opt -passes='ptx2spv-dead-code<linkable>,ptx2spv-finalize<linkable>' -S %s \
; RUN:   | FileCheck %s --check-prefix=LINKABLE

; CHECK: target triple = "spirv64v1.0-unknown-unknown"
; LINKABLE: target triple = "spirv64v1.3-unknown-unknown"

; CHECK: @weak = addrspace(1) global i32 0
@weak = weak_odr addrspace(1) global i32 0

; CHECK: define internal spir_func void @__ptx2spv__Z4sqrtf(i8 %0)
; LINKABLE: define spir_func void @_Z4sqrtf(i8 %0)
define linkonce_odr void @_Z4sqrtf(i8 zeroext %x) {
  ret void
}

; LINKABLE: define spir_func i32 @unused()
define i32 @unused() {
  %r = call i32 @_Z30__spirv_GroupNonUniformShuffleiii(i32 3, i32 0, i32 0)
  ret i32 %r
}
declare i32 @_Z30__spirv_GroupNonUniformShuffleiii(i32, i32, i32)

; CHECK: define spir_kernel void @kernel(i8 %x)
; CHECK-NEXT: call spir_func void @__ptx2spv__Z4sqrtf(i8 %x)
define spir_kernel void @kernel(i8 %x) {
  %dead = add i8 %x, 1
  call void @_Z4sqrtf(i8 %x)
  ret void
}
