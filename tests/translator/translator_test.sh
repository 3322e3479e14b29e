#!/usr/bin/env bash
# Tests of what the translator says and prints.  usage: BIN=FOLDER translator_test.sh NAME
# With UPDATE=1, the expected output beside a test's input is rewritten.
set -euo pipefail
cd "$(dirname "$0")"
export CUPORT_VALIDATE_IR=1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
  echo "$*"
  exit 1
}

translate() { "$BIN/cuport-cc" --cuport-translate -o "$work/out.cl" "$@" 2>"$work/said"; }

test_diagnostics() {
  ! translate diagnostics.cu || fail "the status is 0"
  cat "$work/said"
  local line name text
  while read -r line name text; do
    grep -F "diagnostics.cu:$line:" "$work/said" | grep -F "error: $text" |
      grep -q ";.*\[cuport-$name\]$" || fail "line $line: no error '$text' with a remedy"
  done < <(grep -n '// refused:' diagnostics.cu | sed 's|:.*// refused:||')
  [ "$(grep -c ' error: ' "$work/said")" = "$(grep -c '// refused:' diagnostics.cu)" ] ||
    fail "there are other errors"
  diff <(grep -o 'void fine_[a-z_]*' diagnostics.cu) <(sed -n 's/^__kernel \([a-z_ ]*\)(.*/\1/p' "$work/out.cl")
}

