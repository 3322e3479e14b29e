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

"check_$1" "${@:4}"
