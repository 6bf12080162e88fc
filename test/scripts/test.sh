#!/usr/bin/env bash
# make test [ONLY='name ...']: pg_regress and TAP, in private servers. Logs go to build/test.
# The long tests run only if ONLY names them, or with FULL=1.
# TCO_SHARED names the folder of outside data; the checks that need it say so when it is absent.
# DUCKDB names DuckDB's command-line program; without it, the tests of Parquet say they are skipped.
# The tests of S3 and Azure say so too, unless "make test-buckets" has set BUCKET_SERVERS.
# An empty TCO_PROMETHEUS skips the tests against Prometheus and VictoriaMetrics.
# POSTGRES picks a major version, and UPGRADE_FROM the one that the pg_upgrade test starts from.

# shellcheck source=test/scripts/lib/tap.sh
. test/scripts/lib/tap.sh
# shellcheck source=test/scripts/lib/buckets.sh
. test/scripts/lib/buckets.sh

# Faults and races, large estates, restores, upgrades, replication and fuzzing.
LONG_TESTS='^test/t/(130|253|281|321|412|63[013]|7[123]0|74[012]|800)_'

# Prints the files among the arguments whose names hold one of the words in ONLY.
chosen() {
	local file word
	for file; do
		[[ ${#only[@]} -gt 0 || -n ${FULL:-} || ! $file =~ $LONG_TESTS ]] || continue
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

# These tests run one at a time, so they go on in the background while the TAP tests run.
start_regress() {
	local names
	mapfile -t names < <(chosen sql/*.sql | sed 's,.*/,,; s,\.sql$,,')
	[ ${#names[@]} -gt 0 ] || return 0
	SERVER_SETTINGS=("jit = off" "autovacuum = off")
	sandbox_start
	"$(pg_regress_path)" --bindir= --inputdir=. --outputdir="$logs" --load-extension=tco \
		"${names[@]}" >"$logs/regress.log" 2>&1 &
	regress=$!
}

finish_regress() {
	local status=0 bad
	[ -n "$regress" ] || return 0
	wait "$regress" || status=$?
	as_server pg_ctl stop -s -D data -m fast
	cp "$SANDBOX/server.log" "$logs/"
	cat "$logs/regress.log"
	[ ! -s "$logs/regression.diffs" ] || head -n 200 "$logs/regression.diffs"
	bad=$(count '\.\.\. FAILED|^not ok ' "$logs/regress.log")
	passed=$((passed + $(count '\.\.\. ok|^ok ' "$logs/regress.log")))
	failed=$((failed + (status != 0 && bad == 0 ? 1 : bad)))
}

run_tap() {
	local files status=0 bad skips shared=${TCO_SHARED:-../shared}
	# The slowest have the highest numbers, and start first.
	mapfile -t files < <(chosen test/t/*.pl | tac)
	[ ${#files[@]} -gt 0 ] || return 0
	tap_prepare
	if [ -n "$TCO_PROMETHEUS" ] && grep -q need_prometheus "${files[@]}"; then
		need_packages prometheus victoria-metrics
	fi
	sandbox_copy_duckdb
	[ -z "${BUCKET_SERVERS:-}" ] || start_bucket_servers
	shared=$(realpath -m "$shared")
	if [ -d "$shared" ] && ! as_server test -r "$shared/corpus"; then
		as_server mkdir shared
		tar -C "$shared" -c . | as_server tar -C shared -x
		shared=$SANDBOX/shared
	fi
	# Many tests wait for a server, so more of them run than there are cores.
	in_tap_environment TCO_SHARED="$shared" TCO_OLD_INSTALL="$old_install" \
		PERL_TEST_HARNESS_DUMP_TAP="$SANDBOX/tap" prove --timer -j$(($(nproc) + 4)) "${files[@]}" || status=$?
	cp -r "$SANDBOX"/log "$SANDBOX"/tmp_check/log "$logs/" 2>/dev/null || true
	cat "$SANDBOX"/tap/test/t/*.pl >"$logs/tap.log"
	# A file that dies prints no plan.
	bad=$(($(count '^not ok ' "$logs/tap.log") + ${#files[@]} - $(count '^1\.\.[0-9]' "$logs/tap.log")))
	skips=$(count '^ok .*# skip' "$logs/tap.log")
	passed=$((passed + $(count '^ok ' "$logs/tap.log") - skips))
	skipped=$((skips + $(count '^1\.\.0 # SKIP' "$logs/tap.log")))
	failed=$((failed + (status != 0 && bad == 0 ? 1 : bad)))
}

only=("$@")
export TCO_PROMETHEUS=${TCO_PROMETHEUS-1}
passed=0 failed=0 skipped=0
logs=build/test${POSTGRES:+-$POSTGRES}
old_install=
regress=

need_packages gnumeric
need_postgres "${POSTGRES:-}"
if major=$(packaged_major); then need_packages "postgresql-$major-cron"; fi
sandbox_open
if [ -n "${UPGRADE_FROM:-}" ]; then
	old_install=$(older_pg_config "$UPGRADE_FROM")
	[ "$old_install" != "$PG_CONFIG" ] || die "UPGRADE_FROM must name an older version"
	PG_CONFIG=$old_install sandbox_install
	old_install=$SANDBOX_ROOT$(PG_CONFIG=$old_install server_prefix)
fi
sandbox_install
rm -rf "$logs" && mkdir -p "$logs"
"$PG_CONFIG" --version

start_regress
run_tap
finish_regress

[ $failed = 0 ] || say "The logs are in $logs."
[ ${#only[@]} -gt 0 ] || [ -n "${FULL:-}" ] || echo "Skipped the long tests, which .ci/run includes: make test FULL=1"
[ ${#only[@]} -gt 0 ] || echo "Skipped the test against a real Slurm, which needs root: make test-slurm"
[ $skipped = 0 ] || echo "Skipped, for the reasons above: $skipped"
echo "$passed passed, $failed failed"
[ $failed = 0 ] && [ $passed -gt 0 ]
