#!/usr/bin/env bash
# The cuport command.  usage: cuport_test.sh NAME
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/harness.sh"

test_usage() {
  expect 0 'translate' cuport --help
  expect 0 '^cuport [0-9]+\.[0-9]+\.[0-9]+$' cuport --version
  expect 0 'nvcc flags' cuport run --help
  expect 0 '--target' cuport translate --help
  expect 2 'Usage' cuport
  expect 2 'frobnicate' cuport frobnicate
  expect 2 'CUDA source' cuport run
  expect 2 'absent.cu' cuport run absent.cu
  expect 2 'target' cuport translate --target moon program.cu
}

test_run_passes_flags_and_arguments() {
  mkdir temporary
  write_program program.cu
  TMPDIR=$PWD/temporary expect 0 '^answer 7 \[--help\] \[a b\] \[\] \[@c\]$' \
    cuport run program.cu -O2 -D ANSWER=7 -arch=sm_90 -- --help 'a b' '' @c
  [ "$(echo ./* temporary/*)" = './output ./program.cu ./temporary temporary/*' ] ||
    fail "files were left behind"
}

test_run_passes_on_input_and_status() {
  echo '#include <stdio.h>
int main() { int status = 0; scanf("%d", &status); puts("read"); return status; }' >program.cu
  expect 37 read cuport run -w program.cu -o kept <<<37
  expect 5 read ./kept <<<5
  echo 'int main() { return }' >program.cu
  expect 1 'program.cu:1:[0-9]+: error' cuport run program.cu
}

test_awkward_paths() {
  # shellcheck disable=SC2016 # Nothing may expand this name.
  local folder='a b,c $(touch ran) "q" */ é%s'
  mkdir -p "$folder"
  write_program "$folder/it's here.cu"
  echo '#define ANSWER 3' >"$folder/answer.h"
  TMPDIR=$PWD/$folder expect 0 '^answer 3$' \
    cuport run "$folder/it's here.cu" -I "$folder" -include answer.h
  [ ! -e ran ] || fail "a path was run"
  ln -s "$BIN/cuport" linked
  ./linked translate "$folder/it's here.cu" -o "$folder/100%.cl"
  expect 0 '__kernel' cat "$folder/100%.cl"
  expect 2 'No space' cuport translate "$folder/it's here.cu" -o /dev/full
}

test_files_from_other_editors() {
  write_program plain.cu
  { printf '\xEF\xBB\xBF// caf\xE9\n' && cat plain.cu; } | sed 's/$/\r/' >windows.cu
  iconv -f UTF-8 -t UTF-16 plain.cu >wide.cu
  for source in windows.cu wide.cu; do expect 0 '^answer 42$' cuport run "$source"; done
  { echo '// A comment.' && cat plain.cu; } | tee unix.cu | tr '\n' '\r' >mac.cu
  cmp <(cuport translate unix.cu) <(cuport translate mac.cu)
}

test_translate_writes_a_file_or_standard_output() {
  write_program program.cu
  cuport translate program.cu -o program.cl
  cuport translate program.cu | cmp - program.cl
  grep -q '__kernel void answer(__global int\* out)' program.cl || fail "the kernel is missing"
}

test_translate_keeps_what_it_can() {
  write_program_with_lost_kernel program.cu
  expect 1 'program.cu:16:[0-9]+: error: .*\[cuport-' cuport translate program.cu -o program.cl
  grep -q 'void answer' program.cl || fail "the other kernel is missing"

  echo 'old text' >program.cl
  echo 'not CUDA' >>program.cu
  expect 1 'error' cuport translate program.cu -o program.cl
  [ "$(cat program.cl)" = 'old text' ] || fail "the output changed after a failure"
}

test_translate_explains_and_chooses_forms() {
  echo '__global__ void mirror(int* data, int n) {
  __shared__ int tile[64];
  if (threadIdx.x >= n) return;
  tile[threadIdx.x] = __shfl_xor_sync(~0u, data[threadIdx.x], 1);
  __syncthreads();
  data[threadIdx.x] = tile[n - 1 - threadIdx.x];
}' >mirror.cu
  expect 0 'portable: .*mirror.cu:[0-9]+' cuport translate mirror.cu --explain -o mirror.cl
  expect 0 'portable: resumable' cuport translate --lowering=resumable --explain mirror.cu
  expect 0 'shfl.sync' cuport translate mirror.cu --target nvidia
  expect 2 'no-such-pass' cuport translate mirror.cu --dump-ir-after no-such-pass
}

test_devices() {
  expect 0 '^0: .*CUDA device 0' cuport devices
  CUPORT_DEVICE='no such device' expect 2 'no such device' cuport devices
  mkdir empty
  OCL_ICD_VENDORS=$PWD/empty expect 2 "No OpenCL device|leaves out NVIDIA's" cuport devices
}

"test_$1"
