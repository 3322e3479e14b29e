#!/usr/bin/env bash
# Device code across files.  usage: linking_test.sh NAME
# With UPDATE=1, the sample of the stored format is rewritten.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/harness.sh"
toolkit=$(dirname "$BIN")
runtime=("-L$toolkit/lib" -lcudart_static -lrt -lpthread -ldl)

# Prints "answer N", where N comes from another file's `answer`.
write_caller() {
  cat >"$1" <<'SOURCE'
#include <stdio.h>
__device__ int answer(int* scratch);
__global__ void ask(int* out) { *out = answer(out); }
int main() {
  int* out;
  int got = 0;
  cudaMalloc(&out, sizeof got);
  ask<<<1, 1>>>(out);
  cudaMemcpy(&got, out, sizeof got, cudaMemcpyDeviceToHost);
  printf("answer %d %s\n", got, cudaGetErrorName(cudaGetLastError()));
}
SOURCE
}

write_callee() { echo "__device__ int answer(int*) { return $2; }" >"$1"; }

test_every_kind_of_symbol_and_of_link() {
  cp -r "$root/tests/driver/linked" sources
  cuport-cc -dc -Xcompiler -fPIC sources/*.cu sources/launch.cpp
  rm -r sources
  cuport-cc ./*.o -o direct
  expect 0 '^PASS$' ./direct
  [ "$(head -2 output | xargs)" = 'main 1 library 2' ] || fail "printf is out of order"
  ! readelf --sections direct | grep cuport.link || fail "the program holds the stored form"

  cuport-cc -lib library.o more.o other.o -o libparts.a
  cuport-cc main.o launch.o -L. -lparts libparts.a -o from_archive
  expect 0 '^PASS$' ./from_archive

  expect 1 'cuport_dlink_is_missing' g++ main.o launch.o libparts.a "${runtime[@]}"
  ld -r library.o more.o -o joined.o
  cuport-cc -dlink main.o joined.o other.o -o link.o
  g++ link.o main.o launch.o libparts.a "${runtime[@]}" -o by_gcc
  expect 0 '^PASS$' ./by_gcc

  # A library that brings its own device link.
  ar rcs libwhole.a link.o main.o launch.o library.o more.o other.o
  g++ libwhole.a "${runtime[@]}" -o from_whole
  expect 0 '^PASS$' ./from_whole
  expect 1 'cuport_dlink_is_missing' cuport-cc -nodlink main.o launch.o libparts.a
}

test_a_file_that_needs_no_other_is_finished_at_once() {
  write_program program.cu
  printf '#ifndef __CUDACC_RDC__\n#error\n#endif\n' >>program.cu
  cuport-cc -dc program.cu
  g++ program.o "${runtime[@]}"
  expect 0 '^answer 42$' ./a.out
}

test_faulty_symbols_are_named() {
  write_caller main.cu
  write_callee one.cu 1
  echo '__device__ float answer(int*) { return 2; } __device__ int count;' >unlike.cu
  echo 'extern __device__ int absent; __device__ int* held = &absent;' >holder.cu
  cuport-cc -dc main.cu one.cu unlike.cu holder.cu
  echo old >a.out
  expect 1 "main.cu:2:.*undefined reference to 'answer\(int\*\)'" cuport-cc main.o
  expect 1 "holder.cu:1:.*undefined reference to 'absent'" cuport-cc -dlink holder.o
  expect 1 "multiple definition of 'answer\(int\*\)'" cuport-cc -dlink main.o one.o unlike.o
  expect 1 "'answer\(int\*\)' is defined with another type" cuport-cc main.o unlike.o
  { [ "$(cat a.out)" = old ] && [ ! -e a_dlink.o ]; } || fail "a failed link wrote a file"
}

test_a_refusal_in_another_file_costs_only_its_kernels() {
  write_caller main.cu
  write_callee wide.cu '({ _Complex int z = 0; __real__ z; })'
  cuport-cc -dc main.cu wide.cu
  expect 0 'wide.cu:1:.*warning.*cuport-type' cuport-cc main.o wide.o
  expect 1 'cuport-type' ./a.out
  expect 1 'error.*cuport-type' cuport-cc -Werror main.o wide.o
}

test_a_refusal_on_a_cycle_stops_the_kernels_of_other_files() {
  write_caller main.cu
  write_callee cycle.cu 'wide(1)'
  sed -i '1i __device__ int answer(int*);\n__device__ int wide(int n) { return (n > 1 ? answer(0) : 0) + ({ _Complex int z = n; __real__ z; }); }' cycle.cu
  cuport-cc -rdc=true main.cu cycle.cu
  expect 0 'cudaErrorLaunchFailure' ./a.out
}

test_each_file_keeps_its_own_ftz() {
  cat >flushing.cu <<'EOF'
__device__ float kept_product(float x);
__global__ void both(float x, float* out) { out[0] = x * 0x1p-40f, out[1] = kept_product(x); }
int main() {
  float* out;
  cudaMallocManaged(&out, 2 * sizeof *out);
  both<<<1, 1>>>(0x1p-100f, out);
  return cudaDeviceSynchronize() != cudaSuccess || out[0] != 0 || out[1] != 0x1p-140f;
}
EOF
  echo "__device__ float kept_product(float x) { return x * 0x1p-40f; }" >keeping.cu
  cuport-cc -dc -ftz=true flushing.cu
  cuport-cc -dc keeping.cu
  cuport-cc flushing.o keeping.o -o program
  ./program
}

test_shared_libraries_keep_their_own_variables() {
  cat >plugin.cu <<'SOURCE'
__device__ int count;
static __global__ void bump() { ++count; }
extern "C" int NAME() {
  int seen = 0;
  bump<<<1, 1>>>();
  cudaMemcpyFromSymbol(&seen, count, sizeof seen);
  return seen;
}
SOURCE
  for name in first second; do
    cuport-cc -rdc=true -shared -cudart shared -Xcompiler -fPIC -Xlinker -Bsymbolic "-DNAME=$name" \
      plugin.cu -o "$name.so"
  done
  printf '%s\n' 'extern "C" int first(), second(), printf(const char*, ...);' \
    'int main() { first(); const int a = first(); printf("%d %d\n", a, second()); }' >main.cpp
  g++ main.cpp "$PWD/first.so" "$PWD/second.so"
  expect 0 '^2 1$' ./a.out
}

write_project() {
  write_caller main.cu
  write_callee answer.cu 42
  printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' "$@" >CMakeLists.txt
}

test_cmake_separable_compilation() {
  write_project 'project(parts CUDA)' 'set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)' \
    'set(CMAKE_EXPORT_COMPILE_COMMANDS ON)' 'add_library(answer STATIC answer.cu)' \
    'add_executable(program main.cu)' 'target_link_libraries(program answer)'
  cmake -S . -B build "-DCMAKE_CUDA_COMPILER=$BIN/cuport-cc"
  cmake --build build
  expect 0 '^answer 42 ' build/program
  expect 0 '^Sources: 2 of 2 translated' cuport translate build
  grep -q 'return 42' cuport-out/main.cl || fail "the other file's function is missing"
}

test_find_cuda_separable_compilation() {
  write_project 'project(parts CXX)' 'find_package(CUDA REQUIRED)' \
    'set(CUDA_SEPARABLE_COMPILATION ON)' 'cuda_add_executable(program main.cu answer.cu)'
  PATH=$toolkit/cuda/bin:$PATH CUDA_PATH=$toolkit/cuda cmake -S . -B build
  cmake --build build
  expect 0 '^answer 42 ' build/program
}

# An object file with the bytes of standard input as its device code.
wrap() {
  cat >stored
  printf '.section .note.GNU-stack,""\n.section .cuport.link,"e"\n.incbin "stored"\n' | as -o "$1"
}

test_the_stored_format() {
  local sample=$root/tests/driver/samples/device-code-v3.bin
  if [ -n "${UPDATE:-}" ]; then
    cp "${sample%-v3.bin}.cu" answer.cu
    cuport-cc -dc answer.cu
    objcopy --dump-section ".cuport.link=$sample" answer.o
  fi
  write_caller main.cu
  cuport-cc -dc main.cu
  wrap stored.o <"$sample"
  cuport-cc main.o stored.o
  expect 0 '^answer 42 ' ./a.out

  # Release 0.1.0 made this one.
  wrap old.o <"${sample/-v3/-v1}"
  expect 2 "'old.o'.*older cuport; compile its source again" cuport-cc main.o old.o
  ar rc libold.a old.o
  expect 2 "older cuport; compile its source again" cuport-cc main.o libold.a
  head -c 500 "$sample" | wrap cut.o
  expect 2 "'cut.o'.*damaged" cuport-cc main.o cut.o
  LC_ALL=C sed 's/weights/heights/' "$sample" | wrap changed.o
  expect 2 "'changed.o'.*damaged" cuport-cc main.o changed.o
  LC_ALL=C sed 's/CUPORTIR\x03/CUPORTIR\x63/' "$sample" | wrap newer.o
  expect 2 "'newer.o'.*format 99" cuport-cc main.o newer.o
}

test_plug_ins_share_one_runtime() {
  local sources=$root/tests/driver/plugin
  cuport-cc -shared -Xcompiler -fPIC -DAMOUNT=1 "$sources/plugin.cu" -lcublas -lcurand -o one.so
  cuport-cc -c -Xcompiler -fPIC -DAMOUNT=10 "$sources/plugin.cu"
  g++ -shared plugin.o -Wl,--exclude-libs,ALL,-Bsymbolic,--gc-sections -s -lcublas -lcurand \
    "${runtime[@]}" -o ten.so
  cuport-cc -c "$sources/program.cu"

  cuport-cc program.o -lcublas -lcurand
  expect 0 '^PASS$' ./a.out
  cuport-cc -cudart shared program.o -lcublas -lcurand
  expect 0 '^PASS$' ./a.out
  # A library that is linked registers its kernels before the program's constructors run.
  g++ program.o -lcublas -lcurand "${runtime[@]}" -Wl,--no-as-needed ./ten.so
  expect 0 '^PASS$' ./a.out
  g++ "$sources/interpreter.cpp"
  expect 0 '^sum 11$' ./a.out
}

"test_$1"
