#!/usr/bin/env bash
# Tests of `cuport export`:  export_test.sh NAME
#
# To compile the exported runtime takes minutes, so these link the toolkit's unless WHOLE_EXPORT is set.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/harness.sh"

build() {
  local runtime=$BIN/../lib/libcudart_static.a
  [ -z "${WHOLE_EXPORT:-}" ] || runtime=
  cmake -S "$1" -B "$1/build" "-DCUPORT_RUNTIME=$runtime" -DCMAKE_CXX_COMPILER=g++ -DCMAKE_BUILD_TYPE=None
  cmake --build "$1/build"
}

test_a_project_moves_and_its_kernels_can_be_edited() {
  mkdir -p 'my code/inc' 'my code/lib'
  cd 'my code'
  printf '%s\n' '#pragma once' 'template <class F> __global__ void apply(int* out, F f) { *out = f(*out); }' \
    '__device__ int offset();' 'extern "C" int base(void);' >inc/apply.cuh
  echo '__device__ int offset() { return 1000; }' >lib/offset.cu
  echo 'int base(void) { int class = BASE; return class; }' >lib/base.c
  cat >main.cu <<'SOURCE'
#include "apply.cuh"
// A comment that stays.
__global__ void answer(int* out, int base) {
  *out = base + 42 + offset();
}
int main() {
  int *out,   got = 0, factor = 2;
  cudaMalloc(&out, sizeof(int));
  answer<<<1, 1>>>(out, base());
  apply<<<1, 1>>>(out, [=] __device__(int x) { return x * factor; });
  cudaMemcpy(&got, out, sizeof(int), cudaMemcpyDeviceToHost);
  printf("%s %d\n", WORDS, got);
}
SOURCE
  # shellcheck disable=SC2016 # It must stay text.
  expect 0 'builds main' cuport export main.cu lib/offset.cu lib/base.c -Iinc -rdc=true -DBASE=3 \
    '-DWORDS="a ${b} it is"' -o ../first
  cd ..
  mv first 'the port'
  ! grep -rE '<<<|__global__' 'the port/src' || fail "CUDA's syntax is left"
  diff 'my code/main.cu' 'the port/src/main.cpp' | grep '^<' >changed || true
  ! grep -vE '__global__|base \+ 42|^< }$|<<<' changed || fail "other lines have changed"
  expect 0 'int base. . The launch' cat 'the port/README.md'
  rm -r 'my code'

  build 'the port'
  expect 0 '^a \$\{b\} it is 2090$' 'the port/build/main'
  expect 0 answer cuport verify --reference cpu 'the port/build/main'
  sed -i 's/\b42\b/43/' 'the port/kernels/main.cl'
  cmake --build 'the port/build'
  expect 0 ' 2092$' 'the port/build/main'
  expect 1 answer cuport verify --reference cpu 'the port/build/main'
  sed -i 's/int base)/float base)/' 'the port/kernels/main.cl'
  expect 2 'changed signature' cmake --build 'the port/build'
  echo '__kernel void cuport_initialize_x(__global int* x) { *x = 1; }' >>'the port/kernels/main.cl'
  expect 2 'initial value would have no effect' cmake --build 'the port/build'
}

test_compile_commands_with_a_header_that_differs() {
  printf '%s\n' '__global__ void KERNEL(int* out) { *out = VALUE; }' >kernel.h
  printf '%s\n' '#include "kernel.h"' 'int show(int*);' \
    'int main() { int* p; cudaMalloc(&p, 4); KERNEL<<<1, 1>>>(p); return show(p); }' | tee one.cu >two.cu
  printf '%s\n' '#include <cuda_runtime.h>' '#include <cstdio>' 'int show(int* p) { int x;' \
    'cudaMemcpy(&x, p, 4, cudaMemcpyDeviceToHost); return printf("got %d\n", x) < 0; }' >show.cpp
  # The build may have found another copy of cuport.
  mkdir -p other/cuport
  echo '#error the other toolkit' | tee other/cuport/prelude.h >other/cuda_runtime.h
  cat >compile_commands.json <<'LIST'
[{"directory": ".", "file": "one.cu", "command": "nvcc -Iother -DKERNEL=a -DVALUE=1 -c one.cu -o one.o"},
 {"directory": ".", "file": "two.cu", "command": "nvcc -DKERNEL=b -DVALUE=2 -c two.cu -o two.o"},
 {"directory": ".", "file": "show.cpp", "command": "c++ -I other -std=gnu++14 -fPIC -Wall -o show.o -c show.cpp"}]
LIST
  expect 0 'builds one, two' cuport export compile_commands.json -o port
  build port
  expect 0 '^got 1$' port/build/one
  expect 0 '^got 2$' port/build/two
}

