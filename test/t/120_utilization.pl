# Reading utilization, tying it to TPUs, and what is concluded from it.
use strict;
use warnings;

use FakeGoogle;
use Test::More;

my $google = FakeGoogle->new;
my $node = $google->node('utilization');
my %busy = (duty => 80, tensorcore => 3);
my %idle = (tensorcore => 0);
my $past = "hour < to_timestamp(${\ hours_ago(0)})";

# For each TPU: how it was attributed, and its busy and idle hours before the present one.
sub verdicts
{
	return $node->sql(qq{
		SELECT string_agg(concat_ws(' ', name, how, busy, idle), ', ' ORDER BY name) FROM (
			SELECT name, string_agg(DISTINCT attribution, '+') AS how,
				trim_scale(sum(busy_minutes) / 60) AS busy, trim_scale(sum(idle_minutes) / 60) AS idle
			FROM tco.tpu_utilization WHERE $past AND tpu_id IS NOT NULL GROUP BY name) t});
}

sub strays
{
	return $node->sql('SELECT count(DISTINCT worker_id) FROM tco.tpu_utilization WHERE tpu_id IS NULL');
}

sub read_anew
{
	$google->world(@_);
	$node->start_over('projects/alpha');
	is($node->ingest, '', 'the pass succeeds');
}

# Pages of 77 points split every series, which has at least 120.
my %vm = (type => 'ct5lp-hightpu-4t');
read_anew(
	page => 77,
	tpus => [
		tpu('alone', %busy, idle_from => hours_ago(7)),
		tpu('gce', %vm, %busy, kind => 'gce'),
		tpu('gke', %vm, %idle, kind => 'gke'),
		tpu('gpu', %busy, kind => 'gke', type => 'a3-highgpu-8g')
	]);
is(verdicts(), 'alone only_node 3 7, gce instance 10 0, gke instance 0 10', 'all three kinds are read');
is(strays(), 0, 'GPUs are left out');
is($node->sql("SELECT DISTINCT duty_cycle, tensorcore, memory, coverage FROM tco.tpu_utilization WHERE name = 'gce' AND $past"),
	'0.8|0.03|0.25|1.0000', 'figures are fractions');
is($node->found('idle'), 'alone gke', 'no duty cycle with tensorcore 0 is idle, and tensorcore 3 is not');
is($node->sql("SELECT sum(busy_cost), sum(idle_cost), sum(unknown_cost) FROM tco.tpu_hour WHERE name = 'alone' AND $past"),
	'14.4|33.6|0', 'at 4.80 an hour, 3 hours were busy and 7 idle');
is($node->sql("SELECT extract(epoch FROM since)::bigint, monthly_saving FROM tco.tpu_finding WHERE name = 'alone' AND rule = 'idle'"),
	hours_ago(7) . '|3504', 'the finding dates from the last work');

# Nodes that share a zone.
my @shared = (
	tpu('a', %busy, worker_ids => ['11']),
	tpu('b', %idle, hosts => 2, type => 'v5litepod-8', worker_ids => [ '21', '22' ]),
	tpu('c', %idle, worker_ids => ['31']));
read_anew(tpus => \@shared);
is(verdicts() . strays(), '4', 'hosts that could be anyone\'s stay visible as unattributed');
is($node->found('idle') . '/' . $node->found('unmeasured'), '/a b c', 'their nodes are unmeasured, not idle');

$node->ingest("INSERT INTO tco.tpu_worker_map VALUES ('alpha', '11', 'a')");
is(verdicts(), 'a worker_map 10 0, b all_zero 0 10, c all_zero 0 10', 'a map reaches back, and leaves hosts that all read zero');
is(strays(), 0, 'and nothing is counted twice');
$node->ingest("UPDATE tco.tpu_worker_map SET worker_id = '21', name = 'b'");
is(verdicts(), 'b worker_map 0 0', 'one quiet host of two is no verdict');

read_anew(tpus => [ map { +{ %$_, idle_duration => 1 } } @shared ]);
is(verdicts(), 'a idle_duration 10 0, b idle_duration 0 10, c idle_duration 0 10', 'idle_duration names its node');

read_anew(tpus => [ tpu('a', %idle), tpu('b', %idle, hosts => 2, silent_hosts => 1) ]);
is(verdicts(), '', 'with a host silent, zeros elsewhere in the zone prove nothing');

read_anew(tpus => [ tpu('a'), tpu('unlisted', %busy, hosts => 2, in_api => 0, in_assets => 0) ]);
is(verdicts() . strays(), '2', 'more hosts than the only node has are not its own');