test_cheapest_forms() {
  translate forms.cu --cuport-explain
  cat "$work/said"
  local kernel form checked=0
  while read -r kernel form; do
    [[ $kernel == "$form"_* ]] || fail "$kernel is $form"
    checked=$((checked + 1))
  done < <(awk -F"'" '/kernel/ { name = $2 }
    /^  portable:/ { sub(/ \(.*/, ""); sub(/.*: /, ""); gsub(/ /, "_"); print name, $0 }' "$work/said")
  [ "$checked" = "$(grep -c __global__ forms.cu)" ] || fail "only $checked kernels were explained"
}

test_whole_warps() {
  translate whole_warps.cu --cuport-explain
  cat "$work/said"
  local kernel need checked=0
  while read -r kernel need; do
    [[ $kernel == "$need"_* ]] || fail "$kernel has the form for '$need'"
    checked=$((checked + 1))
  done < <(awk -F"'" '/kernel/ { name = $2; need = "split" }
    /whole warps part/ { need = /of its own/ ? "own_waves" : "warps" }
    /whole wavefronts part/ { need = "waves" }
    /^  portable:/ { print name, need }' "$work/said")
  [ "$checked" = "$(grep -c '^KERNEL\|^__global__' whole_warps.cu)" ] ||
    fail "only $checked kernels were explained"
}

test_readable_output() {
  translate readable.cu
  [ -z "${UPDATE:-}" ] || cp "$work/out.cl" readable.cl
  diff readable.cl "$work/out.cl"
}

# passes_test.py looks at the dumps of every pass.
test_dump_after_one_pass() {
  translate readable.cu --cuport-dump-ir-after hand-down
  diff <(grep '^==' "$work/said" | sort -u) - <<<"== After 'hand-down' in blur_16"
  grep -q '^function blur_16' "$work/said" || fail "the kernel is missing"
}

test_printed_file_stands_alone() {
  translate printed.cu
  "$BIN/cuport" verify printed.cu --reference cpu --kernels "$work/out.cl" --quiet
  "$BIN/cuport-cc" printed.cu -DWITH_SETTERS -o "$work/program"
  sed 's/cuport_initialize_/set_/' "$work/out.cl" >"$work/renamed.cl"
  CUPORT_KERNELS=$work/renamed.cl "$work/program"
}

# With any driver, and held to CUDA's bounds.
test_nvidias_math_is_accurate() {
  local program=../cases/library/math_sweep.cu
  translate $program
  { sed '1d;$d' ../../runtime_shim/opencl/nvidia_math.inc && cat "$work/out.cl"; } >"$work/own.cl"
  "$BIN/cuport-cc" -O2 $program -o "$work/program"
  CUPORT_KERNELS=$work/own.cl "$work/program"
}

test_struct_with_an_array_is_read_in_place() {
  cat >"$work/program.cu" <<'EOF'
struct Table { float* rows[40]; };
__device__ float first(const Table& table, int row) { return *table.rows[row]; }
__global__ void reads(Table table, float* out) { *out = first(table, threadIdx.x); }
__global__ void changes(Table own, float* out) { *++own.rows[threadIdx.x] = *out; }
EOF
  translate "$work/program.cu"
  cat "$work/out.cl"
  grep -q 'Table[a-z_]*\* table = ' "$work/out.cl" || fail "a struct that is only read was copied"
  grep -q 'Table own = ' "$work/out.cl" || fail "a struct that is changed was not copied"
}

# Only what may be unset is cleared, and a large array never.
test_clears_only_unset_values() {
  translate unset.cu
  cat "$work/out.cl"
  local declared='^ *[A-Za-z0-9]\+ \(set\|unset\|large\)_[a-z_]*'
  [ "$(grep -c "$declared" "$work/out.cl")" = "$(grep -c "$declared" unset.cu)" ] ||
    fail "a declaration is missing"
  ! grep "$declared" "$work/out.cl" | grep -E ' (set|large)_.* = ' || fail "cleared for nothing"
  ! grep "$declared" "$work/out.cl" | grep ' unset_' | grep -v ' = ' || fail "left unset"
  diff <(grep -o 'large_[a-z_]\+' unset.cu | sort -u) \
    <(sed -n 's/^ *may_be_unset(&\(.*\));/\1/p' "$work/out.cl" | sort)
}

test_refused_variable_is_hidden_from_the_host() {
  cat >"$work/program.cu" <<'EOF'
__device__ int wide(int n) { _Complex int z = n; return __real__ (z * z); }
__device__ int (*handler)(int) = wide;
__device__ int plain = 5;
int main() {
  void* address;
  int value = 0;
  return cudaMemcpyFromSymbol(&address, handler, sizeof address) != cudaErrorInvalidSymbol ||
         cudaMemcpyFromSymbol(&value, plain, sizeof value) != cudaSuccess || value != 5;
}
EOF
  "$BIN/cuport-cc" "$work/program.cu" -o "$work/program"
  "$work/program"
}

# Through an object file and the device link, so that the stored form is tested too.
test_several_results() {
  "$BIN/cuport-cc" -dc several_results.cu -o "$work/main.o"
  "$BIN/cuport-cc" -dc several_results.cu -DCALLEE -o "$work/callee.o"
  "$BIN/cuport-cc" "$work/main.o" "$work/callee.o" -o "$work/program"
  "$work/program"
}

# An instruction of PTX with two results, and operands past $9.
test_several_results_in_ptx() {
  cat >"$work/sum.cu" <<'EOF'
typedef unsigned U;
struct Wide { U low, high; };
CUPORT_BUILTIN(pure, "__asm__(\"// %4 %5 %6 %7 %8 %9\\n add.cc.u32 %0, %2, %10; addc.u32 %1, %3, 0;\""
  " : \"=r\"(*$9), \"=r\"(*$10) : \"r\"($0), \"r\"($1), \"n\"($2), \"n\"($3), \"n\"($4),"
  " \"n\"($5), \"n\"($6), \"n\"($7), \"r\"($8))")
Wide add(U, U, U, U, U, U, U, U, U);
__global__ void sum(Wide* out, U low, U high, U more) { *out = add(low, high, 2, 3, 4, 5, 6, 7, more); }
EOF
  translate "$work/sum.cu" --cuport-target nvidia
  cat "$work/out.cl"
  tr -d ' \n' <"$work/out.cl" | grep -F '"=r"(*&results.low),"=r"(*&results.high):"r"(low)'
  clang-19 -x cl -cl-std=CL1.2 -O1 -target nvptx64-nvidia-cuda -nogpulib -S "$work/out.cl" -o - |
    grep -E 'add.cc.u32 %r[0-9]+, .* addc.u32 %r[0-9]+, '
}

test_wait_for_failed_thread() {
  "$BIN/cuport-cc" wait_for_failed_thread.cu -o "$work/program"
  timeout 120 "$work/program"
}

"test_$1"
