# The backups of docs/guides/install.md bring a full database back on another server.
use strict;
use warnings;

use FakeGoogle;
use FullDatabase;
use Manual;
use PostgreSQL::Test::Utils;
use Snapshot;
use TcoTest;
use Test::More;

my $google = FakeGoogle->new;
my ($source, $target) = map { $google->node($_) } qw(source target);
my $folder = PostgreSQL::Test::Utils::tempdir;

fill_database($source, $google);
is(join(' ', empty_tables($source)), '', 'every table has rows to lose; add any new one to test/fixtures/full_database.psql');

# Some other views may be empty at the turn of a month.
my $views = rows_in($source, 'postgres', 'v');
is(join(' ', grep { !@{ $views->{"tco.$_"} } } qw(billing ledger tpu_hour tpu_finding report_daily_cost report_showback)),
	'', 'the main views have rows to compare');
note("empty: $_") foreach grep { !@{ $views->{$_} } } sort keys %$views;
is($source->sql("SELECT string_agg(DISTINCT entry || ' ' || is_closed, ', ') FROM tco.report_showback"),
	'adjustment false, charge false, charge true', 'a month is closed, and corrected since');

# Runs shell commands against a server, under settings that must not matter.
sub shell_ok
{
	my ($node, $commands, $name) = @_;

	local $ENV{PGOPTIONS} = '-c timezone=Asia/Tokyo -c datestyle=SQL,DMY -c intervalstyle=sql_standard';
	$node->command_checks_all([ 'sh', '-ec', "cd '$folder'; $commands" ], 0, [], [qr/\A\z/], $name);
}

my ($backup, $restore) = examples('guides/install', 'Backup and restore', 'sh');
shell_ok($source, $backup =~ s/\bmydb\b(?!\.)/postgres/gr, 'the parallel dump of the manual');
shell_ok($target, $restore =~ s/^psql (.*)roles.sql(.*)/grep -v "^CREATE ROLE \$(id -un);" roles.sql | psql -q $1-$2/mr,
	'its parallel restore');

shell_ok($source, 'pg_dump -f plain.sql postgres', 'a plain dump');
shell_ok($target, 'createdb plain; psql -X -q -1 -v ON_ERROR_STOP=1 -f plain.sql plain', 'its restore');

$source->sql('CREATE ROLE keeper LOGIN; ALTER DATABASE postgres OWNER TO keeper;'
	  . 'GRANT SELECT ON ALL TABLES IN SCHEMA public TO keeper');
$source->command_checks_all([qw(pg_dump -U keeper postgres)], 1, [], [qr/permission denied|lack SELECT privilege/],
	'an owner without access cannot dump');
$source->sql(examples('guides/install', 'Backup and restore'));
shell_ok($source, 'pg_dump -U keeper -Fc -f keeper.dump postgres', 'a reader can');
$source->sql("SELECT tco.revoke_access('keeper'); REVOKE ALL ON ALL TABLES IN SCHEMA public FROM keeper");
$target->sql('CREATE ROLE keeper');
shell_ok($target, 'createdb kept; pg_restore -e -d kept keeper.dump', 'its serial restore');
is($target->safe_psql('kept', "SELECT access FROM tco.grantee WHERE role = 'keeper'"), 'reader', 'which has that grant too');
$target->safe_psql('kept', "SELECT tco.revoke_access('keeper')");

foreach my $database (qw(mydb plain kept))
{
	my @both = ([ $source, 'postgres' ], [ $target, $database ]);

	is(join("\n", data_differences(@both)), '', "$database: tables and sequences are the same");
	is(join("\n", grep { !/Name: TABLE (pinned|own_report)/ } object_differences(@both)), '',
		"$database: so are objects and privileges");
}
is($target->safe_psql('plain', "SELECT DISTINCT status, projected_cost FROM tco.report_month_to_date"),
	'stale|', 'until a refresh there is no projection');
is($target->safe_psql('plain', "SELECT problem FROM tco.report_health WHERE item = 'reports'"),
	'they are older than their inputs', 'and report_health asks for one');
is(join("\n", view_differences([ $source, 'postgres' ], [ $target, $_ ])), '', "$_: the views are the same") foreach qw(mydb plain);
still_works($target, $_, $google, $_) foreach qw(mydb plain);

done_testing();
