#!/bin/bash
# Stands in front of the real qsub. Each order that the test leaves in ~/chaos is carried out by one call.
chaos=~/chaos
take() { mv "$chaos/$1" "$chaos/$1.$$" 2>/dev/null; }
real=$(PATH=${PATH//$chaos\/bin:/} type -P qsub)
[[ " $* " != *' berth-check '* ]] || exec "$real" "$@"

[ ! -e "$chaos/without-claim" ] || sed -i '/claim" -ef/d' "$(dirname "$(readlink stdout.txt)")/batch.sh"
if take late; then
  # The master times out, and takes the job all the same, long after.
  script=$(cat)
  (sleep 30 && "$real" "$@" <<<"$script" && touch "$chaos/late-copy.$$") </dev/null >/dev/null 2>&1 &
  echo 'error: failed receiving gdi request response for mid=1 (got syncron message receive timeout error).' >&2
  exit 1
fi
"$real" "$@" || exit
if take hold; then
  # The scheduler has the job, and the portal does not know. The working directory is named after the job.
  echo "${PWD##*/}" >"$chaos/held.new" && mv "$chaos/held.new" "$chaos/held"
  while [ -e "$chaos/held" ] && ((SECONDS < 60)); do sleep 0.1; done
elif take drop; then
  # Ends the SSH connection that this call came through.
  pid=$$
  until [[ $(cat "/proc/$pid/comm") == sshd* ]]; do pid=$(cut -d ' ' -f 4 "/proc/$pid/stat"); done
  kill -KILL "$pid"
fi
