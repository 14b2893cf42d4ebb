#!/bin/sh
#SBATCH --job-name=linseed
#SBATCH --ntasks=1
#SBATCH --output=linseed-%A-%a.log
#SBATCH --open-mode=append
#
# Runs one shard of a linseed command in each task of a Slurm job array:
#
#   sbatch --array=0-7 --cpus-per-task=16 linseed-array.sbatch 8 oil-paint photos -o painted
#
# The count of shards is spelled out because Slurm's own count changes when only some tasks are
# submitted again. LINSEED names the command if it is not on the nodes' PATH.
set -eu

if [ $# -lt 2 ] || [ -z "${SLURM_ARRAY_TASK_ID-}" ]; then
  echo "usage: sbatch --array=0-(N-1) linseed-array.sbatch N FILTER... INPUT... -o OUTPUT" >&2
  exit 2
fi
shards=$1
shift

# A task that is requeued or submitted again does only what is missing or out of date.
exec "${LINSEED:-linseed}" --shard "$SLURM_ARRAY_TASK_ID/$shards" --resume \
  --threads "${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}" \
  --report "linseed-$SLURM_ARRAY_JOB_ID-$SLURM_ARRAY_TASK_ID.json" "$@"
