# shellcheck shell=bash
# A private PostgreSQL with tco installed, in a temporary folder that is removed on exit.
# It listens on a Unix socket in that folder only. Source this from the project's root.

set -euo pipefail
# shellcheck source=test/packages.sh
. test/packages.sh

# Forget the caller's servers and make's flags.
for name in $(compgen -e); do
	case $name in PG_CONFIG | PG_TEST_*) ;; PG* | MAKEFLAGS | MAKELEVEL) unset "$name" ;; esac
done
export LC_ALL=C.UTF-8 PYTHONDONTWRITEBYTECODE=1

SERVER_SETTINGS=()

# The server refuses to run as root.
AS_SERVER=()
if [ "$(id -u)" = 0 ]; then
	AS_SERVER=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
fi

# Runs a command in the sandbox folder as the user that the server runs as.
as_server() { (cd "$SANDBOX" && HOME=$SANDBOX "${AS_SERVER[@]}" "$@"); }

# Lets that user own the given paths.
give_to_server() { [ ${#AS_SERVER[@]} = 0 ] || chown -R nobody "$@"; }

# Runs a command and shows its output only if it fails.
quietly() {
	local output
	output=$("$@" 2>&1) || {
		say "$output"
		die "failed: $*"
	}
}

sandbox_remove() {
	local pid
	for pid in $(jobs -p); do kill "$pid" 2>/dev/null || true; done
	[ ! -f "$SANDBOX/data/postmaster.pid" ] ||
		as_server pg_ctl stop -s -D data -m immediate || true
	chmod -R u+w "$SANDBOX"
	rm -rf "$SANDBOX"
}

# Builds tco, starting afresh when the last build was for another server or other flags.
build() {
	local stamp
	stamp="$PG_CONFIG $("$PG_CONFIG" --version) ${COPT:-}"
	[ "$(cat build/built-for 2>/dev/null)" = "$stamp" ] || quietly make clean
	quietly make -j"$(nproc)" all
	echo "$stamp" >build/built-for
}

# Copies the server's installation, adds tco to the copy and puts it first on PATH.
sandbox_create() {
	local option folder
	need_build_tools
	build
	umask 022
	SANDBOX=$(mktemp -d /tmp/tco.XXXXXX)
	trap sandbox_remove EXIT
	trap 'exit 130' INT TERM HUP
	for option in --bindir --pkglibdir --sharedir; do
		folder=$("$PG_CONFIG" $option)
		mkdir -p "$SANDBOX/root$folder"
		tar -C "$folder" --exclude=./bitcode --exclude=./man -ch . | tar -C "$SANDBOX/root$folder" -x
	done
	quietly make install DESTDIR="$SANDBOX/root"
	give_to_server "$SANDBOX"
	PATH=$SANDBOX/root$("$PG_CONFIG" --bindir):$PATH
	export SANDBOX PATH PGHOST=$SANDBOX PGPORT=5432 PGUSER=postgres PGDATABASE=postgres
}

# Starts the server, with the lines of SERVER_SETTINGS in postgresql.conf.
sandbox_start() {
	quietly as_server initdb -D data -U postgres -A trust -E UTF8 --no-locale --no-sync
	printf '%s\n' "listen_addresses = ''" "unix_socket_directories = '$SANDBOX'" "port = $PGPORT" \
		"timezone = 'UTC'" "fsync = off" "${SERVER_SETTINGS[@]}" >>"$SANDBOX/data/postgresql.conf"
	as_server pg_ctl start -s -D data -l server.log || die "$(cat "$SANDBOX/server.log")"
}

# psql for scripts: no start-up file, no pager, and the first error stops it.
run_sql() { psql -X -q -v ON_ERROR_STOP=1 -P pager=off "$@"; }
