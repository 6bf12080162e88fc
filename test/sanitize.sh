#!/usr/bin/env bash
# make sanitize [ONLY='name ...']: make test under AddressSanitizer and UBSan. Any report fails it.

# shellcheck source=test/sandbox.sh
. test/sandbox.sh

with_sanitizers bash test/test.sh "$@"
