#!/usr/bin/env bash
# The installed toolkit, and builds that can see NVIDIA's.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/harness.sh"

install_to() { cmake --install "$BIN/.." --prefix "$1" >/dev/null; }

# A toolkit that is not ours: FindCUDA takes it for NVIDIA's, and its cuBLAS gives wrong answers.
write_other_toolkit() {
  mkdir -p other/{bin,include/crt,lib64}
  printf '#!/bin/sh\necho "Cuda compilation tools, release 12.0, V12.0.0"\n' >other/bin/nvcc
  chmod +x other/bin/nvcc
  touch other/include/crt/host_config.h
  echo '#error the wrong header' | tee other/include/{cuda_runtime,device_functions,cublas_v2}.h
  printf 'int %s(void) { return 0; }\n' cudaMalloc cublas{Create,Destroy,Snrm2}_v2 >other.c
  for name in cudart cublas; do
    gcc -shared -fPIC other.c "-Wl,-soname,lib$name.so.12" -o "other/lib64/lib$name.so.12"
    ln -s "lib$name.so.12" "other/lib64/lib$name.so"
  done
  gcc -c other.c
  ar qc other/lib64/libcudart_static.a other.o
}

test_a_moved_prefix_serves_every_kind_of_build() {
  install_to "$PWD/first"
  mv first "café tools"
  local prefix=$PWD/café\ tools
  [ -z "$(find "$prefix" -lname '/*' -o -xtype l)" ] || fail "a link leads out of the prefix"
  [ ! -e "$prefix/bin/nvcc" ] || fail "bin/ would hide nvcc"
  write_program program.cu
  expect 0 '^answer 42$' "$prefix/bin/cuport" run program.cu
  printf '#include <%s>\n' thrust/version.h cub/version.cuh cuda/std/version >versions.cu
  expect 0 'tools/include/thrust/version.h' "$prefix/bin/cuport-cc" -M versions.cu
  "$prefix/cuda/bin/nvcc" -cudart shared program.cu -o shared
  expect 0 '^answer 42$' ./shared
  expect 0 "$prefix/lib/libcuport_cudart" ldd shared
  cmake -S "$root/tests/driver/project" -B build "-DCMAKE_CUDA_COMPILER=$prefix/bin/cuport-cc"
  # A machine that has NVIDIA's libraries would link without this.
  expect 0 "CUDA_IMPLICIT_LINK_DIRECTORIES .$prefix/lib;" cat build/CMakeFiles/*/CMakeCUDACompiler.cmake
  cmake --build build
  expect 0 '^sum 63$' build/program
  expect 0 '^norm 5.0$' build/norm
}

test_the_archive_needs_only_a_compiler_and_a_driver() {
  # The manual states these versions.
  expect 0 'needs GLIBC_2.34, GLIBCXX_3.4.2[0-9] and GCC_[0-9]\.' \
    "$root/packaging/make_archive" --quick "$BIN/.."
  local prefix=$PWD/my\ tools name
  mkdir "$prefix" unusable
  tar -C "$prefix" --strip-components=1 -xf cuport-*.tar.xz
  export PATH=$prefix/bin:$PATH
  grep -q Apache "$prefix/share/doc/cuport/licences/libclang-19-dev.txt" || fail "no licence"
  [ -e "$prefix/share/cuport/examples/suite/suite.toml" ] || fail "no example"

  cp "$root/tests/driver/project/norm.cu" .
  cuport-cc norm.cu -lcublas -o norm -MD -MF norm.d
  grep -q share/cuport/clang/include norm.d || fail "Clang's headers were not the archive's"
  ! grep llvm- norm.d || fail "headers of the machine's own Clang were read"
  expect 0 '^norm 5.0$' env LD_DEBUG=files LD_DEBUG_OUTPUT=own ./norm
  ! grep cuport-lib own.* || fail "a carried library hid the system's"
  for name in libOpenCL.so.1 libclblast.so.1 libopenblas.so.0; do touch unusable/$name; done
  export LD_LIBRARY_PATH=$PWD/unusable
  expect 0 '^norm 5.0$' ./norm
  expect 0 'openblas +cpu +[0-9]' cuport bench sgemm --quick --size 64 --sides cpu

  printf '%s\n' '#include <omp.h>' '#include <stdio.h>' 'int main() { int sum = 0;' \
    '#pragma omp parallel num_threads(3) reduction(+ : sum)' 'sum += omp_get_thread_num();' \
    'printf("sum %d\n", sum); }' >threads.cu
  cuport-cc -Xcompiler -fopenmp threads.cu -o threads
  expect 0 '^sum 3$' ./threads
}

test_the_cxx_headers_are_those_of_the_host_compiler() {
  local folder
  folder=module/lib/gcc/$(g++ -dumpmachine)/$(g++ -dumpversion)
  mkdir -p "$folder"
  touch "$folder/crtbegin.o"
  ln -s /usr/include module/include
  printf '#!/bin/sh\necho "%s"\n' "$PWD/$folder/crtbegin.o" >module/g++
  chmod +x module/g++
  echo '#include <vector>' >empty.cu
  expect 0 '/module/.*/c\+\+/[0-9.]+/vector' cuport-cc -M -ccbin module empty.cu
}