test_an_edit_costs_only_its_kernel_the_faster_forms() {
  cat >main.cu <<'SOURCE'
__device__ int twice(int x) { return x * 20; }
__global__ void first(int* out) { *out = __shfl_sync(~0u, threadIdx.x, 3) + 1000; }
__global__ void second(int* out) { *out = __shfl_sync(~0u, twice(*out), 5); }
int main() {
  int *out, got = 0;
  cudaMalloc(&out, sizeof(int));
  first<<<1, 32>>>(out);
  second<<<1, 32>>>(out);
  cudaMemcpy(&got, out, sizeof(int), cudaMemcpyDeviceToHost);
  printf("%d\n", got);
}
SOURCE
  expect 0 'builds main' cuport export main.cu -o port
  build port
  cp port/build/modules/source.1.inc unedited
  edit() { # Prints the kernels that then run as the file has them.
    sed -i "$1" port/kernels/main.cl
    cmake --build port/build 2>&1 | sed -n "s/.*an edit bears on kernel '\(.*\)', so.*/\1/p" | xargs
  }
  [ -z "$(edit 's|^__kernel|/* A remark. */ &|')" ] || fail "a comment counts as an edit"
  cmp unedited port/build/modules/source.1.inc
  expect 0 '^first$' edit 's/\b1000/2000/'
  expect 0 '^40060$' port/build/main
  expect 0 '^first second$' edit 's/\* 20\b/* 30/'
  expect 0 '^60090$' port/build/main
}

test_libraries_come_as_source() {
  cat >main.cu <<'SOURCE'
#include <curand.h>
int main() {
  curandGenerator_t generator;
  unsigned *numbers, last = 0;
  cudaMalloc(&numbers, 100 * sizeof last);
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10);
  const int status = curandGenerate(generator, numbers, 100);
  cudaMemcpy(&last, numbers + 99, sizeof last, cudaMemcpyDeviceToHost);
  printf("%u\n", last);
  return status;
}
SOURCE
  cuport-cc main.cu -lcurand -o direct
  expect 0 'builds main' cuport export main.cu -lcurand -o 'the port'
  [ -z "$(find 'the port' -name '*.[ao]' -o -name '*.cu')" ] || fail "it has more than C++ and OpenCL"
  build 'the port'
  expect 0 "^$(./direct)\$" 'the port/build/main'

  printf '%s\n' '#include <nvrtc.h>' 'int main() { return nvrtcCompileProgram(0, 0, 0); }' >rtc.cpp
  expect 2 'rtc.cpp.* NVRTC' cuport export rtc.cpp -lnvrtc -o absent
  [ ! -e absent ] || fail "a project was written"
}

test_nothing_is_overwritten_unasked() {
  mkdir port
  echo mine >port/README.md
  write_program program.cu
  expect 2 'not empty' cuport export program.cu -o port
  expect 0 '^mine$' cat port/README.md
  expect 2 'with -o' cuport export program.cu
  echo 'not C++' >broken.cu
  expect 1 'broken.cu:1' cuport export broken.cu -o absent
  [ ! -e absent ] || fail "a project was written"
  write_program_with_lost_kernel program.cu
  expect 1 "'lost' is left out" cuport export program.cu -o port --force
  expect 0 'not translated' cat port/README.md
}

"test_$1"
