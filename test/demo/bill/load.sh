# shellcheck shell=bash
# Loads a user's file or folder of bills. CURRENCY and OPTIONS are the arguments of load_billing.

# Runs the SQL on standard input, in which :load calls load_billing on the given source and path.
with_load() {
	run_sql -At -v SHOW_CONTEXT=never -v source="$1" -v path="$2" -v currency="${CURRENCY:-}" \
		-v options="${OPTIONS:-"{}"}" \
		-v load="tco.load_billing(:'source', :'path', nullif(:'currency', ''), :'options')" \
		2> >(sed -u "s,$SANDBOX/bill/,,g" >&2)
}

load_failed() {
	die "could not load $1. Give a currency or options as in
  make demo BILL=path CURRENCY=USD OPTIONS='{\"columns\": {\"BilledCost\": \"Amount\", \"ChargePeriodStart\": \"Date\", \"Tags\": \"Team\"}}'
where \"columns\" names the headings of a file in your own layout. docs/reference/loading.md lists the options."
}

load_delivery() {
	with_load "$1" "$2" <<-'SQL' >&2
		SELECT format('Loaded %s rows as %s: %s %s billed%s', rows, format, round(billed_cost, 2), currency, '; ' || notes)
		FROM :load;
	SQL
}

# Prints a file's format and provider, which a load that is rolled back finds out.
kind_of_bill() {
	with_load trial "$1" <<-'SQL'
		BEGIN;
		SET client_min_messages = error;
		SELECT min(format) AS format FROM :load \gset
		SELECT :'format' || '/' || coalesce(regexp_replace(mode() WITHIN GROUP (ORDER BY provider), '\W', '_', 'g'), 'unknown')
		FROM tco.billing WHERE source = :'source';
		ROLLBACK;
	SQL
}

# Files of one folder, format and provider are the parts of one delivery. Each provider is a source,
# so a later delivery replaces what it restates, and Azure's two exports are merged.
load_sorted() {
	local file kind delivery deliveries=()
	while IFS= read -r -d '' file; do
		case ${file,,} in
			*.csv | *.tsv | *.json | *.jsonl | *.ndjson | *.gz | *.parquet | *.zip | *.xlsx) ;;
			*) say "Skipped ${file#"$1"/}, which is not named like a bill." && continue ;;
		esac
		kind=$(kind_of_bill "$file") || load_failed "${file#"$1"/}"
		delivery=${file%/*}/$kind
		[ -d "$delivery" ] || deliveries+=("$delivery")
		as_server mkdir -p "$delivery"
		mv "$file" "$delivery"
	done < <(find "$1" -name '.*' -prune -o -type f ! -iname '*manifest.json' -printf '%T@ %p\0' | sort -zn | cut -zd' ' -f2-)
	[ ${#deliveries[@]} -gt 0 ] || die "there is no bill in $BILL"
	for delivery in "${deliveries[@]}"; do
		load_delivery "${delivery##*/}" "$delivery" || load_failed "${delivery#"$1"/}"
	done
}

# The manifests of a cloud's export say which of its runs count.
sync_export() {
	with_load demo "$1" <<-'SQL'
		INSERT INTO tco.source (name, kind, url, options) VALUES (:'source', 'folder', :'path',
			jsonb_strip_nulls(jsonb_build_object('settle_seconds', 0, 'currency', nullif(:'currency', ''))) || :'options');
		CALL tco.sync(:'source');
		SELECT EXISTS (SELECT FROM tco.billing);
	SQL
}

# The server's user may not be able to read the caller's files, so it gets a copy.
load_bill() {
	local copy=$SANDBOX/bill log
	mkdir "$copy"
	if [ -d "$1" ]; then set -- "$1/."; fi
	cp -rL --preserve=timestamps -- "$1" "$copy"
	chmod -R u+rwX "$copy"
	give_to_server "$copy"
	if [ -n "$(find "$copy" -iname '*.parquet*')" ]; then
		need_duckdb
		sandbox_copy_duckdb
		export PGOPTIONS="-c tco.duckdb=$DUCKDB"
	fi
	if [ -f "$1" ]; then
		load_delivery demo "$copy/${1##*/}" || load_failed "$1"
	elif [ -z "$(find "$copy" -mindepth 2 -iname '*manifest.json')" ] || [ "$(sync_export "$copy")" != t ]; then
		run_sql -c 'DELETE FROM tco.source'
		# Most folders are one delivery, and are then read only once.
		if log=$(load_delivery demo "$copy" 2>&1); then say "$log"; else load_sorted "$copy"; fi
	fi
	run_sql -f test/demo/bill/teams.sql
}
