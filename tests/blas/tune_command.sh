#!/bin/bash
# `cuport tune` as a user meets it, and its file as a program does.
# Usage: tune_command.sh CUPORT SGEMM_PROGRAM
set -euo pipefail
cuport=$1 program=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CUPORT_TUNING_DIR="$work/a folder"

fail() {
  echo "FAIL: $*" >&2
  exit 1
}

# Runs a product in a program, which must be right, and leaves its messages in $work/said.
multiply() {
  "$program" 48x48x48 2>"$work/said" || fail "the product is wrong"
}

expect_status_2() {
  local message=$1 status=0
  shift
  "$@" 2>"$work/said" || status=$?
  [[ $status == 2 ]] || fail "$* ended with status $status"
  grep -q -e "$message" "$work/said" || fail "$* did not say '$message'"
}

expect_status_2 "not a shape" "$cuport" tune --shape 48x48
expect_status_2 "not a type" "$cuport" tune --type quad
expect_status_2 "too large" "$cuport" tune --shape 2000000000x2000000000x9
expect_status_2 "--seconds" "$cuport" tune --seconds 0
touch "$work/file"
CUPORT_TUNING_DIR="$work/file/below" expect_status_2 "cannot write" "$cuport" tune

# Killed without warning, it has stored every winner that it announced.
mkfifo "$work/progress"
"$cuport" tune --seconds 600 --shape 48x48x48 >"$work/progress" &
tuner=$!
exec 3<"$work/progress"
grep -q GFLOPS <&3 || fail "the tuner found nothing"
kill -KILL "$tuner"
wait "$tuner" 2>/dev/null || true
files=("$CUPORT_TUNING_DIR"/*.sgemm)
grep -q '^48x48x48:NN ' "${files[0]}" || fail "the winner was lost"
multiply
[[ ! -s $work/said ]] || fail "a program complained: $(<"$work/said")"

# Another run ends by itself, and keeps the first one's rule.
"$cuport" tune --seconds 1 --shape 32x32x32 | grep '^Tried' >/dev/null || fail "there is no summary"
grep -q '^48x48x48:NN ' "${files[0]}" || fail "the earlier rule was lost"

"$cuport" tune --seconds 1 --shape 40x1x40:TN:sgemv >/dev/null
grep -q '^40x1x40:TN:sgemv vector=1 ' "${files[0]}" || fail "GEMV got no rule"

truncate -s -9 "${files[0]}"
multiply
grep -q "warning: ignoring the tuning file" "$work/said" || fail "damage gave no warning"

rm "${files[0]}"
CUPORT_SGEMM=fastest multiply
grep -q "CUPORT_SGEMM is 'fastest'" "$work/said" || fail "an unknown mode gave no warning"
