# Finding TPUs, telling them apart, and keeping their history.
use strict;
use warnings;

use FakeGoogle;
use Test::More;

my $google = FakeGoogle->new;
my $node = $google->node('inventory', "tco.backfill = '1h'");
my $states = "SELECT string_agg(name || ' ' || state, ', ' ORDER BY name, tpu_id) FROM tco.tpu";

# Every kind, through pages of two with empty ones between, from three scopes that overlap.
$google->world(
	page => 2,
	tpus => [
		tpu('pod', type => 'v5p-32', topology => '2x2x4', hosts => 4, zone => 'us-east5-a'),
		tpu('spot', plan => 'spot', labels => { team => 'vision' }),
		tpu('fresh', in_assets => 0, type => 'v6e-8'),
		tpu('gone', in_api => 0),
		tpu('off', state => 'STOPPED'),
		tpu('future', type => 'v9z-16', project => 'beta'),
		tpu('shaped', type => 'v9z-16', topology => '2x4', project => 'beta', zone => 'us-central1-ai1a'),
		tpu('gke-a', kind => 'gke', type => 'ct5lp-hightpu-8t', project => 'gamma', plan => 'spot'),
		tpu('vm', kind => 'gce', type => 'ct6e-standard-4t', project => 'gamma', plan => 'flex_start', zone => 'us-east5-b'),
		tpu('vm9', kind => 'gce', type => 'ct9z-standard-2t', project => 'gamma'),
		tpu('web', kind => 'gce', type => 'n2-standard-4', project => 'gamma')
	]);
$node->start_over('organizations/1', 'projects/101', 'folders/7');
is($node->ingest, '', 'a pass succeeds');

# 16 x 4.20, 4 x 0.359329, 8 x 2.70, 8 x 0.359329 and 4 x 1.35, from the list prices.
is( $node->sql(
		'SELECT name, kind, project, region, accelerator, chips, plan, state, hourly_cost FROM tco.tpu ORDER BY name'),
	join("\n",
		'fresh|node|alpha|us-central1|tpu-v6e|8|on_demand|READY|21.6',
		'future|node|beta|us-central1|tpu-v9z||on_demand|READY|',
		'gke-a|gke|gamma|us-central1|tpu-v5e|8|spot|RUNNING|2.874632',
		'off|node|alpha|us-central1|tpu-v5e|4|on_demand|STOPPED|0',
		'pod|node|alpha|us-east5|tpu-v5p|16|on_demand|READY|67.2',
		'shaped|node|beta|us-central1|tpu-v9z|8|on_demand|READY|',
		'spot|node|alpha|us-central1|tpu-v5e|4|spot|READY|1.437316',
		'vm|gce|gamma|us-east5|tpu-v6e|4|flex_start|RUNNING|5.4',
		'vm9|gce|gamma|us-central1|tpu-ct9z|2|on_demand|RUNNING|'),
	'each TPU is listed once, with the facts of the TPU API, and unknown families have no price');
is( $node->sql(
		"SELECT count(*), sum(cost), sum(assumed_chip_hours) FROM tco.tpu_hour WHERE name = 'pod' AND hour < to_timestamp(${\ hours_ago(0)})"),
	'10|672.0|160',
	'time before first sight counts from creation, as assumed');
is($node->sql("SELECT DISTINCT extract(epoch FROM created_at)::bigint FROM tco.tpu"), hours_ago(10), 'times with an offset are read');
unlike(`pg_dump '${\ $node->connstr('postgres')}'`, qr/metadata-secret|ya29/, 'neither metadata nor a token is stored');

my $spans = $node->sql('SELECT count(*) FROM tco.tpu_history');
$google->faults;
$node->ingest;
is($node->sql('SELECT count(*) FROM tco.tpu_history'), $spans, 'a pass that finds no change adds no history');
is(scalar $google->requests(qr{^/tpu/(?!.*pageToken)}), 2, 'each project with nodes is listed once');

# Changes.
$node->start_over('folders/7');
$google->world(tpus => [ tpu('a'), tpu('b'), tpu('c'), tpu('a', project => 'beta') ]);
$node->ingest;
$google->world(
	tpus => [
		tpu('a', labels => { team => "o'neil \"x\"\n" }), tpu('b', state => 'STOPPED'),
		tpu('c', in_api => 0), tpu('c', created => time, in_assets => 0),
		tpu('a', project => 'beta', in_api => 0)
	]);
$node->sql('TRUNCATE tco_internal.changed_day');
$node->ingest;
is($node->sql($states), 'a READY, a DELETED, b STOPPED, c DELETED, c READY', 'a reused name is a new TPU, and old assets revive nothing');
is( $node->sql(
		"SELECT name, state, labels, is_assumed, to_time IS NULL FROM tco.tpu_history WHERE project = 'alpha' AND name < 'c' ORDER BY name, from_time"),
	join("\n",
		'a|READY|{}|t|f', 'a|READY|{}|f|f', q(a|READY|{"team": "o'neil \"x\"\n"}|f|t),
		'b|READY|{}|t|f', 'b|READY|{}|f|f', 'b|STOPPED|{}|f|t'),
	'states and labels have a history');
is($node->sql("SELECT count(*) > 0 AND min(day) >= (now() - interval '2 hours')::date FROM tco_internal.changed_day"),
	't', 'only recent days are noted as changed');

# A VM's asset comes hours late, but dates its own stop.
$node->start_over('projects/alpha');
my %vm = (kind => 'gce', type => 'ct6e-standard-1t', created => hours_ago(60));
$google->world(tpus => [ tpu('vm', %vm), tpu('other', %vm) ]);
$node->ingest;
is($node->sql("SELECT min(day) = to_timestamp(${\ hours_ago(60)})::date AND count(*) = max(day) - min(day) + 1 FROM tco_internal.changed_day"),
	't', 'first sight notes every day since creation');
