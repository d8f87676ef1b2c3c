# shellcheck shell=bash disable=SC2154 # LegScript.java sets "launcher".
# send-signal SIGNAL LEG_ID [TIME PARENT ON_EACH_NODE...]. Warns the program of the time limit.
# Launchers pass only some signals on, and stop the ranks at others. So the signal goes straight to the processes that
# handle it, on each node. With TIME it waits until then, unless the process PARENT ends first.
signal=$1 leg_id=$2 control=${0%/*}
bit=$((1 << ($(kill -l "$signal") - 1)))
trap_command="trap +(-- +)?('[^']*'|\"[^\"]*\"|[^ ;]+)( +[A-Z0-9]+)* +((SIG)?$signal|$(kill -l "$signal"))\\b"
declare -A parent=()

status_of() { sed -n "s/^$2:\s*//p" "/proc/$1/status"; }

find_processes() {
  local pid
  while read -r pid; do
    parent[$pid]=$(status_of "$pid" PPid)
  done < <(grep -lzxsF "BERTH_LEG_ID=$leg_id" /proc/[0-9]*/environ | cut -d / -f 3)
} 2>/dev/null

handles_signal() {
  local caught blocked
  case $(<"/proc/$1/comm") in
    mpirun* | mpiexec* | orte* | prte* | prun | "$launcher" | hydra_* | pmi_proxy | aprun | timeout | starter* | apptainer | singularity) return 1 ;;
  esac
  caught=$(status_of "$1" SigCgt) && blocked=$(status_of "$1" SigBlk) || return
  caught=$((16#${caught: -8})) blocked=$((16#${blocked: -8}))
  [[ $(readlink "/proc/$1/exe") =~ /(ba|da|z|k)?sh$ ]] || { (((caught | blocked) & bit)); return; }
  ((caught & bit)) || return
  # A shell catches SIGINT without a trap. With a trap on EXIT it catches all signals, even SIGVTALRM, and then dies.
  { [ "$signal" != INT ] && ((!(caught & 1 << 25))); } ||
    grep -qaszE "$trap_command" "/proc/$1/cmdline" "/proc/$1/fd/"{10,255}
} 2>/dev/null

send_once() { mkdir "$control/signalled/$HOSTNAME.$1" 2>/dev/null && kill "-$signal" "$1"; }

# A process below one that handles the signal does not get it, since that one may pass it on.
send_to_handlers() {
  local pid above targets=()
  declare -A handles=()
  for pid in "${!parent[@]}"; do ! handles_signal "$pid" || handles[$pid]=yes; done
  for pid in "${!handles[@]}"; do
    above=${parent[$pid]:-0}
    while [[ -z ${handles[$above]-} && -n ${parent[$above]-} ]]; do above=${parent[$above]}; done
    [ -n "${handles[$above]-}" ] || targets+=("$pid")
  done
  for pid in "${targets[@]}"; do send_once "$pid"; done
}

if [ $# = 2 ]; then
  find_processes
  send_to_handlers
  exit 0
fi

# Loading the software may have used up the time, and the program needs a moment to set its handler.
seconds=$(($3 - $(date +%s)))
timeout $((seconds > 2 ? seconds : 2)) tail --pid="$4" -f /dev/null
[ $? = 124 ] || exit 0
find_processes
program=''
for pid in "${!parent[@]}"; do [ "${parent[$pid]}" != "$4" ] || program=$pid; done
[ -n "$program" ] && mkdir -p "$control/signalled" && : >"$control/warned" || exit 0
[ $# = 4 ] || handles_signal "$program" || "${@:5}" "$BASH" -p "$0" "$signal" "$leg_id"
send_to_handlers
if rmdir "$control/signalled" 2>/dev/null; then
  echo "berth: no process of the job handles SIG$signal, so the signal stops the program without a checkpoint" >&2
  kill "-$signal" "$program"
fi
