# One process with threads. Without "count" it would get all the cores of a node.
name: Sort with two threads
jobType: omp
count: 2
walltime: 5m
memory: 500M
script: |
  set -e
  seq 2000000 | shuf > numbers.txt
  sort --numeric-sort --parallel="$OMP_NUM_THREADS" --buffer-size=200M numbers.txt > sorted.txt
  echo "sorted $(wc -l < sorted.txt) numbers with $OMP_NUM_THREADS threads" | tee summary.txt
output:
  - summary.txt
