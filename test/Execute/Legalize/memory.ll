; Copies, overlapping moves and fills, of known and unknown length, between address spaces.
; RUN: ptx2spv %s --validate --emit=spirv-text -o - | FileCheck %s --check-prefix=SPIRV
; RUN: %{each-device} ptx-run %s 'u8[8]:1,2,3,4,5,6,7,8' 'u8[8]' 'u8[8]' 'u8[8]' 'u8[8]' 'u8[300]:9,9' u64:5 \
; RUN:   | FileCheck %s
; SPIRV: OpCopyMemorySized
; CHECK:      arg0: 1 2 3 4 5 6 7 8{{$}}
; CHECK-NEXT: arg1: 1 2 1 2 3 4 5 8{{$}}
; CHECK-NEXT: arg2: 3 4 5 6 7 6 7 8{{$}}
; CHECK-NEXT: arg3: 5 5 5 5 5 0 0 8{{$}}
; CHECK-NEXT: arg4: 1 1 2 3 4 5 7 8{{$}}
; CHECK-NEXT: arg5: 9{{( 0)+$}}

@tile = internal addrspace(3) global [8 x i8] undef

define ptx_kernel void @memory(ptr %in, ptr %up, ptr %down, ptr %filled, ptr %mixed, ptr %large, i64 %five) {
  %private = alloca [8 x i8]
  call void @llvm.memcpy(ptr %private, ptr %in, i64 8, i1 false)
  %private.2 = getelementptr i8, ptr %private, i64 2
  call void @llvm.memmove(ptr %private.2, ptr %private, i64 %five, i1 false)
  call void @llvm.memcpy.inline(ptr %up, ptr %private, i64 8, i1 false)

  call void @llvm.memcpy(ptr %down, ptr %in, i64 8, i1 false)
  %down.2 = getelementptr i8, ptr %down, i64 2
  call void @llvm.memmove(ptr %down, ptr %down.2, i64 5, i1 false)
  call void @llvm.memcpy(ptr %down, ptr %in, i64 0, i1 false)
  call void @llvm.memcpy(ptr %down, ptr %in, i64 undef, i1 false)

  call void @llvm.memmove(ptr %filled, ptr %in, i64 8, i1 false)
  call void @llvm.memset(ptr %filled, i8 0, i64 7, i1 false)
  %byte = trunc i64 %five to i8
  call void @llvm.memset(ptr %filled, i8 %byte, i64 %five, i1 false)

  call void @llvm.memmove(ptr addrspace(3) @tile, ptr %in, i64 8, i1 false)
  %tile.1 = getelementptr i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 1
  %known = icmp eq i64 %five, 5
  %anywhere = select i1 %known, ptr %tile.1, ptr %in
  call void @llvm.memmove(ptr %anywhere, ptr addrspace(3) @tile, i64 %five, i1 false)
  call void @llvm.memcpy(ptr %mixed, ptr addrspace(3) @tile, i64 8, i1 false)

  %large.1 = getelementptr i8, ptr %large, i64 1
  call void @llvm.memset(ptr %large.1, i8 0, i64 299, i1 false)
  ret void
}
