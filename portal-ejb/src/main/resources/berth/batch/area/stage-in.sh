# shellcheck shell=bash
# Unpacks an archive of jobs from standard input, and puts each in its place.

unpack() {
  (umask 077 && mkdir -p "$1/jobs" "$1/control" "$incoming") &&
    { [ -s "$1/since" ] || echo "$2" >"$1/since"; } &&
    tar -x --warning=no-timestamp --no-same-owner -f - -C "$incoming" && [ -e "$incoming/complete" ] &&
    # A file that several jobs have arrives once, with hard links. Each job may write to it, so each gets a copy.
    { [ ! -e "$incoming/linked" ] || { mv "$incoming" "$incoming.links" && cp -R --preserve=mode,timestamps "$incoming.links" "$incoming"; }; }
}

# receive AREA NOW. The file "since" says from when the area has been in use without a break.
receive() {
  incoming=$1/incoming/$$-$RANDOM$RANDOM
  trap 'rm -rf "$incoming" "$incoming.links"' EXIT
  local output status
  output=$(unpack "$@" 2>&1)
  status=$?
  cat >/dev/null
  say "$status" "${output:0:1000}"
  [ "$status" = 0 ] || exit
}

# place_new_jobs AREA [TOKEN ID]... Moves self-contained jobs that are here for the first time into place, with two
# commands for all of them.
place_new_jobs() {
  local area=$1 controls=() works=() i
  shift
  # The jobs' logs are linked by relative paths, which a linked directory would break.
  [ ! -L "$area/jobs" ] && [ ! -L "$area/control" ] || return
  while [ $# -gt 0 ]; do
    [ -e "$area/control/$1" ] || [ -e "$area/jobs/$2" ] || { controls+=("$incoming/control/$1"); works+=("$incoming/jobs/$2"); }
    shift 2
  done
  printf '%s\0' "${controls[@]}" | xargs -0 mv -t "$area/control"
  for i in "${!controls[@]}"; do
    [ -e "${controls[i]}" ] || printf '%s\0' "${works[i]}"
  done | xargs -0 mv -t "$area/jobs"
} 2>/dev/null

# is_sent_ahead PATH CONTROL. Succeeds for a large input that LargeInputs.java has stored in a control directory.
is_sent_ahead() { [[ $1 == "${2%/*}"/*/parts/* ]]; }

# place_large SENT FILE CONTROL. FILE is there, empty, with its mode and time.
# SENT itself is used only once, and only by the job that holds it, since each job may write to its inputs.
place_large() {
  local whole=$incoming/large
  { [[ $1 == "$3"/* && $(stat -c %h -- "$1") = 1 ]] && ln -f -- "$1" "$whole" 2>/dev/null || cp -- "$1" "$whole"; } &&
    chmod --reference="$2" "$whole" && touch -m -r "$2" "$whole" && mv -fT "$whole" "$2" && return
  echo "${2##*/} must be sent again"
  return 1
}

# copy_tree -H|-L FROM TO. With no umask the copy has the same modes. --preserve=mode fails between file systems whose ACLs differ.
copy_tree() (
  umask 0
  cp -RT "$1" --preserve=timestamps -- "$2" "$3" && find "$3" -type d ! -perm -u=w -exec chmod u+w {} +
)

# fix_links FROM COPY JOBS input|continued. Makes the links in a copied directory independent of the original.
# A link within FROM points into the copy. One that leads out becomes the data, unless it is meant to be shared:
# an input's absolute link to a directory, or any link of a continued job. Nothing is shared with JOBS, which is cleaned.
fix_links() {
  local root jobs name text link real
  root=$(realpath -e -- "$1") && jobs=$(realpath -m -- "$3") || return
  while IFS='' read -r -d '' name && IFS='' read -r -d '' text; do
    link=$2/$name
    [ -L "$link" ] || continue
    if [ "$4" = input ] && [ ! -e "$root/$name" ]; then
      echo "$1/$name is a link to $text, which does not exist"
      return 1
    fi
    [[ $text == /* || $text == *..* ]] || continue
    real=$(realpath -m -- "$root/$name") || return
    if [[ $real/ == "$root"/* ]]; then
      real=$(realpath -m -s --relative-to="$(dirname -- "$root/$name")" -- "$real") && ln -sfT -- "$real" "$link"
    elif [[ $real/ != "$jobs"/* && ($4 == continued || $text == /* && -d $real) || ! -e $real ]]; then
      [[ $text == /* && $text != "$3"/* && $text != "$jobs"/* ]] || ln -sfT -- "$real" "$link"
    elif [[ $root/ == "${real%/}"/* ]]; then
      echo "$1/$name is a link to a directory that holds it"
      false
    else
      rm -- "$link" && copy_tree -L "$real" "$link"
    fi || return
  done < <(find "$root" -type l -printf '%P\0%l\0')
}

# inherit OLD NEW. Copies another job's working directory, with its modes and times, but for its logs and what is there already.
inherit() (
  set -o pipefail
  [ ! -L "${1%/.}" ] && tar -c -f - --format=posix -C "$1" --anchored --exclude=./stdout.txt --exclude=./stderr.txt . |
    tar -x -p --warning=no-timestamp --no-same-owner --skip-old-files -f - -C "$2"
)

# note_digests NEW NAME FILE. Records the inputs' digests, which later show which of them the job left unchanged.
note_digests() (
  cd "$1" && find "$2" -type f -exec sha256sum {} + >>"$3"
)

# link_input FROM NEW NAME LIST. LIST keeps the names of the links, so that no output reports them as leading out.
link_input() { ln -sT -- "$1" "$2/$3" && printf '%s\n' "./$3" >>"$4"; }

# place CONTROL WORK [FROM TO]... A TO that starts with /link/ is linked.
place() {
  local control=$1 work=$2 notes=$incoming/control/${1##*/} new=$incoming/jobs/${2##*/} log
  shift 2
  mkdir -p "$new" "$control" || return
  while [ $# -gt 0 ]; do
    mkdir -p "$(dirname "$new/${2#/link/}")" || return
    if [[ $2 == /link/* ]]; then
      link_input "$1" "$new" "${2#/link/}" "$control/linked-inputs"
    elif is_sent_ahead "$1" "$control"; then
      place_large "$1" "$new/$2" "$control"
    elif [ "$2" = . ]; then
      inherit "$1" "$new" && fix_links "$1" "$new" "${work%/*}" continued && note_digests "$new" . "$notes/inputs.sha256"
    else
      copy_tree -H "$1" "$new/$2" && fix_links "$1" "$new/$2" "${work%/*}" input && note_digests "$new" "./$2" "$notes/inputs.sha256"
    fi || return
    shift 2
  done
  # The logs live in the control directory, out of reach of "rm *". The links show them where users look.
  for log in stdout.txt stderr.txt; do
    : >>"$control/$log" && ln -sfn "$control/$log" "$new/$log" || return
  done
  [ ! -e "$notes/inputs.sha256" ] || mv -f "$notes/inputs.sha256" "$control/" || return
  # A rename never replaces a directory that is not empty, so a late worker cannot overwrite a running job.
  mv -f "$notes/batch.sh" "$control/batch.sh" && { mv -T "$new" "$work" || [ -d "$work" ]; } && { rm -rf "$control/parts" || true; }
}

# place_restart CONTROL WORK. Gives a job's next attempt its control directory, and keeps the files of the last one.
place_restart() {
  local log
  mkdir -p "$1" || return
  for log in stdout.txt stderr.txt; do
    : >>"$1/$log" || return
    # The job may have made its directory read-only, and it runs without the links too.
    ln -sfT "$1/$log" "$2/$log" 2>/dev/null
  done
  # The script comes last, since it marks the attempt as staged.
  mv -f "$incoming/control/${1##*/}/batch.sh" "$1/batch.sh" && { rm -rf "$1/parts" || true; }
}

# in_use_since AREA TIME. Succeeds if the area still has the claims of all jobs since that time.
in_use_since() {
  local since
  read -r since 2>/dev/null <"$1/since" && [ "$since" -le "$2" ]
}

# stage BACKUP_TIME|- CONTROL WORK [FROM TO]...
# shellcheck disable=SC2154 # StageIn.java sets "work_in" for each call.
stage() {
  local backup=$1 claim output i
  shift
  if read -r claim 2>/dev/null <"$1/claim"; then
    rm -rf "$1/parts"
    say claimed "$claim"
    return
  elif [ "$backup" != - ] && ! in_use_since "${1%/control/*}" "$backup"; then
    say untraceable ''
    return
  elif [ -n "$work_in" ] && ! { [ -d "$work_in" ] && [ -x "$work_in" ]; }; then
    say no-work-in "$work_in"
    return
  elif [ -d "$2" ] && [ -e "$1/batch.sh" ]; then
    say staged ''
    return
  elif [ -d "$2" ]; then
    if output=$(place_restart "$1" "$2" 2>&1); then say staged ''; else say failed "${output:0:1000}"; fi
    return
  fi
  for ((i = 3; i < $#; i += 2)); do
    [ -r "${!i}" ] || is_sent_ahead "${!i}" "$1" || { say no-input "${!i}"; return; }
  done
  if output=$(LC_ALL=C place "$@" 2>&1); then
    say staged ''
  elif [ $# -gt 2 ] && [[ $output != *"No space left"* && $output != *"quota exceeded"* && $output != *"must be sent again"* ]]; then
    say no-input "${output:0:1000}"
  else
    say failed "${output:0:1000}"
  fi
}
