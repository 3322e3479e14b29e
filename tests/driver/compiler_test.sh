#!/usr/bin/env bash
# cuport-cc, as build files use it.  usage: compiler_test.sh NAME
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/harness.sh"
toolkit=$(dirname "$BIN")

copy_project() { cp -r "$root/tests/driver/project/." .; }

test_several_languages_at_once() {
  copy_project
  cuport-cc -Iinclude main.cpp scale.cu offset.cu sum.c
  expect 0 '^sum 63$' ./a.out
}

test_libraries_and_foreign_links() {
  copy_project
  cuport-cc -Iinclude -Xcompiler -fPIC -dc main.cpp scale.cu offset.cu sum.c
  expect 0 'U __cuport' nm scale.o # So NVIDIA's runtime cannot satisfy the link.
  cuport-cc -dlink scale.o offset.o -o link.o
  cuport-cc -lib scale.o offset.o link.o -o libsteps.a
  cuport-cc -L. -lsteps main.o sum.o -o from_archive
  expect 0 '^sum 63$' ./from_archive

  g++ main.o sum.o libsteps.a "-L$toolkit/lib" -lcudart_static -lrt -lpthread -ldl -o by_gcc
  expect 0 '^sum 63$' ./by_gcc

  gcc main.o sum.o libsteps.a "-L$toolkit/cuda/lib64" -lcuda -lcudart -o by_c_compiler
  expect 0 '^sum 63$' ./by_c_compiler
  gcc "-L$toolkit/lib" -lcudart main.o sum.o libsteps.a -o library_first
  expect 0 '^sum 63$' ./library_first

  cuport-cc -shared -cudart shared scale.o offset.o -o libshared.so
  cuport-cc -cudart shared main.o sum.o "$PWD/libshared.so" -o from_shared
  expect 0 '^sum 63$' ./from_shared
  expect 0 'NEEDED.*cuport' readelf --dynamic from_shared
}

test_make() {
  copy_project
  make NVCC=cuport-cc
  expect 0 '^sum 63$' ./program
  expect 0 'scale.cu' make NVCC=cuport-cc --dry-run --what-if=include/steps.h

  # Some builds link with the host compiler, and take their libraries from a dry run.
  write_program answer.cu
  cuport-cc -c answer.cu
  cuport-cc -dryrun missing.cu 2>&1 | sed -n '$ { s/.*-o "a.out"//; s/"[^"]*\.o"//g; p }' |
    xargs g++ answer.o -o answer
  expect 0 '^answer 42$' ./answer
}

test_cmake() {
  cmake -S "$root/tests/driver/project" -B . "-DCMAKE_CUDA_COMPILER=$BIN/cuport-cc"
  cmake --build .
  expect 0 '^sum 63$' ./program
  expect 0 '^norm 5.0$' ./norm
}

test_cmake_with_find_cuda() {
  write_program program.cu
  printf '%s\n' 'cmake_minimum_required(VERSION 3.10)' 'project(old CXX)' \
    'find_package(CUDA REQUIRED)' 'cuda_add_executable(program program.cu)' >CMakeLists.txt
  cmake -S . -B build "-DCUDA_TOOLKIT_ROOT_DIR=$toolkit/cuda"
  cmake --build build
  expect 0 '^answer 42$' build/program
}

# The toolkit that the caller's environment names must lose to cuport's in every kind of build.
test_exec_gives_builds_cuport() {
  mkdir -p other/bin other/include
  printf '#!/bin/sh\nexit 1\n' >other/bin/nvcc
  chmod +x other/bin/nvcc
  echo '#error the other toolkit' | tee other/include/nvToolsExtCudaRt.h >other/include/cuda_runtime.h
  export PATH=$PWD/other/bin:$PATH CUDA_PATH=$PWD/other CUDA_HOME=$PWD/other \
    CUDACXX=$PWD/other/bin/nvcc CPATH=$PWD/other/include
  write_program program.cu
  printf '%s\n' '#include <cuda_runtime.h>' '#include <nvToolsExtCuda.h>' \
    '#include <nvToolsExtCudaRt.h>' \
    'int main() { nvtxNameCudaStream(0, "main"); return cudaFree(0); }' >plain.c
  # shellcheck disable=SC2016 # The variables are Make's and CMake's.
  {
    printf '%s\n' 'CUDA_HOME ?= /absent' 'all:' $'\t$(CUDA_HOME)/bin/nvcc -c program.cu' \
      $'\tnvcc program.o -o program' $'\tgcc -Wall -Wextra -Werror plain.c -lcudart -o plain' >Makefile
    printf '%s\n' 'cmake_minimum_required(VERSION 3.19)' 'project(all C CXX CUDA)' \
      'find_package(CUDA REQUIRED)' 'find_package(CUDAToolkit REQUIRED)' \
      'cuda_add_executable(old program.cu)' 'add_executable(plain plain.c)' \
      'target_link_libraries(plain CUDA::cudart CUDA::nvToolsExt)' >CMakeLists.txt
  }
  cuport exec -- make
  expect 0 '^answer 42$' ./program
  ./plain
  cuport exec -- sh -c 'cmake -B build && cmake --build build'
  ! grep -E '=.*(/other/|/usr/local/cuda)' build/CMakeCache.txt || fail "CMake found another toolkit"
  expect 0 '^answer 42$' build/old
  build/plain
}

