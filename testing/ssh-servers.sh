#!/bin/sh
# Unpacks Debian's sshd and Slurm for the tests. Nothing is installed, so no service starts.
set -eu
servers="${XDG_CACHE_HOME:-$HOME/.cache}/warpbench-ci/servers"
[ -e "$servers/complete" ] && exit
mkdir -p "$servers"
cd "$(mktemp -d)"
trap 'rm -r "$PWD"' EXIT
wanted="openssh-server libwrap0 munge libmunge2 slurm-wlm-basic-plugins slurm-client slurmd slurmctld"
missing=$(apt-get install --simulate --no-install-recommends $wanted | awk '/^Inst/ { print $2 }')
apt-get download -qq $(printf '%s\n' $wanted $missing | sort -u)
for package in *.deb; do dpkg -x "$package" "$servers"; done
# The daemons go by the names that installing would have given them.
for name in slurmctld slurmd slurmstepd; do
  [ -e "$servers/usr/sbin/$name" ] || ln -s "$name-wlm" "$servers/usr/sbin/$name"
done
touch "$servers/complete"