read_anew(tpus => [ tpu('big', %busy, type => 'v5litepod-256', hosts => 64, busy_chips => 1, created => hours_ago(1)) ]);
is(verdicts(), 'big only_node 1 0', 'one busy chip in 256 is not idle');

read_anew(
	projects => [ { id => 'alpha', number => '101', metrics_scope => ['beta'] }, { id => 'beta', number => '102' } ],
	tpus => [ tpu('silent'), tpu('theirs', %idle, project => 'beta') ]);
is(verdicts() . strays(), '0', 'series of other projects in the metrics scope are left out');

my $guess = 'compute.googleapis.com/instance/tpu/accelerator/duty_cycle';
read_anew(unknown => [$guess], tpus => [ tpu('gce', %vm, %busy, kind => 'gce') ]);
is(verdicts(), 'gce instance 10 0', 'a metric that Google does not know spoils nothing');
is($node->sql("SELECT message FROM tco.ingest_run WHERE step = 'gce metrics'"), "Google does not serve $guess", 'and is noted');

# Late points, repeats and outages. Whole hours are compared, which a later pass cannot add to.
my @one = (tpus => [ tpu('a', %busy, created => hours_ago(100)) ]);
my $last_slot = time - time % 300;
my $samples = "SELECT count(*) FROM tco.tpu_sample WHERE from_time < to_timestamp($last_slot)";
my $all = ($last_slot - hours_ago(100)) / 300;

read_anew(@one, newest => $last_slot - 900);
is($node->sql($samples), $all - 3, 'a backfill takes several windows, and three points are late');
$google->world(@one);
$node->ingest for 1 .. 2;
is($node->sql($samples), $all, 'late points are read, once');
is(scalar $google->requests(qr/duty_cycle/), 2, 'a steady pass reads one window');

# Google revises one slot and withdraws the one before it.
my $recent = "FROM tco.tpu_sample WHERE from_time >= to_timestamp($last_slot - 600) AND from_time < to_timestamp($last_slot)";
$google->world(tpus => [ +{ %{ $one[1][0] }, duty => 50, gap => [ $last_slot - 600, $last_slot - 300 ] } ]);
$node->ingest;
is($node->sql("SELECT extract(epoch FROM from_time)::bigint, duty_cycle $recent"), ($last_slot - 300) . '|0.5', 'what is read again replaces what was stored');
$google->world(@one);
$node->lose_hours(60);
$node->sql('TRUNCATE tco_internal.changed_day');
$node->ingest;
is(verdicts(), 'a only_node 100 0', 'the gap of an outage is filled');
is($node->sql('SELECT count(*) FROM tco_internal.tpu_usage WHERE after_gap'), 1, 'and leaves no seam');

$node->ingest("SET tco.sample_retention = '2h'");
is($node->sql("SELECT count(*) BETWEEN 22 AND 24 FROM tco.tpu_sample"), 't', 'samples age out');
is(verdicts(), 'a only_node 100 0', 'hourly figures stay');

# A TPU that shows up late in a project that has been read already.
$google->world(tpus => [ @{ $one[1] }, tpu('late', %idle, zone => 'us-east5-a', created => hours_ago(200)) ]);
$node->ingest("SET tco.backfill = '20h'");
like(verdicts(), qr/^a only_node 100 0, late only_node 0 2[01]$/, 'is backfilled as far as the setting says');

# Stored again, a window notes only the days whose verdicts have changed.
read_anew(tpus => [ tpu('a', %busy, created => hours_ago(100), gap => [ hours_ago(80), hours_ago(79) ]) ]);
$google->world(@one);
$node->ingest("TRUNCATE tco_internal.changed_day; INSERT INTO tco.tpu_worker_map VALUES ('alpha', '1', 'other')");
is($node->sql("SELECT array_agg(day) = ARRAY[to_timestamp(${\ hours_ago(80)})::date] FROM tco_internal.changed_day WHERE day < current_date - 1"),
	't', 'a filled gap notes its day, and no other');

# A gap in the readings is unknown, and starts the count of idle hours again.
read_anew(tpus => [ tpu('a', %idle, gap => [ hours_ago(4), hours_ago(2) ]) ]);
is($node->sql("SELECT sum(idle_chip_hours), sum(unknown_chip_hours) FROM tco.tpu_hour WHERE $past"), '32|8', 'no data is not zero');
is($node->found('idle'), '', 'and is no evidence');

$node->sql('INSERT INTO tco.finding_threshold (idle_tensorcore) VALUES (0.05)');
$google->world(tpus => [ tpu('b', tensorcore => 3, zone => 'us-east5-a') ]);
$node->ingest;
is($node->found('idle'), 'b', 'the limit for a busy chip is a row');

done_testing();
