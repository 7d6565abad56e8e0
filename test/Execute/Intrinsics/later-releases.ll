; Intrinsics of LLVM 20 to 22, which a build with any release takes by their names.
; RUN: %{each-device} ptx-run %s --kernel=scalar --block=32 --hex 'u32[20]' u32:0x84038201 u32:0x08f706f5 f32:-3 \
; RUN:   | FileCheck %s --check-prefix=SCALAR
; RUN: %{each-device} ptx-run %s --kernel=block --block=64 'u32[64]' 'u32[4]' | FileCheck %s --check-prefix=BLOCK
; RUN: %{each-device} ptx-run %s --kernel=bulk --block=32 'u32[4]:5,6,7,8' 'u32[4]' | FileCheck %s --check-prefix=BULK

target triple = "nvptx64-nvidia-cuda"

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.idp4a.s.u(i32, i32, i32)
declare i32 @llvm.nvvm.idp2a.u.s(i32, i32, i1, i32)
declare i32 @llvm.nvvm.prmt.f4e(i32, i32, i32)
declare i32 @llvm.nvvm.prmt.rc8(i32, i32)
declare i32 @llvm.nvvm.fshl.clamp.i32(i32, i32, i32)
declare i32 @llvm.nvvm.fshr.clamp.i32(i32, i32, i32)
declare i32 @llvm.nvvm.flo.u.i32(i32, i1)
declare i32 @llvm.nvvm.flo.s.i64(i64, i1)
declare i32 @llvm.nvvm.sext.wrap(i32, i32)
declare i32 @llvm.nvvm.zext.clamp(i32, i32)
declare i32 @llvm.nvvm.bmsk.clamp(i32, i32)
declare float @llvm.nvvm.fabs.f32(float)
declare float @llvm.nvvm.add.rn.sat.f(float, float)
declare i16 @llvm.nvvm.ff.to.e4m3x2.rn(float, float)
declare i16 @llvm.nvvm.ff.to.e2m1x2.rn.satfinite(float, float)
declare <2 x half> @llvm.nvvm.e4m3x2.to.f16x2.rn(i16)
declare <2 x half> @llvm.nvvm.fabs.v2f16(<2 x half>)
declare <4 x i8> @llvm.nvvm.f32x4.to.e4m3x4.rs.satfinite(<4 x float>, i32)
declare i32 @llvm.nvvm.read.ptx.sreg.dynamic_smem_size()
declare void @llvm.nvvm.prefetch.L2(ptr)

define internal void @put(ptr %out, i32 %index, i32 %value) {
  %at = getelementptr i32, ptr %out, i32 %index
  store i32 %value, ptr %at
  ret void
}

