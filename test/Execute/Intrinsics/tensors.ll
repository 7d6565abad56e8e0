; LLVM 22's intrinsics for tensor memory and tensor maps. Each thread's two words go through tensor memory and then, by
; a map, to the output, which is shorter than the box.
;
; RUN: ptx-run %{device} %s --block=32 'u8[128]' 'u32[12]' | FileCheck %s
; CHECK: arg1: 100 0 101 1 102 2 0 0 0 0 0 0{{$}}

target datalayout = "e-p6:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@bases = internal addrspace(3) global [2 x ptr addrspace(6)] poison, align 8
@box = internal addrspace(3) global [32 x <2 x i32>] poison, align 128

define ptx_kernel void @tensors(ptr addrspace(1) %map, ptr addrspace(1) %out) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %second = getelementptr ptr addrspace(6), ptr addrspace(3) @bases, i32 1
  call void @llvm.nvvm.tcgen05.alloc.shared.cg1(ptr addrspace(3) %second, i32 32)
  call void @llvm.nvvm.tcgen05.alloc.shared.cg1(ptr addrspace(3) @bases, i32 32)
  %other = load ptr addrspace(6), ptr addrspace(3) %second
  %base = load ptr addrspace(6), ptr addrspace(3) @bases
  %next = getelementptr i8, ptr addrspace(6) %base, i32 1
  %more = add i32 %thread, 100
  call void @llvm.nvvm.tcgen05.st.32x32b.x1(ptr addrspace(6) %base, i32 %more, i1 false)
  call void @llvm.nvvm.tcgen05.st.32x32b.x1(ptr addrspace(6) %next, i32 %thread, i1 false)
  call void @llvm.nvvm.tcgen05.st.32x32b.x2(ptr addrspace(6) %other, <2 x i32> <i32 7, i32 7>, i1 false)
  call void @llvm.nvvm.tcgen05.wait.st()
  %words = call <2 x i32> @llvm.nvvm.tcgen05.ld.32x32b.x2(ptr addrspace(6) %base, i1 false)
  call void @llvm.nvvm.tcgen05.wait.ld()
  call void @llvm.nvvm.tcgen05.dealloc.cg1(ptr addrspace(6) %base, i32 32)
  call void @llvm.nvvm.tcgen05.dealloc.cg1(ptr addrspace(6) %other, i32 32)
  %own = getelementptr <2 x i32>, ptr addrspace(3) @box, i32 %thread
  store <2 x i32> %words, ptr addrspace(3) %own
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  %first = icmp eq i32 %thread, 0
  br i1 %first, label %copy, label %done

copy:
  %address = ptrtoint ptr addrspace(1) %out to i64
  call void @llvm.nvvm.tensormap.replace.global.address.p1(ptr addrspace(1) %map, i64 %address)
  call void @llvm.nvvm.tensormap.replace.elemtype.p1(ptr addrspace(1) %map, i32 2)
  call void @llvm.nvvm.tensormap.replace.global.dim.p1(ptr addrspace(1) %map, i32 0, i32 6)
  call void @llvm.nvvm.tensormap.replace.box.dim.p1(ptr addrspace(1) %map, i32 0, i32 8)
  %generic = addrspacecast ptr addrspace(1) %map to ptr
  call void @llvm.nvvm.fence.proxy.tensormap_generic.release.gpu()
  call void @llvm.nvvm.fence.proxy.tensormap_generic.acquire.gpu(ptr %generic, i32 128)
  call void @llvm.nvvm.cp.async.bulk.tensor.s2g.tile.1d(ptr addrspace(3) @box, ptr %generic, i32 0, i64 0, i1 true)
  br label %done

done:
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.bar.warp.sync(i32)
declare void @llvm.nvvm.tcgen05.alloc.shared.cg1(ptr addrspace(3), i32)
declare void @llvm.nvvm.tcgen05.dealloc.cg1(ptr addrspace(6), i32)
declare void @llvm.nvvm.tcgen05.st.32x32b.x1(ptr addrspace(6), i32, i1)
declare void @llvm.nvvm.tcgen05.st.32x32b.x2(ptr addrspace(6), <2 x i32>, i1)
declare <2 x i32> @llvm.nvvm.tcgen05.ld.32x32b.x2(ptr addrspace(6), i1)
declare void @llvm.nvvm.tcgen05.wait.st()
declare void @llvm.nvvm.tcgen05.wait.ld()
declare void @llvm.nvvm.tensormap.replace.global.address.p1(ptr addrspace(1), i64)
declare void @llvm.nvvm.tensormap.replace.elemtype.p1(ptr addrspace(1), i32)
declare void @llvm.nvvm.tensormap.replace.global.dim.p1(ptr addrspace(1), i32, i32)
declare void @llvm.nvvm.tensormap.replace.box.dim.p1(ptr addrspace(1), i32, i32)
declare void @llvm.nvvm.fence.proxy.tensormap_generic.release.gpu()
declare void @llvm.nvvm.fence.proxy.tensormap_generic.acquire.gpu(ptr, i32)
declare void @llvm.nvvm.cp.async.bulk.tensor.s2g.tile.1d(ptr addrspace(3), ptr, i32, i64, i1)
