; RUN: %opt -passes=ptx2spv-host-variables -S %s | FileCheck %s

; CHECK: @device = addrspace(1) global i32 0 #0
@device = addrspace(1) global i32 0
; CHECK: @static = internal addrspace(1) global i32 0 #0
@static = internal addrspace(1) global i32 0
; CHECK: @settable = addrspace(4) externally_initialized global i32 1 #0
@settable = addrspace(4) externally_initialized constant i32 1

; CHECK: @fixed = addrspace(4) constant i32 1{{$}}
@fixed = addrspace(4) constant i32 1
; CHECK: @"$str$1" = internal addrspace(1) global [1 x i8] zeroinitializer{{$}}
@"$str$1" = internal addrspace(1) global [1 x i8] zeroinitializer
; CHECK: @tile = addrspace(3) global i32 undef{{$}}
@tile = addrspace(3) global i32 undef
; CHECK: @imported = external addrspace(1) global i32{{$}}
@imported = external addrspace(1) global i32

; CHECK: attributes #0 = { "ptx2spv-host" }
