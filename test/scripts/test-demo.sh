#!/usr/bin/env bash
# make test-demo: runs make demo as a newcomer would, on made-up bills and without one.

set -euo pipefail
# shellcheck source=test/scripts/lib/check.sh
. test/scripts/lib/check.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Runs the demo, and leaves its output with single spaces in $work/out.
demo() { make -s demo "$@" 2>&1 | tr -s ' ' >"$work/out"; }

# Whether that output has each of the given texts.
says() {
	local text
	for text; do grep -qF -- "$text" "$work/out" || { echo "no \"$text\" in:" && cat "$work/out" && return 1; }; done
}

focus() {
	echo ServiceProviderName,BillingPeriodStart,ChargePeriodStart,BilledCost,EffectiveCost,BillingCurrency
	echo "$1,2026-03-01,2026-03-04,$2,$2,USD"
}

# 24 hours of a p5.48xlarge are 192 chip-hours. They cost 1,320.96, less a discount of 132.096.
# The file's other row is 300.50 without a tag.
odd="$work/it's \$(a) bill.csv"
cp test/data/aws_cur2.csv "$odd"
chmod 600 "$odd"
demo BILL="$odd"
check "a private file with an odd name: month, provider, accelerator, team, rate and health" says \
	'2026-03 | 1489.36 | 1489.36 | USD' 'aws | 1489.36 | USD | 100%' 'h100 | 1188.86 | USD | 80%' \
	'vision | 1188.86' '(unowned) | 300.50' 'h100 | on_demand | 192.0 | 6.1920' 'unmatched accelerator spend' 'make psql BILL='

demo BILL=docs/tutorial/march.csv
mapfile -t shown < <(awk '/^```/ { inside = /report/; next } inside' README.md | tr -s ' ')
check "the README shows a part of the real report" says "${shown[@]:?}"

mkdir -p "$work/mixed/older"
cp test/data/{aws_cur2.csv,azure_actual.csv,azure_amortized.csv,README.md} "$work/mixed"
focus Acme 70 >"$work/mixed/older/part-1.csv"
focus Acme 5 >"$work/mixed/older/part-2.csv"
demo BILL="$work/mixed"
check "a folder of several bills: parts add up, and Azure's two exports count once" says \
	'aws | 1489.36' 'azure | 1397.35 | EUR' 'acme | 75.00' 'Skipped README.md'

# Only the run that the manifest lists counts.
period=$work/export/20260301-20260401
mkdir -p "$period"/{old,new}
focus AWS 10 >"$period/old/cur-1.csv"
focus AWS 12 >"$period/new/cur-1.csv"
echo '{"assemblyId": "new", "billingPeriod": {"start": "20260301T000000.000Z", "end": "20260401T000000.000Z"},
	"reportKeys": ["cur/20260301-20260401/new/cur-1.csv"]}' >"$period/cur-Manifest.json"
demo BILL="$work/export"
check "an export with its manifest, and no team tag" says 'aws | 12.00' 'No cost has the tag "team"'

printf 'Day;Team;Total\n03/04/2026;vision;1,50\n' >"$work/plain.csv"
demo BILL="$work/plain.csv" || true
check "a file in no known layout gets the way to name its columns" says 'no known layout' 'OPTIONS='
demo BILL="$work/plain.csv" CURRENCY=EUR \
	OPTIONS='{"columns": {"BilledCost": "Total", "ChargePeriodStart": "Day", "Tags": "Team"}, "date_order": "dmy"}'
check "and then loads, with its teams" says '2026-04 | 1.50 | 1.50 | EUR' 'vision | 1.50'

demo BILL="$work/absent" || true
check "a wrong path is named" says "no file or folder that you can read: $work/absent"

demo
check "without a bill, it says that the data is made up" says 'made-up' 'make dashboard'
check "the worker has read the fleet, and found its idle TPU" says 'sweep-7 | idle'
check "the health report has the doubt that the demo plants" says 'warning, cluster lab'
check "and fits two screens of 40 lines" test "$(wc -l <"$work/out")" -le 80

finish
