#!/usr/bin/env bash
# What the suites of command tests share. Each test runs in an empty folder of its own, with the
# toolkit first on the PATH.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export root PATH=$BIN:$PATH CUPORT_VALIDATE_IR=1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAIL: $*"
  exit 1
}

# expect STATUS PATTERN COMMAND...: the pattern must be in what the command prints.
expect() {
  local want=$1 pattern=$2 status=0
  shift 2
  "$@" >"$scratch/output" 2>&1 || status=$?
  cat "$scratch/output"
  [ "$status" = "$want" ] || fail "$* ended with $status, not $want"
  grep -qE -- "$pattern" "$scratch/output" || fail "$* did not print $pattern"
}

# A program that prints "answer 42" from a kernel's result, then its arguments.
write_program() {
  cat >"$1" <<'SOURCE'
#include <stdio.h>
#ifndef ANSWER
#define ANSWER 42
#endif
__global__ void answer(int* out) { *out = ANSWER; }
int main(int argc, char** argv) {
  int* out;
  int got = 0;
  cudaMalloc(&out, sizeof(int));
  answer<<<1, 1>>>(out);
  cudaMemcpy(&got, out, sizeof(int), cudaMemcpyDeviceToHost);
  printf("answer %d", got);
  for (int i = 1; i < argc; ++i) printf(" [%s]", argv[i]);
  puts("");
}
SOURCE
}

# The same, with one more kernel that cannot be translated.
write_program_with_lost_kernel() {
  write_program "$1"
  echo '__global__ void lost() { asm volatile("no.such.instruction;"); }' >>"$1"
}
