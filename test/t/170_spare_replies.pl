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

done_testing();
