# shellcheck shell=bash
# Reads and seals control directories.

# trace CONTROL [gone]. Starts no process for a job that is still queued or running.
trace() {
  local claim='' exit='' signal='' stderr=''
  read -r claim <"$1/claim"
  read -r exit <"$1/exit"
  [ ! -e "$1/signal" ] || signal=yes
  if [ -n "$exit${2-}" ]; then
    stderr=$(tail -c 1000000 "$1/stderr.txt" | grep -aE 'CANCELLED AT|oom.kill|exceeded memory limit' | tail -n 100 | cut -c 1-400
      tail -c 100000 "$1/stderr.txt" | grep -a '^srun: error: ' | tail -n 5 | cut -c 1-400)
  fi
  say "$claim" "$exit" "$signal" "$stderr"
} 2>/dev/null

# seal CONTROL WORD. Takes the claim with WORD unless a copy of the job has it, and prints the holder.
seal() {
  local mine
  if [ ! -e "$1/claim" ]; then
    (umask 077 && mkdir -p "$1") && mine=$(mktemp "$1/claim.XXXXXX") && echo "$2" >"$mine" || return
    ln "$mine" "$1/claim" 2>/dev/null
  fi
  cat "$1/claim"
}

# remove CONTROL WORK. The claim and the exit code stay. A link in the place of WORK is not followed.
remove() {
  [ -L "$2" ] || [ ! -d "$2" ] || find "$2" -xdev -type d ! -perm -u=rwx -exec chmod u+rwx {} ';'
  rm -rf --one-file-system -- "$2" && rm -f -- "$1"/{batch.sh,program,stdout.txt,stderr.txt,exit.new,claim.??????}
}

# A job can put a link in the place of a log, and that is not followed.
log_size() {
  if [ -f "$1" ] && [ ! -L "$1" ]; then say "$(stat -c %s "$1" || echo 0)"; else say 0; fi
}

# log_part FILE OFFSET LENGTH
log_part() {
  [ -L "$1" ] || tail -c "+$(($2 + 1))" "$1" | head -c "$3"
}