define ptx_kernel void @scalar(ptr %out, i32 %a, i32 %b, float %x) {
  call void @llvm.nvvm.prefetch.L2(ptr %out)
  ; 1 * 245 - 126 * 6 + 3 * 247 - 124 * 8 + 1000, then 0x8201 * -11 + 0x8403 * 6 and 0x8201 * -9 + 0x8403 * 8.
  ; SCALAR: arg0: 0x000000ee 0xfffd8207 0xffff8e0f
  %v0 = call i32 @llvm.nvvm.idp4a.s.u(i32 %a, i32 %b, i32 1000)
  call void @put(ptr %out, i32 0, i32 %v0)
  %v1 = call i32 @llvm.nvvm.idp2a.u.s(i32 %a, i32 %b, i1 false, i32 0)
  call void @put(ptr %out, i32 1, i32 %v1)
  %v2 = call i32 @llvm.nvvm.idp2a.u.s(i32 %a, i32 %b, i1 true, i32 0)
  call void @put(ptr %out, i32 2, i32 %v2)
  ; SCALAR-SAME: {{^}} 0xf5840382 0x03030303 0x03820108 0x84038201
  %v3 = call i32 @llvm.nvvm.prmt.f4e(i32 %a, i32 %b, i32 1)
  call void @put(ptr %out, i32 3, i32 %v3)
  %v4 = call i32 @llvm.nvvm.prmt.rc8(i32 %a, i32 2)
  call void @put(ptr %out, i32 4, i32 %v4)
  %v5 = call i32 @llvm.nvvm.fshl.clamp.i32(i32 %a, i32 %b, i32 8)
  call void @put(ptr %out, i32 5, i32 %v5)
  %v6 = call i32 @llvm.nvvm.fshr.clamp.i32(i32 %a, i32 %b, i32 40)
  call void @put(ptr %out, i32 6, i32 %v6)
  ; SCALAR-SAME: {{^}} 0x0000001b 0x00000004 0x0000001e
  %v7 = call i32 @llvm.nvvm.flo.u.i32(i32 %b, i1 false)
  call void @put(ptr %out, i32 7, i32 %v7)
  %v8 = call i32 @llvm.nvvm.flo.u.i32(i32 %b, i1 true)
  call void @put(ptr %out, i32 8, i32 %v8)
  %wide = sext i32 %a to i64
  %v9 = call i32 @llvm.nvvm.flo.s.i64(i64 %wide, i1 false)
  call void @put(ptr %out, i32 9, i32 %v9)
  ; SCALAR-SAME: {{^}} 0xffff8201 0x00000201 0x00000ff0
  %v10 = call i32 @llvm.nvvm.sext.wrap(i32 %a, i32 48)
  call void @put(ptr %out, i32 10, i32 %v10)
  %v11 = call i32 @llvm.nvvm.zext.clamp(i32 %a, i32 12)
  call void @put(ptr %out, i32 11, i32 %v11)
  %v12 = call i32 @llvm.nvvm.bmsk.clamp(i32 4, i32 8)
  call void @put(ptr %out, i32 12, i32 %v12)
  ; 1, which 3 + 3 saturates to. Then -3 and 1.5 in 8 and in 4 bits, and their magnitudes as halves.
  ; SCALAR-SAME: {{^}} 0x3f800000 0x0000c43c 0x000000d3 0x42003e00
  %three = call float @llvm.nvvm.fabs.f32(float %x)
  %sum = call float @llvm.nvvm.add.rn.sat.f(float %three, float %three)
  %v13 = bitcast float %sum to i32
  call void @put(ptr %out, i32 13, i32 %v13)
  %bytes = call i16 @llvm.nvvm.ff.to.e4m3x2.rn(float %x, float 1.5)
  %v14 = zext i16 %bytes to i32
  call void @put(ptr %out, i32 14, i32 %v14)
  %nibbles = call i16 @llvm.nvvm.ff.to.e2m1x2.rn.satfinite(float %x, float 1.5)
  %v15 = zext i16 %nibbles to i32
  call void @put(ptr %out, i32 15, i32 %v15)
  %halves = call <2 x half> @llvm.nvvm.e4m3x2.to.f16x2.rn(i16 %bytes)
  %positive = call <2 x half> @llvm.nvvm.fabs.v2f16(<2 x half> %halves)
  %v16 = bitcast <2 x half> %positive to i32
  call void @put(ptr %out, i32 16, i32 %v16)
  ; The first element goes to the highest byte.
  ; SCALAR-SAME: {{^}} 0xc4384048 0x00000001 0x00000000{{$}}
  %four = insertelement <4 x float> <float 0.0, float 1.0, float 2.0, float 4.0>, float %x, i32 0
  %packed = call <4 x i8> @llvm.nvvm.f32x4.to.e4m3x4.rs.satfinite(<4 x float> %four, i32 0)
  %v17 = bitcast <4 x i8> %packed to i32
  call void @put(ptr %out, i32 17, i32 %v17)
  %size = call i32 @llvm.nvvm.read.ptx.sreg.dynamic_smem_size()
  %v18 = add i32 %size, 1
  call void @put(ptr %out, i32 18, i32 %v18)
  ret void
}

declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)
declare void @llvm.nvvm.barrier.cta.sync.count(i32, i32)
declare i32 @llvm.nvvm.barrier.cta.red.popc.aligned.all(i32, i1)
declare i1 @llvm.nvvm.barrier.cta.red.or.all(i32, i1)
declare { i32, i1 } @llvm.nvvm.elect.sync(i32)
declare float @llvm.nvvm.redux.sync.fmax.abs(float, i32)

@words = internal addrspace(3) global [64 x i32] undef, align 16

; Pointers into the cluster's shared memory pass through a call, a choice and a constant.
define internal ptr addrspace(7) @word(ptr addrspace(7) %base, i32 %index) noinline {
  %at = getelementptr i32, ptr addrspace(7) %base, i32 %index
  %is_first = icmp eq i32 %index, 0
  %chosen = select i1 %is_first, ptr addrspace(7) addrspacecast (ptr addrspace(3) @words to ptr addrspace(7)), ptr addrspace(7) %at
  ret ptr addrspace(7) %chosen
}

