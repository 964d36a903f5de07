#!/bin/sh
set -e
case "$1" in
  remove | abort-install) rm -f /usr/bin/warpbench ;;
esac
