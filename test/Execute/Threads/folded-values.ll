; Each thread of a folded block keeps values of every kind across a barrier:
; addresses of its own variable and of a parameter, aggregates, and odd types.
; Thread T gives 2 * T + 100 * (T % 4 + 1), and 1000 more if T % 4 is 1.
; RUN: %{each-device} ptx-run %s --kernel=keeps --block=70 --fixed-block=70 --max-work-group=32 \
; RUN:   'u32[70]' bytes:64000000c80000002c01000090010000 | FileCheck %s
; CHECK: arg0: 100 1202 304 406 108 {{.*}} 462 164 1266 {{.*}} 526 228 1330 432 534 236 1338{{$}}
;
; Kernels that do nothing, or never end, are folded too.
; RUN: ptx2spv %s --fixed-block=7 --max-work-group=3 --validate -o %t.spv

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @keeps(ptr %out, ptr byval([4 x i32]) %given) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %empty = alloca [0 x i32]
  %own = alloca i32, i32 5, align 32
  %seen = alloca ptr
  store volatile ptr %empty, ptr %seen
  %index = and i32 %tid, 3
  %element = getelementptr i32, ptr %own, i32 %index
  store i32 %tid, ptr %element
  %pair = insertvalue { ptr, i1 } zeroinitializer, ptr %element, 0
  %field = getelementptr i32, ptr %given, i32 %index
  %second = icmp eq i32 %index, 1
  %flags = insertelement <3 x i1> zeroinitializer, i1 %second, i32 1
  %wide = zext i32 %tid to i128
  %high = shl i128 %wide, 70
  call void @llvm.nvvm.barrier0()

  %from = extractvalue { ptr, i1 } %pair, 0
  %a = load i32, ptr %from
  %b = load i32, ptr %field
  %address = ptrtoint ptr %own to i32
  %misaligned = and i32 %address, 31
  %flag = extractelement <3 x i1> %flags, i32 1
  %c = select i1 %flag, i32 1000, i32 %misaligned
  %low = lshr i128 %high, 70
  %d = trunc i128 %low to i32
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %sum = add i32 %ab, %cd
  %to = getelementptr i32, ptr %out, i32 %tid
  store i32 %sum, ptr %to
  ret void
}

define ptx_kernel void @nothing() {
  ret void
}

define ptx_kernel void @endless(ptr %out) {
  br label %loop
loop:
  store i32 1, ptr %out
  br label %loop
}

define ptx_kernel void @endless_barriers() {
  br label %loop
loop:
  call void @llvm.nvvm.barrier0()
  br label %loop
}
