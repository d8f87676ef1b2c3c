# Two MPI ranks that share a whole node, each with half of its cores as OpenMP threads. Needs mpicc.
name: Ranks and threads
jobType: mix
count: 2
ranksPerNode: 2
walltime: 5m
script: |
  set -eo pipefail
  cat > hello.c <<'C'
  #include <mpi.h>
  #include <omp.h>
  #include <stdio.h>

  int main(int argc, char **argv) {
    int rank, ranks, support;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &support);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  #pragma omp parallel
    printf("rank %d of %d, thread %d of %d\n", rank, ranks, omp_get_thread_num(), omp_get_num_threads());
    return MPI_Finalize();
  }
  C
  mpicc -fopenmp -o hello hello.c
  $BERTH_LAUNCH ./hello | sort | tee threads.txt
output:
  - threads.txt
