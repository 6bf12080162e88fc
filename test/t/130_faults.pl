# Whatever goes wrong at Google: bounded retries, a clear row, no false conclusion, and recovery.
use strict;
use warnings;

use FakeGoogle;
use Test::More;

my $google = FakeGoogle->new;
my $node = $google->node('faults', "shared_preload_libraries = ''");

# Without its duty cycle, "busy" would look idle.
my @world = (
	tpus => [
		tpu('busy', duty => 50, tensorcore => 0),
		tpu('unlisted', in_assets => 0, zone => 'us-east5-a', tensorcore => 9),
		tpu('vm', kind => 'gce', type => 'ct6e-standard-4t', tensorcore => 9),
		tpu('idle', project => 'beta', tensorcore => 0)
	]);
my $result = qq{
	SELECT string_agg(concat_ws(' ', name, state, busy, idle), ', ' ORDER BY name) FROM tco.tpu, LATERAL (
		SELECT trim_scale(sum(busy_minutes)) AS busy, trim_scale(sum(idle_minutes)) AS idle FROM tco.tpu_utilization u
		WHERE u.tpu_id = tpu.tpu_id AND hour < to_timestamp(${\ hours_ago(0)})) u};
my $whole = 'busy READY 600 0, idle READY 0 600, unlisted READY 600 0, vm RUNNING 600 0';
my %target = (
	assets => 'projects/alpha/assets',
	nodes => 'projects/alpha/locations',
	'node metrics' => 'projects/alpha/timeSeries.*tpu.googleapis.com/accelerator/duty');
my $incomplete = { executionErrors => [ { code => 4, message => 'Ran out of time.' } ] };

$google->world(@world);
$node->start_over('projects/alpha', 'projects/beta');
is($node->ingest . $node->sql($result), $whole, 'a good pass gives the whole result');

# A fault, the attempts that it should get, and the message.
foreach my $case (
	[ { status => 429 }, 3, qr/HTTP 429.*gave up after attempt 3/ ],
	[ { status => 403, reason => 'RATE_LIMIT_EXCEEDED' }, 3, qr/HTTP 403.*gave up/ ],
	[ { status => 500 }, 4, qr/HTTP 500: Made-up failure/ ],
	[ { status => 503, retry_delay => '3600s' }, 1, qr/HTTP 503/ ],
	[ { status => 403, message => "No \x{e9}ntry\n" }, 1, qr/HTTP 403: No \?\?ntry/ ],
	[ { status => 404 }, 1, qr/HTTP 404/ ],
	[ { kind => 'html' }, 4, qr/HTTP 502: the reply is not JSON/ ],
	[ { kind => 'html', status => 200 }, 4, qr/HTTP 200: the reply is not JSON/ ],
	[ { kind => 'truncated' }, 4, qr/not JSON/ ],
	[ { body => '[]' }, 4, qr/not JSON/ ],
	[ { body => '{"assets": 1, "nodes": 1, "timeSeries": 1}' }, 1, qr/not an array/ ],
	[ { body => '{"nextPageToken": "again"}' }, 2, qr/repeats its page token/ ],
	[ { kind => 'oversized' }, 3, qr/too large/ ],
	[ { kind => 'crowded' }, 3, qr/too large/ ])
{
	my ($fault, $attempts, $message) = @$case;

	$node->lose_hours(8);
	$google->faults(map { +{ %$fault, match => $_ } } values %target);
	my $rows = $node->ingest;

	subtest "$message" => sub {
		foreach my $step (sort keys %target)
		{
			like($rows, qr/^$step\|projects\/alpha\|failed\|.*$message/m, "$step says what happened");
			is(scalar $google->requests(qr/$target{$step}/), $attempts, "$step is tried $attempts times");
		}
		is($node->sql('SELECT count(*) FROM tco.tpu WHERE deleted_at IS NOT NULL'), 0, 'nothing is deleted');
		is($node->found('idle'), 'idle', 'the other project is read, and nothing else is idle');
		$google->faults;
		is($node->ingest . $node->sql($result), $whole, 'the next pass makes it whole');
	};
}

$google->faults({ match => $target{nodes}, kind => 'hang' }, { match => '^/tpu', kind => 'slow' });
like($node->ingest("SET tco.gcp_timeout = '2s'"), qr/^nodes\|projects\/alpha\|failed\|.*timed out.*\nnodes\|projects\/beta\|failed\|.*timed out[^\n]*\z/,
	'an API that has hung gets a tenth of the time, and fails its own steps only');
is(join(' ', map { scalar $google->requests(qr{^/tpu.*$_}) } qw(alpha beta)), '2 1', 'and only its first timeout is retried');
ok($google->await_hanging(0), 'and its connections are closed');

# Waits are checked from below only, which a busy machine cannot spoil.
sub waits
{
	my @at = map { $_->{at} } $google->requests(qr/$target{nodes}/);

	return map { $at[$_] - $at[ $_ - 1 ] } 1 .. $#at;
}
$google->faults({ match => $target{nodes}, status => 503, times => 3 });
is($node->ingest("SET tco.gcp_retry_delay = '50ms'"), '', 'a retry can succeed');
my @waits = waits();
ok($waits[0] >= 0.05 && $waits[1] >= 0.1 && $waits[2] >= 0.2, 'and waits double');
foreach my $case ([ { status => 429 }, 0.06 ], [ { status => 429, retry_delay => '0.3s' }, 0.3 ],
	[ { status => 503, headers => { 'Retry-After' => '1' } }, 1 ])
{
	$google->faults({ match => $target{nodes}, times => 1, %{ $case->[0] } });
	$node->ingest;
	cmp_ok((waits())[0], '>=', $case->[1], 'a rate limit, or a delay that Google asks for, waits longer');
}