; BLOCK:      arg0: 63 62 61 60 {{.*}} 3 2 1 0{{$}}
; BLOCK-NEXT: arg1: 10 1 0 31{{$}}
define ptx_kernel void @block(ptr %out, ptr %facts) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr i32, ptr addrspace(3) @words, i32 %t
  store i32 %t, ptr addrspace(3) %own
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %mirror = sub i32 63, %t
  %base = addrspacecast ptr addrspace(3) @words to ptr addrspace(7)
  %other = call ptr addrspace(7) @word(ptr addrspace(7) %base, i32 %mirror)
  %read = load i32, ptr addrspace(7) %other
  call void @put(ptr %out, i32 %t, i32 %read)
  call void @llvm.nvvm.barrier.cta.sync.count(i32 1, i32 64)

  %is_low = icmp ult i32 %t, 10
  %count = call i32 @llvm.nvvm.barrier.cta.red.popc.aligned.all(i32 0, i1 %is_low)
  %any = call i1 @llvm.nvvm.barrier.cta.red.or.all(i32 0, i1 %is_low)
  %vote = call { i32, i1 } @llvm.nvvm.elect.sync(i32 -1)
  %leader = extractvalue { i32, i1 } %vote, 0
  %is_leader = extractvalue { i32, i1 } %vote, 1
  %negated = sub i32 0, %t
  %real = sitofp i32 %negated to float
  %largest = call float @llvm.nvvm.redux.sync.fmax.abs(float %real, i32 -1)
  %in_first_warp = icmp ult i32 %t, 32
  %reports = and i1 %is_leader, %in_first_warp
  br i1 %reports, label %report, label %done
report:
  call void @put(ptr %facts, i32 0, i32 %count)
  %any32 = zext i1 %any to i32
  call void @put(ptr %facts, i32 1, i32 %any32)
  %distance = sub i32 %leader, %t
  call void @put(ptr %facts, i32 2, i32 %distance)
  %whole = fptoui float %largest to i32
  call void @put(ptr %facts, i32 3, i32 %whole)
  br label %done
done:
  ret void
}

declare void @llvm.nvvm.mbarrier.init.shared(ptr addrspace(3), i32)
declare void @llvm.nvvm.fence.proxy.async()
declare i64 @llvm.nvvm.mbarrier.arrive.expect.tx.scope.cta.space.cta(ptr addrspace(3), i32)
declare i1 @llvm.nvvm.mbarrier.try.wait.parity.scope.cta.space.cta(ptr addrspace(3), i32)
declare void @llvm.nvvm.cp.async.bulk.global.to.shared.cta(ptr addrspace(3), ptr addrspace(3), ptr addrspace(1), i32, i64, i1)
declare void @llvm.nvvm.cp.async.bulk.shared.cta.to.global(ptr addrspace(1), ptr addrspace(3), i32, i64, i1)
declare void @llvm.nvvm.cp.async.bulk.commit.group()
declare void @llvm.nvvm.cp.async.bulk.wait.group(i32)

@barrier = internal addrspace(3) global i64 undef, align 8

; BULK: arg1: 5 6 7 8{{$}}
define ptx_kernel void @bulk(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_first = icmp eq i32 %t, 0
  br i1 %is_first, label %start, label %done
start:
  call void @llvm.nvvm.mbarrier.init.shared(ptr addrspace(3) @barrier, i32 1)
  call void @llvm.nvvm.fence.proxy.async()
  %state = call i64 @llvm.nvvm.mbarrier.arrive.expect.tx.scope.cta.space.cta(ptr addrspace(3) @barrier, i32 16)
  call void @llvm.nvvm.cp.async.bulk.global.to.shared.cta(ptr addrspace(3) @words, ptr addrspace(3) @barrier, ptr addrspace(1) %in, i32 16, i64 0, i1 false)
  br label %wait
wait:
  %has_landed = call i1 @llvm.nvvm.mbarrier.try.wait.parity.scope.cta.space.cta(ptr addrspace(3) @barrier, i32 0)
  br i1 %has_landed, label %return, label %wait
return:
  call void @llvm.nvvm.cp.async.bulk.shared.cta.to.global(ptr addrspace(1) %out, ptr addrspace(3) @words, i32 16, i64 0, i1 true)
  call void @llvm.nvvm.cp.async.bulk.commit.group()
  call void @llvm.nvvm.cp.async.bulk.wait.group(i32 0)
  br label %done
done:
  ret void
}
