#!/usr/bin/env bash
# refused.sh PLUGIN OUTPUT FILE...: each tool must refuse each file, without crashing, as the file's CHECK line says.
set -euo pipefail
plugin=$1 output=$2
shift 2
for file in "$@"; do
  not ptx2spv "$file" -o "$output" 2>&1 | FileCheck "$file"
  not opt -load-pass-plugin="$plugin" -passes=ptx2spv-lower "$file" -disable-output 2>&1 | FileCheck "$file"
  not llc -load="$plugin" -march=ptx2spv "$file" -o "$output" 2>&1 | FileCheck "$file"
done
