; IR may store, compare, return, mask and move through pointers of any space. Each thread adds its answers to
; the output; the threads' numbers add up to 2016.
; RUN: %{each-device} ptx-run %s --kernel=explicit --block=64 'u32[3]' | FileCheck %s --check-prefix=EXPLICIT
; RUN: %{each-device} ptx-run %s --kernel=copies --block=64 'u32[2]' 'u32[256]' | FileCheck %s --check-prefix=COPIES

@tile = internal addrspace(3) global [256 x i32] undef, align 16
@fixed = addrspace(4) externally_initialized global i32 43

declare float @__nv_remquof(float, float, ptr)

; 6 / 2 goes to a local variable, and a null constant address stays null.
; RUN: %{each-device} ptx-run %s --kernel=quotient --block=64 'u32[2]' f32:6 u64:0 | FileCheck %s --check-prefix=QUOTIENT
; QUOTIENT: arg0: 192 2752{{$}}
define ptx_kernel void @quotient(ptr addrspace(1) %out, float %x, i64 %zero) {
  %slot = alloca i32
  call float @__nv_remquof(float %x, float 2.0, ptr %slot)
  %q = load i32, ptr %slot
  atomicrmw add ptr addrspace(1) %out, i32 %q monotonic
  %maybe = inttoptr i64 %zero to ptr addrspace(4)
  %missing = icmp eq ptr addrspace(4) %maybe, null
  %default = load i32, ptr addrspace(4) @fixed
  %v = select i1 %missing, i32 %default, i32 0
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  atomicrmw add ptr addrspace(1) %out1, i32 %v monotonic
  ret void
}

define internal ptr addrspace(5) @larger(ptr addrspace(5) %a, ptr addrspace(5) %b) noinline {
  %below = icmp ult ptr addrspace(5) %a, %b
  %chosen = select i1 %below, ptr addrspace(5) %b, ptr addrspace(5) %a
  ret ptr addrspace(5) %chosen
}

; The address of a by-value parameter is that of its own copy.
define internal i32 @through_own_address(ptr byval([2 x i32]) align 4 %pair, ptr addrspace(5) %cell) noinline {
  %second = getelementptr i32, ptr %pair, i64 1
  store volatile ptr %second, ptr addrspace(5) %cell
  %again = load volatile ptr, ptr addrspace(5) %cell
  %v = load i32, ptr %again
  store i32 -1, ptr %again
  ret i32 %v
}

; EXPLICIT: arg0: 2016 4032 448{{$}}
define ptx_kernel void @explicit(ptr addrspace(1) %out) {
  %array = alloca [4 x i32], align 16
  %slot = alloca ptr, align 8
  %own = addrspacecast ptr %array to ptr addrspace(5)
  %cell = addrspacecast ptr %slot to ptr addrspace(5)
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %second = getelementptr i32, ptr addrspace(5) %own, i64 1
  store i32 7, ptr addrspace(5) %own
  store i32 %t, ptr addrspace(5) %second
  %found = call ptr addrspace(5) @larger(ptr addrspace(5) %second, ptr addrspace(5) %own)
  store volatile ptr addrspace(5) %found, ptr addrspace(5) %cell
  %kept = load volatile ptr addrspace(5), ptr addrspace(5) %cell
  %a = load i32, ptr addrspace(5) %kept
  atomicrmw add ptr addrspace(1) %out, i32 %a monotonic

  %b = call i32 @through_own_address(ptr byval([2 x i32]) align 4 %array, ptr addrspace(5) %cell)
  %unchanged = load i32, ptr addrspace(5) %second
  %both = add i32 %b, %unchanged
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  atomicrmw add ptr addrspace(1) %out1, i32 %both monotonic

  %start = call ptr addrspace(5) @llvm.ptrmask(ptr addrspace(5) %kept, i64 -16)
  %c = load i32, ptr addrspace(5) %start
  %out2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  atomicrmw add ptr addrspace(1) %out2, i32 %c monotonic
  ret void
}

define internal ptr @pick(i32 %way, ptr %local, ptr %shared, ptr %global) noinline {
  %rest = urem i32 %way, 3
  %is0 = icmp eq i32 %rest, 0
  %is1 = icmp eq i32 %rest, 1
  %other = select i1 %is1, ptr %shared, ptr %global
  %chosen = select i1 %is0, ptr %local, ptr %other
  ret ptr %chosen
}

; Every pair of spaces: {t, 1} is copied up by two words, and then moved down by one.
; COPIES: arg0: 2016 64{{$}}
define ptx_kernel void @copies(ptr addrspace(1) %out, ptr %scratch) {
  %local = alloca [4 x i32], align 4
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %shared = getelementptr [4 x i32], ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %t
  %global = getelementptr [4 x i32], ptr %scratch, i32 %t
  %third = udiv i32 %t, 3
  %from = call ptr @pick(i32 %t, ptr %local, ptr %shared, ptr %global)
  %to = call ptr @pick(i32 %third, ptr %local, ptr %shared, ptr %global)
  call void @llvm.memset(ptr %from, i8 0, i64 16, i1 false)
  store i32 %t, ptr %from
  %from1 = getelementptr i32, ptr %from, i64 1
  store i8 1, ptr %from1
  %to1 = getelementptr i32, ptr %to, i64 1
  %to2 = getelementptr i32, ptr %to, i64 2
  call void @llvm.memcpy(ptr %to2, ptr %from, i64 8, i1 false)
  call void @llvm.memmove(ptr %to1, ptr %to2, i64 8, i1 false)
  %a = load i32, ptr %to1
  %b = load i32, ptr %to2
  atomicrmw add ptr addrspace(1) %out, i32 %a monotonic
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  atomicrmw add ptr addrspace(1) %out1, i32 %b monotonic
  ret void
}
