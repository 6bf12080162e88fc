# Flex-start nodes, reservations that are being updated, a token's scope, and demand across an outage.
use strict;
use warnings;

use FakeGoogle;
use Test::More;

my $google = FakeGoogle->new;
my $node = $google->node('plans', "tco.backfill = '1h'");

# Made-up prices: 4 chips cost 8 an hour on demand and 4 as Flex-start.
sub start_over
{
	$node->start_over('projects/alpha');
	$node->sql(q{
		INSERT INTO tco.offer (provider, region, accelerator, plan, price)
		SELECT 'gcp', '*', 'tpu-v5e', plan, tco.make_price(amount, 'USD', 'chip-hour')
		FROM (VALUES ('on_demand', 2), ('flex_start', 1), ('spot', 0.5), ('commit_1y', 1)) p (plan, amount)});
}

my $costs = qq{
	SELECT string_agg(concat_ws(' ', name, plan, cost), ', ' ORDER BY name) FROM (
		SELECT name, plan, sum(cost) AS cost FROM tco.tpu_hour WHERE hour < to_timestamp(${\ hours_ago(0)}) GROUP BY 1, 2) t};
my %here = (zone => 'xx-test1-a');
my @queued = (
	tpu('flex', %here, queued => 'q', plan => 'flex_start'),
	tpu('namesake', zone => 'xx-test1-b', queued => 'q'),
	tpu('spot', %here, queued => 's', plan => 'spot'));
my $right = 'flex flex_start 40, namesake on_demand 80, spot spot 20';

start_over();
$google->world(tpus => \@queued, page => 1);
is($node->ingest . $node->sql($costs), $right, 'a node has the plan of its own queued resource');
$google->faults({ match => 'queuedResources', status => 403 });
like($node->ingest, qr/^nodes\|projects\/alpha\|partial\|queued resources were not read/, 'a refusal is logged');
is($node->sql($costs), $right, 'and a known plan is kept');

start_over();
$google->faults({ match => 'queuedResources', status => 404 });
is($node->ingest, '', 'the sync works without the alpha API');
like($node->sql("SELECT message FROM tco.ingest_run WHERE step = 'nodes'"), qr/priced as on demand/, 'and notes what that means');
like($node->sql("CALL tco.refresh_reports(); $costs"), qr/^flex on_demand 80,/, 'as in 0.1.0');
$google->faults;
is($node->ingest . $node->sql($costs), $right, 'once it is known, the plan holds for the node\'s whole life');
is($node->sql('CALL tco.refresh_reports(); SELECT (SELECT sum(cost) FROM tco.report_daily_cost) = sum(cost) FROM tco.tpu_hour'),
	't', 'in the reports too');

$google->world(
	tpus => [ tpu('plain') ],
	reservations => [
		map { { project => 'alpha', name => lc, status => $_, type => 'ct6e-standard-4t', count => 2, used => 0, created => hours_ago(9) } }
		  qw(CREATING DELETING READY UPDATING)
	]);
$node->ingest;
is(scalar $google->requests(qr/queuedResources/), 0, 'queued resources are not listed without need');
is($node->found('unused_commitment'), 'ready updating', 'a reservation is kept while it is being updated');

$google->faults(
	{ match => 'assets|nodes', status => 403, reason => 'ACCESS_TOKEN_SCOPE_INSUFFICIENT', message => 'Request had insufficient authentication scopes.' });
$node->ingest;
is( $node->sql(q{
		SELECT count(*) FILTER (WHERE fix LIKE '%--scopes=cloud-platform%'), count(*) FILTER (WHERE fix LIKE '%roles/%') FROM tco.ingest_status}),
	'2|0', 'a token without the access scope gets advice that can help');

# Syncs ran until five hours ago, and again now.
sub after_outage
{
	my (@tpus) = @_;

	start_over();
	$google->world(tpus => \@tpus);
	$node->ingest;
	$node->sql(qq{
		UPDATE tco_internal.gcp_cursor SET position = to_timestamp(${\ hours_ago(10)}) WHERE place = 'first';
		UPDATE tco_internal.tpu_span SET assumed = false});
	$node->lose_hours(5);
}

my $until = "to_timestamp(${\ hours_ago(0)})";
my $demand = "SELECT tco.hourly_demand('tpu-v5e', to_time => $until)";
my $advised = qq{
	SELECT demand FROM tco_internal.measured_question('gcp', 'tpu-v5e', 'xx-test1', 'commit_1y',
		tco_internal.hours_starting('2020-01-01', $until), $until, '{}')};

after_outage(tpu('a', %here));
$node->ingest;
is($node->sql("$demand; $advised"), "{4,4,4,4,4}\n{4,4,4,4,4}", 'the hours of an outage are not demand');
$node->sql('TRUNCATE tco_internal.gcp_outage');
is($node->sql($demand), '{4,4,4,4,4}', 'nor are those in which one TPU could not be listed');

after_outage(tpu('a', %here, state => 'STOPPED'));
$node->sql(qq{
	INSERT INTO tco.commitment VALUES ('deal', 'tpu-v5e', 'xx-test1', 4, '1 USD/chip-hour', to_timestamp(${\ hours_ago(10)}), '1 year')});
is($node->found('unused_commitment'), 'deal', 'a commitment is unused while listings show no TPU');
$google->faults({ match => 'assets|nodes', status => 403 });
$node->ingest;
is($node->sql($advised), '{0,0,0,0,0}', 'an outage that goes on is not demand of zero');
is($node->found('unused_commitment') . $node->sql('CALL tco.refresh_reports(); TABLE tco.report_finding'),
	'', 'and no evidence that a commitment is unused');
$google->faults;
$node->ingest;
is($node->sql($advised), '{0,0,0,0,0}', 'it is remembered once it is over');

done_testing();
