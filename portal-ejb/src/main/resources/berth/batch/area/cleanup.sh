# shellcheck shell=bash
# Lists what is in the working directory of a job that is done, and removes it.

# Names are bytes here. In a UTF-8 locale, "read" can take the NUL after a Latin-1 name for a part of it.
export LC_ALL=C

# inventory CONTROL WORK MOST. Says when the job started, and then each file's name, size, time and ctime.
inventory() {
  say "$(stat -c %.9Y -- "$1/claim")"
  [ -L "$2" ] || ! cd "$2" || find . -xdev -type f -printf '%P\0%s %T@ %C@\0' | head -z -n $((2 * $3))
  say ''
} 2>/dev/null

make_writable() { find "$1" -xdev -type d ! -perm -u=rwx -exec chmod u+rwx {} ';'; }

# remove CONTROL WORK. The claim and the exit code stay. A link in the place of WORK is not followed.
remove() {
  [ -L "$2" ] || [ ! -d "$2" ] || make_writable "$2"
  [ ! -L "$1/scheduler.txt" ] || [ "$(dirname "$(readlink "$1/scheduler.txt")")" != "${1%/*}" ] || rm -f -- "$(readlink "$1/scheduler.txt")"
  rm -rf --one-file-system -- "$2" && rm -rf -- "$1"/{parts,inputs.sha256,linked-inputs,batch.sh,session,peak,scheduler.txt} &&
    rm -rf -- "$1"/{,leg.*/}{start,functions,program,berth-container,send-signal,signalled,stdout.txt,stderr.txt,exit.new,alias,times,claim.??????}
}

# discard CONTROL WORK. For a sealed attempt. A later attempt in the same directory has linked its own logs there.
# The directory goes by one rename, so that such an attempt never finds a part of it.
discard() {
  [ ! "$2/stdout.txt" -ef "$1/stdout.txt" ] || mv -T "$2" "$1/discarded"
  remove "$1" "$1/discarded"
} 2>/dev/null

# A file may be removed if "by_name" has its name with its digest, or if "renamed" has its digest.
declare -A size_of=() by_name=() renamed=() sizes=()
stored=()

# stored_copy NAME SIZE DIGEST. Declares that the portal has this file.
stored_copy() { stored+=("$@"); }

list_files() { find . -xdev -type f -printf '%s\0%p\0'; }

# index_copies CONTROL. A copy that the working directory does not have under the same name was renamed on its way to the portal.
index_copies() {
  local i name line size
  while read -r -d '' size && IFS='' read -r -d '' name; do size_of["$name"]=$size; done < <(list_files)
  for ((i = 0; i < ${#stored[@]}; i += 3)); do
    find_name "${stored[i]}"
    if [ "${size_of["./$name"]-}" = "${stored[i + 1]}" ]; then
      by_name["./$name"]+=" ${stored[i + 2]}"
    elif [ "${stored[i + 1]}" != 0 ]; then
      renamed[${stored[i + 2]}]=yes sizes[${stored[i + 1]}]=yes
    fi
  done
  [ ! -f "$1/inputs.sha256" ] || while IFS='' read -r line; do
    [ -z "${line:66}" ] || by_name["${line:66}"]+=" ${line:0:64}"
  done <"$1/inputs.sha256"
}

# has_copy FILE SIZE
has_copy() {
  local digest
  [ -n "${by_name["$1"]-}${sizes[$2]-}" ] && digest=$(sha256sum <"$1") || return
  digest=${digest:0:64}
  [[ ${by_name["$1"]-} == *"$digest"* || -n ${renamed[$digest]-} ]]
}

# has_log_copy CONTROL LOG
has_log_copy() {
  local digest
  [ -s "$1/$2" ] || return 0
  digest=$(sha256sum <"$1/$2") && [[ " ${stored[*]} " == *" $2 $(stat -c %s -- "$1/$2") ${digest:0:64} "* ]]
}

# remove_copies CONTROL WORK. Removes the files that were declared with "stored_copy" and the unchanged inputs, and prints how many others stay.
remove_copies() {
  local size file left=0 marks log
  if [ ! -L "$2" ] && [ -d "$2" ]; then
    make_writable "$2" && cd "$2" || return
    index_copies "$1"
    while read -r -d '' size && IFS='' read -r -d '' file; do
      ! has_copy "$file" "$size" 2>/dev/null || printf '%s\0' "$file"
    done < <(list_files) | xargs -0 -r rm -f -- || return
    # The count is a walk of its own, since only a walk that succeeds shows that nothing is left.
    marks=$(find . -xdev -type f -printf .) && cd / || return
    left=${#marks}
  fi
  [ "$left" != 0 ] || rm -rf --one-file-system -- "$2" || return
  for log in stdout.txt stderr.txt; do has_log_copy "$1" "$log" 2>/dev/null || left=$((left + 1)); done
  [ "$left" != 0 ] || remove "$@" || return
  echo "$left"
}
