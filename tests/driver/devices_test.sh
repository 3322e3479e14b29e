#!/usr/bin/env bash
# Which drivers are found, and which devices programs see.  usage: devices_test.sh NAME
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/harness.sh"

# The machine has PoCL and whatever a test adds. The stand-in hides a real library of NVIDIA's.
unset CUPORT_DEVICE CUDA_VISIBLE_DEVICES OCL_ICD_VENDORS OCL_ICD_FILENAMES POCL_CACHE_DIR
unset ROCR_VISIBLE_DEVICES GPU_DEVICE_ORDINAL
mkdir vendors libraries
cp /etc/OpenCL/vendors/pocl.icd vendors
export OPENCL_VENDOR_PATH=$PWD/vendors LD_LIBRARY_PATH=$PWD/libraries
export MOCK_PLATFORM='NVIDIA CUDA' MOCK_GPUS=0
nvidia=libraries/libnvidia-opencl.so.1
gcc -shared -fPIC -w "$root/tests/driver/mock_driver.c" -o $nvidia

# sees CARDS: the digits of the cards that programs see, in the order of their ordinals.
sees() {
  local seen
  seen=$({ cuport devices || true; } | sed -nE 's/.*card (.) .*CUDA device (.).*/\2 \1/p' | sort |
    cut -d' ' -f2 | tr -d '\n')
  [ "$seen" = "$1" ] || fail "with '${CUDA_VISIBLE_DEVICES-}', programs see '$seen' and not '$1'"
}

test_nvidia_needs_no_icd_file() {
  export MOCK_GPUS=2
  expect 0 '^2: .*\(CPU\)' cuport devices
  sees 01
  OCL_ICD_VENDORS=$PWD/vendors sees ''
  OCL_ICD_VENDORS=$PWD/libraries expect 2 "leaves out NVIDIA's" cuport devices
  echo libnvidia-opencl.so.1 >vendors/nvidia.icd
  sees 01
}

test_programs_run_on_a_driver_without_icd_file() {
  gcc -shared -Wl,--no-as-needed "-l:$(cat vendors/pocl.icd)" -o $nvidia
  rm vendors/pocl.icd
  cat >scale.cu <<'SOURCE'
#include <cublas_v2.h>
__global__ void fill(double* out) { *out = 6, out[1] = out[2] = 1; }
int main() {
  double *x, seven = 7, zero = 0;
  cublasHandle_t handle;
  if (cudaMallocManaged(&x, 5 * sizeof *x) || cublasCreate(&handle)) return 1;
  fill<<<1, 1>>>(x);
  cudaDeviceSynchronize();
  printf("filled %g\n", *x);
  // This one is CLBlast's.
  cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 2, 1, &seven, x, 1, x + 1, 1, &zero, x + 3, 1);
  cudaDeviceSynchronize();
  printf("scaled %g\n", x[3]);
}
SOURCE
  cuport-cc scale.cu -lcublas
  expect 0 '^scaled 42$' ./a.out
  touch libraries/libOpenCL.so.1
  expect 0 '^scaled 42$' ./a.out
}

test_a_gpu_that_is_missing_is_named() {
  write_program program.cu
  cuport-cc program.cu
  expect 0 "platform 'NVIDIA CUDA' has no device" ./a.out
  grep -q 'run on the CPU' output || fail "the program did not say where it runs"
  grep -q '^answer 42$' output || fail "the program did not run"
  CUDA_VISIBLE_DEVICES='' expect 1 'hides every device' ./a.out
  grep -q '^answer 0$' output || fail "the program ran on a hidden device"
}

test_a_driver_that_does_not_load_is_named() {
  echo 'libabsent.so' >vendors/broken.icd
  expect 0 'libabsent.so does not load: .*No such file' cuport devices
  OCL_ICD_VENDORS=$PWD/vendors/broken.icd expect 2 'libabsent.so does not load' cuport devices
  ! grep 'No OpenCL device' output || fail "the cause is wrong"
  echo 'not a library' >$nvidia
  expect 0 'libnvidia-opencl.so.1 does not load' cuport devices
}

