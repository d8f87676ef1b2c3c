# shellcheck shell=bash
# Unpacks an archive of jobs from standard input, and puts each in its place.

unpack() {
  (umask 077 && mkdir -p "$1/jobs" "$1/control" "$incoming") &&
    { [ -s "$1/since" ] || echo "$2" >"$1/since"; } &&
    tar -x -m --no-same-owner -f - -C "$incoming" && [ -e "$incoming/complete" ] &&
    # A file that several jobs have comes once, as links. Each job may write to its own, so it gets a copy.
    { [ ! -e "$incoming/linked" ] || { mv "$incoming" "$incoming.links" && cp -R --preserve=mode "$incoming.links" "$incoming"; }; }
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

# hurry AREA [TOKEN ID]... Puts jobs that came whole, and are here for the first time, in place with two commands in all.
hurry() {
  local area=$1 controls=() works=() i
  shift
  # Their logs are linked by relative paths.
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

# join PARTS FILE. The directory of the parts is named after the digest of the whole.
join() {
  local digest hash=(sha256sum)
  # Several times as fast, where the processor has instructions for it.
  ! openssl dgst -sha256 </dev/null >/dev/null 2>&1 || hash=(openssl dgst -sha256 -r)
  digest=$(set -o pipefail && cat "$1"/[0-9]* | tee "$2" | "${hash[@]}") || return
  [[ $digest == "${1##*/}"* ]] || { rm -rf "$1"; echo "${2##*/} was damaged on the way"; return 1; }
  case $(head -c 4 "$2" | tr -d '\0') in '#!'* | $'\177'ELF) chmod +x "$2" ;; esac
}

# inherit OLD NEW. Copies another job's working directory, with its times, but for its logs and what is there already.
inherit() (
  set -o pipefail
  [ ! -L "${1%/.}" ] && tar -c -f - -C "$1" --anchored --exclude=./stdout.txt --exclude=./stderr.txt . |
    tar -x --no-same-owner --skip-old-files -f - -C "$2"
)

# place CONTROL WORK [FROM TO]...
place() {
  local control=$1 work=$2 notes=$incoming/control/${1##*/} new=$incoming/jobs/${2##*/} log
  shift 2
  mkdir -p "$new" "$control" || return
  while [ $# -gt 0 ]; do
    mkdir -p "$(dirname "$new/$2")" || return
    if [[ $1 == "${control%/*}"/*/parts/* ]]; then
      join "$1" "$new/$2"
    elif [ "$2" = . ]; then
      inherit "$1" "$new"
    else
      cp -RHT -- "$1" "$new/$2" && (cd "$new" && find "./$2" -type f -exec sha256sum {} + >>"$notes/inputs.sha256")
    fi || return
    shift 2
  done
  # The logs live in the control directory, out of reach of "rm *". The links show them where users look.
  for log in stdout.txt stderr.txt; do
    : >>"$control/$log" && ln -sfn "$control/$log" "$new/$log" || return
  done
  [ ! -e "$notes/inputs.sha256" ] || mv -f "$notes/inputs.sha256" "$control/" || return
  # A rename never replaces a directory that has something in it, so a late worker cannot write over a running job.
  mv -f "$notes/batch.sh" "$control/batch.sh" && { mv -T "$new" "$work" || [ -d "$work" ]; } && { rm -rf "$control/parts" || true; }
}

# remembers AREA TIME
remembers() {
  local since
  read -r since 2>/dev/null <"$1/since" && [ "$since" -le "$2" ]
}

# stage BACKUP_TIME|- CONTROL WORK [FROM TO]...
stage() {
  local backup=$1 claim output i
  shift
  if read -r claim 2>/dev/null <"$1/claim"; then
    rm -rf "$1/parts"
    say claimed "$claim"
    return
  elif [ "$backup" != - ] && ! remembers "${1%/control/*}" "$backup"; then
    say untraceable ''
    return
  elif [ -d "$2" ]; then
    say staged ''
    return
  fi
  for ((i = 3; i < $#; i += 2)); do
    [ -r "${!i}" ] || { say no-input "${!i}"; return; }
  done
  if output=$(LC_ALL=C place "$@" 2>&1); then
    say staged ''
  elif [ $# -gt 2 ] && [[ $output != *"No space left"* && $output != *"quota exceeded"* && $output != *"damaged on the way"* ]]; then
    say no-input "${output:0:1000}"
  else
    say failed "${output:0:1000}"
  fi
}
