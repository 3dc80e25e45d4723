#!/bin/sh
# Four chains as four jobs of GNU parallel, then their summary: parallel.sh FOLDER
# Add --sshlogin to spread the jobs over machines that share the folder.
set -eu
mkdir -p -- "$1"
parallel --halt soon,fail=1 --quote ergodic "$(dirname -- "$0")/chain.lua" "$1" {} ::: 1 2 3 4
ergodic summary "$1"/run_*.csv
