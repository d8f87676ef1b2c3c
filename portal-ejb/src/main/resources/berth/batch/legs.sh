# shellcheck shell=bash disable=SC2154 # The batch script sets the variables.

# enter_leg. A later leg has a directory of its own for its claim, and goes on only if the leg before called for another.
enter_leg() {
  local before=$control
  first_control=$control leg_start=$(date +%s)
  ((BERTH_LEG > 1)) || return 0
  ((BERTH_LEG == 2)) || before=$control/leg.$((BERTH_LEG - 1))
  # NFS remembers for up to a minute that a file was not there, but looks again when its directory is opened.
  { : <"$before" && grep -q '^next ' "$before/leg-end"; } 2>/dev/null || exit 0
  control=$control/leg.$BERTH_LEG
  mkdir -p "$control" && ln -sf ../stdout.txt ../stderr.txt "$control/" || exit 1
}

# Only a file that this job has written counts, and none that came with its inputs.
is_done() {
  local since=$first_control/started
  [ -e "$since" ] || since=$first_control/claim
  [ -n "$done_file" ] && [ -n "$(find -H "$work/$done_file" -maxdepth 0 -newercm "$since" 2>/dev/null)" ]
}

in_stderr() { tail -c 1000000 "$control/stderr.txt" | grep -qaE -- "$1"; }

was_interrupted() {
  [ -e "$control/warned" ] || in_stderr "$interrupted" || { [ -e "$control/signal" ] && ((leg_limit > 0 && $(date +%s) >= leg_limit)); }
}

# end_leg. Writes "done", or "next" with this leg's times, or neither.
end_leg() {
  local ending='' new=$control/leg-end.$BASHPID
  if is_done; then
    ending='done'
  elif ! in_stderr "$stopped" && was_interrupted; then
    ending="next $leg_start $(date +%s)"
  fi
  echo "$ending" >"$new" && mv -f "$new" "$control/leg-end"
}

# begin_leg WALLTIME END_TIME. Both are seconds, and either may be empty.
begin_leg() {
  leg_limit=$((${1:-0} > 0 ? leg_start + ${1:-0} : 0))
  [[ ! $2 =~ ^[0-9]{10}$ ]] || ((leg_limit > 0 && leg_limit <= $2)) || leg_limit=$2
  # The leg before may have been killed just after it wrote the file.
  ((BERTH_LEG == 1)) || ! is_done || finish 0
  # If the program ignores SIGTERM, this script is killed before it can decide. So a process of its own decides at once.
  (
    trap ': >"$control/signal"; end_leg; exit' TERM
    tail --pid=$$ -f /dev/null &
    wait
  ) &
  watcher=$!
}

finish_leg() {
  { kill -KILL "$watcher" && wait "$watcher"; } 2>/dev/null
  end_leg
}
