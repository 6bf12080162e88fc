# shellcheck shell=bash
# The database behind make demo, psql and dashboard: the bill that BILL names, or a made-up estate.

# shellcheck source=test/scripts/lib/sandbox.sh
. test/scripts/lib/sandbox.sh
# shellcheck source=test/demo/bill/load.sh
. test/demo/bill/load.sh

# The steps are the numbered files of test/demo in order: SQL is run, shell is sourced.
made_up_estate() {
	local step
	for step in test/demo/[0-9]*; do
		case $step in
			*.sql) run_sql -P footer=off -f "$step" ;;
			*.sh)
				# shellcheck source=/dev/null
				. "$step"
				;;
		esac
	done
}

# Starts a private server, fills the database "demo", and prints a report from it.
start_demo_database() {
	BILL=${BILL:-}
	BILL=${BILL/#\~\//$HOME/}
	[ -z "$BILL" ] || [ -r "$BILL" ] || die "BILL names no file or folder that you can read: $BILL"
	sandbox_create
	sandbox_start
	createdb demo
	export PGDATABASE=demo
	if [ -n "$BILL" ]; then
		run_sql -c 'CREATE EXTENSION tco'
		load_bill "$BILL"
		run_sql -P footer=off -f test/demo/bill/report.sql
	else
		made_up_estate
	fi
}

say_how_to_connect() {
	say "The database holds ${BILL:-made-up data}. Until this command ends and removes it, you can connect with"
	say "  psql 'host=$PGHOST dbname=$PGDATABASE user=$PGUSER'"
}
