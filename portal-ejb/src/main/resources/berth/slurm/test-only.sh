# shellcheck shell=bash
# Asks Slurm about batch scripts, and submits none.

# test_only SCRIPT
test_only() {
  local file status
  file=$(mktemp) && printf %s "$1" >"$file" || return
  sbatch_for "$1" --test-only "$file"
  status=$?
  rm -f "$file"
  return $status
}

# forecast SCRIPT. Says the cluster's time, and the answer with its start in seconds since 1970.
forecast() {
  local output
  output=$(SLURM_TIME_FORMAT=%s test_only "$1" 2>&1)
  # Slurm says this also of nodes that are only down for now. It would then take the job, and let it wait.
  [[ $output != *'node configuration is not available'* ]] ||
    [ -z "$(timeout 10 sinfo --all --noheader --states=down,drain,fail --format=%N 2>/dev/null)" ] || output=''
  say "$(date +%s)" "${output:0:1000}"
}