$google->faults({ match => 'nodes', kind => 'oversized', times => 1 });
$node->ingest;
is(scalar $google->requests(qr/nodes.*pageSize=125/), 1, 'a page that is too large is asked for in smaller parts');

# Answers that are only a part of the truth.
foreach my $case ([ nodes => { unreachable => ['us-east5-a'] } ], [ 'node metrics' => $incomplete ],
	[ 'node metrics' => { unreachable => ['us-central1'] } ])
{
	my ($step, $part) = @$case;

	$google->faults({ match => $target{$step}, add => $part, times => 2 });
	is($node->ingest, '', "$step: an incomplete answer is asked for again");
	$google->faults({ match => $target{$step}, add => $part });
	like($node->ingest, qr/^$step\|projects\/alpha\|partial/, 'is partial if it stays so');
	is(scalar $google->requests(qr/$target{$step}/), 4, 'after 4 attempts');
}

foreach my $part ($incomplete, { unreachable => ['us-central1'] })
{
	$node->lose_hours(8);
	$google->faults({ match => $target{'node metrics'}, add => { %$part, timeSeries => [] } });
	like($node->ingest, qr/^node metrics\|projects\/alpha\|partial\|duty_cycle came with/, 'incomplete metrics are partial');
	is($node->found('idle') . '/' . $node->found('unmeasured'), 'idle/busy unlisted', 'and leave their TPUs unmeasured');
}

$google->world(tpus => [ map { +{ %$_, in_api => int($_->{name} ne 'busy') } } @{ $world[1] } ], unreachable => ['us-east5-a']);
$node->lose_hours(8);
like($node->ingest, qr/^nodes\|projects\/alpha\|partial\|.*us-east5-a/, 'an unreachable zone is partial');
is($node->sql("SELECT name, state FROM tco.tpu WHERE project = 'alpha' AND kind = 'node' ORDER BY 1"),
	"busy|DELETED\nunlisted|READY", 'only a node of a zone that answered is deleted');
is($node->sql("SELECT is_assumed FROM tco.tpu_history WHERE name = 'unlisted' AND to_time IS NULL"), 't', 'the other runs on as assumed');

$google->world(@world, page => 1);
$google->faults({ match => 'alpha/(assets|locations).*pageToken', status => 500 });
like($node->ingest, qr/^assets\|projects\/alpha\|partial.*^nodes\|projects\/alpha\|partial/ms, 'a listing that breaks off is partial');
$google->world(@world);
$google->faults({ match => $target{nodes}, add => { nodes => [ { state => 'READY' } ] } });
like($node->ingest, qr/partial\|1 entries could not be read/, 'so is one with an entry that makes no sense');
$google->faults;
is($node->ingest . $node->sql($result), $whole, 'neither deletes, and a TPU that comes back is the same record');

# A step that cannot store its rows fails alone, and keeps its cursor.
$node->lose_hours(8);
$node->sql('ALTER TABLE tco_internal.tpu_usage ADD CONSTRAINT refuses CHECK (busy_slots = 0) NOT VALID');
like($node->ingest, qr/^gce metrics\|projects\/alpha\|failed\|could not store.*23514/, 'an error in the database fails the step');
is($node->found('idle'), 'idle', 'and not the others');
is($node->ingest('ALTER TABLE tco_internal.tpu_usage DROP CONSTRAINT refuses') . $node->sql($result), $whole, 'nothing is lost');

# A service that is down for everyone is not retried for everyone.
my @many = map { +{ id => "p$_", number => "$_" } } 1 .. 6;
$google->world(projects => \@many);
$google->faults({ match => '^/tpu', status => 503 });
$node->start_over(map { "projects/$_->{id}" } @many);
$node->ingest;
is(scalar $google->requests(qr{^/tpu}), 3 * 4 + 3, 'after three requests give up, the rest are tried once');

# The status check.
my $status = 'SELECT item, problem, fix FROM tco.ingest_status WHERE NOT is_ok';
$node->start_over;
like($node->sql("SET tco.gcp_credentials = ''; $status"),
	qr/^worker.*not preloaded.*shared_preload_libraries.*\ncredentials.*not set.*\nscopes.*empty.*\nfreshness\|no sync has run/,
	'the status names what is not set up');
$google->world(@world);
$google->faults({ match => '^/monitoring', status => 403, reason => 'SERVICE_DISABLED' }, { match => '^/tpu', status => 403 });
$node->ingest("INSERT INTO tco.gcp_scope VALUES ('projects/beta')");
like($node->sql($status), qr/^node metrics of projects\/beta.*gcloud services enable monitoring.googleapis.com/m, 'a disabled API');
like($node->sql($status), qr/^nodes of projects\/beta.*Grant roles\/tpu.viewer/m, 'a missing permission');
like($node->sql($status), qr/^freshness.*stale.*metrics of 1 projects/m, 'stale metrics');
$google->faults;
$node->ingest;
is($node->sql('SELECT item FROM tco.ingest_status WHERE NOT is_ok'), 'worker', 'and forgets what has been mended');
like($node->sql("UPDATE tco_internal.ingest_log SET pass_at = pass_at - interval '3 hours'; $status"),
	qr/stale: the last sync began 3 h ago/, 'a worker that has stopped');

done_testing();
