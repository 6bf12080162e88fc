#!/usr/bin/env bash
# make reference: writes docs/reference/sql from the comments in the install script and the settings.

# shellcheck source=test/scripts/lib/sandbox.sh
. test/scripts/lib/sandbox.sh

sandbox_create
SERVER_SETTINGS=("shared_preload_libraries = 'tco'")
sandbox_start
run_sql -c 'CREATE EXTENSION tco'
for page in tables views functions types settings; do
	run_sql -At -v page=$page -f test/reference/pages.sql -o "docs/reference/sql/$page.md"
done
