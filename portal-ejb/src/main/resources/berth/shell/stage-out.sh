# shellcheck shell=bash
# Finds a job's outputs, says what it found, and sends them as an archive.

shopt -s nullglob globstar
files=() missing='' work=''

# enter CONTROL WORK. The job may have removed its working directory, or put a link in its place.
enter() {
  control=$1
  [ ! -L "$2" ] && cd -P "$2" 2>/dev/null && work=$PWD
}

require() {
  case $1 in stdout.txt | stderr.txt) return ;; esac
  [ -n "$work" ] && [ -e "./$1" ] && return
  missing=yes
  say missing "$1"
}

# Gives up if an output is missing.
insist() { [ -z "$missing" ] || { say incomplete; exit; }; }

is_log() { [ "$1" -ef "$control/stdout.txt" ] || [ "$1" -ef "$control/stderr.txt" ]; }

# Links are followed only as far as the working directory reaches.
is_inside() {
  local real
  real=$(realpath -e -- "$1" 2>/dev/null) && [[ $real/ == "$work"/* ]] && return
  is_log "$1" && return
  say outside "${1#./}"
  return 1
}

# each NAME pattern|literal ACTION ARGUMENT. Calls ACTION ARGUMENT MATCH for all that NAME matches.
each() {
  [ -n "$work" ] || return
  local IFS='' match matches=("./$1")
  # shellcheck disable=SC2206 # Expanding the variable matches file names, and runs nothing.
  [ "$2" = literal ] || [ -e "./$1" ] || matches=(./${1//\\/\\\\})
  for match in "${matches[@]}"; do
    [ "$match" != ./. ] || match=.
    [ -e "$match" ] || continue
    if [[ ${match#./} != */* && ! -L $match ]] || is_inside "$match"; then "$3" "$4" "$match"; fi
  done
}

# list INDEX MATCH
list() {
  local file
  if [ -f "$2" ]; then
    found "$1" "$2" "$2"
  elif [ -d "$2" ]; then
    while IFS='' read -r -d '' file; do
      if [ ! -L "$file" ] || is_inside "$file"; then found "$1" "$2" "$file"; fi
    done < <(find -H "$2" -xtype f -print0)
  fi
}

found() {
  case $3 in ./stdout.txt | ./stderr.txt) is_log "$3" && { say log "$1" "$2" "$3"; return; } ;; esac
  files+=("$3")
  say file "$1" "$2" "$3"
}

# copy_as TARGET MATCH
copy_as() {
  local output
  output=$({ mkdir -p -- "$(dirname -- "$1")" && cp -RHT -- "$2" "$1"; } 2>&1) || say undelivered "${2#./}" "${output:0:1000}"
}

copy_into() { copy_as "$1/${2##*/}" "$2"; }

# keep_small ARRAY DIRECTORY LARGEST. Takes the larger files out of the array, and says where they are.
keep_small() {
  local -n names=$1
  local small=() facts name
  while IFS='' read -r -d '' facts && IFS='' read -r -d '' name; do
    if [ "${facts%% *}" -gt "$3" ]; then say large "$name" "$2/$name" "$facts"; else small+=("$name"); fi
  done < <([ ${#names[@]} = 0 ] || { cd "$2" && printf '%s\0' "${names[@]}" | xargs -0 stat -L --printf '%s %Y\0%n\0' --; } 2>/dev/null)
  names=("${small[@]}")
}

# send LARGEST
send() {
  local log logs=() trouble
  for log in stdout.txt stderr.txt; do
    [ -L "$control/$log" ] || [ ! -f "$control/$log" ] || logs+=("$log")
  done
  keep_small logs "$control" "$1"
  keep_small files "$work" "$1"
  [ ! -f "$control/inputs.sha256" ] || say sums "$(head -c 4000000 "$control/inputs.sha256")"
  # If the control directory has been purged, tar still needs somewhere to start from.
  [ -d "$control" ] || control=/
  say archive
  {
    trouble=$({ [ ${#files[@]} = 0 ] || printf '%s\0' "${files[@]}"; } |
      LC_ALL=C tar -c -f - -b 1 --format=gnu --dereference --hard-dereference --no-recursion --ignore-failed-read \
        -C "$control" "${logs[@]}" -C "${work:-$control}" --null -T - 2>&1 >&3)
  } 3>&1
  # tar fills up with zeros a file that it cannot read to its end.
  if [[ $trouble == *': File shrank by '* || $trouble == *'Read error at byte '* ]]; then say torn; else say sent; fi
}
