; Pointers of 32 bits keep their size in memory: in arrays, structs, initialisers, atomics and variable arguments.
; RUN: %{each-device} ptx-run %s --block=8 'u32[8]' 'u32[8]' 'u32[8]' 'u32[8]' 'u32[8]' | FileCheck %s
; RUN: %{each-device} ptx-run %s --abi=plain --block=8 'u32[8]' 'u32[8]' 'u32[8]' 'u32[8]' 'u32[8]' | FileCheck %s
; CHECK: arg0: 21 20 23 22 25 24 27 26{{$}}
; CHECK: arg1: 107 108 109 110 111 112 113 114{{$}}
; CHECK: arg2: 65 55 65 55 65 55 65 55{{$}}
; CHECK: arg3: 20 21 22 23 24 25 26 27{{$}}
; CHECK: arg4: 21 20 23 22 25 24 27 26{{$}}

target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%Record = type { ptr addrspace(5), i32 }
%Table = type { [2 x ptr addrspace(4)], i32 }

@values = internal addrspace(3) global [8 x i32] undef
@slots = internal addrspace(3) global [8 x ptr addrspace(3)] undef
@constants = addrspace(4) global [2 x i32] [i32 50, i32 60]
@table = addrspace(1) global %Table {
  [2 x ptr addrspace(4)] [ptr addrspace(4) getelementptr (i32, ptr addrspace(4) @constants, i32 1), ptr addrspace(4) @constants],
  i32 5 }

define internal void @report(ptr %out, i32 %value) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr i32, ptr %out, i32 %t
  store i32 %value, ptr %at
  ret void
}

define internal i32 @add(ptr byval(%Record) align 4 %record) noinline {
  %whole = load volatile %Record, ptr %record
  %pointer = extractvalue %Record %whole, 0
  %pointee = load i32, ptr addrspace(5) %pointer
  %at = getelementptr i8, ptr %record, i32 4
  %number = load i32, ptr %at
  %sum = add i32 %pointee, %number
  ret i32 %sum
}

define internal i32 @second(...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %first = va_arg ptr %list, ptr addrspace(3)
  %second = va_arg ptr %list, ptr addrspace(3)
  %value = load i32, ptr addrspace(3) %second
  ret i32 %value
}

define ptx_kernel void @k(ptr %shared, ptr %local, ptr %constant, ptr %exchanged, ptr %variadic) {
  %variable = alloca i32
  %record = alloca %Record
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %mine = getelementptr i32, ptr addrspace(3) @values, i32 %t
  %value = add i32 %t, 20
  store i32 %value, ptr addrspace(3) %mine
  %slot = getelementptr ptr addrspace(3), ptr addrspace(3) @slots, i32 %t
  store ptr addrspace(3) %mine, ptr addrspace(3) %slot
  call void @llvm.nvvm.barrier0()
  %partner = xor i32 %t, 1
  %other.slot = getelementptr [4 x i8], ptr addrspace(3) @slots, i32 %partner
  %other = load ptr addrspace(3), ptr addrspace(3) %other.slot
  %theirs = load i32, ptr addrspace(3) %other
  call void @report(ptr %shared, i32 %theirs)
  call void @llvm.nvvm.barrier0()

  store i32 %t, ptr %variable
  %short = addrspacecast ptr %variable to ptr addrspace(5)
  %filled = insertvalue %Record { ptr addrspace(5) null, i32 107 }, ptr addrspace(5) %short, 0
  store %Record %filled, ptr %record
  %sum = call i32 @add(ptr byval(%Record) align 4 %record)
  call void @report(ptr %local, i32 %sum)

  %odd = and i32 %t, 1
  %entry = getelementptr %Table, ptr addrspace(1) @table, i32 0, i32 0, i32 %odd
  %target = load ptr addrspace(4), ptr addrspace(1) %entry
  %tens = load i32, ptr addrspace(4) %target
  %five = load i32, ptr addrspace(1) getelementptr (%Table, ptr addrspace(1) @table, i32 0, i32 1)
  %number = add i32 %tens, %five
  call void @report(ptr %constant, i32 %number)

  %old = atomicrmw xchg ptr addrspace(3) %slot, ptr addrspace(3) %other monotonic
  %outcome = cmpxchg ptr addrspace(3) %slot, ptr addrspace(3) %other, ptr addrspace(3) %old monotonic monotonic
  %own = load i32, ptr addrspace(3) %old
  call void @report(ptr %exchanged, i32 %own)

  %seen = extractvalue { ptr addrspace(3), i1 } %outcome, 0
  %passed = call i32 (...) @second(ptr addrspace(3) %mine, ptr addrspace(3) %seen)
  call void @report(ptr %variadic, i32 %passed)
  ret void
}
