#!/usr/bin/env bash
# make fuzz [ONLY='name ...']: feeds damaged input to tco's parsers, under the sanitizers.
# FUZZ_SECONDS is the time for all of them, and FUZZ_SEED repeats a run. Faults go to build/fuzz.

# shellcheck source=test/sandbox.sh
. test/sandbox.sh

fuzz() {
	local seed=${FUZZ_SEED:-$RANDOM} status=0
	sandbox_create
	SERVER_SETTINGS=("jit = off" "log_min_messages = log" "log_min_error_statement = panic")
	sandbox_start
	run_sql -c 'CREATE EXTENSION tco'
	rm -rf build/fuzz && mkdir -p build/fuzz
	echo "FUZZ_SEED=$seed"
	python3 test/fuzz/run.py --seed "$seed" --seconds "${FUZZ_SECONDS:-300}" --save build/fuzz \
		"$@" || status=$?
	cp "$SANDBOX/server.log" build/fuzz/
	return $status
}

need_packages python3
if [ -n "${SANITIZER_REPORTS:-}" ]; then fuzz "$@"; else with_sanitizers bash "$0" "$@"; fi