test_exec_passes_on_words_and_status() {
  # shellcheck disable=SC2016 # The inner shell expands these.
  NVCC_PREPEND_FLAGS=-O2 expect 7 '^\[a \$b\] --cuport-exec-forbids-nvidias-nvcc -O2$' \
    cuport exec -- sh -c 'echo "[$0] $NVCC_PREPEND_FLAGS"; exit 7' 'a $b'
  expect 2 "after '--'" cuport exec make
  expect 2 "after '--'" cuport exec --
  expect 2 "cannot start 'absent-program'" cuport exec -- absent-program
}

test_older_standards() {
  write_program program.cu
  for standard in c++11 c++14 c++20; do
    cuport-cc "-std=$standard" -include cuda_fp16.h -c program.cu -Xcompiler -Wall,-Wextra,-Werror
  done
  echo 'static_assert(__cplusplus == 201402, "");' >plain.cu
  cuport-cc -std=c++14 -c plain.cu
  [ -e "$toolkit/include/cuda/std/version" ] || return 0
  printf '#include <cuda/std/version>\nstatic_assert(__cplusplus == 201703);\n' >modern.cu
  cuport-cc -std=c++11 -c modern.cu
}

test_arrival_at_barrier_0() {
  cat >arrive.cu <<'SOURCE'
__global__ void arrive(unsigned barrier) { asm volatile("bar.arrive %0, 32;" ::"r"(barrier)); }
int main(int argc, char**) {
  arrive<<<1, 32>>>(argc - 1);
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 3;
}
SOURCE
  cuport-cc arrive.cu
  ./a.out barrier_1
  CUPORT_FORM=portable expect 3 "'bar.arrive' names barrier 0" ./a.out
}

test_preprocessing() {
  write_program program.cu
  expect 0 '\*out = 7' cuport-cc -E -DANSWER=7 program.cu
  expect 0 '^program.o: program.cu' cuport-cc -MM program.cu
}

test_a_source_for_the_host_compiler() {
  write_program program.cu
  cuport-cc -cuda -g program.cu
  g++ -g program.cu.cpp.ii "-L$toolkit/lib" -lcudart_static -lrt -lpthread -ldl
  expect 0 '^answer 42$' ./a.out
}

test_dependency_files() {
  mkdir 'my headers' objects
  echo '#define ANSWER 1' >'my headers/answer.h'
  touch device.h
  write_program program.cu
  printf '#include "answer.h"\n#ifdef __CUDA_ARCH__\n#include "device.h"\n#endif\n' |
    cat - program.cu >both.cu
  cuport-cc -I 'my headers' -MMD -MP -c both.cu -o objects/both.o
  expect 0 '^objects/both.o: both.cu' cat objects/both.d
  expect 0 '^my\\ headers/answer.h:$' cat objects/both.d
  expect 0 '^device.h:$' cat objects/both.d
  expect 0 'device.h' cuport-cc -I 'my headers' -M -MT target both.cu
  grep -q '^target: both.cu' output || fail "the target is wrong"
}

