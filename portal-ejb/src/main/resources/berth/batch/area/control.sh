# shellcheck shell=bash
# Reads and seals control directories.

# trace CONTROL [gone]. Says the job's claim, its exit code, whether it got a signal, and the scheduler's lines in its
# stderr, or in "scheduler.txt". The file "alias" may hold a second job id. Only a job that has ended with something in its stderr costs a
# process, since a sweep has thousands of others.
# shellcheck disable=SC2154 # ShellArea.java sets the patterns "kills" and "failures".
trace() {
  local claim='' exit='' signal='' stderr=''
  # NFS remembers for up to a minute that a file was not there, but looks again when its directory is opened.
  [ -z "${2-}" ] || : <"$1"
  read -r claim <"$1/claim"
  read -r exit <"$1/exit"
  [ ! -e "$1/signal" ] || signal=yes
  if [[ -n $exit${2-} && ! -s $1/stderr.txt && ! -s $1/scheduler.txt ]]; then
    read -r -n 100 stderr <"$1/alias"
  elif [ -n "$exit${2-}" ]; then
    stderr=$(head -c 100 "$1/alias"
      [ -z "$kills" ] || tail -q -c 1000000 "$1/scheduler.txt" "$1/stderr.txt" | grep -aE -- "$kills" | tail -n 100 | cut -c 1-400
      [ -z "$failures" ] || tail -c 100000 "$1/stderr.txt" | grep -aE -- "$failures" | tail -n 5 | cut -c 1-400)
  fi
  say "$claim" "$exit" "$signal" "$stderr"
} 2>/dev/null

# trace_leg CONTROL. Says the id that the leg was queued under, and how it ended. It is read after the exit code, since
# the job writes it before that.
trace_leg() {
  local queued='' ending=''
  read -r -n 100 queued <"$1/queued"
  read -r -n 100 ending <"$1/leg-end"
  say "$queued" "$ending"
} 2>/dev/null

# recorded_usage CONTROL. Says the job's seconds and CPU times, and its peak memory in KiB.
recorded_usage() {
  local times='' peak=''
  read -r -d '' -n 200 times <"$1/times"
  read -r -n 20 peak <"$1/peak"
  say "$times" "$peak"
} 2>/dev/null

# seal CONTROL WORD. Takes the claim with WORD unless a copy of the job has it, and prints the holder.
# It uses builtins where it can, because the cancel of a sweep seals thousands of jobs.
seal() {
  local - mine holder
  set -o noclobber
  if [ ! -e "$1/claim" ]; then
    printf -v mine '%s/claim.%03x%03x' "$1" $((RANDOM % 4096)) $((RANDOM % 4096))
    { [ -d "$1" ] || (umask 077 && mkdir -p "$1"); } && echo "$2" >"$mine" || return
    ln "$mine" "$1/claim" 2>/dev/null
  fi
  { read -r holder; echo "$holder"; } <"$1/claim"
}
