; A name that a device cannot look up is spelt in ASCII, and the reflection gives that spelling.
; RUN: ptx2spv %s --validate -o %t.spv --reflect=%t.json && FileCheck %s --check-prefix=NAMES < %t.json
; NAMES: "name": "gr_xC3_xB6_xC3_x9Fe_x2F2"
; NAMES: "name": "maß"
; RUN: %{each-device} ptx-run %t.spv --kernel=gr_xC3_xB6_xC3_x9Fe_x2F2 --global=maß=u32:8 'u32[1]' | FileCheck %s
; RUN: %{each-device} ptx-run %s --kernel=größe/2 --global=maß=u32:8 'u32[1]' | FileCheck %s
; CHECK: arg0: 4{{$}}

; RUN: ptx2spv %s --linkable --validate --emit=spirv-text | FileCheck %s --check-prefix=EXPORTS
; EXPORTS-DAG: LinkageAttributes "ma_xC3_x9F" Export
; EXPORTS-DAG: LinkageAttributes "h_xC3_xA4lfte" Export

; RUN: sed 's/@other/@gr_xC3_xB6_xC3_x9Fe_x2F2/' %s | not ptx2spv - 2>&1 | FileCheck %s --check-prefix=TAKEN
; TAKEN: error: a device would know this as 'gr_xC3_xB6_xC3_x9Fe_x2F2', which is another symbol's name (in kernel 'größe/2')

@"maß" = addrspace(1) externally_initialized global i32 0

define i32 @"hälfte"(i32 %x) noinline {
  %half = lshr i32 %x, 1
  ret i32 %half
}

define ptx_kernel void @"größe/2"(ptr %"für") {
  %x = load i32, ptr addrspace(1) @"maß"
  %half = call i32 @"hälfte"(i32 %x)
  store i32 %half, ptr %"für"
  ret void
}

define ptx_kernel void @other() {
  ret void
}
