# shellcheck shell=bash disable=SC2154 # The caller sets the patterns "limit" and "passing".
# Submits a batch of jobs, and spares the controller those whose answer is already known.

shopt -s nocasematch
declare -A held
down=''

# submit CONTROL WORK
submit() {
  local line route=- output status
  while read -r line && [[ $line == '#'* ]]; do
    case $line in *--partition=* | *--account=* | *--qos=*) route+=$line ;; esac
  done 2>/dev/null <"$1/batch.sh"
  if [ -n "$down${held[$route]-}" ]; then
    say untried "${down:-${held[$route]}}"
    return
  fi
  output=$({ cd "$2" && sbatch --parsable --output="$1/stdout.txt" --error="$1/stderr.txt" "$1/batch.sh"; } 2>&1)
  status=$?
  say "$status" "$output"
  if [[ $status != 0 && $output =~ $limit ]]; then
    held[$route]=$output
  elif [[ $status != 0 && $output =~ $passing ]]; then
    down=$output
  fi
}
