# shellcheck shell=bash
# Receives a large input file. Each transfer writes a file of its own, in a directory that holds only copies of that input.

size_of() { stat -c %s -- "$1" 2>/dev/null || echo 0; }

# take_over FILE SIZE. Gives FILE the longest start that earlier transfers left, and prints its length.
take_over() {
  local old longest=''
  for old in "${1%/*}"/*; do
    [ "$(size_of "$old")" -le "$(size_of "$longest")" ] || longest=$old
  done
  if [[ $longest = *.stopped || $(size_of "$longest") = "$2" ]]; then
    mv -- "$longest" "$1"
  elif [ -n "$longest" ]; then
    # Its transfer may only hang, and write to it again later.
    cp -- "$longest" "$1"
  fi >/dev/null 2>&1
  for old in "${1%/*}"/*; do
    [ "$old" = "$1" ] || rm -f -- "$old" 2>/dev/null
  done
  size_of "$1"
}

# take_part FILE OFFSET END. Appends standard input to the OFFSET bytes of FILE, and prints the digest of what it read.
take_part() {
  if ! (umask 077 && mkdir -p "${1%/*}") || [ "$(size_of "$1")" != "$2" ]; then
    cat >/dev/null
    echo "the transfer could not go on in ${1%/*}"
    return 1
  fi
  local received
  received=$(tee -a -- "$1" | digest)
  if [ "$(size_of "$1")" != "$3" ]; then
    mv -f -- "$1" "$1.stopped"
    return 1
  fi
  echo "$received"
}
