#!/usr/bin/env bash
# make psql [BILL=path]: opens the demo database.

# shellcheck source=test/scripts/lib/demo.sh
. test/scripts/lib/demo.sh

start_demo_database >/dev/null
say_how_to_connect
trap : INT # Ctrl-C is for psql
psql
