#!/bin/sh
# Runs each spec file in a busted of its own, on every core: run-specs.sh JOBS FILES [BUSTED OPTION...]
# It shows the whole output of a file that fails, a line for any other, and then the totals.
set -u
jobs=$1 files=$2
shift 2
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

# shellcheck disable=SC2016,SC2086 # the inner shell expands its own variables; one word a file
printf '%s\n' $files | xargs -P "$jobs" -I FILE sh -c '
  log=$(mktemp -p "$0")
  if busted "$@" FILE >"$log" 2>&1; then
    sed -n "/^0 successes.* 0 pending/d; s|^[0-9]* success.* pending|FILE: &|p" "$log"
  else
    printf "FILE failed:\n%s\n" "$(cat "$log")"
    exit 1
  fi' "$logs" "$@"
status=$?

cat "$logs"/* | awk '/^[0-9]+ success.* pending/ { passed += $1; failed += $4; errors += $7; pending += $10 }
  END { printf "%d successes / %d failures / %d errors / %d pending\n", passed, failed, errors, pending }'
exit $status
