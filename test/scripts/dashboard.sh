#!/usr/bin/env bash
# make dashboard [BILL=path]: Superset on loopback over the demo database, with the bundle imported.

# shellcheck source=test/dashboard/setup.sh
. test/dashboard/setup.sh

need_superset
start_demo
say_how_to_connect
with_superset test/dashboard/serve.py
