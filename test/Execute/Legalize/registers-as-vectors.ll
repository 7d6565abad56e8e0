; Triton and XLA pass one register to inline PTX as a vector of one element.
; RUN: %{each-device} ptx-run %s --block=16 'u16[16]' 'u8[16]' 'f32[16]' | FileCheck %s
; CHECK: arg0: 0 300 600 900 1200 1500 1800 2100 2400 2700 3000 3300 3600 3900 4200 4500{{$}}
; CHECK: arg1: 1 45 89 133 177 221 9 53 97 141 185 229 17 61 105 149{{$}}
; CHECK: arg2: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15{{$}}

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %shorts, ptr addrspace(1) %bytes, ptr addrspace(1) %floats) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %narrow = trunc i32 %t to i16
  %x = mul i16 %narrow, 300
  %short = insertelement <1 x i16> undef, i16 %x, i32 0
  %at.short = getelementptr i16, ptr addrspace(1) %shorts, i32 %t
  call void asm sideeffect "@$2 st.global.b16 [$0], { $1 };", "l,h,b"(ptr addrspace(1) %at.short, <1 x i16> %short, i1 true)

  %loaded = call <1 x i8> asm sideeffect "ld.global.b8 $0, [$1];", "=c,l"(ptr addrspace(1) %at.short)
  %byte = add <1 x i8> %loaded, <i8 1>
  %at.byte = getelementptr i8, ptr addrspace(1) %bytes, i32 %t
  call void asm sideeffect "st.global.b8 [$0], $1;", "l,c"(ptr addrspace(1) %at.byte, <1 x i8> %byte)

  %both = call { <1 x half>, i32 } asm "cvt.rn.f16.u32 $0, $2; mov.u32 $1, $2;", "=h,=r,r"(i32 %t)
  %half = extractvalue { <1 x half>, i32 } %both, 0
  %index = extractvalue { <1 x half>, i32 } %both, 1
  %float = fpext <1 x half> %half to <1 x float>
  %at.float = getelementptr float, ptr addrspace(1) %floats, i32 %index
  store <1 x float> %float, ptr addrspace(1) %at.float
  ret void
}