test_a_system_prefix_gets_only_the_commands() {
  DESTDIR=$PWD/staged install_to /usr/local
  local prefix=staged/usr/local
  [ "$(cd $prefix && echo ./*/*)" = "./bin/cuport ./bin/cuport-cc ./lib/cuport" ] ||
    fail "more was installed: $(echo $prefix/*/*)"
  write_program program.cu
  expect 0 '^answer 42$' $prefix/bin/cuport run program.cu
}

test_the_host_compiler_finds_our_headers_first() {
  write_other_toolkit
  write_program program.cu
  CPATH=$PWD/other/include cuport-cc -c program.cu
  cuport-cc -c program.cu -Xcompiler "-I$PWD/other/include"
}

test_find_cuda_may_find_another_toolkit() {
  write_other_toolkit
  cp "$root/tests/driver/project/norm.cu" .
  # shellcheck disable=SC2016 # The variables are CMake's.
  printf '%s\n' 'cmake_minimum_required(VERSION 3.19)' 'project(both CXX CUDA)' \
    'find_package(CUDA REQUIRED)' 'include_directories(${CUDA_INCLUDE_DIRS})' \
    'add_executable(norm norm.cu)' \
    'target_link_libraries(norm ${CUDA_LIBRARIES} ${CUDA_CUBLAS_LIBRARIES})' >CMakeLists.txt
  CUDA_TOOLKIT_ROOT=$PWD/other cmake -B build "-DCMAKE_CUDA_COMPILER=$BIN/cuport-cc"
  grep -q other/lib64/libcublas build/CMakeCache.txt || fail "FindCUDA did not find the other one"
  cmake --build build
  expect 0 '^norm 5.0$' build/norm
}

test_a_program_linked_with_another_cublas_does_not_start() {
  write_other_toolkit
  cuport-cc -c "$root/tests/driver/project/norm.cu"
  write_program program.cu
  cuport-cc -c program.cu -Dmain=other_main
  g++ norm.o program.o other/lib64/libcublas.so "-L$BIN/../lib" -lcudart_static -o mixed
  expect 2 "linked with NVIDIA's libcublas.so.12" env LD_LIBRARY_PATH=other/lib64 ./mixed
}

test_code_from_other_headers_cannot_read_our_structs() {
  echo 'int cudaGetDeviceProperties(void*, int);
        int main(void) { char bytes[999]; return cudaGetDeviceProperties(bytes, 0); }' >main.c
  expect 1 'undefined reference to .cudaGetDeviceProperties' cuport-cc main.c
}

"test_$1"
