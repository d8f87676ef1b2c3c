#!/bin/bash
#SBATCH --job-name=melt
#SBATCH --partition=compute
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=00:10:00
#SBATCH --mem-per-cpu=500M
#SBATCH --output=melt-%j.out

module purge
module load openmpi

cd "$SLURM_SUBMIT_DIR"
mpirun -np $SLURM_NTASKS lmp -in in.melt
