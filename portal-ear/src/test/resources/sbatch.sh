#!/bin/bash
# Stands in front of the real sbatch. Each order that the test leaves in ~/chaos is carried out by one call.
chaos=~/chaos
[[ " $* " != *' --test-only '* ]] || exec /usr/bin/sbatch "$@"

take() { mv "$chaos/$1" "$chaos/$1.$$" 2>/dev/null; }

for argument; do
  [[ ! -e $chaos/without-claim || $argument != */batch.sh ]] || sed -i '/claim" -ef/d' "$argument"
done

if take late; then
  # The controller times out, and takes the job all the same, long after.
  (sleep 30 && /usr/bin/sbatch "$@" && touch "$chaos/late-copy.$$") </dev/null >/dev/null 2>&1 &
  echo 'sbatch: error: Batch job submission failed: Socket timed out on send/recv operation' >&2
  exit 1
fi

/usr/bin/sbatch "$@" || exit

if take hold; then
  # Slurm has the job, and the portal does not know. The working directory is named after the job.
  echo "${PWD##*/}" >"$chaos/held.new" && mv "$chaos/held.new" "$chaos/held"
  while [ -e "$chaos/held" ] && ((SECONDS < 60)); do sleep 0.1; done
elif take drop; then
  # Ends the SSH connection that this call came through.
  pid=$$
  until [ "$(cat "/proc/$pid/comm")" = sshd ]; do pid=$(cut -d ' ' -f 4 "/proc/$pid/stat"); done
  kill -KILL "$pid"
fi
