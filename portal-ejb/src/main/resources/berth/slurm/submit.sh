# shellcheck shell=bash disable=SC2154 # The caller sets the patterns "limit" and "transient", and try_sbatch its results.
# Submits a batch of jobs. After a submit limit or a transient failure, it skips the jobs that would get the same
# answer.

shopt -s nocasematch
declare -A held
down=''

# submit_script CONTROL WORK DIRECTIVES [LEG [AFTER_ID]]
submit_script() {
  cd "$2" && sbatch_for "$3" --parsable --output="$1/stdout.txt" --error="$1/stderr.txt" \
    ${5:+--dependency="afterany:$5,singleton"} "$1/batch.sh" ${4:+"$4"}
}

# queue_later_legs CONTROL WORK DIRECTIVES LEG LEGS. Notes the id of LEG from "output", and queues the legs after it.
# Berth submits a leg that is refused here when its turn has come.
queue_later_legs() {
  local leg=$4 id directory reply=$output
  while id=$(grep -m 1 -E '^[0-9]+(;\S+)?$' <<<"$reply"); do
    id=${id%;*} directory=$1
    ((leg == 1)) || directory=$1/leg.$leg
    mkdir -p "$directory" && echo "$id" >"$directory/queued"
    ((leg++ < $5)) && reply=$(submit_script "$1" "$2" "$3" "$leg" "$id") || return
  done
} 2>/dev/null

# submit CONTROL WORK [LEG LEGS]
submit() {
  local line route=- output status
  while read -r line && [[ $line == '#'* ]]; do
    case $line in *--partition=* | *--account=* | *--qos=*) route+=$line ;; esac
  done 2>/dev/null <"$1/batch.sh"
  if [ -n "$down${held[$route]-}" ]; then
    say untried "${down:-${held[$route]}}"
    return
  fi
  try_sbatch submit_script "$1" "$2" "$route" "${3-}"
  [[ $status != 0 || -z ${3-} ]] || queue_later_legs "$1" "$2" "$route" "$3" "$4"
  say "$status" "$output"
  if [[ $status != 0 && $output =~ $limit ]]; then
    held[$route]=$output
  elif [[ $status != 0 && $output =~ $transient ]]; then
    down=$output
  fi
}
