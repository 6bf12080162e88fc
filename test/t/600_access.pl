# What PUBLIC, a reader, an operator and a team role can do: on a primary, on a standby and after a restore.
use strict;
use warnings;

use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use TcoTest;
use Test::More;

my $node = new_node('primary', 'wal_level = replica', 'max_wal_senders = 4');
my $odd = q{O'dd "name"; --};

$node->safe_psql(
	'postgres', qq{
	\\i test/fixtures/ledger_fixture.psql
	CREATE ROLE plain; CREATE ROLE reader; CREATE ROLE operator; CREATE ROLE "O'dd ""name""; --";
	SELECT tco.grant_reader('reader'), tco.grant_operator('operator'), tco.grant_reader(@{[ quoted($odd) ]});
	CREATE ROLE old_name; CREATE ROLE gone; CREATE ROLE lab LOGIN IN ROLE old_name;
	SELECT tco.grant_team('old_name', 'speech'), tco.grant_team('gone', 'vision');
	ALTER ROLE old_name RENAME TO "Speech team"; DROP OWNED BY gone; DROP ROLE gone; CREATE ROLE gone;
	CALL tco.refresh_reports()});

my $teams = q{SET SESSION AUTHORIZATION lab; SELECT DISTINCT team FROM tco.report_daily_cost};
my $relations = q{
	FROM pg_class WHERE relnamespace IN ('tco'::regnamespace, 'tco_internal'::regnamespace) AND relkind IN ('r', 'v', 'S')};
my @views = split /\n/, $node->safe_psql('postgres', "SELECT oid::regclass $relations AND relnamespace = 'tco'::regnamespace");

# Reads every table and view of schema tco as a role, and returns the error.
sub read_all
{
	my ($server, $role, $database) = @_;

	return error_of($server, "SET ROLE $role;" . join('', map { "SELECT count(v::text) FROM $_ v;" } @views), $database);
}

is( $node->safe_psql('postgres', "SELECT string_agg(relname, ' ' ORDER BY relname) $relations AND has_table_privilege('plain', oid, 'SELECT')"),
	'accelerator list_price',
	'PUBLIC reads only the shipped reference data');
like(error_of($node, 'SET ROLE plain; SELECT tco_private.billed_chips()'), qr/permission denied for schema tco_private/,
	'and cannot call what views run as the owner');
is(read_all($node, 'reader'), '', 'a reader reads everything');
is(error_of($node, "SET ROLE reader; SELECT tco.showback('2026-03-01', '2026-03-03'), tco.ledger_rates('2026-03-01', '2026-03-03')"),
	'', 'and runs the functions that read');
is( $node->safe_psql(
		'postgres', qq{
		SELECT count(*) $relations AND has_table_privilege('reader', oid, 'INSERT, UPDATE, DELETE, TRUNCATE, TRIGGER');
		SELECT count(*) FROM pg_proc WHERE pronamespace IN ('tco'::regnamespace, 'tco_internal'::regnamespace)
			AND prosecdef AND has_function_privilege('reader', oid, 'EXECUTE')}),
	"0\n0",
	'but can write no table, and run nothing as the owner');

foreach my $statement (
	q{CALL tco.refresh_reports()},
	q{SELECT tco.close_month('2026-03-01')},
	q{SELECT tco.set_price('default', 'a', 'b', 'c', 'd', '1 USD/chip-hour')},
	q{INSERT INTO tco.cluster_use VALUES ('lab', '2026-03-02', 'a', 1, 1, 0)},
	q{INSERT INTO tco.gcp_scope VALUES ('projects/p')},
	q{SELECT tco.load_billing('s', lo_from_bytea(0, E'ChargePeriodStart,BilledCost,BillingCurrency\n2026-03-01,1,USD'))})
{
	like(error_of($node, "SET ROLE reader; $statement"), qr/42501/, "a reader cannot $statement");
	is(error_of($node, "SET ROLE operator; $statement"), '', 'and an operator can');
}
like(error_of($node, "SET ROLE operator; $_"), qr/42501/, "an operator cannot $_")
  foreach q{DELETE FROM tco_internal.closed_entry}, q{DELETE FROM tco.closed_month}, q{SELECT tco.grant_operator('plain')};

my $trigger = 'CREATE TEMP TABLE t (); CREATE TRIGGER t AFTER TRUNCATE ON t EXECUTE FUNCTION tco_internal.note_cluster_use()';

like(error_of($node, "SET ROLE operator; $trigger"), qr/42501/, "nor put the owner's trigger function on a table of its own");
like(error_of($node, "$trigger; TRUNCATE t"), qr/39P01/, 'where it would refuse to run');
like(error_of($node, "SELECT tco.grant_reader($_)"), qr/42704.*HINT/s, "$_ is no role") foreach "'public'", 'NULL';

# A refresh holds its locks until it commits.
my $refreshing = $node->background_psql('postgres');

$refreshing->query_safe(q{BEGIN; CALL tco.refresh_reports('{"rebuild": true}')});
{
	local $ENV{PGOPTIONS} = '-c lock_timeout=1s';
	is(read_all($node, 'reader'), '', 'a refresh does not block a reader');
}
$refreshing->quit;

my $standby = PostgreSQL::Test::Cluster->new('standby');
my $showback = 'SET ROLE reader; TABLE tco.report_showback ORDER BY 1, 2, 9';

$node->backup('copy');
$standby->init_from_backup($node, 'copy', has_streaming => 1);
$standby->start;
$node->wait_for_catchup($standby);
is(read_all($standby, 'reader'), '', 'a reader reads everything on a standby');
is($standby->safe_psql('postgres', $showback), $node->safe_psql('postgres', $showback), 'with the same figures');
is($standby->safe_psql('postgres', $teams), 'speech', 'and a team role reads only its team');

my $folder = PostgreSQL::Test::Utils::tempdir;

$node->safe_psql('postgres', 'CREATE DATABASE restored');
$node->command_ok([ qw(pg_dump -Fc -f), "$folder/dump", 'postgres' ], 'dump');
$node->command_ok([ qw(pg_restore -e -j 2 -d restored), "$folder/dump" ], 'restore');
is( $node->safe_psql('restored', 'TABLE tco.grantee ORDER BY 1'),
	"$odd|reader\nSpeech team|team\noperator|operator\nreader|reader",
	'the grantees survive');
is(read_all($node, 'reader', 'restored'), '', 'and so do their grants');
is($node->safe_psql('restored', "TABLE tco.team_grant; $teams"), "Speech team|speech\nspeech", 'and the team of a renamed role');

my $bare = new_node('bare');

$bare->safe_psql('postgres', 'CREATE DATABASE restored');
$bare->command_ok([ qw(pg_restore -e --no-owner --no-privileges -d restored), "$folder/dump" ],
	'a server without the roles takes the dump');
is($bare->safe_psql('restored', 'CREATE ROLE "Speech team"; TABLE tco.team_grant'), '', 'and has no team grants');

# This is what an update script does.
$node->safe_psql('restored', 'CREATE VIEW tco.report_new AS SELECT 1; ALTER EXTENSION tco ADD VIEW tco.report_new');
like(error_of($node, 'SET ROLE reader; TABLE tco.report_new', 'restored'), qr/42501/, 'a new view is closed at first');
is(error_of($node, 'SELECT tco.extend_access(); SET ROLE reader; TABLE tco.report_new', 'restored'),
	'', 'and one call opens it');
is($node->safe_psql('restored', $teams), 'speech', 'which leaves team roles their teams');

$node->safe_psql($_, "SELECT tco.revoke_access('operator'), (SELECT count(lo_unlink(oid)) FROM pg_largeobject_metadata)")
  foreach qw(postgres restored);
is(error_of($node, 'DROP ROLE operator'), '', 'revoking leaves no privilege behind');

done_testing();
