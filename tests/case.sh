#!/usr/bin/env bash
# Steps in the test of a self-checking CUDA program:  case.sh STEP[,STEP...] SOURCE FOLDER
#
# A program passes when it exits 0 and its last line is PASS; with 77 it is skipped. A line
# "// flags: ..." among its first two gives more compiler flags. Among its first five,
# "// no reference: WHY" skips the step on the CPU reference, and "// verify: STATUS TEXT" gives the
# status that `cuport verify` must end with, and text of its report. "// amd: NAME=VALUE ..." sets
# variables for the emulated GPU. "// slow: STEP..." names steps that are skipped unless
# CUPORT_SLOW_TESTS is set. cases.cmake sets the rest of the environment.
set -euo pipefail
IFS=, read -ra steps <<<"$1"
source=$2
folder=$3
program=$folder/program
portable=$folder/$(basename "$source" .cu).cl
read -ra flags <<<"$(sed -n '1,2s|^// flags:||p' "$source")"
export CUPORT_VALIDATE_IR=1

fail() {
  echo "$*"
  exit 1
}

mark() { sed -n "1,5s|^// $1: *||p" "$source"; }

passes() {
  local output status=0
  output=$(env "$@" "$program") || status=$?
  printf '%s\n' "--- $*" "$output"
  [ "$status" = 0 ] || exit "$status"
  [ "$(tail -n 1 <<<"$output")" = PASS ] || fail "the last line is not PASS"
}

step_build() {
  rm -rf "$folder"
  mkdir -p "$folder"
  ! grep -q cublas "$source" || flags+=(-lcublas)
  "$BIN/cuport-cc" -O2 "$source" "${flags[@]}" -o "$program" -keep -keep-dir "$folder" \
    --cuport-explain --cuport-reference 2>&1 | tee "$folder/forms"
  ! grep -F '[cuport-internal]' "$folder/forms" || fail "the translator broke one of its own rules"
}

step_run() { passes; }

# Eagerly, since most cases launch too few threads to earn a variant.
step_specialized() {
  local log=$folder/specialized
  (passes CUPORT_SPECIALIZE=eager CUPORT_LOG=1) 2>"$log" || { status=$? && cat "$log" && exit "$status"; }
  ! grep -E 'did not build \(.*, specialised' "$log" || fail "a specialised variant did not build"
  grep -E "kernel '.*; (built|loaded) in" "$log" || return 0 # It has no kernel of its own.
  grep -qE ', specialised.*; (built|loaded) in' "$log" || fail "no specialised variant was built"
}

# With no OpenCL driver to be found.
step_reference() {
  if [ -n "$(mark 'no reference')" ]; then
    mark 'no reference'
    exit 77
  fi
  passes CUPORT_REFERENCE_LIBRARY="$BIN/../lib/libcuport_reference.so" OCL_ICD_VENDORS=/dev/null \
    2>"$folder/messages"
  ! grep -E 'is left out|wrong initial value' "$folder/messages" || fail "the reference is at odds"
}

step_verify() {
  local report=$folder/report status=0 wanted text
  read -r wanted text <<<"$(mark verify)"
  "$BIN/cuport" verify --reference cpu --quiet "$program" >"$report" || status=$?
  cat "$report"
  if [ -n "$wanted" ]; then
    [ "$status" = "$wanted" ] || fail "the status is $status, and should be $wanted"
    grep -qF -- "$text" "$report" || fail "the report lacks '$text'"
    return
  fi
  ! grep -q '^error: the original exited with status 77$' "$report" || exit 77
  return "$status"
}

step_intel() {
  export OCL_ICD_VENDORS=$INTEL_VENDORS
  unset CUPORT_DEVICE
  passes CUPORT_SUB_GROUP_SIZE=32
  # Without such a form, the other settings would run the same code again.
  grep -q '^  sub-groups:' "$folder/forms" || return 0
  passes CUPORT_SUB_GROUP_SIZE=64
  passes CUPORT_FORM=portable
}

# On an emulated AMD GPU. The program would also pass in its portable forms, so the log must show
# that nothing drove the runtime to those.
step_amd() {
  local log=$folder/$1.log settings
  read -ra settings <<<"$(mark amd)"
  unset CUPORT_DEVICE
  (passes "OCL_ICD_VENDORS=$AMD_VENDORS" "GFX_ARCH=$1" CUPORT_LOG=1 "${settings[@]}") 2>"$log" ||
    { status=$? && cat "$log" && exit "$status"; }
  ! grep -E 'failed the self-check|did not build' "$log" || fail "the runtime had to fall back"
  ! grep -q '^  amd:' "$folder/forms" || grep 'amd forms passed the self-check' "$log" ||
    fail "the amd forms were not checked"
}

step_no_doubles() { GFX_DOUBLES=0 step_amd gfx1030; }

step_translation() {
  "$BUILD_OPENCL" "$portable"
  grep -qw goto "$source" || ! grep -nw goto "$portable" || fail "the source has no goto"
}

# Only the assembler reads inline PTX. Debian's Clang has no OpenCL library for this target, so the
# built-ins stay undefined, as in an object that waits to be linked.
step_nvidia() {
  local text=$folder/nvidia.cl
  rm -f "$text"
  "$BIN/cuport" translate "$source" "${flags[@]}" --target nvidia -o "$text" ||
    grep -q 'was not translated' "$folder/forms"
  "$CLANG" -x cl -cl-std=CL1.2 -O1 -w -target nvptx64-nvidia-cuda -march=sm_90 -nogpulib \
    -Xclang -target-feature -Xclang +ptx83 -Xclang -cl-ext=+all -DCUPORT_NVIDIA=90 \
    -D__NV_CL_C_VERSION=120 -S "$text" -o "$folder/nvidia.ptx"
  [ -z "${PTXAS:-}" ] || "$PTXAS" -O0 --compile-only -arch=sm_90 "$folder/nvidia.ptx" -o /dev/null
}

for step in "${steps[@]}"; do
  if [[ -z ${CUPORT_SLOW_TESTS:-} && " $(mark slow) " == *" $step "* ]]; then
    echo "This step is slow, and runs only with CUPORT_SLOW_TESTS=1."
    exit 77
  fi
  case $step in
  gfx*) step_amd "$step" ;;
  *) "step_$step" ;;
  esac
done
