# shellcheck shell=bash
# Runs one job of the cluster "local" as a session of its own, for no longer than its walltime.
id=$1 pid_file=$2 seconds=$3 control=$4

(set -o noclobber && echo $$ >"$pid_file") || exit
cause='A REQUEST'
trap : TERM
BERTH_LOCAL_JOB=$0 bash "$control/batch.sh" "$id" >>"$control/stdout.txt" 2>>"$control/stderr.txt" &
job=$!
sleep "$seconds" &
timer=$!
wait -n

# Launchers put their ranks in process groups, or even sessions, of their own. The environment shows whose they are.
signal_all() {
  local file
  # shellcheck disable=SC2013 # These names hold no spaces.
  for file in $(grep -lzxs "BERTH_LOCAL_JOB=$0" /proc/[0-9]*/environ); do
    file=${file#/proc/}
    kill "-$1" "${file%/*}"
  done
  kill "-$1" 0
}

if kill -0 "$job"; then
  kill -0 "$timer" || cause='ITS TIME LIMIT'
  echo "berth: *** LOCAL JOB $id CANCELLED AT $cause ***" >>"$control/stderr.txt"
  signal_all TERM
  for _ in {1..50}; do kill -0 "$job" && sleep 0.1; done
fi
signal_all KILL
