#!/usr/bin/env bash
# Submit from the checkout with: sbatch examples/slurm.sh
#SBATCH --job-name=crtr
#SBATCH --nodes=8
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=16
#SBATCH --time=04:00:00
#SBATCH --requeue
set -euo pipefail

# With --resume, a job that is pre-empted or submitted again goes on from its checkpoint.
exec ./run mpirun -n "$SLURM_NTASKS" --bind-to none \
  crtr train cube --recipe paper --steps 1000000 --threads "$SLURM_CPUS_PER_TASK" \
  --out runs/cube --resume
