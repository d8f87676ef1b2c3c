# shellcheck shell=bash
# Finds a job's outputs, says what it found, and sends them as an archive.

shopt -s nullglob globstar dotglob
files=() missing='' work='' too_many=''
# The tests of "find" for a file that was changed since the job started, and for one that was changed after it ended.
new=(-true) too_new=(-false)
declare -A listed=()

# enter CONTROL WORK MOST_FILES JOBS. The job may have removed its working directory, or put a link in its place.
enter() {
  control=$1 most=$3
  # shellcheck disable=SC2034 # copy-out.sh reads it.
  area=$(realpath -m -- "$4")
  [ ! -L "$2" ] && cd -P "$2" 2>/dev/null && work=$PWD
}

# only_new_files CLAIM_DIRECTORY. In a user's own directory only the job's files count.
# A copy may keep an old mtime, so they are known by their ctime.
only_new_files() {
  local started ended
  read -r started 2>/dev/null <"$control/started" || { work=''; return; }
  new=(-newerct "@$started.999999999")
  ! ended=$(stat -c %Y -- "$1/exit" 2>/dev/null) || too_new=(-type f -newerct "@$((ended + 30))")
}

has_new() { [ "${new[0]}" = -true ] || [ -n "$(find -H "$1" "${new[@]}" -print -quit 2>/dev/null)" ]; }

is_linked_input() { grep -qsxF -- "$1" "$control/linked-inputs"; }

require() {
  local name
  case $1 in stdout.txt | stderr.txt) return ;; esac
  [ -n "$work" ] && find_name "$1" && [ -e "./$name" ] && has_new "./$name" && return
  missing=yes
  say missing "$1"
}

# Ends the reply if an output is missing.
abort_if_missing() { [ -z "$missing" ] || { say incomplete; exit; }; }

is_log() { [ "$1" -ef "$control/stdout.txt" ] || [ "$1" -ef "$control/stderr.txt" ]; }

is_readable_directory() {
  [ -r "$1" ] && [ -x "$1" ] && return
  say skipped unreadable "$1"
  return 1
}

# A pattern finds nothing in a directory that cannot be read, so such directories on its path are reported.
check_directories_of() {
  local IFS='' pattern=$1 directory
  while [[ $pattern == */* ]]; do
    pattern=${pattern%/*}
    # shellcheck disable=SC2231 # The variable is a pattern.
    for directory in ./$pattern/; do [ ! -d "$directory" ] || is_readable_directory "${directory%/}"; done
  done
}

# each NAME pattern|literal ACTION. Calls ACTION KIND PATH for each file, directory and link to the outside in all that NAME matches.
# The action finds what NAME matched in "match".
each() {
  [ -n "$work" ] || return
  local IFS='' name match matches action=$3
  find_name "$1"
  matches=("./$name")
  # A file whose name is the pattern itself, as "touch *.dat" can leave one, counts beside those that match.
  if [ "$2" = pattern ]; then
    check_directories_of "${1//\\/\\\\}"
    # shellcheck disable=SC2206 # Expanding the variable matches file names, and runs nothing.
    matches+=(./${1//\\/\\\\})
  fi
  # In a UTF-8 locale, "read" can take the NUL after a Latin-1 name for a part of it.
  local LC_ALL=C
  for match in "${matches[@]}"; do
    match=${match%/}
    [ "$match" != ./. ] || match=.
    # Before bash 5.2, ".*" matches these two.
    [[ $match != */. && $match != */.. ]] || continue
    if [[ ${match#./} == */* && -e $match || -L $match ]]; then
      follow "$match"
    elif [ -e "$match" ]; then
      visit "$match"
    fi
  done
}

# follow PATH [DIRECTORY]... Links are followed only within the working directory. The directories hold the links that led here.
follow() {
  local path=$1 real holder
  shift
  if ! real=$(realpath -e -- "$path" 2>/dev/null); then
    ! has_new "$path" || say skipped dead-link "$path"
  elif [[ $real/ != "$work"/* ]] && ! is_log "$path"; then
    is_linked_input "$path" || [ -z "$(find -H "$path" -maxdepth 0 "${new[@]}")" ] || "$action" outside "$path" "$real"
  elif [ -L "$path" ] && [ -d "$path" ]; then
    set -- "$@" "$(realpath -e -- "${path%/*}")"
    for holder; do
      [[ $holder/ != "$real"/* ]] || { say skipped link-loop "$path"; return; }
    done
    visit "$path" "$@"
  else
    visit "$path" "$@"
  fi
}

# visit PATH [DIRECTORY]...
visit() {
  local top=$1 entry path
  shift
  [ "${new[0]}" != -true ] || [ ! -f "$top" ] || { "$action" file "$top"; return; }
  while IFS='' read -r -d '' entry; do
    path=${entry:1}
    case $entry in
      f*) "$action" file "$path" ;;
      '!'*) say skipped changed-later "$path" ;;
      d*) ! is_readable_directory "$path" || "$action" directory "$path" ;;
      l*) follow "$path" "$@" ;;
      *) say skipped special "$path" ;;
    esac
  done < <(find -H "$top" "${too_new[@]}" -printf '!%p\0' -o \( -type l -o -type d -o "${new[@]}" \) -printf '%y%p\0' 2>/dev/null)
}

# The action for an output that goes to the portal. "output" is its index.
list() {
  case $1 in
    outside) say skipped outside "$2" ;;
    file) found "$2" ;;
  esac
}

# shellcheck disable=SC2154 # StageOut.java sets "output".
found() {
  case $1 in ./stdout.txt | ./stderr.txt) is_log "$1" && { say log "$output" "$match" "$1"; return; } ;; esac
  if [ -z "${listed["$1"]-}" ]; then
    if [ ${#files[@]} -ge "$most" ]; then
      [ -n "$too_many" ] || say too-many
      too_many=yes
      return
    fi
    listed["$1"]=yes
    files+=("$1")
  fi
  say file "$output" "$match" "$1"
}

# describe_files ARRAY DIRECTORY LARGEST. Says each file's size, mode and time. It takes the larger ones out of the array, and says where they are.
describe_files() {
  local -n names=$1
  local LC_ALL=C small=() facts name
  while IFS='' read -r -d '' facts && IFS='' read -r -d '' name; do
    if [ "${facts%% *}" -le "$3" ]; then
      say small "$name" "$facts"
      small+=("$name")
    elif [ -r "$2/$name" ]; then
      say large "$name" "$facts" "$2/$name"
    fi
  done < <([ ${#names[@]} = 0 ] || { cd "$2" && printf '%s\0' "${names[@]}" | LC_ALL=C xargs -0 stat -L --printf '%s %a %.9Y\0%n\0' --; } 2>/dev/null)
  names=("${small[@]}")
}

# send LARGEST
send() {
  local log logs=() trouble
  for log in stdout.txt stderr.txt; do
    [ -L "$control/$log" ] || [ ! -f "$control/$log" ] || logs+=("$log")
  done
  describe_files logs "$control" "$1"
  describe_files files "$work" "$1"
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
