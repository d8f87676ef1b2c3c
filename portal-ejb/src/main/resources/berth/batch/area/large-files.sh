# shellcheck shell=bash
# Sends a large output file from any offset.

# rest_of FILE OFFSET LENGTH
rest_of() { tail -c "+$(($2 + 1))" -- "$1" | head -c "$3"; }

# digest_of FILE SIZE
digest_of() { say "$(head -c "$2" -- "$1" | digest)"; }
