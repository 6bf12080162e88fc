# shellcheck shell=bash
# Runs the real worker against a fake Google with a made-up fleet, until its first sync run ends.

need_packages python3
mkdir "$SANDBOX/google"
python3 test/fakes/google/demo.py >"$SANDBOX/google/world.json"
python3 test/fakes/google/server.py "$SANDBOX/google" "$SANDBOX/google/world.json" \
	>"$SANDBOX/google/port" &

# Waits for up to a minute until a command succeeds.
await() {
	local tries
	for ((tries = 0; tries < 600; tries++)); do
		if "$@"; then return; fi
		sleep 0.1
	done
	die "gave up waiting for: $*" "$(tail "$SANDBOX/server.log")"
}

sync_has_ended() {
	[ -n "$(run_sql -At -c "SELECT 1 FROM tco.ingest_run WHERE step = 'findings'")" ]
}

await test -s "$SANDBOX/google/port"
run_sql <<SQL
INSERT INTO tco.gcp_scope VALUES ('organizations/1');
INSERT INTO tco.commitment VALUES ('serving-1y', 'tpu-v6e', 'us-central1', 16, '1.89 USD/chip-hour',
	date_trunc('hour', now()) - interval '2400 hours', '1 year');
SQL
cat >>"$SANDBOX/data/postgresql.conf" <<CONF
shared_preload_libraries = 'tco'
tco.database = '$PGDATABASE'
tco.gcp_credentials = '$SANDBOX/google/service_account.json'
tco.gcp_endpoint = 'http://127.0.0.1:$(cat "$SANDBOX/google/port")/{service}'
CONF
as_server pg_ctl restart -s -D data -l server.log
await sync_has_ended
