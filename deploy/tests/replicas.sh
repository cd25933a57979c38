#!/bin/sh
# Tests the proxy in front of two local replicas. The arguments are the pytest command.
set -eu
. deploy/tests/tools.sh
need nginx nginx
need envsubst gettext-base
need getent libc-bin
exec "$@" deploy/tests/test_replicas.py