$node->lose_hours(5);
$google->world(tpus => [ tpu('vm', %vm, state => 'TERMINATED', stopped => hours_ago(3)) ]);
$node->ingest;
is($node->sql($states), 'other DELETED, vm TERMINATED', 'a VM that a whole listing lacks is deleted');
is($node->sql("SELECT sum(chip_hours), sum(assumed_chip_hours) FROM tco.tpu_hour WHERE name = 'vm'"),
	'57|57', 'billing ends at the stop, and the outage counts as assumed');

# Each step is what the asset of a VM of one chip says next, then its billed hours and the length of its run.
$node->start_over('projects/alpha');
foreach my $step (
	[ {}, '60|60', 'a VM is taken to have run since its creation' ],
	[ { state => 'TERMINATED', stopped => hours_ago(50) }, '10|', 'a stop before first sight ends its bill' ],
	[ { state => 'TERMINATED', started => hours_ago(40), stopped => hours_ago(37) }, '13|', 'a run between two listings bills' ],
	[ { started => hours_ago(20), stopped => hours_ago(37) }, '33|20', 'a start is dated like a stop' ],
	[ { started => hours_ago(2), stopped => hours_ago(9) }, '26|2', 'a stop between two listings does not bill' ])
{
	$google->world(tpus => [ tpu('vm', %vm, %{ $step->[0] }) ]);
	is( $node->ingest('CALL tco.ingest()') . $node->sql(qq{
			SELECT trim_scale(sum(chip_hours)), (SELECT (${\ hours_ago(0)} - extract(epoch FROM running_since)::bigint) / 3600 FROM tco.tpu)
			FROM tco.tpu_hour WHERE hour < to_timestamp(${\ hours_ago(0)})}),
		$step->[1], $step->[2]);
}
is( $node->sql(q{
		SELECT count(*) FROM (SELECT to_time, lead(from_time) OVER (ORDER BY from_time) AS next FROM tco.tpu_history) h
		WHERE to_time IS DISTINCT FROM next}),
	0, 'and its history has no gap or overlap');

# A node that is known only by its asset and its project's number, until the TPU API answers.
$node->start_over('folders/7');
$google->world(tpus => [ tpu('n', plan => 'spot') ]);
$google->faults({ match => '^/tpu', status => 403 });
$node->ingest;
is($node->sql('SELECT project, plan, (SELECT bool_and(is_assumed) FROM tco.tpu_history) FROM tco.tpu'),
	'101|on_demand|t', 'an asset stands in for the TPU API, as assumed');
$google->faults;
$node->ingest;
is($node->sql('SELECT tpu_id, project, plan, (SELECT array_agg(DISTINCT plan) FROM tco.tpu_hour) FROM tco.tpu'),
	'1|alpha|spot|{spot}', 'the same record then gets its project id and its true plan');

# The same node under an id and under a number, with nothing that links the two.
$node->start_over('projects/alpha');
$google->world(tpus => [ tpu('n', in_assets => 0) ]);
$node->ingest;
$google->world(tpus => [ tpu('n') ], echo_number => 1);
$google->faults({ match => 'projects/alpha/assets', status => 503 });
$node->ingest("INSERT INTO tco.gcp_scope VALUES ('folders/7')");
is($node->sql('SELECT project, state FROM tco.tpu'), 'alpha|READY', 'one TPU is one record under both names');

# Leaving every scope is not a deletion, but it does end the meter.
$node->lose_hours(2);
$node->ingest('DELETE FROM tco.gcp_scope');
is($node->sql('SELECT state, hourly_cost, (SELECT sum(chip_hours) FROM tco.tpu_hour) FROM tco.tpu'),
	'UNWATCHED||32', 'a TPU that no scope holds is unwatched');

# A listing that lacks a whole project does not say that its TPUs are gone.
my @fleet = (tpu('vm', %vm), tpu('node'), tpu('last', %vm, project => 'beta'));
my @moved = (projects => [ +{ %{ $PROJECTS[0] }, folder => '8' }, $PROJECTS[1] ]);
$node->start_over('folders/7');
$google->world(tpus => \@fleet);
$node->ingest;
$google->world(@moved, tpus => [ @fleet[ 0, 1 ] ]);
is($node->ingest . $node->sql($states), 'last DELETED, node READY, vm RUNNING', 'a project that is moved away is not one that is emptied');
$node->lose_hours(2);
is($node->ingest . $node->sql($states), 'last DELETED, node UNWATCHED, vm UNWATCHED', 'its TPUs become unwatched');
is( $node->ingest("INSERT INTO tco.gcp_scope VALUES ('folders/8')") . $node->sql($states),
	'last DELETED, node READY, vm RUNNING', 'until a scope holds it again');

$google->world(projects => [ $PROJECTS[1] ]);
$node->ingest("INSERT INTO tco.gcp_scope VALUES ('projects/alpha')");
$node->lose_hours(2);
like($node->ingest, qr/^assets\|projects\/alpha\|failed\|.*403/, 'a project can no longer be listed');
is($node->sql($states), 'last DELETED, node READY, vm RUNNING', 'and its TPUs are assumed to go on');

# A project with only VMs has no use for the TPU API.
$node->start_over('projects/alpha');
$google->world(tpus => [ tpu('vm', %vm) ]);
$google->faults({ match => '^/tpu', status => 403, reason => 'SERVICE_DISABLED' });
is($node->ingest, '', 'a disabled TPU API is no failure without nodes');

done_testing();
