# shellcheck shell=bash
# elsewhere.sh DIRECTORY HIDDEN... Runs the README's job from the release in DIRECTORY, as nobody. ReleaseIT gives it namespaces of its own.
set -euo pipefail
cd "$1"

if [ "$EUID" = 0 ]; then
  ip link set lo up
  cp "$0" elsewhere.sh
  for hidden in "${@:2}"; do mount -t tmpfs none "$hidden"; done
  exec setpriv --reuid=nobody --regid=nogroup --clear-groups \
    env -i PATH=/usr/bin:/bin HOME="$1/home" JAVA_HOME="$1/jre" bash elsewhere.sh "$1"
fi

cd home
release=$(echo "$1/my programs"/berth-*)
"$release/berth" serve >serve.out 2>&1 &
server=$!
trap 'kill "$server"; wait "$server" || cat serve.out >&2' EXIT
until grep -q Ctrl-C serve.out; do kill -0 "$server" && sleep 0.2 || exit 1; done
id=$("$release/berth" submit "$release/examples/single.yaml" --wait)
"$release/berth" get "$id" results
"$release/berth" status "$id" --json >job.json
