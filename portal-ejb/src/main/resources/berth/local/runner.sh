# shellcheck shell=bash
# Runs one job of the cluster "local" as a session of its own, for no longer than its walltime.
id=$1 pid_file=$2 seconds=$3 control=$4 leg=$5

(set -o noclobber && echo $$ >"$pid_file") || exit
cause='A REQUEST'
trap : TERM
BERTH_LOCAL_JOB=$0 bash "$control/batch.sh" "$id" "$leg" >>"$control/stdout.txt" 2>>"$control/stderr.txt" &
job=$!
sleep "$seconds" &
timer=$!

# Launchers put their ranks in process groups, or even sessions, of their own. The environment shows whose they are.
processes() { grep -lzxs "BERTH_LOCAL_JOB=$0" /proc/[0-9]*/environ | cut -d / -f 3; }

signal_all() {
  local pid
  for pid in $(processes); do kill "-$1" "$pid"; done
  kill "-$1" 0
}

note_peak_memory() {
  local peak=0 sum pid key size
  while sleep 2; do
    sum=0
    for pid in $(processes); do
      while read -r key size _; do [ "$key" != VmRSS: ] || sum=$((sum + size)); done <"/proc/$pid/status"
    done
    ((sum <= peak)) || { peak=$sum && echo "$peak" >"$control/peak"; }
  done
}

note_peak_memory &
wait -n

if kill -0 "$job"; then
  kill -0 "$timer" || cause='ITS TIME LIMIT'
  echo "berth: *** LOCAL JOB $id CANCELLED AT $cause ***" >>"$control/stderr.txt"
  signal_all TERM
  for _ in {1..50}; do kill -0 "$job" && sleep 0.1; done
fi
signal_all KILL
