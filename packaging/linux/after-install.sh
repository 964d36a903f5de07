#!/bin/sh
set -e
ln -sf /opt/Warpbench/warpbench /usr/bin/warpbench
# Chromium builds its sandbox with this helper where users may not make namespaces, as on Ubuntu 24.04.
chmod 4755 /opt/Warpbench/chrome-sandbox
