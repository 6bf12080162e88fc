# Replies that are spare or unusual, and still within what Google documents.
use strict;
use warnings;

use FakeGoogle;
use POSIX 'strftime';
use Test::More;

my $google = FakeGoogle->new;
my $node = $google->node('spare_replies');
my %vm = (kind => 'gce', type => 'ct6e-standard-4t');

$google->world(omit => ['ancestors'], tpus => [ tpu('node', tensorcore => 0), tpu('vm', %vm, tensorcore => 0) ]);
$node->start_over('folders/7');
is($node->ingest . $node->found('idle'), 'node vm', 'a project lies in the scope that lists it, ancestors or not');
$google->world(omit => ['ancestors'], tpus => [ tpu('node', tensorcore => 0) ]);
$node->ingest;
is($node->sql('SELECT project, name, state FROM tco.tpu ORDER BY 2'), "alpha|node|READY\nalpha|vm|DELETED", 'which can delete there');

$node->start_over('projects/alpha');
$google->faults(
	{ match => 'assets', add => { assets => [ { name => '//storage.googleapis.com/b', assetType => 'storage.googleapis.com/Bucket' } ] } });
is($node->ingest, '', 'an asset of another type leaves a listing complete');

$google->world(
	omit => ['networkEndpoints'],
	tpus => [
		tpu('v5e', type => 'v5litepod-8', chips_per_host => 8, tensorcore => 0),
		tpu('v6e', type => 'v6e-8', chips_per_host => 8, tensorcore => 0, zone => 'us-east5-a'),
		tpu('half', type => 'v5p-16', hosts => 2, silent_hosts => 1, tensorcore => 0, zone => 'us-east5-b')
	]);
$node->start_over('projects/alpha');
is($node->ingest . $node->found('idle'), 'v5e v6e', 'without endpoints, eight chips are one host only where they can be');

my %topologies = (V2 => '2x2', V3 => '4x4', V4 => '2x2x2', V5LITE_POD => '2x4', V5P => '2x2x1', V6E => '1x1', V9Z => '2x2');
my @configured = map {
	+{  name => "projects/alpha/locations/us-central1-a/nodes/$_", state => 'READY',
		acceleratorConfig => { type => $_, topology => $topologies{$_} } }
} keys %topologies;
$google->world;
$google->faults({ match => '^/tpu', add => { nodes => \@configured } });
$node->start_over('projects/alpha');
$node->ingest;
is( $node->sql("SELECT string_agg(accelerator || ' ' || chips, ', ' ORDER BY name) FROM tco.tpu"),
	'tpu-v2 4, tpu-v3-pod 16, tpu-v4 8, tpu-v5e 8, tpu-v5p 4, tpu-v6e 1, tpu-v9z 4',
	'a node may have only an acceleratorConfig');

# Pages of metrics, with one point for the last slot of the hour before this one.
my $interval = '"interval": {"endTime": "' . strftime('%Y-%m-%dT%H:%M:%SZ', gmtime(hours_ago(0))) . '"}';
my $points = qq("points": [{$interval, "value": {"doubleValue": 25}}]);
my $resource = '"resource": {"labels": {"worker_id": "w"}}';
my $long = 'x' x 5000;

# The form in which Google writes a point, up to its value. It is read by a shorter way.
my ($end, $earlier) = map { strftime('"%Y-%m-%dT%H:%M:%SZ"', gmtime(hours_ago($_))) } 0, 100;
my $usual = qq({"timeSeries": [{$resource, "points": [{"interval":{"startTime":$end,"endTime":$end},"value":);

$google->world(tpus => [ tpu('a') ]);
$node->start_over('projects/alpha');
foreach my $case (
	[ qq({"timeSeries": [{$points, $resource}], "unit": "10^2.%"}), 'w 25', 'labels and the unit may follow the points' ],
	[ qq({"timeSeries": [{$resource, $points, "unit": "10\\u005e2.%"}]}), 'w 25', 'a series may have its own unit' ],
	[ qq({"time\\u0053eries": [{"resource": {"labels": {"worker_id": "\\u0061\\"b"}}, $points}]}), 'a"b 0.25', 'keys and labels may have escapes' ],
	[ qq({"timeSeries": [{$resource, "metadata": {$points, "$long": ["\\u0000", 1e2, null]}}]}), '', 'what is not asked for is skipped' ],
	[ qq({"timeSeries": [1, [], {"metric": [], $resource, $points}, {"points": {}}]}), 'w 0.25', 'so is a value of another type' ],
	[ qq({"timeSeries": [{$resource, "points": [{$interval, "value": {}}, {$interval, "value": {"int64Value": "x"}}]}]}), '', 'a point without a number is not zero' ],
	[ qq({"timeSeries": [{"metric": {"labels": {"worker_id": "m"}}, $resource, $points}]}), 'w 0.25', 'a label of the metric is not one of the resource' ],
	[ $usual . '{"doubleValue":25}}]}]}', 'w 0.25', 'a point may have the usual form' ],
	[ $usual . '{"doubleValue":25},"more":{}}]}]}', 'w 0.25', 'or more after it' ],
	[ $usual . 'null}]}]}', '', 'or no value' ],
	[ ($usual =~ s/$end/$earlier/r) . '{"doubleValue":25}}]}]}', 'w 0.25', 'or an earlier start' ],
	map({ [ $_, 'not JSON', 'nothing is taken from a broken page' ] }
		$usual, $usual . '}]}]}', $usual . '{"doubleValue":25}', ($usual =~ s/Z"/""/gr) . '{"doubleValue":25}}]}]}',
		qq({"timeSeries": [{$resource $points}]}), qq({"timeSeries": [{$resource, $points},]}), qq({"timeSeries": [{$resource, $points}]} {}),
		qq({"timeSeries": [{$resource, $points, "a": "\x{dcff}"}]}), qq({"timeSeries": [{$resource, $points}, ) . '[' x 100000 . ']' x 100000 . ']}'))
{
	$google->faults({ match => 'duty_cycle', body => $case->[0] });
	my $problems = $node->ingest(
		"TRUNCATE tco_internal.unattributed_usage; UPDATE tco_internal.gcp_cursor SET position = now() - interval '2 hours'");
	is(($problems =~ s/.*(not JSON).*/$1/r) . $node->sql("SELECT worker_id || ' ' || duty_cycle FROM tco.tpu_utilization"), $case->[1], $case->[2]);
}

$google->world(tpus => [ tpu('a', labels => { team => "\x{7814}\x{7a76}-caf\x{e9}" }) ]);
$node->sql("CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'");
is( $node->safe_psql('latin', q{
		CREATE EXTENSION tco;
		INSERT INTO tco.gcp_scope VALUES ('projects/alpha');
		CALL tco.ingest();
		SELECT labels ->> 'team' = '??-caf' || chr(233) FROM tco.tpu}),
	't', 'a label that the database cannot spell does not hide its TPU');

done_testing();
