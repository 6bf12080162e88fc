#!/usr/bin/env bash
# make test [ONLY='name ...']: pg_regress, then TAP, in a private server. Logs go to build/test.
# TCO_SHARED names the folder of outside data; the checks that need it say so when it is absent.

# shellcheck source=test/sandbox.sh
. test/sandbox.sh

# Prints the files among the arguments whose names hold one of the words in ONLY.
chosen() {
	local file word
	for file; do
		for word in "${only[@]:-}"; do
			if [[ -f $file && ${file##*/} == *"$word"* ]]; then
				echo "$file"
				break
			fi
		done
	done
}

# Counts the lines of a file that match a pattern.
count() { grep -cE "$1" "$2" || true; }

run_regress() {
	local names status=0 bad
	mapfile -t names < <(chosen sql/*.sql | sed 's,.*/,,; s,\.sql$,,')
	[ ${#names[@]} -gt 0 ] || return 0
	sandbox_start
	"$PG_REGRESS" --bindir= --inputdir=. --outputdir=$logs --load-extension=tco \
		"${names[@]}" 2>&1 | tee $logs/regress.log || status=$?
	as_server pg_ctl stop -s -D data -m fast
	cp "$SANDBOX/server.log" $logs/
	[ ! -s $logs/regression.diffs ] || head -n 200 $logs/regression.diffs
	bad=$(count '\.\.\. FAILED|^not ok ' $logs/regress.log)
	passed=$((passed + $(count '\.\.\. ok|^ok ' $logs/regress.log)))
	failed=$((failed + (status != 0 && bad == 0 ? 1 : bad)))
}

# The tests run as the server's user, who may not be able to enter the checkout: give them a copy.
run_tap() {
	local files status=0 bad skips shared=${TCO_SHARED:-../shared}
	mapfile -t files < <(chosen test/t/*.pl)
	[ ${#files[@]} -gt 0 ] || return 0
	cp -r README.md docs test "$SANDBOX/"
	shared=$(realpath -m "$shared")
	if [ -d "$shared" ] && ! as_server test -r "$shared/corpus"; then
		cp -r "$shared" "$SANDBOX/shared"
		shared=$SANDBOX/shared
	fi
	give_to_server "$SANDBOX"
	as_server env -u PGHOST -u PGPORT -u PGUSER -u PGDATABASE TCO_SHARED="$shared" \
		TESTDIR="$SANDBOX" TESTDATADIR="$SANDBOX/tmp_check" TESTLOGDIR="$SANDBOX/log" \
		PERL_TEST_HARNESS_DUMP_TAP="$SANDBOX/tap" \
		prove -j"$(nproc)" -I "$tap_modules" -I test/perl "${files[@]}" || status=$?
	cp -r "$SANDBOX"/log "$SANDBOX"/tmp_check/log $logs/ 2>/dev/null || true
	cat "$SANDBOX"/tap/test/t/*.pl >$logs/tap.log
	bad=$(count '^not ok ' $logs/tap.log)
	skips=$(count '^ok .*# skip' $logs/tap.log)
	passed=$((passed + $(count '^ok ' $logs/tap.log) - skips))
	skipped=$((skips + $(count '^1\.\.0 # SKIP' $logs/tap.log)))
	failed=$((failed + (status != 0 && bad == 0 ? 1 : bad)))
}

only=("$@")
passed=0 failed=0 skipped=0
logs=build/test

need_build_tools
need_packages libipc-run-perl python3 gnumeric
case $PG_CONFIG in
	/usr/lib/postgresql/*) need_packages "postgresql-$(cut -d/ -f5 <<<"$PG_CONFIG")-cron" ;;
esac
sandbox_create
rm -rf $logs && mkdir -p $logs

pgxs=$(dirname "$("$PG_CONFIG" --pgxs)")
export PG_REGRESS=$pgxs/../test/regress/pg_regress

# Some builds ship no TAP modules; Debian's then serve for them.
for tap_modules in "$pgxs/../test/perl" /usr/lib/postgresql/*/lib/pgxs/src/test/perl ''; do
	[ ! -f "$tap_modules/PostgreSQL/Test/Cluster.pm" ] || break
done
[ -n "$tap_modules" ] || die "PostgreSQL's TAP modules are missing: install postgresql-server-dev"

run_regress
run_tap

[ $failed = 0 ] || say "The logs are in $logs."
[ $skipped = 0 ] || echo "Skipped, for the reasons above: $skipped"
echo "$passed passed, $failed failed"
[ $failed = 0 ] && [ $passed -gt 0 ]
