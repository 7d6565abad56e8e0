; The reflection replaces neither the tool's input nor its output.
; RUN: rm -rf %t && mkdir %t && cd %t && cp %s k.ll
; DEFINE: %{llc} = %llc -march=ptx2spv
; DEFINE: %{opt} = %opt -passes=ptx2spv-lower

; RUN: not %{llc} k.ll -o x -ptx2spv-reflect=./x 2>&1 | FileCheck %s --check-prefix=SAME
; RUN: not %{opt} k.ll -o x -ptx2spv-reflect=./x 2>&1 | FileCheck %s --check-prefix=SAME
; RUN: not %{llc} k.ll -ptx2spv-reflect=k.s 2>&1 | FileCheck %s --check-prefix=SAME
; RUN: not bash -c '%{opt} k.ll -S -ptx2spv-reflect=x > x' 2>&1 | FileCheck %s --check-prefix=SAME
; SAME: error: {{.*}}the outputs {{.+}} and '{{.+}}' are the same file

; RUN: not %{llc} k.ll -o x -ptx2spv-reflect=k.ll 2>&1 | FileCheck %s --check-prefix=INPUT
; RUN: not %{opt} -o x -ptx2spv-reflect=k.ll < k.ll 2>&1 | FileCheck %s --check-prefix=INPUT
; INPUT: error: {{.*}} would be overwritten by 'k.ll'
; RUN: cmp %s k.ll

; opt may still work in place.
; RUN: %{opt} k.ll -S -o k.ll -ptx2spv-reflect=k.json
; RUN: grep spir_kernel k.ll && grep '"k"' k.json

define ptx_kernel void @k() {
  ret void
}
