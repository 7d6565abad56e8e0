; Vectors that SPIR-V lacks, and aggregates that hold them.
; RUN: ptx2spv %s --validate -o %t.spv
; RUN: %{each-device} ptx-run %s 'u32[8]:1,2,3,4,5,6,7,8' 'u32[24]' u32:3 | FileCheck %s
; CHECK: arg1:
; CHECK-SAME: 6 12 18 24 30
; CHECK-SAME: 24 99 28 189
; CHECK-SAME: 4 2 3 4
; CHECK-SAME: 3 9 2
; CHECK-SAME: 1 2 3 4294967295
; CHECK-SAME: 8 0 15 4{{$}}

%pair = type { i1, [2 x <5 x i32>], i128 }

define %pair @wrap(<5 x i32> %v, i1 %flag) noinline {
  %a = insertvalue %pair zeroinitializer, i1 %flag, 0
  %b = insertvalue %pair %a, <5 x i32> %v, 1, 1
  %c = insertvalue %pair %b, i128 u0x80000000000000000, 2
  ret %pair %c
}

define ptx_kernel void @vectors(ptr %in, ptr %out, i32 %three) {
entry:
  %slot = alloca %pair
  %bits = alloca <5 x i1>
  %v = load <5 x i32>, ptr %in, align 4
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <5 x i32> [ zeroinitializer, %entry ], [ %more, %loop ]
  %twice = shl <5 x i32> %v, splat (i32 1)
  %more = add <5 x i32> %sum, %twice
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %three
  br i1 %again, label %loop, label %rest

rest:
  %true = icmp eq i32 %three, 3
  %wrapped = call %pair @wrap(<5 x i32> %more, i1 %true)
  %chosen = select i1 %true, %pair %wrapped, %pair zeroinitializer
  store volatile %pair %chosen, ptr %slot
  %back = load volatile %pair, ptr %slot
  %sixes = extractvalue %pair %back, 1, 1
  store <5 x i32> %sixes, ptr %out, align 4

  ; Lanes chosen at run time, booleans packed in memory, and a reduction.
  %lane = extractelement <5 x i32> %sixes, i32 %three
  %changed = insertelement <5 x i32> %sixes, i32 99, i32 %three
  %new = extractelement <5 x i32> %changed, i32 3
  %large = icmp ugt <5 x i32> %v, splat (i32 2)
  store volatile <5 x i1> %large, ptr %bits
  %packed = load volatile <5 x i1>, ptr %bits
  %mask = bitcast <5 x i1> %packed to i5
  %mask32 = zext i5 %mask to i32
  %partial = call i32 @llvm.vector.reduce.add(<5 x i32> %changed)
  %total = add i32 %partial, 24
  call void @put(ptr %out, i32 5, i32 %lane, i32 %new, i32 %mask32, i32 %total)

  ; A vector of pointers, and one condition for all lanes.
  %pointers = getelementptr i32, ptr %in, <2 x i32> <i32 0, i32 3>
  %fourth.at = extractelement <2 x ptr> %pointers, i32 1
  %fourth = load i32, ptr %fourth.at
  %four = load <4 x i32>, ptr %in, align 4
  %edited = insertelement <4 x i32> %four, i32 %fourth, i32 0
  %picked = select i1 %true, <4 x i32> %edited, <4 x i32> %four
  %at9 = getelementptr i32, ptr %out, i32 9
  store <4 x i32> %picked, ptr %at9, align 4

  ; Shuffles between lengths, and a bitcast between element widths.
  %six = shufflevector <5 x i32> %v, <5 x i32> <i32 9, i32 9, i32 9, i32 9, i32 9>,
                       <6 x i32> <i32 2, i32 7, i32 1, i32 poison, i32 0, i32 0>
  %wide = bitcast <6 x i32> %six to <2 x i96>
  %first = extractelement <2 x i96> %wide, i32 0
  %triple = bitcast i96 %first to <3 x i32>
  %at13 = getelementptr i32, ptr %out, i32 13
  store <3 x i32> %triple, ptr %at13, align 4

  ; Intrinsics on vectors.
  %checked = call { <4 x i32>, <4 x i1> } @llvm.uadd.with.overflow(<4 x i32> %four, <4 x i32> <i32 0, i32 0, i32 0, i32 -1>)
  %wrapping = extractvalue { <4 x i32>, <4 x i1> } %checked, 0
  %overflowed = extractvalue { <4 x i32>, <4 x i1> } %checked, 1
  %ones = sext <4 x i1> %overflowed to <4 x i32>
  %saturated = or <4 x i32> %wrapping, %ones
  %at16 = getelementptr i32, ptr %out, i32 16
  store <4 x i32> %saturated, ptr %at16, align 4

  %big = extractvalue %pair %back, 2
  %words = bitcast i128 %big to <4 x i32>
  %eight = extractelement <4 x i32> %words, i32 2
  %zero = extractelement <4 x i32> %words, i32 3
  %fifteen = call i32 @llvm.vector.reduce.add(<5 x i32> %v)
  %max = call i32 @llvm.vector.reduce.umax(<4 x i32> %four)
  call void @put(ptr %out, i32 20, i32 %eight, i32 %zero, i32 %fifteen, i32 %max)
  ret void
}

define void @put(ptr %out, i32 %index, i32 %a, i32 %b, i32 %c, i32 %d) {
  %at = getelementptr i32, ptr %out, i32 %index
  %1 = insertvalue [4 x i32] poison, i32 %a, 0
  %2 = insertvalue [4 x i32] %1, i32 %b, 1
  %3 = insertvalue [4 x i32] %2, i32 %c, 2
  %4 = insertvalue [4 x i32] %3, i32 %d, 3
  store [4 x i32] %4, ptr %at
  ret void
}
