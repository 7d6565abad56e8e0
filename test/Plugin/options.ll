; Features and other options are parameters in opt, and attributes in llc.
; RUN: %opt -passes=ptx2spv-lower -S %s | FileCheck %s --check-prefix=PORTABLE
; RUN: %opt -passes='ptx2spv-lower<features=f16+cheap-barriers;param=K:1=pointer;stack-size=64>' -ptx2spv-reflect=%t.opt.json -S %s \
; RUN:   | FileCheck %s --check-prefix=FEATURES
; RUN: %llc -march=ptx2spv -mcpu=sm_80 -mattr=+f16,+ptx85 -ptx2spv-option=param=K:1=pointer \
; RUN:   -ptx2spv-reflect=%t.llc.json %s -o - | FileCheck %s --check-prefix=TEXT
; RUN: ptx2spv --features=f16 --param=K:1=pointer --reflect=%t.json %s -o %t.spv
; RUN: diff %t.json %t.opt.json
; RUN: grep -v '"target": "sm_80"' %t.llc.json | diff %t.json -
; PORTABLE: define spir_kernel void @K(ptr addrspace(1) %p, i64 %n)
; PORTABLE-NOT: to half
; FEATURES: define spir_kernel void @K(ptr addrspace(1) %p, ptr addrspace(1) %n)
; FEATURES: to half
; TEXT: OpCapability Float16
; TEXT: OpEntryPoint Kernel {{.*}} "K"

; RUN: not %opt -passes='ptx2spv-lower<f17>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; RUN: not %llc -march=ptx2spv -mattr=+f17 %s -o - 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; RUN: not %opt -passes='ptx2spv-lower<stack-size=big>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=SIZE
; RUN: not %llc -march=ptx2spv -ptx2spv-reflect=%t/none/x.json %s -o - 2>&1 | FileCheck %s --check-prefix=FILE
; UNKNOWN: error: {{.*}}unknown parameter 'f17'
; SIZE: error: ptx2spv-lower: 'stack-size' takes a number of bytes, not 'big'
; FILE: error: {{.*}}x.json

; LLVM's own ways to watch passes.
; RUN: %opt -passes=ptx2spv-lower -verify-each -print-after-all -disable-output %s 2>&1 | FileCheck %s --check-prefix=ALL
; RUN: %llc -march=ptx2spv -print-after-all -filetype=null %s 2>&1 | FileCheck %s --check-prefix=ALL
; RUN: %opt -passes=ptx2spv-lower -print-after=ptx2spv-halves -disable-output %s 2>&1 | FileCheck %s --check-prefix=ONE
; RUN: %llc -march=ptx2spv -print-after=ptx2spv-halves -filetype=null %s 2>&1 | FileCheck %s --check-prefix=ONE
; RUN: %opt -passes=ptx2spv-lower -time-passes -disable-output %s 2>&1 | FileCheck %s --check-prefix=TIME
; RUN: %llc -march=ptx2spv -time-passes -filetype=null %s 2>&1 | FileCheck %s --check-prefix=TIME
; RUN: %opt -passes=ptx2spv-lower -pass-remarks=ptx2spv -disable-output %s 2>&1 | FileCheck %s --check-prefix=REMARK
; RUN: %llc -march=ptx2spv -pass-remarks=ptx2spv -filetype=null %s 2>&1 | FileCheck %s --check-prefix=REMARK
; ALL: IR Dump After ptx2spv::TargetPass
; ALL: IR Dump After ptx2spv::FinalizePass
; ONE: IR Dump After ptx2spv::HalvesPass
; ONE-NOT: IR Dump
; TIME: %) ptx2spv::FunnelShiftPass
; REMARK: remark: {{.*}}'__nv_sinf' is computed by OpenCL's 'sin'

target triple = "nvptx64-nvidia-cuda"

declare float @__nv_sinf(float)

define ptx_kernel void @K(ptr %p, i64 %n) {
  %h = load half, ptr %p
  %twice = fadd half %h, %h
  %x = fpext half %twice to float
  %sine = call float @__nv_sinf(float %x)
  store float %sine, ptr %p
  ret void
}
