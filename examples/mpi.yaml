# Two MPI ranks, wherever there are free cores. Needs mpicc.
name: Pi with MPI
jobType: mpi
count: 2
walltime: 5m
memory: 200M
script: |
  set -eo pipefail
  cat > pi.c <<'C'
  #include <mpi.h>
  #include <stdio.h>

  int main(int argc, char **argv) {
    int rank, ranks;
    long steps = 100000000;
    double part = 0, pi;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (long i = rank; i < steps; i += ranks) {
      double x = (i + 0.5) / steps;
      part += 4 / (1 + x * x) / steps;
    }
    MPI_Reduce(&part, &pi, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("pi is about %.10f, from %d ranks\n", pi, ranks);
    return MPI_Finalize();
  }
  C
  mpicc -O2 -o pi pi.c
  $BERTH_LAUNCH ./pi | tee pi.txt
output:
  - pi.txt
