#!/usr/bin/env bash
# make test-versions [VERSIONS='15 18'] [ONLY='name ...']: "make test FULL=1" on each major version, with
# compiler warnings as errors. The pg_upgrade test goes from the first version to the last.

set -uo pipefail
unset PG_CONFIG
export FULL=1
read -ra versions <<<"${VERSIONS:-15 16 17 18}"
failed=()

for version in "${versions[@]}"; do
	from=
	[ "$version" != "${versions[-1]}" ] || [ ${#versions[@]} = 1 ] || from=${versions[0]}
	COPT="${COPT:-} -Werror" POSTGRES=$version UPGRADE_FROM=$from bash test/scripts/test.sh "$@" ||
		failed+=("$version")
	# What those servers answer does not depend on the version of PostgreSQL.
	export TCO_PROMETHEUS=
done

if [ ${#failed[@]} -gt 0 ]; then
	echo "Failed on PostgreSQL ${failed[*]}." >&2
	exit 1
fi
echo "Passed on PostgreSQL ${versions[*]}."
