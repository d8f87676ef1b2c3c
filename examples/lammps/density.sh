#!/bin/sh
# Prints the final temperature and density of each run, from the logs in the directory "runs".
for log in runs/*/log.lammps; do
  awk '/^Loop time/ { print temperature, density } { temperature = $2; density = $5 }' "$log"
done | sort -n
