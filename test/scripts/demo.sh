#!/usr/bin/env bash
# make demo [BILL=path]: prints a report on a bill, or on a made-up estate, from a private server.

# shellcheck source=test/scripts/lib/demo.sh
. test/scripts/lib/demo.sh

start_demo_database
argument=${BILL:+ BILL=$(printf %q "$BILL")}
echo "To connect to this database, run: make psql$argument"
echo "To draw it in Superset, run:      make dashboard$argument"
