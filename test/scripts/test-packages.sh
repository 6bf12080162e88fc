#!/usr/bin/env bash
# make test-packages: from the source archive, a git clone and the Debian package, each outside the
# checkout, tco installs in a private server, answers the README's first query, and comes out again.
# The archive and the clone are of the last commit.

# shellcheck source=test/scripts/lib/sandbox.sh
. test/scripts/lib/sandbox.sh
# shellcheck source=test/package/release.sh
. test/package/release.sh
# shellcheck source=test/scripts/lib/check.sh
. test/scripts/lib/check.sh

# Prints the first block with a given mark in a README, from its CREATE EXTENSION on.
readme_block() {
	awk -v mark="$2" '
		/^```/ { if (found && kind == mark) { printf "%s", body; exit } kind = substr($0, 4); body = ""; next }
		/^CREATE EXTENSION tco/ && kind == "sql" { found = 1 }
		{ body = body $0 "\n" }' "$1"
}

tidy() { sed 's/ *$//; /^$/d'; }

answers() {
	local shown
	shown=$(readme_block "$1" text | tidy)
	[ -n "$shown" ] && dropdb --if-exists readme && createdb readme &&
		readme_block "$1" sql | run_sql -d readme -P footer=off | tidy | diff <(echo "$shown") -
}

# Every path in the copy of the server.
paths() { find "$SANDBOX_ROOT" | sort; }

nothing_is_left() {
	paths | diff <(echo "$bare") - &&
		[ "$(run_sql -Atc "SELECT count(*) FROM pg_available_extensions WHERE name = 'tco'")" = 0 ]
}

test_archive() {
	local archive tree=$outside/tco-$VERSION
	archive=$(realpath "$(bash test/scripts/dist.sh)")
	(cd "$outside" && python3 -m zipfile -e "$archive" .)
	check "archive: META.json is as PGXN specifies" python3 test/package/check_meta.py "$tree"
	check "archive: the PGXN client installs it" env DESTDIR="$SANDBOX_ROOT" MAKEFLAGS="-j$(nproc)" \
		pgxn install --nosudo --pg_config "$PG_CONFIG" "$archive"
	check "archive: it answers the README's query" answers "$tree/README.md"
	check "archive: make uninstall runs" make -C "$tree" uninstall DESTDIR="$SANDBOX_ROOT"
	check "archive: nothing is left" nothing_is_left
}

# Whether make would compile anything, given these arguments.
would_compile() { [[ $(make -C "$outside/clone" "$@" src/tco.o) == *'-o src/tco.o'* ]]; }

objects_follow_flags() { ! would_compile && would_compile COPT=-DANOTHER_FLAG && would_compile; }

test_clone() {
	local tree=$outside/clone
	git clone -q "file://$PWD" "$tree"
	check "clone: make install runs" make -C "$tree" -j"$(nproc)" install DESTDIR="$SANDBOX_ROOT"
	check "clone: it answers the README's query" answers "$tree/README.md"
	check "clone: objects are rebuilt for other flags, and only then" objects_follow_flags
	check "clone: make uninstall runs" make -C "$tree" uninstall DESTDIR="$SANDBOX_ROOT"
	check "clone: nothing is left" nothing_is_left
	check "clone: make clean runs" make -C "$tree" clean
	check "clone: and removes all that was built" diff /dev/null <(git -C "$tree" status --porcelain --ignored)
}

# The package depends on the server, and on the package of each library that tco.so loads.
has_dependencies() {
	local depends library owner wanted=("postgresql-$major")
	depends=", $(dpkg-deb -f "$1" Depends | sed 's/ ([^)]*)//g'),"
	for library in $(objdump -p "$(sandbox_path --pkglibdir)/tco.so" | awk '$1 == "NEEDED" { print $2 }'); do
		owner=$(dpkg -S "*/$(gcc -print-multiarch)/$library") || return 1
		wanted+=("${owner%%:*}")
	done
	echo "Depends:${depends#,}; wanted: ${wanted[*]}"
	for owner in "${wanted[@]}"; do [[ $depends == *", $owner,"* ]] || return 1; done
	[ ${#wanted[@]} -gt 1 ] && dpkg-checkbuilddeps -I -d "$(dpkg-deb -f "$1" Depends)" test/package/debian/control
}

# dpkg with the copy as its root and a database of its own, which lists no other package.
private_dpkg() {
	PATH=$PATH:/usr/sbin:/sbin dpkg --instdir="$SANDBOX_ROOT" --admindir="$outside/dpkg" \
		--log="$outside/dpkg.log" --force-not-root --force-depends "$@"
}

test_deb() {
	local package
	package=$(bash test/scripts/deb.sh)
	mkdir -p "$outside"/dpkg/{info,updates}
	touch "$outside/dpkg/status"
	check "package: dpkg installs it" private_dpkg --install "$package"
	check "package: its dependencies are complete, and met here" has_dependencies "$package"
	check "package: it answers the README's query" \
		answers "$SANDBOX_ROOT/usr/share/doc/postgresql-$major-tco/README.md"
	check "package: dpkg removes it" private_dpkg --purge "postgresql-$major-tco"
	check "package: nothing is left" nothing_is_left
}

need_packages git python3 pgxnclient
need_postgres "${POSTGRES:-}"
sandbox_open
sandbox_copy_server
sandbox_start
outside=${SANDBOX%/*}/outside
mkdir "$outside"
bare=$(paths)

test_archive
test_clone
if major=$(packaged_major); then
	test_deb
else
	echo "Skipped the Debian package, since this server is not from one."
fi

finish
