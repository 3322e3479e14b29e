#!/usr/bin/env bash
# cuport translate, on several sources and on compile_commands.json.  usage: project_test.sh NAME
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/harness.sh"

said() { grep -qE -- "$1" output || fail "the summary lacks $1"; }

test_several_files() {
  mkdir a b
  write_program a/same.cu
  write_program_with_lost_kernel b/same.cu
  write_program a/same.cuh
  echo '#include <no/such.h>' | tee a/header.cu >b/header.cu
  { echo 'int deep =' && printf '%5000s' '' | tr ' ' '~' && echo '1;'; } >deep.cu
  mkdir -p out/a
  echo old >out/a/header.cl
  expect 1 '^Sources: 2 of 7 translated, 1 in part, 4 failed$' \
    cuport translate deep.cu absent.cu a/* b/* -DANSWER=7 -o out
  said '^Kernels: 3 of 4 translated'
  said '^b/same.cu: 1 of 2 kernels, in out/b/same.cl$'
  said '^ +1 +1 .*cuport-inline-ptx.*b/same.cu:16'
  grep -A1 '^sources  kernels' output | grep -E "^ +2 +- +'no/such.h' file not found" ||
    fail "the commonest cause is not first"
  [ "$(grep -l '\*out = ANSWER' out/a/same.cl out/a/same-2.cl out/b/same.cl | wc -l)" = 3 ] ||
    fail "an output is missing"
  [ "$(cat out/a/header.cl)" = old ] || fail "a failed source changed its output"
  expect 2 'must name a folder' cuport translate a/same.cu b/same.cu -o both.cl
}

test_compile_commands() {
  mkdir -p 'my src/include' build
  echo '#include "value.h"
__global__ void store(int* out) { *out = VALUE + EXTRA; }' | tee 'my src/a.cu' >'my src/b.cpp'
  echo '#define VALUE N' >'my src/include/value.h'
  echo '-I"../my src/include" -DN=1' >build/flags.rsp
  cat >build/compile_commands.json <<JSON
[{"directory": "$PWD/build", "file": "../my src/a.cu",
  "command": "ccache /opt/cuda/bin/nvcc --options-file flags.rsp -fPIC -c \"../my src/a.cu\" -o a.o"},
 {"directory": "$PWD/my src", "file": "$PWD/my src/a.cu",
  "arguments": ["cuport-cc", "-Iinclude", "-DN=2", "-ptx", "a.cu"]},
 {"directory": "$PWD/build", "file": "../my src/b.cpp",
  "arguments": ["nvcc", "@flags.rsp", "-x", "cu", "-MD", "-MF", "b.d", "-c", "../my src/b.cpp"]},
 {"directory": "$PWD", "file": "host.cpp", "command": "g++ -c host.cpp"}]
JSON
  expect 0 '^Sources: 3 of 3 translated' cuport translate build/compile_commands.json -DEXTRA=0
  grep -q 'define N 1' cuport-out/a.cl || fail "the options file was not read"
  grep -q 'define N 2' cuport-out/a-2.cl || fail "the second set of flags was not used"
  [ "$(echo build/* cuport-out/b*)" = 'build/compile_commands.json build/flags.rsp cuport-out/b.cl' ] ||
    fail "the wrong files were written"
}

test_bad_compile_commands() {
  local text reason
  while IFS='|' read -r text reason; do
    echo "$text" >commands.json
    expect 2 "'commands.json'.*$reason" cuport translate commands.json
  done <<'CASES'
[{"file": "a.cu", |not JSON
{}|not a list
[{"command": "nvcc a.cu"}]|"file"
[{"file": "a.cu", "arguments": [1]}]|"arguments"
[]|none of its commands
CASES
  printf '%100000s' '' | tr ' ' '[' >commands.json
  expect 2 'nests too deeply' cuport translate commands.json
  [ ! -e cuport-out ] || fail "a folder was made"
}

"test_$1"
