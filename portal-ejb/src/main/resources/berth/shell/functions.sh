# shellcheck shell=bash
# Sent before every script. A reply is a row of fields, each ended by a NUL.

say() { printf '%s\0' "$@"; }

# Runs a command, and says its exit status and all that it printed.
attempt() {
  local output
  output=$("$@" 2>&1)
  say "$?" "$output"
}
