#!/usr/bin/env bash
# each-device.sh 'PLATFORM...' same|sorted|fails [--exec] [--skip-rusticl=WHY] COMMAND...
# The %{each-device} and %{each-exec} substitutions, which test/lit.cfg.py describes.
set -uo pipefail
platforms=$1 mode=$2 under_exec= excuse=
shift 2
[[ $1 != --exec ]] || { under_exec=1 && shift; }
[[ $1 != --skip-rusticl=* ]] || { excuse=${1#*=} && shift; }

# What Rusticl does not have. The second row is met only with the plain ABI, stored modules or --features.
lacked='int64-atomics|device-scope|system-scope|acquire-release|sequential-consistency|generic-pointers'
lacked+='|module-variables|printf-strings|f32-denormals|sub-groups|independent-sub-groups'
with_mesa=${WITH_MESA:-$(dirname "$0")/../../utils/mesa/run}

fail() {
  echo "each-device: $*" >&2
  exit 1
}

# aim PLATFORM COMMAND...: sets the array `aimed` to what runs COMMAND there.
aim() {
  if [[ $under_exec ]]; then
    aimed=(ptx-exec "--platform=$1" "${@:2}")
  else
    aimed=("${@:2}" "--platform=$1")
  fi
}

run() {
  case $mode in
    same) "$@" ;;
    sorted) "$@" | LC_ALL=C sort ;;
    fails) not "$@" 2>&1 ;;
  esac
}

# tally ran|CAUSE, for the last line of `utils/dev test`.
tally() { echo "$1" >>"${RUSTICL_TALLY:-/dev/null}"; }

# Rusticl warns of Debian's libclc at every start.
drop_greeting() { sed '/^=== Rusticl warning: Patched Mesa libclc/d'; }

# check PLATFORM STATUS
check() {
  if (($2)); then
    cat "$outputs/$1" >&2
    fail "unexpected exit status on $1"
  fi
  diff -u "$outputs/$first" "$outputs/$1" >&2 || fail "$first and $1 disagree"
}

check_rusticl() {
  if [[ $excuse ]]; then
    tally "$excuse"
    return
  fi
  run "$with_mesa" llvmpipe "$@" 2>"$outputs/errors" | drop_greeting >"$outputs/rusticl"
  local status=$? refusal=" requires (($lacked)((,| and) ($lacked))*), which 'llvmpipe [^']*' lacks"
  if [[ $(cat "$outputs/errors" "$outputs/rusticl") =~ $refusal ]]; then
    tally "${BASH_REMATCH[2]}"
    return
  fi
  drop_greeting <"$outputs/errors" >&2
  check rusticl $status
  tally ran
}

[[ $platforms ]] || fail "no OpenCL runtime takes SPIR-V"
outputs=$(mktemp -d)
trap 'rm -r "$outputs"' EXIT
first=${platforms%% *}
for platform in $platforms; do
  aim "$platform" "$@"
  if [[ $platform == rusticl ]]; then
    check_rusticl "${aimed[@]}"
  else
    run "${aimed[@]}" >"$outputs/$platform"
    check "$platform" $?
  fi
done
cat "$outputs/$first"