test_a_home_that_cannot_be_written() {
  unset XDG_CACHE_HOME
  write_program program.cu
  HOME=/dev/null TMPDIR=$PWD expect 0 '^answer 42$' cuport run program.cu
  POCL_CACHE_DIR=/dev/null/cache expect 2 "cannot write to its cache, '/dev/null/cache'" \
    cuport devices
}

test_visible_devices() {
  export MOCK_GPUS=3 MOCK_PLATFORM='AMD Accelerated Parallel Processing'
  local mask cards
  while IFS='|' read -r mask cards; do CUDA_VISIBLE_DEVICES=$mask sees "$cards"; done <<'CASES'
|
-1|
NoDevFiles|
3|
1|1
2,0|20
0,2,-1,1|02
1,1|
GPU-ab020000-cd,GPU-ab01|21
GPU-ab|
CASES
  CUDA_VISIBLE_DEVICES=1 CUPORT_DEVICE=2 sees 2
  CUDA_VISIBLE_DEVICES='' CUPORT_DEVICE=2 sees ''
  # These drivers have applied the list themselves.
  MOCK_GPUS=1 CUDA_VISIBLE_DEVICES=2 ROCR_VISIBLE_DEVICES=2 sees 0
  MOCK_GPUS=1 CUDA_VISIBLE_DEVICES=2 MOCK_PLATFORM='NVIDIA CUDA' sees 0
}

test_amd_cards() {
  export MOCK_GPUS=1 MOCK_PLATFORM='AMD Accelerated Parallel Processing'
  MOCK_BOARD='AMD Instinct MI210' CUPORT_DEVICE='card 0' \
    expect 0 '^0: AMD Instinct MI210 \(GPU; CUDA device 0' cuport devices
  MOCK_BOARD='AMD Radeon Graphics' expect 0 '^0: AMD Radeon Graphics \(card 0\)' cuport devices
  # Slurm's three lists, of which the layer below the driver has applied one.
  CUDA_VISIBLE_DEVICES=2 ROCR_VISIBLE_DEVICES=2 GPU_DEVICE_ORDINAL=2 sees 0
  GPU_DEVICE_ORDINAL=2 expect 0 "GPU_DEVICE_ORDINAL is '2'" cuport devices
  rm $nvidia
  ROCR_VISIBLE_DEVICES=0 expect 0 'run on the CPU' cuport devices
}

test_nvml_gives_what_the_sensors_read() {
  gcc -shared -fPIC "$root/tests/report/mock_nvml.c" -o libraries/libnvidia-ml.so.1
  gcc -shared -fPIC "$root/tests/driver/mock_core_library.c" -I"$BIN/../include" -o libraries/libcuda.so.1
  gcc "$root/tests/driver/nvml_queries.c" -I"$BIN/../include" -L"$BIN/../lib" -lnvidia-ml -lcudart
  MOCK_GPUS=3 expect 0 '^PASS$' ./a.out
  rm $nvidia
  expect 0 '^PASS$' ./a.out cpu
}

test_a_check_outlives_its_programs() {
  printf '#include <unistd.h>\nint main() { pause(); }\n' >hangs.cu
  echo 'int main() { fprintf(stderr, "last words"); abort(); }' >crashes.cu
  echo 'int main() { unknown(); }' >broken.cu
  echo 'int main() { puts("no PASS"); }' >silent.cu
  echo 'int main() { puts("PASS"); }' >fine.cu
  expect 1 '^1 of 5 passed' cuport devices --check {hangs,crashes,broken,silent,fine}.cu --timeout 15
  local line
  for line in '\(CPU; CUDA device 0' '^hangs +FAILED: it did not end' '^crashes .* signal 6' \
    '^broken .* did not build' '^silent .* did not print PASS' '^fine +passed' '^last words' \
    "undeclared identifier 'unknown'"; do
    grep -qE "$line" cuport-check.txt || fail "the file lacks $line"
  done
  CUPORT_DEVICE=absent expect 2 'no device to check' cuport devices --check -o none.txt
  grep -q 'matches no device' none.txt || fail "the file does not say why"
}

"test_$1"
