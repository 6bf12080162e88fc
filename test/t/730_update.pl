# Each release in test/released, once updated, equals a fresh install that holds the same data.
# A made-up release, with one sound update script and several faulty ones, shows that this can fail.
use strict;
use warnings;

use FakeGoogle;
use File::Basename;
use FullDatabase;
use Manual;
use PostgreSQL::Test::Utils;
use Release;
use Snapshot;
use Test::More;

my $google = FakeGoogle->new;
my $node = $google->node('update');
my $current = current_version();

# Tables are compared before the manual's refresh, which would hide a loss in the rollups.
my $update = (examples('guides/install', 'Updating tco'))[0] =~ s/^CALL .*//mr;

# Restores a release's dump twice: under its own version into "old", and under the current one into "restored".
sub install
{
	my ($folder, $version) = @_;

	$node->sql('DROP DATABASE IF EXISTS old; DROP DATABASE IF EXISTS restored');
	restore_release($node, 'old', $folder, $version);
	restore_release($node, 'restored', $folder, $current);
	$node->safe_psql('restored', $update);
}

# Updates a copy of "old" as the manual says, and returns how it then differs from a copy of "restored".
sub differences_after_update
{
	my @both = ([ $node, 'fresh' ], [ $node, 'updated' ]);

	$node->sql('DROP DATABASE IF EXISTS updated; CREATE DATABASE updated TEMPLATE old;'
		  . 'DROP DATABASE IF EXISTS fresh; CREATE DATABASE fresh TEMPLATE restored');
	$node->safe_psql('updated', $update);
	return join "\n", object_differences(@both), data_differences(@both), view_differences(@both);
}

my $kept = q{
	SELECT month, team, entry, cost, currency FROM tco.report_showback WHERE is_closed ORDER BY 1, 2, 3, 5;
	SELECT month, closed_at, clusters, team_rules FROM tco.closed_month;
	SELECT b::text FROM tco.billing b ORDER BY 1;
	SELECT u::text FROM tco.cluster_use u ORDER BY 1;
	SELECT r::text FROM public.own_report r ORDER BY 1};

fill_database($node, $google);

foreach my $folder (glob 'test/released/*')
{
	my $version = basename($folder);

	if ($version eq $current)
	{
		ok(is_as_released($folder), "the install script of $version is the released one")
		  or diag('Raise default_version in tco.control, and add an update script to sql/update.');
	}
	install($folder, $version);

	# A user's view on each table and view must not stand in the update's way.
	my $own_views = $node->safe_psql(
		'old', q{
		SELECT format('CREATE VIEW public.%I AS SELECT %s FROM tco.%I;', 'own_' || relname, string_agg(quote_ident(attname), ', '), relname)
		FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0
		WHERE relnamespace = 'tco'::regnamespace AND relkind IN ('r', 'v') GROUP BY relname});
	$node->safe_psql($_, $own_views) foreach qw(old restored);
	is(differences_after_update(), '', "$version, updated, equals a fresh install");
	is($node->safe_psql('updated', $kept), $node->safe_psql('old', $kept), "it keeps the rows, closed months and users' views of $version");
	still_works($node, 'updated', $google, "updated from $version");
}

# The made-up release is the current one with a function too many and a comment too few.
my $folder = freeze_release($node, PostgreSQL::Test::Utils::tempdir);
my $comment = $node->sql("SELECT format('COMMENT ON TABLE tco.offer IS %L;', obj_description('tco.offer'::regclass))");
my $drop = 'DROP FUNCTION tco_internal.obsolete();';

ok(is_as_released($folder), 'a version that was just frozen is as released');
append_to_file("$folder/install.sql",
	'CREATE FUNCTION tco_internal.obsolete() RETURNS int RETURN 1; COMMENT ON TABLE tco.offer IS NULL;');
ok(!is_as_released($folder), 'a changed script is not');
install($folder, 'made_up');

sub differences_with
{
	my ($script) = @_;

	unlink script_path('made_up', $current);
	append_to_file(script_path('made_up', $current), $script);
	return differences_after_update();
}

is(differences_with("$drop $comment"), '', 'a sound update script passes');
still_works($node, 'updated', $google, 'after it');

# One script has all the faults, and each must be reported.
my $found = differences_with(
	q{
	ALTER FUNCTION tco.unit(tco.price) STABLE;
	GRANT SELECT ON tco.named_cluster TO PUBLIC;
	REVOKE TRUNCATE ON tco.offer FROM PUBLIC;
	SELECT pg_extension_config_dump('tco.gcp_scope', 'WHERE true');
	DELETE FROM tco.finding_snooze;
	UPDATE tco_internal.closed_entry SET cost = cost + 0.01;
	SELECT setval(pg_get_serial_sequence('tco_internal.tpu', 'tpu_id'), 1);});

like($found, qr/^extra: -- Name: obsolete\(\)/m, 'a function that is left over is found');
like($found, qr/^missing: -- Name: TABLE offer; Type: COMMENT/m, 'a missing comment');
like($found, qr/^extra: -- Name: unit\(/m, 'a changed function');
like($found, qr/^extra: -- Name: TABLE named_cluster; Type: ACL/m, 'a new privilege');
like($found, qr/^extra: -- Name: TABLE offer; Type: ACL/m, "a REVOKE that takes users' own grants out of dumps");
like($found, qr/^extra: dumped tco.gcp_scope WHERE true/m, 'a change to what is dumped');
like($found, qr/^tco.finding_snooze: missing/m, 'lost rows');
like($found, qr/^tco.report_showback: /m, 'a report that is off by a cent');
like($found, qr/^tco_internal.tpu_tpu_id_seq: /m, 'a sequence that was reset');

unlink script_path('made_up'), script_path('made_up', $current);

done_testing();
