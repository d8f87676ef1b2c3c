# shellcheck shell=bash
# Says Grid Engine's hosts with their queues, its resources, and the settings of its queues, parallel environments and hosts.
export SGE_SINGLE_LINE=1

# each OPTION NAME... Prints the settings of each object, with an empty line after it.
each() {
  local name
  for name in "${@:2}"; do
    qconf "$1" "$name" 2>/dev/null | grep -v '^load_values'
    echo
  done
}

attempt qhost -xml -q
attempt qconf -sc
mapfile -t queues < <(qconf -sql 2>/dev/null)
mapfile -t environments < <(qconf -spl 2>/dev/null)
say "$(each -sq "${queues[@]}")" "$(each -sp "${environments[@]}")" "$(qconf -sprjl 2>/dev/null)"
say "$(qselect -U "$(id -un)" 2>/dev/null | cut -d @ -f 1 | sort -u)"
