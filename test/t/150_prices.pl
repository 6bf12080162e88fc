# Fetched prices and reservations.
use strict;
use warnings;

use FakeGoogle;
use Test::More;

my $google = FakeGoogle->new;
my $node = $google->node('prices', "tco.backfill = 0");
my $fetched = "SELECT accelerator, region, plan, trim_scale(tco.amount(price)) FROM tco.offer WHERE catalog = 'fetched' AND valid_to IS NULL";
my $a_day_later = "UPDATE tco_internal.gcp_cursor SET position = position - interval '24 hours' WHERE step = 'prices'";
my $past_cost = "SELECT sum(cost) FROM tco.tpu_hour WHERE hour < to_timestamp(${\ hours_ago(0)})";

sub sku { my ($description, $price, %more) = @_; return { description => $description, price => $price, %more }; }

my %old = (service => 'E000-3F24-B8AA');
my @skus = (
	sku('TpuV5e running in Americas', '1.5', regions => [ 'us-central1', 'us-west1' ]),
	sku('TpuV5e attached to Spot Preemptible VMs running in Americas', '0.123456789'),
	sku('DWS Defined Duration V6e running in Iowa', '1.35'),
	sku('Reserved TpuV5p in Iowa in Calendar Mode', '2.94'),
	sku('Capacity Optimized TpuV6e running in Iowa', '3'),
	sku('Commitment v1: TPU7x running in Americas for 1 Year', '8.4', usage => 'Commit1Yr'),
	sku('Commitment v1: TPU7x running in Americas for 3 Years', '5.4', usage => 'Commit3Yr'),
	sku('Tpu-v4 Pod Accelerator USA', '12.88', %old),
	sku('Tpu-v3 Pod Accelerator USA', '8', %old),
	sku('Preemptible Tpu-v2 Accelerator USA', '1.35', %old),
	sku('N2 Instance Core running in Americas', '0.03', group => 'CPU'),
	sku('TpuV6e Premium Support running in Iowa', '99'),
	sku('TpuV6e running in Iowa', '0'),
	sku('TpuV5p running in Iowa', '3066', unit => 'mo'),
	sku('TPU7x running in Iowa', '12'),
	sku('TPU7x running in Americas', '13'));

$google->world(tpus => [ tpu('a') ], skus => \@skus, page => 3);
$google->faults({ match => '^/cloudbilling.*6F81.*pageToken', status => 500 });
$node->start_over('projects/alpha');
like($node->ingest, qr{^prices\|services/6F81-5844-456A\|failed}, 'a catalog that breaks off fails');
is($node->sql("SELECT count(*) FROM ($fetched) f WHERE accelerator > 'tpu-v5'"), 0, 'and stores nothing');
$google->faults;
is($node->ingest, '', 'the next pass fetches it');
is( $node->sql("$fetched ORDER BY 1, 2, 3"),
	join("\n",
		'tpu-v2|us-central1|spot|0.3375', 'tpu-v3-pod|us-central1|on_demand|2',
		'tpu-v4|us-central1|on_demand|3.22', 'tpu-v5e|us-central1|on_demand|1.5',
		'tpu-v5e|us-central1|spot|0.123456789', 'tpu-v5e|us-west1|on_demand|1.5',
		'tpu-v5p|us-central1|calendar|2.94', 'tpu-v6e|us-central1|capacity_optimized|3',
		'tpu-v6e|us-central1|flex_start|1.35', 'tpu-v7x|us-central1|commit_1y|8.4',
		'tpu-v7x|us-central1|commit_3y|5.4'),
	'each plan is told apart, per chip');
like($node->sql("SELECT message FROM tco.ingest_run WHERE step = 'prices' AND status = 'ok' AND scope LIKE '%456A'"),
	qr/^3 TPU SKUs were not understood, such as "TpuV6e Premium.*disagree: tpu-v7x us-central1 on_demand$/,
	'what was skipped is said');
is($node->sql("$past_cost; SELECT trim_scale(hourly_cost) FROM tco.tpu"), "48.0\n6", 'the past keeps its 1.20, and the present has 1.50');

$google->faults;
$node->ingest;
is(scalar $google->requests(qr/skus/), 0, 'prices are fetched once a day');
$skus[0]{price} = '2';
$google->world(tpus => [ tpu('a') ], skus => \@skus);
$node->ingest($a_day_later);
is($node->sql("SELECT count(*), count(valid_to) FROM tco.offer; $past_cost; SELECT hourly_cost FROM tco.tpu"),
	"13|2\n48.0\n8", 'only a price that has changed gets a new offer');

$google->faults({ match => 'E000', status => 404 });
is($node->ingest($a_day_later), '', 'the older service need not exist');

# A SKU that no offer could hold must not keep the others out.
foreach my $odd (
	[ currency => sku('TpuV5p running in Iowa', '1', currency => 'US Dollar') ],
	[ region => sku('TpuV5p running in Iowa', '1', regions => ["us-\teast5"]) ],
	[ accelerator => sku('TpuV5' . 'p' x 300 . ' running in Iowa', '1') ])
{
	$google->world(skus => [ $odd->[1], $skus[0] ]);
	$node->ingest($a_day_later);
	like(
		$node->sql("SELECT status, rows, message FROM tco.ingest_run WHERE scope LIKE '%456A' ORDER BY pass_at DESC LIMIT 1"),
		qr/^ok\|2\|1 TPU SKUs were not understood/,
		"a SKU with a bad $odd->[0] is skipped");
}

# Reservations count chips or VMs. v6e is 2.70 here, so 12 chips are 23,652 a month.
my %held = (project => 'alpha', created => hours_ago(10));
my @reservations = (
	{ %held, name => 'chips', family => 'LITE_POD_SLICE_CT6E', count => 16, used => 4 },
	{ %held, name => 'owed', family => 'POD_SLICE_TPU7X', count => 8, used => 0, commitment => 'c' },
	{ %held, name => 'vms', type => 'ct6e-standard-4t', count => 3, used => 0 },
	{ %held, name => 'cpus', type => 'n2-standard-4', count => 3, used => 0 });
my $unused = "SELECT name, monthly_saving, evidence FROM tco.tpu_finding WHERE rule = 'unused_commitment' ORDER BY 1";

$google->world(reservations => \@reservations);
$node->ingest;
is( $node->sql($unused),
	join("\n",
		'chips|23652|12 of 16 reserved chips of tpu-v6e are not in use',
		'owed|0|8 of 8 reserved chips of tpu-v7x are not in use; a commitment pays for them',
		'vms|23652|12 of 12 reserved chips of tpu-v6e are not in use'),
	'unused reservations are found');
$google->faults({ match => 'assets', status => 503 });
$node->ingest;
is($node->found('unused_commitment'), 'chips owed vms', 'a failed listing removes none');
$google->world(reservations => [ { %{ $reservations[0] }, used => 16 }, $reservations[1] ]);
$node->ingest;
is($node->found('unused_commitment'), 'owed', 'one that is used or gone is no finding');

# Each service's SKUs are for its own number of chips, so one in the other service has no known unit.
$google->world(skus => [
	sku('TpuV5e running in Americas', '1.5'), sku('TpuV5e running in Americas', '1.5', %old),
	sku('Tpu-v4 Pod Accelerator USA', '12.88', regions => ['us-central2']) ]);
$node->start_over('projects/alpha');
is($node->ingest . $node->sql($fetched), 'tpu-v5e|us-central1|on_demand|1.5', 'a SKU in the wrong service is skipped');

done_testing();
