#!/usr/bin/env bash
# make sanitize [ONLY='name ...']: the whole suite under AddressSanitizer and UBSan. Any report fails it.

# shellcheck source=test/scripts/lib/sandbox.sh
. test/scripts/lib/sandbox.sh

export FULL=1
with_sanitizers bash test/scripts/test.sh "$@"
