# shellcheck shell=bash
# What the scripts that make a release share. Source this from the project's root.

VERSION=$(sed -n "s/^default_version = '\(.*\)'/\1/p" tco.control)

# Replaces @VERSION@, and @NAME@ for each further NAME=VALUE, in a file.
fill_in() {
	local file=$1 pair
	shift
	for pair in "VERSION=$VERSION" "$@"; do sed -i "s/@${pair%%=*}@/${pair#*=}/g" "$file"; done
}
