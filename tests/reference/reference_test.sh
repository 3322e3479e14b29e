#!/usr/bin/env bash
# The CPU reference. tests/case.sh runs every case on it too.  usage: reference_test.sh NAME
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../driver/harness.sh"
here=$root/tests/reference

on_reference() {
  env CUPORT_REFERENCE_LIBRARY="$BIN/../lib/libcuport_reference.so" OCL_ICD_VENDORS=/dev/null "$@"
}

test_rules_of_cuda() {
  cuport-cc --cuport-reference -w -DFUSES=1 "$here/rules.cu" -o rules
  expect 0 '^PASS$' on_reference ./rules
  # Lanes stay in step in every order of threads.
  expect 0 '2 kernels match' cuport verify --only masks --only sums_in_step ./rules
}

test_processor_without_fma() {
  [ "$(uname -m)" = x86_64 ] || exit 77
  cuport-cc --cuport-reference -w -DFUSES=1 -Xcompiler -mno-fma "$here/rules.cu" -o rules
  expect 0 '^PASS$' on_reference GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2 ./rules
}

test_contraction_off() {
  cuport-cc --cuport-reference -w -DFUSES=0 -fmad=false "$here/rules.cu" -o rules
  expect 0 '^PASS$' on_reference ./rules
}

test_troubles() {
  cuport-cc --cuport-reference -w -DWITH_PTX "$here/troubles.cu" -o troubles
  local thread='faulted: thread \(3, 0, 0\) of block \(1, 0, 0\) used the address'
  expect 0 "'store_at'.* $thread 0x10, which comes from a null pointer" on_reference ./troubles null
  grep -q cudaErrorIllegalAddress output || fail "the program did not hear of the fault"
  expect 2 "$thread .* of 4194304 bytes, ends 98304 bytes before it" cuport verify ./troubles -- beyond
  expect 0 'mask 0xffffffff \(.*troubles.cu:9\), and thread \(16, 0, 0\) waits at a barrier \(.*:10\)' \
    on_reference ./troubles masks
  expect 0 "'wait_for_nobody'.* deadlocked: .*no other thread changes" on_reference ./troubles spin
  expect 139 'cudaSuccess, 42' on_reference sh -c './troubles host; exit $?'

  expect 0 "'in_ptx'.* is left out; .*inline PTX" on_reference ./troubles ptx
  grep -q 'cudaSuccess, 42' output || fail "one kernel has cost the next"
}

# The reference's own results must vary, which a replay shows as evidence.
test_evidence() {
  cuport-cc --cuport-reference -w "$here/troubles.cu" -o troubles
  expect 1 "data race on 'out': .*troubles.cu:21 stores" cuport verify ./troubles -- updates
  expect 0 'reverse order' cuport verify ./troubles -- stores
  cuport translate "$here/troubles.cu" | sed 's/__local int tile.*/& tile[32] = 99;/' >other.cl
  expect 0 '"undefined": 1\b' cuport verify --json --kernels other.cl ./troubles -- unwritten
  expect 0 'count_unwritten' cuport verify ./troubles -- endless
}

test_ladder() {
  cuport-cc --cuport-reference -O2 "$root/kernels_cuda/ladder.cu" -o ladder
  expect 0 '^OK: 9 kernels match' cuport verify ./ladder -- 129 67 35
  grep -q '^PASS$' output || fail "the ladder fails on the reference"
}

test_builds_of_others() {
  cp -r "$root/tests/driver/project/." .
  CUPORT_REFERENCE=1 make NVCC="cuport-cc -std=c++11"
  g++ ./*.o "-L$BIN/../lib" -lcudart_static -o by_gcc
  expect 0 '^sum 63$' on_reference ./by_gcc

  write_program plain.cu
  cuport-cc plain.cu -o plain
  expect 0 'plain.cu was compiled without --cuport-reference' on_reference ./plain
  expect 2 'the CPU reference cannot be used' env CUPORT_REFERENCE_LIBRARY=/absent.so ./plain
  echo '__global__ void wrong() { absent(); }' >wrong.cu
  expect 1 'absent' cuport-cc --cuport-reference -c wrong.cu
  [ "$(grep -c 'error:' output)" = 1 ] || fail "the error is not given once"
}

test_device_code_across_files() {
  cuport-cc --cuport-reference -dc "$root"/tests/driver/linked/*.cu "$root/tests/driver/linked/launch.cpp"
  cuport-cc -lib library.o more.o other.o -o libparts.a
  cuport-cc main.o launch.o libparts.a -o linked
  expect 0 '^PASS$' on_reference ./linked
  ! grep '^cuport:' output || fail "the reference is at odds"
  expect 0 'match' cuport verify ./linked
}

"test_$1"
