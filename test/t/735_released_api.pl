# All that each release offered in schema tco is still there, and its library calls still resolve.
use strict;
use warnings;

use File::Basename;
use PostgreSQL::Test::Utils;
use Release;
use TcoTest;
use Test::More;

my $node = new_node('api', "shared_preload_libraries = ''");

# A line for each routine, column, default, key, type, cast, operator and privilege of PUBLIC.
my $offered = q{
	SET search_path = '';
	SELECT format('%s %s(%s) %s %s %s', prokind, proname, pg_get_function_arguments(oid), pg_get_function_result(oid),
		provolatile, has_function_privilege('public', oid, 'EXECUTE'))
	FROM pg_proc WHERE pronamespace = 'tco'::regnamespace
	UNION ALL
	SELECT format('%s %s.%s at %s: %s %s', relkind, relname, attname, attnum, format_type(atttypid, atttypmod),
		(SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE (adrelid, adnum) = (attrelid, attnum)))
	FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0
	WHERE relnamespace = 'tco'::regnamespace AND relkind IN ('r', 'v', 'c')
	UNION ALL
	SELECT format('%s %s', conrelid::regclass, pg_get_constraintdef(oid))
	FROM pg_constraint WHERE connamespace = 'tco'::regnamespace AND contype IN ('p', 'u')
	UNION ALL
	SELECT o.type || ' ' || o.identity FROM pg_depend, pg_identify_object(classid, objid, 0) o
	WHERE deptype = 'e' AND (o.type = 'cast' AND o.identity LIKE '%tco.%' OR o.schema = 'tco' AND o.type LIKE 'operator%')};

sub missing
{
	my ($database, $change) = @_;
	my %now = map { $_ => 1 } split /\n/, $node->safe_psql('postgres', "BEGIN; $change; $offered; ROLLBACK");

	return join "\n", grep { !$now{$_} } split /\n/, $node->safe_psql($database, $offered);
}

# The views that a role can read if it is granted nothing else.
sub readable_alone
{
	my ($database) = @_;

	return $node->safe_psql(
		$database, q{
		BEGIN;
		CREATE ROLE narrow;
		CREATE FUNCTION pg_temp.is_readable(view regclass) RETURNS boolean LANGUAGE plpgsql AS $$
		BEGIN
			EXECUTE format('GRANT SELECT ON %s TO narrow; SET ROLE narrow; SELECT max(v::text) FROM %1$s v', view);
			RAISE 'undo';
		EXCEPTION
			WHEN raise_exception THEN RETURN true;
			WHEN insufficient_privilege THEN RETURN false;
		END $$;
		SELECT viewname FROM pg_views WHERE CASE schemaname WHEN 'tco' THEN pg_temp.is_readable(('tco.' || viewname)::regclass) END;
		ROLLBACK});
}

foreach my $version (map { basename($_) } glob 'test/released/*')
{
	my $database = 'v' . $version =~ tr/./_/r;

	# Creating a C function looks up its symbol, so this fails if the library has lost one.
	install_release($node, $database, $version);
	is(missing($database, ''), '', "nothing of $version is missing");

	restore_release($node, "${database}_full", "test/released/$version", $version);
	my @before = split /\n/, readable_alone("${database}_full");
	like(
		($node->psql("${database}_full", 'CALL tco.ingest()'))[2],
		qr/but it is at \Q$version\E\nHINT: .* ALTER EXTENSION tco UPDATE/,
		'before the update, ingest() asks for it') if $version ne current_version();

	# The table is from that release's manual. The trigger would stop an update that fires it.
	$node->safe_psql(
		"${database}_full", q{
		CREATE TABLE weekly_snapshot AS SELECT now() AS taken_at, * FROM tco.report_month_to_date WITH NO DATA;
		CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''contracts are final''; END';
		CREATE TRIGGER final BEFORE UPDATE ON tco.commitment FOR EACH ROW EXECUTE FUNCTION refuse();
		ALTER EXTENSION tco UPDATE;
		CALL tco.refresh_reports()});
	is(($node->psql("${database}_full", 'INSERT INTO weekly_snapshot SELECT now(), * FROM tco.report_month_to_date'))[2],
		'', "the snapshot job of $version goes on");
	like(($node->psql("${database}_full", 'UPDATE tco.commitment SET chips = 1'))[2], qr/contracts are final/, "and so do users' triggers");
	my %after = map { $_ => 1 } split /\n/, readable_alone("${database}_full");
	ok(@before > 10, 'most views need no other grant');
	is(join(' ', grep { !$after{$_} } @before), '', "a grant on one view of $version is still enough");

	like(missing($database, 'ALTER FUNCTION tco.book_value RENAME TO other'), qr/^f book_value\(/, 'a lost function is found');
	like(missing($database, 'ALTER VIEW tco.ledger RENAME cost TO other'), qr/^v ledger\.cost /, 'and so is a lost column');
}

is( $node->safe_psql(
		'postgres', q{
		LOAD 'tco';
		SELECT string_agg(name, ' ') FROM unnest('{backfill,gcp_credentials,gcp_endpoint,gcp_metadata_host,gcp_retry_delay,gcp_timeout,poll_interval,sample_retention}'::text[]) name
		WHERE current_setting('tco.' || name, true) IS NULL}),
	'',
	'the settings of 0.1.0 are there');

done_testing();
