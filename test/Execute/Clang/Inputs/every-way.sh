#!/usr/bin/env bash
# every-way.sh SCRATCH PLUGIN CLANG-COMMAND... -- PTX-RUN-ARGUMENT...
# Takes a CUDA file to SPIR-V by way of PTX, and by way of IR at each level of optimisation through each of the tools.
# Fails unless all the modules print the same, and prints that once.
set -euo pipefail
scratch=$1 plugin=$2
shift 2
clang=()
while [[ $1 != -- ]]; do
  clang+=("$1")
  shift
done
shift
rm -rf "$scratch"
mkdir -p "$scratch"
cd "$scratch"

translate() { ptx2spv "$1" -o "$2.spv" --reflect="$2.json"; }

"${clang[@]}" -O2 -S -o O2.ptx
translate O2.ptx ptx
"${clang[@]}" -O0 -S -emit-llvm -o O0.ll
translate O0.ll O0
"${clang[@]}" -O1 -c -emit-llvm -o O1.bc
opt -load-pass-plugin="$plugin" -passes=ptx2spv-lower -verify-each -ptx2spv-reflect=O1.json O1.bc -o lowered.bc
llvm-spirv lowered.bc -o O1.spv
"${clang[@]}" -O2 -c -emit-llvm -o O2.bc
llc -load="$plugin" -march=ptx2spv -filetype=obj -ptx2spv-reflect=O2.json O2.bc -o O2.spv
"${clang[@]}" -O3 -c -emit-llvm -o O3.bc
translate O3.bc O3

for way in ptx O0 O1 O2 O3; do
  spirv-val $way.spv
  ptx-run $way.spv "$@" >$way.txt
  diff -u ptx.txt $way.txt >&2
done
cat ptx.txt
