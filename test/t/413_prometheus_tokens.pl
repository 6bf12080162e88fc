# Token counters in real Prometheus and VictoriaMetrics, with made-up histories whose answers are worked out here.
use strict;
use warnings;

use FaultyServer;
use Prometheus;
use TcoTest;
use Test::More;

need_prometheus();

# Each counter is scraped at second 7 and 37, and runs from 23:00 to 01:00 unless it says otherwise.
sub counters
{
	my ($namespace, $value, %labels) = @_;

	%labels = (namespace => $namespace, pod => 'vllm-0', instance => '10.0.0.1:8000', engine => 0, model_name => 'llama',
		-from => -60, -to => 60, %labels);
	series('vllm:prompt_tokens_total', sub { 3 * $value->(@_) }, %labels);
	series('vllm:generation_tokens_total', $value, %labels);
}

# One output token a second since 23:00: 3577 at the last sample before midnight, and 7177 at the end.
sub steady { return $_[0] + 3600; }

counters('steady', \&steady);
counters('replicas', \&steady, replica => $_) foreach qw(a b);
counters('engines', \&steady, engine => $_) foreach 0, 1;
counters('outage', \&steady, @$_) foreach [ -to => -30 ], [ -from => 30 ];
counters('idle', sub { 500 });
counters('old', sub { 1e9 + $_[0] }, -from => 0);
counters(undef, \&steady, pod => undef, -from => 0, model_name => 'bare');

# It restarts at 00:30. Up to then it gains 1800, and after that it reaches 1777.
counters('reset', sub { $_[0] < 1800 ? steady(@_) : $_[0] - 1800 });

my %expected = (
	steady => [ 3577, 3600 ], replicas => [ 3577, 3600 ], engines => [ 7154, 7200 ], outage => [ 1777, 5400 ], idle => [ 0, 0 ],
	reset => [ 3577, 3577 ], old => [ undef, 3540 ], lab => [ undef, 3540 ]);
my $expected = join "\n", map {
	my $team = $_;
	map { join '|', $team, $_ - 1, 4 * $expected{$team}[$_], $expected{$team}[$_] } grep { defined $expected{$team}[$_] } 0, 1
} sort keys %expected;

my $node = new_node('tokens', "tco.backfill = '4d'");
my %options = (tokens => { team => 'lab' }, retry_delay => '1 ms');

sub stored
{
	return $node->safe_psql('postgres', qq{
		SELECT team, day - to_timestamp($T0)::date, tokens, output_tokens FROM tco.token_use WHERE source = '$_[0]' ORDER BY 1, 2});
}

my %servers = map { $_ => Prometheus->real($_) } qw(prometheus victoria-metrics);
foreach my $kind (sort keys %servers)
{
	add_source($node, $kind, $servers{$kind}->url, \%options);
	sync_source($node, $kind);
	is(stored($kind), $expected, "$kind: resets, replicas, engines, outages, and counters that are new or only newly scraped");
}
is($node->safe_psql('postgres', "SELECT problem FROM tco.check_source('prometheus') WHERE item = 'tokens'"),
	'the server has no token counters from the last 24 hours', 'check_source notices that the history has ended');

my $proxy = FaultyServer->new($servers{prometheus}{port});
add_source($node, 'again', $proxy->url, \%options);
$proxy->faults({ kind => 'reply', status => 400, match => 'generation' });
like(sync_source($node, 'again'), qr/^partial: tokens: HTTP 400/, 'a failure is reported');
is(stored('again'), '', 'and half an answer is not stored');

$proxy->faults({ kind => 'reply', status => 422, match => 'generation.*59999ms', times => 6 });
sync_source($node, 'again') foreach 1, 2;
is(stored('again'), $expected, 'days that come in pieces, and a second sync, give the same');

$proxy->faults({ kind => 'reply', match => 'generation', body => '{"status": "success", "data": {"resultType": "matrix", "result": []}}' });
sync_source($node, 'again');
is(stored('again'), $expected, 'a server that has forgotten samples takes nothing away');

done_testing();
