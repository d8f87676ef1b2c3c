# shellcheck shell=bash disable=SC2154 # The caller sets "prefix", "transient", "limit", "task_variable" and "first_task".
# Submits jobs with qsub. The scheduler's package defines "call_qsub NAME LOG RANGE AFTER_ID", which reads the script on
# its standard input and prints the id.
stopped=''

# wrapper CONTROL_OF_DIRECTIVES CONTROL_AS_BASH [LEG]. Prints the script that the scheduler gets. It sees no line of the
# user's, which it might take for a directive, and no exit code of the program, to which it might give a meaning.
wrapper() {
  local line
  while read -r line && [[ $line == '#'* ]]; do printf '%s\n' "$line"; done <"$1/batch.sh"
  # shellcheck disable=SC2016 # The job expands it.
  printf 'trap : TERM\nc=%s\n/bin/bash -p "$c/batch.sh" %s >>"$c/stdout.txt" 2>>"$c/stderr.txt"\nexit $(($? != 0))\n' "$2" "${3-}"
}

# answer COMMAND... After a limit or a transient failure, it skips the jobs that would get the same answer.
answer() {
  local output status
  [ -z "$stopped" ] || { say untried "$stopped"; return; }
  output=$("$@" 2>&1)
  status=$?
  say "$status" "${output:0:2000}"
  [[ $status == 0 || ! $output =~ $limit|$transient ]] || stopped=$output
}

# submit_one CONTROL WORK [LEG [AFTER_ID]]
submit_one() {
  cd "$2" && wrapper "$1" "$(printf %q "$1")" "${3-}" | call_qsub "$prefix${1##*/}" "$1/scheduler.txt" '' "${4-}"
}

# submit_legs CONTROL WORK LEG LEGS. Berth submits a leg that is refused here when its turn has come.
submit_legs() {
  local leg=$3 id reply directory
  reply=$(submit_one "$1" "$2" "$leg") || { echo "$reply"; return 1; }
  echo "$reply"
  while id=$(grep -m 1 -E '^[0-9]+(\.\S+)?$' <<<"$reply"); do
    directory=$1
    ((leg == 1)) || directory=$1/leg.$leg
    mkdir -p "$directory" && echo "$id" >"$directory/queued"
    ((leg++ < $4)) || break
    reply=$(submit_one "$1" "$2" "$leg" "$id" 2>/dev/null) || break
  done
  return 0
}

# submit_array CONTROLS STEM FIRST LAST. The control directory of an element is CONTROLS/STEM and its index in four digits.
# The scheduler does not pad the index in the name of its log, so the element links to that.
submit_array() {
  # shellcheck disable=SC2016 # The element expands it.
  local control='%q$(printf %%04d $((%s - %d)))\nln -sf %q"$%s.txt" "$c/scheduler.txt"'
  # shellcheck disable=SC2059 # The format is the text above.
  cd "$1" && wrapper "$1/$2$(printf %04d "$3")" "$(printf "$control" "$1/$2" "$task_variable" "$first_task" "$1/$2" "$task_variable")" |
    call_qsub "$prefix$2" "$1/$2^array_index^.txt" "$(($3 + first_task))-$(($4 + first_task))" ''
}
