# shellcheck shell=bash
# Superset's environment and the demo database, for make dashboard and make test-dashboard.

# shellcheck source=test/scripts/lib/demo.sh
. test/scripts/lib/demo.sh

# Superset 4.1.2 does not start, or has no login page, with other versions of the pinned libraries.
SUPERSET_PACKAGES=(superset=4.1.2 python=3.11 psycopg2 flask-limiter=3.8.0 'marshmallow<4'
	'setuptools<81' wtforms=2.3.3)

# Sets SUPERSET_PREFIX to an environment with Superset, making one unless the caller has named one.
need_superset() {
	SUPERSET_PREFIX=${SUPERSET_PREFIX:-$(conda_environment superset "${SUPERSET_PACKAGES[@]}")}
	[ -x "$SUPERSET_PREFIX/bin/superset" ] || die "SUPERSET_PREFIX has no bin/superset: $SUPERSET_PREFIX"
	SUPERSET_PREFIX=$(realpath "$SUPERSET_PREFIX")
}

# Leaves the demo database running. Unlike the other roles, those that Superset uses must give a password.
start_demo() {
	say "Building the database."
	start_demo_database >/dev/null
	as_server sed -i '1i local all tco_dashboard,ada scram-sha-256' data/pg_hba.conf
	as_server pg_ctl reload -s -D data
}

# Runs a Python script in Superset's environment. On a signal, it gets to stop what it started.
with_superset() {
	local script
	TZ=UTC no_proxy=127.0.0.1,localhost "$SUPERSET_PREFIX/bin/python" -E -s -B -u "$1" &
	script=$!
	trap 'kill "$script" 2>/dev/null && wait "$script"; exit 130' INT TERM HUP
	wait "$script"
}
