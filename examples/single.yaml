# One process. Needs nothing but awk.
name: Estimate pi
jobType: single
walltime: 5m
memory: 200M
script: |
  awk 'BEGIN {
    steps = 2000000
    for (i = 0.5; i < steps; i++) sum += 4 / (1 + (i / steps) ^ 2)
    printf "pi is about %.10f\n", sum / steps
  }' | tee pi.txt
output:
  - pi.txt
