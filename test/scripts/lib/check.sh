# shellcheck shell=bash
# Checks for the tests that are written in shell.

passed=0 failed=0

# Takes a name and a command, and counts whether the command succeeds.
check() {
	local name=$1 output
	shift
	if output=$("$@" 2>&1); then
		echo "ok - $name"
		passed=$((passed + 1))
	else
		printf 'not ok - %s\n%s\n' "$name" "$output"
		failed=$((failed + 1))
	fi
}

# Prints the counts, and fails if a check has.
finish() {
	echo "$passed passed, $failed failed"
	[ $failed = 0 ]
}
