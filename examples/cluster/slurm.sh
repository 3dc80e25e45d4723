#!/bin/sh
#SBATCH --array=1-4
#SBATCH --cpus-per-task=1
#SBATCH --time=10
#SBATCH --requeue
#
# Four chains as a Slurm job array. From this folder:
#
#   sbatch --wait slurm.sh FOLDER && ergodic summary FOLDER/run_*.csv
set -eu
mkdir -p -- "$1"
exec ergodic chain.lua "$1" "$SLURM_ARRAY_TASK_ID"
