# "Logical replication" in docs/reference/several-servers.md. Each subscriber is a database of its own.
use strict;
use warnings;

use Manual;
use TcoFiles;
use TcoTest;
use Test::More;

my $publisher = new_node('publisher', 'wal_level = logical', 'max_wal_senders = 12', 'max_replication_slots = 12');
my $subscriber = new_node(
	'subscriber', 'max_replication_slots = 12', 'max_logical_replication_workers = 10', 'max_worker_processes = 14',
	'wal_retrieve_retry_interval = 10ms', 'autovacuum = off');
my @databases = qw(everything tco_raw without_notes);
my ($raw_publication) = examples('reference/several-servers', 'Logical replication');
my $refresh = 'CALL tco.refresh_reports()';
my $rebuild = q{CALL tco.refresh_reports('{"rebuild": true}')};

# On four days of March, speech has a bill of 500 rows a day, and vision holds a cluster that costs 240 a day.
$publisher->safe_psql(
	'postgres', qq{
	\\i test/fixtures/small_estate.psql
	INSERT INTO tco.named_cluster VALUES ('lab', hall(10), '2025-03-05');
	INSERT INTO tco.cluster_use SELECT 'lab', hour, 'vision', 10, 10
	FROM generate_series(timestamptz '2025-03-01', '2025-03-04 23:00', '1 hour') hour;
	INSERT INTO tco.team_rule (priority, team, project) VALUES (1, 'speech', 'aws');
	SELECT bill('aws', '2025-03-01', 4, 1, copies => 500);
	$refresh;
	CREATE PUBLICATION everything FOR ALL TABLES;
	$raw_publication
	CREATE PUBLICATION without_notes FOR TABLE tco.named_cluster, tco.cluster_use, tco.team_rule, tco.job, tco.job_period,
		tco_internal.billing_load, tco_internal.billing_part, tco_internal.billing_row});

foreach my $database (@databases)
{
	$subscriber->safe_psql('postgres', "CREATE DATABASE $database");
	$subscriber->safe_psql(
		$database, qq{
		CREATE EXTENSION tco;
		\\i test/fixtures/small_estate.psql
		CREATE SUBSCRIPTION $database CONNECTION '@{[ $publisher->connstr ]} dbname=postgres' PUBLICATION $database
			WITH (disable_on_error)});
}
$subscriber->poll_query_until($_, "SELECT bool_and(srsubstate = 'r') FROM pg_subscription_rel") or die foreach @databases;

# Changes the publisher, and waits until the subscribers have it.
sub publish
{
	$publisher->safe_psql('postgres', $_[0]);
	$publisher->wait_for_catchup($_) foreach @databases;
}

sub everywhere
{
	my ($sql, $expected, $name) = @_;

	is($publisher->safe_psql('postgres', $sql), $expected, "publisher: $name");
	is($subscriber->safe_psql($_, $sql), $expected, "$_: $name") foreach @databases;
}

everywhere("$refresh; TABLE team_cost", 'speech 2000, vision 960', 'the first copy');

publish("SELECT bill('aws', '2025-03-01', 3, 2, copies => 500); $refresh");
is( $subscriber->safe_psql('tco_raw', "SELECT string_agg(to_char(day, 'DD'), ' ' ORDER BY day) FROM tco_internal.stale_days()"),
	'01 02 03 04', "the publisher's refresh leaves a subscriber's days stale");
everywhere("$refresh; TABLE team_cost", 'speech 3000, vision 960', 'a restated bill');
everywhere("$rebuild; TABLE team_cost", 'speech 3000, vision 960', 'a rebuild');

publish("UPDATE tco.cluster_use SET team = 'search' WHERE hour < '2025-03-02'; $rebuild");
is($subscriber->safe_psql('tco_raw', 'SELECT day FROM tco_internal.stale_days()'), '2025-03-01', 'only the changed day is stale');
everywhere("$refresh; TABLE team_cost", 'search 240, speech 3000, vision 720', 'a change after the rebuild');

# 3,000 jobs of a minute, most of which load_jobs appends in bulk, cost 50 on a second cluster. They are then edited and deleted.
my $jobs = q{SELECT team, count(*), round(sum(cost), 6) FROM tco.report_job GROUP BY 1;
	SELECT round(sum(cost), 6) FROM tco.report_daily_cost WHERE team IN ('a', 'b')};
my $export = scratch_file('sacct.txt', join("\n", 'JobID|Account|State|Start|End|AllocTRES',
		map { my $start = 1740787200 + 100 * $_; "$_|a|COMPLETED|$start|@{[ $start + 60 ]}|gres/gpu=1" } 1 .. 3000));
publish("INSERT INTO tco.named_cluster VALUES ('hpc', hall(10), '2025-03-05'); $refresh");
$subscriber->safe_psql('tco_raw', $refresh);
publish("SELECT FROM tco.load_jobs('hpc', '$export'); $refresh");
everywhere("$refresh; $jobs", "a|3000|50.000000\n50.000000", 'loaded jobs');
publish("UPDATE tco.job SET team = 'b', chips = 3; DELETE FROM tco.job WHERE job_id::int > 1500; $refresh");
everywhere("$refresh; $jobs", "b|1500|75.000000\n75.000000", 'edited jobs');
publish("TRUNCATE tco.job, tco.job_period; DELETE FROM tco.named_cluster WHERE name = 'hpc'; $refresh");
everywhere("$refresh; $jobs", '', 'no jobs');

foreach my $database (qw(everything tco_raw))
{
	like(error_of($subscriber, "SELECT tco.$_('2025-03-01')", $database),
		qr/55000: table tco_internal.closed_month comes from a subscription/, "$database: $_ is refused")
	  foreach qw(close_month reopen_month);
}

publish("SELECT FROM tco.close_month('2025-03-01'); SELECT tco.prune_billing('2025-04-01'); UPDATE tco.team_rule SET team = 'audio'; $refresh");
everywhere("$rebuild; SELECT count(*) FROM tco.billing; TABLE team_cost", "0\naudio 3000, search 240, vision 720", 'a pruned bill');
is( $subscriber->safe_psql($_, 'TABLE books'),
	'Mar closed search 240.00, Mar closed speech 3000.00, Mar closed vision 720.00, Apr open audio 3000.00, Apr open speech -3000.00',
	"$_: the closed month and its correction")
  foreach qw(everything tco_raw);

# A subscriber with books of its own must not freeze what it last rolled up.
publish("UPDATE tco.cluster_use SET team = 'vision'");
is($subscriber->safe_psql('without_notes', "SELECT FROM tco.close_month('2025-03-01'); TABLE books"),
	'Mar closed audio 3000.00, Mar closed vision 960.00', 'a close sees rows that came without a note');
is($subscriber->safe_psql('postgres', 'SELECT count(*) FROM pg_subscription WHERE subenabled'), 3, 'no subscription has halted');

# A worker reports its statistics when it stops. Without a key, each of the 3,500 deleted rows would have been a scan.
$subscriber->restart;
is( $subscriber->safe_psql(
		$_, "SELECT n_tup_del, idx_scan >= n_tup_del, seq_scan < 500 FROM pg_stat_user_tables WHERE relname = 'billing_row'"),
	'3500|t|t',
	"$_: the rows of the bill were found by key")
  foreach @databases;

done_testing();
