#!/usr/bin/env bash
# Checks of a program of programs/ that case.sh has built:  program.sh CHECK SOURCE FOLDER [TEXT]
set -euo pipefail
source=$2
folder=$3

# It passes, or ends with status 1 and TEXT.
check_stops() {
  local output status=0
  output=$("$folder/program" 2>&1) || status=$?
  echo "$output"
  [ "$status.$(tail -n 1 <<<"$output")" = 0.PASS ] || { [ "$status" = 1 ] && grep -qF -- "$1" <<<"$output"; }
}

# It passes, and its log has TEXT.
check_logs() {
  CUPORT_LOG=1 "$folder/program" 2>"$folder/run.log" | tail -n 1 | grep -x PASS
  grep -F -- "$1" "$folder/run.log"
}

# Each scene of standoffs.cu passes or gives its message where memory is mirrored. They run at once,
# since most take ten seconds and one a minute.
# PoCL needs a thread for copies beside the one that runs the kernel.
check_standoffs() {
  local each status=0 scenes=(
    "in_managed:the host wrote" "in_whole_pages:the host wrote" "on_stack:the host wrote"
    "before_host_function:the host wrote" behind_waiter:PASS after_event:PASS long_and_polled:PASS
    long_with_progress:PASS long_before_host_function:PASS "in_host_function:has kept for a minute")
  [ ! -w /proc/self/clear_refs ] || scenes+=(long_and_awaited:PASS)
  for each in "${scenes[@]}"; do
    POCL_MAX_PTHREAD_COUNT=3 timeout 200 "$folder/program" "${each%:*}" >"$folder/${each%:*}.log" 2>&1 &
  done
  wait
  for each in "${scenes[@]}"; do
    echo "${each%:*}: $(cat "$folder/${each%:*}.log")"
    grep -qF -e PASS -e "${each#*:}" "$folder/${each%:*}.log" || status=1
  done
  return "$status"
}

# The loops that report their waits are those that the source marks.
check_notes() {
  diff <(grep -n '// waits for' "$source" | sed 's/:.*for blocks$/, true/; s/:.*the host$/, false/' | sort -u) \
    <(sed -n 's/.*= note_wait([a-z_0-9.]*, \([0-9]*, [a-z]*\)).*/\1/p' "$folder"/*.cl | sort -u)
}

# TEXT has a letter for each line of its log: b for a build, and c for the start of its clock.
check_builds() {
  local order
  order=$(CUPORT_LOG=1 "$folder/program" 2>&1 | sed -nE 's/.*; (built|loaded) in .*/b/p; s/^the clock starts$/c/p' | tr -d '\n')
  echo "$order"
  [ "$order" = "$1" ]
}

# TEXT has those letters for two runs, with a comma between. The first run finds the cache empty.
check_two_runs() {
  export CUPORT_CACHE_DIR=$folder/cache$$
  check_builds "${1%,*}"
  check_builds "${1#*,}"
  rm -r "$CUPORT_CACHE_DIR"
}

# Between the lines "begin" and "end" of its log, the emulated AMD GPU notes no cost.
check_spares() {
  local log=$folder/spares.log
  env -u CUPORT_DEVICE GFX_LOG=1 "$folder/program" 2>"$log" || { cat "$log" && return 1; }
  grep -q '^gfx: COST' "$log" # Outside those lines, it has some.
  ! sed -n '/^begin/,/^end/p' "$log" | grep -E '^(begin|gfx: COST)' | grep -B1 COST
}

"check_$1" "${@:4}"
