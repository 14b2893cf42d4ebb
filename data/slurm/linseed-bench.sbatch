#!/bin/sh
#SBATCH --job-name=linseed-bench
#SBATCH --ntasks=1
#SBATCH --output=linseed-bench-%A-%a.log
#
# Times one image size in each task of a Slurm job array, and leaves a report of each:
#
#   sbatch --array=0-3 --cpus-per-task=16 --gpus=1 linseed-bench.sbatch \
#     1000,100000,10000000,100000000 oil-paint --radius 8
#   linseed bench --from linseed-bench-JOB-*.json --plot sizes.svg
#
# The words after the sizes are those of 'linseed bench'. LINSEED names the command if it is not on
# the nodes' PATH.
set -eu

if [ $# -lt 2 ] || [ -z "${SLURM_ARRAY_TASK_ID-}" ]; then
  echo "usage: sbatch --array=0-(N-1) linseed-bench.sbatch SIZE,SIZE... FILTER... [INPUT]" >&2
  exit 2
fi
size=$(printf '%s,\n' "$1" | cut -d, -f "$((SLURM_ARRAY_TASK_ID + 1))")
if [ -z "$size" ]; then
  echo "linseed-bench.sbatch: task $SLURM_ARRAY_TASK_ID has no size in '$1'; tasks count from 0" >&2
  exit 2
fi
shift

# A report gets its name only when it is whole. One in which a device failed is worth keeping.
report=linseed-bench-$SLURM_ARRAY_JOB_ID-$SLURM_ARRAY_TASK_ID.json
status=0
"${LINSEED:-linseed}" bench --sizes "$size" --json \
  --threads "${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}" "$@" >"$report.part" || status=$?
if [ -s "$report.part" ]; then mv "$report.part" "$report"; else rm "$report.part"; fi
exit "$status"
