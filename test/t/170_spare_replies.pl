# Replies that are spare or unusual, and still within what Google documents.
use strict;
use warnings;

use FakeGoogle;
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

$google->world(tpus => [ tpu('a', labels => { team => "\x{7814}\x{7a76}-caf\x{e9}" }) ]);
$node->sql("CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'");
is( $node->safe_psql('latin', q{
		CREATE EXTENSION tco;
		INSERT INTO tco.gcp_scope VALUES ('projects/alpha');
		CALL tco.ingest();
		SELECT labels ->> 'team' = '??-caf' || chr(233) FROM tco.tpu}),
	't', 'a label that the database cannot spell does not hide its TPU');

done_testing();
