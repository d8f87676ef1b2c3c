# shellcheck shell=bash
# Reads and seals control directories.

# trace CONTROL [gone]. Starts no process for a job that is still queued or running.
trace() {
  local claim='' exit='' signal='' stderr=''
  read -r claim <"$1/claim"
  read -r exit <"$1/exit"
  [ ! -e "$1/signal" ] || signal=yes
  if [ -n "$exit${2-}" ]; then
    stderr=$(head -c 100 "$1/alias"
      tail -c 1000000 "$1/stderr.txt" | grep -aE 'CANCELLED AT|oom.kill|exceeded memory limit' | tail -n 100 | cut -c 1-400
      tail -c 100000 "$1/stderr.txt" | grep -a '^srun: error: ' | tail -n 5 | cut -c 1-400)
  fi
  say "$claim" "$exit" "$signal" "$stderr"
} 2>/dev/null

# noted CONTROL. Says the job's seconds and CPU times, and its peak memory in KiB.
noted() {
  local times='' peak=''
  read -r -d '' -n 200 times <"$1/times"
  read -r -n 20 peak <"$1/peak"
  say "$times" "$peak"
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
  rm -rf --one-file-system -- "$2" && rm -rf -- "$1"/{parts,inputs.sha256,batch.sh,program,stdout.txt,stderr.txt,exit.new,alias,times,peak,claim.??????}
}

# locate CONTROL WORK NAME. Sets "file". Links are followed only within the working directory, and never in the place of a log.
locate() {
  case $3 in
    stdout.txt | stderr.txt) file=$1/$3 && [ ! -L "$file" ] ;;
    *) [ ! -L "$2" ] && cd -P "$2" && file=$(realpath -e -- "./$3") && [[ $file == "$PWD"/* ]] ;;
  esac && [ -f "$file" ]
} 2>/dev/null

# describe CONTROL WORK NAME. Says its name, size and time.
describe() {
  local file
  locate "$@" && file=$(stat -c '%s %Y' -- "$file") && say "$3" "$file"
}

# survey CONTROL WORK MOST
survey() {
  local log
  for log in stdout.txt stderr.txt; do describe "$1" "$2" "$log" || say "$log" '0 0'; done
  [ -L "$2" ] || ! cd "$2" ||
    find . -xdev -maxdepth 4 -type f ! -path ./stdout.txt ! -path ./stderr.txt -printf '%P\0%s %T@\0' | head -z -n $((2 * $3))
} 2>/dev/null

# part_of CONTROL WORK NAME OFFSET LENGTH
part_of() {
  local file
  locate "$1" "$2" "$3" && tail -c "+$(($4 + 1))" -- "$file" | head -c "$5"
}