test_openmp_when_gcc_links() {
  echo '#include <omp.h>
int NAME() { int threads = 0;
#pragma omp parallel num_threads(3) reduction(+ : threads)
  threads += omp_get_thread_num() + 1;
  return threads; }' | tee team.cu >team_gcc.cpp
  printf '%s\n' 'int in_cuda(), in_gcc(); extern "C" int printf(const char*, ...);' \
    'int main() { printf("%d %d\n", in_cuda(), in_gcc()); }' >main.cpp
  cuport-cc -Xcompiler -fopenmp,-fno-gnu-unique -DNAME=in_cuda -c team.cu
  g++ -fopenmp -DNAME=in_gcc -c team_gcc.cpp main.cpp
  g++ -fopenmp ./*.o "-L$toolkit/lib" -lcudart_static -lrt -lpthread -ldl
  expect 0 '^6 6$' ./a.out
  cuport-cc ./*.o -lgomp
  expect 0 '^6 6$' ./a.out
}

test_flags_for_gcc_and_the_host() {
  write_program program.cu
  cuport-cc program.cu -Xcompiler -frecord-gcc-switches -Xcompiler \
    -msse4.2,-mfpmath=sse,-mtls-dialect=gnu2,-fopenmp-simd,-fsanitize=bounds-strict,-save-temps=obj
  expect 0 'GNU C\+\+.*-fsanitize=bounds-strict' readelf -p .GCC.command.line a.out
  expect 0 '^answer 42$' ./a.out
}

test_host_code_keeps_its_files_and_lines() {
  mkdir 'my headers'
  printf '%s\n' '__global__ void kernel(int* out) {' '  *out = 1;' '}' \
    'inline void where() { printf("%s:%d\n", __FILE__, __LINE__); }' >'my headers/where.cuh'
  printf '%s\n' '#include "my headers/where.cuh"' '__device__ int twice(int x) {' '  return 2 * x;' '}' \
    'int main() { kernel<<<1,' '  1>>>(nullptr + 0);' '  int unused;' '  where();' '}' |
    sed 's/nullptr + 0/upload()/; 1a int* upload() { int* p; cudaMalloc(\&p, 4); return p; }' >lines.cu
  expect 0 '^lines.cu:8:7: warning: unused' cuport-cc -g -Xcompiler -Wall lines.cu
  [ "$(grep -c warning: output)" = 1 ] || fail "there are warnings that nvcc would not give"
  expect 0 '^(./)?my headers/where.cuh:4$' ./a.out
  expect 0 '/lines.cu:6$' addr2line -e a.out "$(nm a.out | sed -n 's/ T main$//p')"
}

test_host_code_under_other_compilers_and_flags() {
  local source=$root/tests/cases/host/stubs.cu
  cuport-cc "$source" --extended-lambda -Xcompiler -fno-rtti,-fPIC,-fvisibility=hidden -O1
  expect 0 '^PASS$' ./a.out
  cuport-cc "$source" --extended-lambda -ccbin clang++-19
  expect 0 '^PASS$' ./a.out
}

test_every_header_suits_the_host_compiler() {
  (cd "$root/runtime_shim/include" && find . -name '*.h' ! -path './cuport/*' ! -name cublas.h ! -name cuda_gl_interop.h) |
    sed 's|^./\(.*\)|#include <\1>|' >all.cu
  cuport-cc -c all.cu -Xcompiler -Wall,-Wextra,-Werror
}

test_headers_bring_the_integer_types() {
  for header in cooperative_groups/reduce.h cublas_v2.h cuda.h cuda_pipeline.h cuda/{atomic,barrier}; do
    printf '#include <%s>\nuint8_t a; uintptr_t b = UINT32_MAX;\n' "$header" >types.cu
    cuport-cc -E types.cu -o types.ii
    grep -q 'typedef .* uintptr_t;' types.ii || fail "$header lacks them"
  done
}

test_a_failed_link_keeps_the_old_program() {
  write_program program.cu
  cuport-cc program.cu -o program
  echo 'void missing(); int main() { missing(); }' >unlinked.cpp
  expect 1 'missing' cuport-cc unlinked.cpp -o program
  expect 0 '^answer 42$' ./program
  [ -z "$(find . -name '.cuport*')" ] || fail "a draft was left"
}

test_runtime_calls_from_c() {
  cat >calls.c <<'SOURCE'
#include <cuda.h>
#include <cuda_runtime.h>
#include <stdio.h>
int main(void) {
  void* memory;
  int got = 0;
  struct cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  cudaMalloc(&memory, sizeof got);
  cudaMemset(memory, 1, sizeof got);
  cudaMemcpy(&got, memory, sizeof got, cudaMemcpyDeviceToHost);
  printf("%x %d\n", got, properties.warpSize);
  return cudaThreadSynchronize();
}
SOURCE
  gcc -std=gnu89 -c "-I$toolkit/include" calls.c
  cuport-cc -Xcompiler -Wall,-Werror calls.c
  expect 0 '^1010101 32$' ./a.out
}

test_options_files() {
  write_program program.txt
  printf '\xEF\xBB\xBF-x cu\r\n-DANSWER=5 -o "my program"\r\n' >options
  cuport-cc --options-file options program.txt
  expect 0 '^answer 5$' './my program'
  echo @loop >loop
  expect 2 'includes itself' cuport-cc @loop
}

test_flags_from_the_environment() {
  write_program a.cu
  NVCC_PREPEND_FLAGS='-DANSWER="3 + 4" -o first' cuport-cc a.cu
  expect 0 '^answer 7$' ./first
  NVCC_APPEND_FLAGS='-DANSWER=8' expect 0 '^answer 8 \[x\]$' cuport run a.cu -- x
  NVCC_CCBIN=no-such-compiler expect 2 no-such-compiler cuport-cc a.cu
  NVCC_CCBIN=no-such-compiler cuport-cc -ccbin g++ a.cu
}

test_a_lost_kernel_costs_only_itself() {
  write_program_with_lost_kernel program.cu
  expect 0 'program.cu:16:[0-9]+: warning: ' cuport-cc program.cu
  expect 0 '^answer 42$' ./a.out
  expect 1 'program.cu:16:[0-9]+: error: ' cuport-cc -Werror -c program.cu
  [ ! -e program.o ] || fail "an object file was written"
}

test_a_very_long_expression() {
  {
    printf '__global__ void sum(float* p) { *p = 0'
    seq -f ' + p[%g]' 5000
    echo '; }'
  } >long.cu
  expect 0 'p\[5000\]' cuport-cc --cuport-translate long.cu >/dev/null
}

test_errors_in_sources() {
  printf '__global__ void k() {}\nint main() { k << <1, 1 >> >(); return nothing; }\n' >bad.cu
  expect 1 "bad.cu:2:[0-9]+: error: .*'nothing'" cuport-cc -c bad.cu
  echo '#include <cudnn.h>' >library.cu
  expect 1 'cudnn.h' cuport-cc -c library.cu
  [ ! -e bad.o ] || fail "an object file was written"
  echo 'void missing(); int main() { missing(); }' >unlinked.cpp
  expect 1 'missing' cuport-cc unlinked.cpp
}

test_module_files() {
  echo 'extern "C" __global__ void answer(int* out) { *out = 42; }' >kernel.cu
  cat >load.c <<'SOURCE'
#include <cuda.h>
#include <stdio.h>
int main(int argc, char** argv) {
  CUcontext context;
  CUmodule module;
  CUfunction answer;
  CUdeviceptr out;
  void* arguments[] = {&out};
  int got = 0;
  cuCtxCreate(&context, 0, 0);
  if (cuModuleLoad(&module, argv[argc - 1]) == CUDA_ERROR_INVALID_IMAGE) return 3;
  cuModuleGetFunction(&answer, module, "answer");
  cuMemAlloc(&out, sizeof got);
  cuLaunchKernel(answer, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0);
  cuMemcpyDtoH(&got, out, sizeof got);
  printf("answer %d\n", got);
}
SOURCE
  cuport-cc load.c -lcuda
  cuport-cc -fatbin kernel.cu
  expect 0 'answer 42' ./a.out kernel.fatbin
  { printf '\xEF\xBB\xBF' && sed 's/$/\r/' kernel.fatbin; } >saved.ptx
  expect 0 'answer 42' ./a.out saved.ptx
  head -n 3 kernel.fatbin >cut.ptx
  expect 3 'damaged' ./a.out cut.ptx
  expect 3 "NVIDIA's machine code" ./a.out a.out
  echo '.version 8.0' >foreign.ptx
  expect 3 "NVIDIA's PTX" ./a.out foreign.ptx

  echo '__global__ void other() {}' >other.cu
  cuport-cc -dc kernel.cu other.cu
  cuport-cc -cubin kernel.o -o linked.cubin
  expect 0 'answer 42' ./a.out linked.cubin
  expect 2 '2 of these have kernels' cuport-cc -cubin kernel.o other.o
}

test_a_program_may_have_the_drivers_names_and_calls_of_ipc() {
  cat >own.c <<'SOURCE'
#include <cuda_runtime.h>
int (*cuInit)(unsigned);
int main() {
  cudaIpcMemHandle_t handle;
  return cuInit || cudaIpcGetMemHandle(&handle, 0) != cudaErrorNotSupported;
}
SOURCE
  cuport-cc own.c -lcuda
  expect 0 'cudaIpcGetMemHandle is not supported' ./a.out
}

test_wrong_usage() {
  write_program program.cu
  mkdir folder.cu
  expect 2 'no input files' cuport-cc
  expect 2 "cannot read 'absent.cu'" cuport-cc absent.cu
  expect 2 'not a regular file' cuport-cc folder.cu
  expect 2 'would overwrite' cuport-cc program.cu -o ./program.cu
  expect 2 "'absent' does not exist" cuport-cc -c program.cu -o absent/program.o
  expect 2 "'-ltoir' is not supported" cuport-cc -ltoir program.cu
  expect 0 'use_fast_math' cuport-cc --help
}

"test_$1"
