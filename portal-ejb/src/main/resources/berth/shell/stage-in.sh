# shellcheck shell=bash
# Unpacks an archive of jobs from standard input, and puts each in its place.

unpack() {
  (umask 077 && mkdir -p "$1/jobs" "$1/control" "$incoming") &&
    { [ -s "$1/since" ] || echo "$2" >"$1/since"; } &&
    tar -x -m --no-same-owner -f - -C "$incoming" && [ -e "$incoming/complete" ]
}

# receive AREA NOW. The file "since" says from when the area has been in use without a break.
receive() {
  incoming=$1/incoming/$$-$RANDOM$RANDOM
  trap 'rm -rf "$incoming"' EXIT
  local output status
  output=$(unpack "$@" 2>&1)
  status=$?
  cat >/dev/null
  say "$status" "${output:0:1000}"
  [ "$status" = 0 ] || exit
}

# place NEW CONTROL WORK [FROM TO]...
place() {
  local new=$1 control=$2 work=$3 log
  shift 3
  mkdir -p "$new/work" "$control" || return
  while [ $# -gt 0 ]; do
    mkdir -p "$(dirname "$new/work/$2")" && cp -RHT -- "$1" "$new/work/$2" || return
    shift 2
  done
  # The logs live in the control directory, out of reach of "rm *". The links show them where users look.
  for log in stdout.txt stderr.txt; do
    : >>"$control/$log" && ln -s "$control/$log" "$new/work/$log" || return
  done
  # A rename never replaces a directory that has something in it, so a late worker cannot write over a running job.
  mv -f "$new/batch.sh" "$control/batch.sh" && { mv -T "$new/work" "$work" || [ -d "$work" ]; }
}

# remembers AREA TIME
remembers() {
  local since
  read -r since 2>/dev/null <"$1/since" && [ "$since" -le "$2" ]
}

# stage BACKUP_TIME|- TOKEN CONTROL WORK [FROM TO]...
stage() {
  local backup=$1 claim output i
  shift
  if read -r claim 2>/dev/null <"$2/claim"; then
    say claimed "$claim"
    return
  elif [ "$backup" != - ] && ! remembers "${2%/control/*}" "$backup"; then
    say untraceable ''
    return
  elif [ -d "$3" ]; then
    say staged ''
    return
  fi
  for ((i = 4; i < $#; i += 2)); do
    [ -r "${!i}" ] || { say no-input "${!i}"; return; }
  done
  if output=$(LC_ALL=C place "$incoming/$1" "${@:2}" 2>&1); then
    say staged ''
  elif [ $# -gt 3 ] && [[ $output != *"No space left"* && $output != *"quota exceeded"* ]]; then
    say no-input "${output:0:1000}"
  else
    say failed "${output:0:1000}"
  fi
}
