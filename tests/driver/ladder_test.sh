#!/usr/bin/env bash
# The SGEMM ladder and the benchmark programs. No test looks at a time.  usage: ladder_test.sh NAME
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/harness.sh"

test_translations_are_fresh() {
  "$root/scripts/translate-kernels" "$BIN/cuport" "$PWD/fresh"
  diff -ru "$root/kernels_opencl" fresh || fail "run scripts/translate-kernels and commit the result"
}

# What a line defines is a function, a constant or a member, and it is the user's if the CUDA sources
# define or declare that name too. A template's instance has a suffix.
test_translations_start_with_the_users_code() {
  local file names
  for file in "$root"/kernels_opencl/*.cl; do
    [[ $file != */hgemm.cl ]] || continue # It starts with what emulates the tensor cores.
    names=$(head -n 26 "$file" | sed -nE -e 's/^(__kernel|static) [^(]* ([a-z]+)\w*\(.*/\2/p' \
      -e 's/^enum \{ (\w+) = .*/\1/p' -e 's/^  \w+ (\w+)\[[0-9]+\];$/\1/p')
    if [ -z "$names" ] || ! grep -qE "\w[ *&]+(${names//$'\n'/|})\w*( =|[[(])" "$root"/kernels_cuda/*; then
      fail "$file has more than 25 lines before the user's code"
    fi
  done
}

test_every_rung_at_any_size() {
  cuport-cc -O2 "$root/kernels_cuda/ladder.cu" -o ladder
  for size in '1 1 1' '128 128 128' '129 67 35' '3 260 132' '131 4 257'; do
    # shellcheck disable=SC2086 # Three numbers.
    expect 0 '^PASS$' ./ladder $size
    [ "$(grep -c GFLOPS output)" = 8 ] || fail "a rung is missing"
  done
  expect 2 'usage' ./ladder 12x
}

test_nan_cannot_pass() {
  cp -r "$root/kernels_cuda/." .
  sed -i 's/= sum;/= row == 5 ? nanf("") : sum;/' 1_naive.cuh
  expect 1 '^1_naive +wrong in row 5$' cuport run -O2 ladder.cu -- 16
}

microbenchmarks() {
  cuport suite "$root/bench/microbenchmarks/suite.toml" --runs 1 --first-runs 0 --no-kernels \
    --no-check --no-cuda "$@"
}

test_benchmark_of_forms() {
  expect 0 '^ +shuffles ' microbenchmarks --only '*form=resumable' --axis size=8
  grep -q 'CUPORT_FORM=portable' output || fail "the forced form has no label"
  expect 0 '^random seed=' cuport suite "$root/bench/microbenchmarks/sgemm.toml" --list
}

test_benchmark_of_libraries() {
  expect 0 '^ +axpy/double/4096 ' cuport suite "$root/bench/microbenchmarks/libraries.toml" --runs 1 \
    --first-runs 0 --no-kernels --no-cuda --axis group=vectors --axis scale=12
}

test_benchmarks_check_their_results() {
  expect 0 '^ +textures ' microbenchmarks --only features --axis size=48
  expect 0 '^ +pinned_upload ' microbenchmarks --only runtime --axis size=1
}

"test_$1"
