#!/usr/bin/env bash
# each-device.sh 'PLATFORM...' same|sorted|fails COMMAND...
# The %{each-device} substitutions, which test/lit.cfg.py describes.
set -uo pipefail
platforms=$1 mode=$2
shift 2

fail() {
  echo "each-device: $*" >&2
  exit 1
}

run() {
  case $mode in
    same) "$@" ;;
    sorted) "$@" | LC_ALL=C sort ;;
    fails) not "$@" 2>&1 ;;
  esac
}

[[ $platforms ]] || fail "no OpenCL runtime takes SPIR-V"
outputs=$(mktemp -d)
trap 'rm -r "$outputs"' EXIT
first=${platforms%% *}
for platform in $platforms; do
  if ! run "$@" "--platform=$platform" >"$outputs/$platform"; then
    cat "$outputs/$platform" >&2
    fail "unexpected exit status on $platform"
  fi
  diff -u "$outputs/$first" "$outputs/$platform" >&2 || fail "$first and $platform disagree"
done
cat "$outputs/$first"
