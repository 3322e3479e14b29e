#!/usr/bin/env bash
# Sources that are awkward, huge or hostile.  usage: input_test.sh NAME
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/harness.sh"

repeat() { awk -v text="$1" -v n="${2:-100000}" 'BEGIN { while (n--) printf "%s", text }'; }

# refused STATUS PATTERN: about the source on standard input.
refused() {
  cat >bad.cu
  echo old >bad.cl
  (ulimit -v 4000000 && expect "$1" "bad.cu.*$2" cuport translate bad.cu -o bad.cl >/dev/null)
  [ "$(cat bad.cl)" = old ] || fail "the output changed"
}

in_kernel() { echo "__global__ void k(int* p, int x) { $1 }"; }

test_deep_nesting_is_refused() {
  in_kernel "*p = $(repeat '(')x$(repeat ')');" | refused 1 error
  in_kernel "$(repeat '{')$(repeat '}')" | refused 1 'braces nest'
  in_kernel "*p = $(repeat '~')x;" | refused 1 'operators stand in a row'
  in_kernel "$(repeat 'if (x) ');" | refused 1 'statements nest'
  in_kernel "*p = $(repeat '(int)')x;" | refused 1 'nests too deeply'
  echo "template <class> struct A; $(repeat 'A<')int$(repeat '>')* a;" | refused 1 'nests too deeply'
  # Clang reads a method's body twice, and only the stack's end stops the second reading.
  echo "struct S { int f(int x) { return $(repeat '(int)' 300000)x; } };" | refused 1 cuport-limit
}

test_runaway_macros_are_refused() {
  { echo '#define F(a) a' && in_kernel "*p = $(repeat 'F(')x$(repeat ')');"; } | refused 1 macros
  {
    echo '#define M0 x'
    for i in $(seq 40); do echo "#define M$i M$((i - 1)) + M$((i - 1))"; done
    in_kernel '*p = M40;'
  } | refused 1 'more than 100000 operators'
}

test_what_is_not_source_text() {
  refused 2 'binary file' <"$BIN/cuport"
  echo '#include "/dev/zero"' | refused 1 error
  echo '__global__ void k(' | refused 1 error
  expect 2 'is a device' cuport-cc @/dev/zero
}

# The drivers' compilers could not take these expressions in one piece.
test_long_expressions_keep_their_values() {
  {
    echo "__device__ int next(int* n) { return ++*n; }"
    echo "__global__ void k(int* p) { int n = 0; int x = *p;"
    echo "p[0] = 0 $(repeat ' + next(&n) - n' 1000) + n;"
    echo "p[1] = $(repeat '1 + x * (' 600)1$(repeat ')' 600);"
    echo "p[2] = x == 0 && (0 $(repeat ' + ++n' 300)); p[3] = n; }"
    echo 'int main() { int* p; cudaMallocManaged(&p, 16); *p = 1; k<<<1, 1>>>(p);'
    printf '%s\n' 'cudaDeviceSynchronize(); printf("%d %d %d %d\n", p[0], p[1], p[2], p[3]); }'
  } >long.cu
  expect 0 '^1000 601 0 1000$' cuport run -w long.cu
}

test_a_tree_of_calls_that_doubles() {
  {
    echo '__device__ void f0(int* p) { *p = 1; }'
    for i in $(seq 40); do echo "__device__ void f$i(int* p) { f$((i - 1))(p); f$((i - 1))(p + 1); }"; done
    in_kernel 'f40(p);'
  } >tree.cu
  expect 0 'void f40\(__global int\* p\)' cuport translate tree.cu >/dev/null
}

test_comments_and_names_stay_text() {
  cat >text.cu <<'SOURCE'
/* A backslash \ */
/* A trigraph ??/ */
// The end of a comment */ and a "quote
#define read_only 3 /* spaces after it \  */
struct image2d_t { int global, half; /* ??/ */ };
__device__ int barrier(int local, int uint) { return local + uint; /* \ */ }
extern "C" __global__ void kernel(int* constant, image2d_t sampler_t) {
  int größe = 1, grüße = 2, get_global_id = 4; /* \ */
  *constant = barrier(größe, grüße) + get_global_id + sampler_t.global + sampler_t.half + read_only;
  printf("??/ */ \\ %s\n", __FILE__);
}
int main() {
  int* out;
  cudaMallocManaged(&out, sizeof *out);
  kernel<<<1, 1>>>(out, {10, 20});
  cudaDeviceSynchronize();
  printf("sum %d\n", *out);
}
SOURCE
  local name=$'new\nline "q" \\ ??/ \xE9 é'
  mkdir -p "$name"
  sed 's/$/\r/' text.cu >"$name/-a.cu"
  cuport run -w -rdc=true "$name/-a.cu" >printed
  printf '??/ */ \\ %s\nsum 40\n' "$name/-a.cu" | cmp - printed
}

test_files_named_like_flags() {
  write_program ./-o.cu
  echo 'int unused;' >./@x.c
  echo --version >x.o
  expect 2 "write './-o.cu'" cuport-cc -o.cu
  expect 0 '__kernel' cuport translate -- -o.cu
  cuport-cc -c ./-o.cu ./@x.c
  cuport-cc -lib ./-o.o ./@x.o -o -a.a
  cuport-cc ./-a.a -run -o -program >printed
  grep -q 'answer 42' printed || fail "the program did not run"
}

"test_$1"
