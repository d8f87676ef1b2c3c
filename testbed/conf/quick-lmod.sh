# shellcheck shell=sh disable=SC1091
# Sets Lmod up as Debian's /etc/profile.d/lmod.sh does, but starts no programs for it. The tests log in thousands of times.
if [ -z "${MODULEPATH_ROOT:-}" ]; then
  read -r MODULEPATH </etc/lmod/modulespath
  export MODULEPATH MODULEPATH_ROOT=/usr/share/modulefiles BASH_ENV=/usr/share/lmod/lmod/init/bash USER="${USER-$LOGNAME}"
fi
if [ -n "${BASH_VERSION-}" ]; then . /usr/share/lmod/lmod/init/bash; else . /usr/share/lmod/lmod/init/sh; fi >/dev/null
