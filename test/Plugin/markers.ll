; Input cannot use the attributes, metadata and names through which our passes speak to each other.
; RUN: rm -rf %t && split-file %s %t && cd %t
; RUN: bash %S/Inputs/refused.sh %plugin out.spv refused/*.ll

; Each tool gives what it gives without the markers.
; RUN: sed -e 's/ "ptx2spv-[^ ]*//g' -e '/^!ptx2spv/d' -e 's/, !ptx2spv[^ ]* !0//' marked.ll > plain.ll
; RUN: not grep ptx2spv plain.ll
; RUN: ptx2spv plain.ll -o plain.spv --reflect=plain.json
; RUN: ptx2spv marked.ll -o marked.spv --reflect=marked.json
; RUN: cmp plain.spv marked.spv && cmp plain.json marked.json
; RUN: %llc -march=ptx2spv marked.ll -o /dev/null -ptx2spv-reflect=llc.json && cmp plain.json llc.json
; RUN: %opt -passes=ptx2spv-lower marked.ll -disable-output -ptx2spv-reflect=opt.json && cmp plain.json opt.json

;--- marked.ll
target triple = "nvptx64-nvidia-cuda"
@private = internal addrspace(1) global i32 7 "ptx2spv-host" "ptx2spv-index"="9" "ptx2spv-size"="99"
define ptx_kernel void @k(ptr %p) "ptx2spv-dynamic-shared" "ptx2spv-copy" "ptx2spv-emulated"="all" "ptx2spv-library" {
  %old = cmpxchg ptr addrspace(1) @private, i32 7, i32 8 monotonic monotonic, !ptx2spv.retry !0
  %x = extractvalue {i32, i1} %old, 0
  store i32 %x, ptr %p
  ret void
}
!ptx2spv.refused = !{}
!ptx2spv.explicit-spaces = !{}
!ptx2spv.independent-sub-groups = !{}
!0 = !{}
;--- refused/call.ll
; CHECK: error: {{.*}}'vote.sync.ballot.b32'{{.*}}operand
define ptx_kernel void @k(ptr %p) {
  %votes = call i32 asm "vote.sync.ballot.b32 $0;", "=r"() "ptx-call"
  store i32 %votes, ptr %p
  ret void
}
!ptx2spv.imported = !{}
;--- refused/function.ll
; CHECK: error: the name '__ptx2spv_meet.barrier' is reserved
declare void @__ptx2spv_meet.barrier()
define ptx_kernel void @k() {
  call void @__ptx2spv_meet.barrier()
  ret void
}
;--- refused/variable.ll
; CHECK: error: the name '__ptx2spv_status' is reserved
@__ptx2spv_status = addrspace(3) global i8 undef
;--- refused/space.ll
; CHECK: error: in 'text', the address space 2 is reserved
@text = addrspace(2) global i8 0
