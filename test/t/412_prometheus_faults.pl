# A Prometheus source through faults, outages and logins: nothing is lost, doubled or falsely idle.
use strict;
use warnings;

use FakeGoogle;
use FaultyServer;
use IPC::Run;
use Manual;
use PostgreSQL::Test::Utils;
use Prometheus;
use TcoTest;
use Test::More;

need_prometheus();

# The history is of the last six hours that can be read. An hour can be two minutes after its end,
# and no further one must come of age during the test.
sleep 1 while time % 3600 < 120;
my $last = int(time / 3600);

$T0 = 3600 * ($last - 6);

sub cluster
{
	my (%time) = @_;

	gpu('A', 'speech/train-0', 0.75, -also => { DCGM_FI_DEV_POWER_USAGE => 500 }, %time);
	gpu('B', '', 0, %time);
	kube_node('n1', 2, %time);
	kube_node('n2', 2, -ready => 0, %time);
}

sub hours { return join "\n", map { my $hour = $_; map { "$hour h100 $_" } 'Wh 500', 'down 120', 'free 60 60 0', 'speech/train-0 60 60 45' } @_; }

cluster(-to => 60);
cluster(-from => 180, -to => 330);
my $gappy = Prometheus->real('prometheus');

forget_history();
cluster(-to => 360);
gpu('C', 'vision/other', 1, cluster => $_, -from => 300, -to => 360, UUID => $_) foreach qw(east west);
series('gpu_usage', 1, cluster => 'nameless', -from => 300, -to => 360);
gpu('D', '', 1, cluster => 'bare', -from => 300, -to => 360, modelName => undef);
gpu('E', '', 1, cluster => 'slurm', -from => 300, -to => 360, hpc_job => 7, -also => { DCGM_FI_DEV_POWER_USAGE => 500 });
my @lookup = (cluster => 'lookup', -from => 300, -to => 360);
gpu($_, '', 1, @lookup, Hostname => 'a-pod', modelName => $_, -also => { DCGM_FI_DEV_POWER_USAGE => 500 }) foreach 'NVIDIA L4', 'Tesla T4';
kube_node('n9', 2, @lookup);
kube_pod('speech/hidden', 2, @lookup, node => 'n9');

my $folder = File::Spec->rel2abs(PostgreSQL::Test::Utils::tempdir());
my $server = Prometheus->real('prometheus');
my $proxy = FaultyServer->new($server->{port});
my $google = FakeGoogle->new;
my $node = new_node('faults', "tco.backfill = '6h'", $google->settings);
my %options = (retry_delay => '1ms', match => { cluster => '' });
my $whole = hours(0 .. 5);

sub sql { return $node->safe_psql('postgres', $_[0]); }

sub start_over
{
	my ($url, %more) = @_;
	my $credentials = delete $more{credentials};

	sql('DELETE FROM tco_internal.telemetry_hour; DELETE FROM tco.node_down');
	$proxy->faults;
	add_source($node, 'k8s', $url, { %options, %more }, $credentials);
}

sub sync { return sync_source($node, 'k8s'); }
sub stored { return readings($node, 'k8s') =~ s/\n6 .*//sr; }

start_over($proxy->url);
is(sync() . stored(), $whole, 'the first sync backfills');
my @requests = $proxy->requests;
is_deeply([ grep { $_->{method} ne 'POST' || $_->{body} !~ /partial_response=false&max_source_resolution=0&deny_partial_response=1&nocache=1/ } @requests ],
	[], 'each request refuses partial, thinned and cached answers');
is(sync() . stored(), $whole, 'a second changes nothing');
is(sql("SELECT node, chips, seen_at - started_at, ended_at FROM tco.node_down"), 'n2|2|06:00:00|', 'and a node is still down');

my $empty = '{"status":"success","data":{"resultType":"matrix","result":[]}';
my %faults = (
	'a closed connection' => [ qr/gave up/, kind => 'reset' ],
	'a login page' => [ qr/HTTP 200: the reply is not a whole answer/, kind => 'html' ],
	"a proxy's error page" => [ qr/HTTP 502/, kind => 'html', status => 502 ],
	'a broken transfer' => [ qr/gave up/, kind => 'truncate' ],
	'half an answer' => [ qr/not a whole answer/, kind => 'cut' ],
	'an error with HTTP 200' => [ qr/token expired/, kind => 'reply', body => '{"status":"error","error":"token expired"}' ],
	'a warning' => [ qr/partial: no store/, kind => 'reply', body => qq($empty,"warnings":["no store"]}) ],
	'isPartial' => [ qr/partial/, kind => 'reply', body => qq($empty,"isPartial":true}) ],
	'other times' => [ qr/other times/, kind => 'reply', body => ($empty =~ s/\[\]/[{"metric":{},"values":[[61,"1"]]}]/r) . '}' ],
	'a query that is never small enough' => [ qr/HTTP 503: query timed out/, kind => 'reply', status => 503, body => '{"error":"query timed out"}' ],
	'bad syntax' => [ qr/HTTP 400: parse error/, kind => 'reply', status => 400, body => '{"error":"parse error"}' ]);

# Each spoils the activity of the second batch, after the allocation has been read.
my @second = (match => 'avg_over_time[^&]*ENGINE', skip => 1);

foreach my $title (sort keys %faults)
{
	my ($problem, @fault) = @{ $faults{$title} };

	start_over($proxy->url);
	$proxy->faults({ @fault, @second });
	like(sync(), qr/^failed: .*$problem/, "$title fails the sync");
	is(stored(), hours(0), 'only whole batches are stored');
	$proxy->faults;
	is(sync() . stored(), $whole, 'and the next sync completes them');
}

start_over($proxy->url, timeout => '500ms');
$proxy->faults({ kind => 'hang' });
like(sync() . stored(), qr/^failed: .*timed out.*$/, 'a hang ends at the timeout');
start_over($proxy->refusing_url);
like(sync() . stored(), qr/^failed: .*connect.*\)$/, 'a refused connection stores nothing');

start_over($proxy->url);
$proxy->faults({ kind => 'reply', match => 'min_over_time', body => qq($empty,"infos":["a hint"],"warnings":["PromQL info: a hint"]}) },
	{ kind => 'html', status => 502, match => 'capacity', times => 2 });
is(sync() . stored(), $whole, 'hints and a passing error do no harm');

foreach my $match ('.', 'avg_over_time', 'last_over_time')
{
	$proxy->faults({ kind => 'reply', match => $match, body => "$empty}" });
	sync();
	is(stored(), $whole, "empty answers to queries with \"$match\" replace no hour");
}

start_over($proxy->url);
$proxy->faults({ kind => 'hang', @second });
my $session = IPC::Run::start([ qw(psql -X -d), $node->connstr('postgres'), '-c', "CALL tco.sync('k8s')" ], '>&', \my $ignored);
$proxy->await_hanging;
$node->stop('immediate');
$session->finish;
$node->start;
$proxy->faults;
is(stored(), hours(0), 'a kill in the middle of a sync keeps what was stored');
is(sync() . stored(), $whole, 'and the next one goes on from there');

# Stands for a server that has lost two hours and a half, and later has them again. The cursor is kept.
start_over($gappy->url);
is(sync() . stored() =~ s/\n5 .*//sr, hours(0, 3, 4), 'hours without samples stay unknown');
my $cursor = sql('SELECT cursor FROM tco_internal.source_state WHERE name = \'k8s\'');
sql("UPDATE tco.source SET url = '${\ $proxy->url}' WHERE name = 'k8s'");
$proxy->faults({ kind => 'html' });
sync();
$proxy->faults;
sql("UPDATE tco_internal.source_state SET cursor = '$cursor'");
is(sync() . stored(), $whole, 'they are filled when the samples arrive, and so is the last hour');
is(sql('SELECT count(*) FROM tco.node_down'), 1, 'which joins the outages on both sides');
sql("UPDATE tco.source SET url = '${\ $gappy->url}' WHERE name = 'k8s'");
is(sync() . stored(), $whole, 'a server that has less replaces nothing');

start_over($server->url);
sql("SET tco.backfill = '2h'; CALL tco.sync('k8s')");
is(stored(), hours(4, 5), 'tco.backfill limits the first sync');
sql("DELETE FROM tco_internal.telemetry_hour;
	UPDATE tco_internal.source_state SET cursor = jsonb_build_object('read_to', $T0 + 7200);
	SET tco.backfill = '1h'; CALL tco.sync('k8s')");
is(stored(), hours(1 .. 5), 'but not how long an outage is made up for');

# Logins, and a private certificate authority, in Prometheus itself.
my $hash = crypt('s3cret-word', '$2b$04$' . 'a' x 21 . 'e');

command_ok([ qw(openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1
		-keyout), "$folder/key", '-out', "$folder/crt" ], 'a certificate is made');
append_to_file("$folder/web.yml", "tls_server_config: {cert_file: crt, key_file: key}\nbasic_auth_users: {tco: '$hash'}\n");
append_to_file("$folder/$_->[0]", "$_->[1]\n") foreach [ login => 'tco:s3cret-word' ], [ wrong => 'tco:wrong-word' ], [ token => 'made-up-token' ];

# The history has 6 series of each metric, so an hour of one is over this limit.
my $guarded = Prometheus->real('prometheus', "--web.config.file=$folder/web.yml", '--query.max-samples=150');
my $https = $guarded->url =~ s/http/https/r;

start_over($https, auth => 'basic', credentials => "$folder/login");
like(sync(), qr/certificate/, 'an unknown authority is refused');
start_over($https, auth => 'basic', credentials => "$folder/wrong", ca_file => "$folder/crt");
like(sync(), qr/HTTP 401/, 'and so is a wrong password');
start_over($https, auth => 'basic', credentials => "$folder/login", ca_file => "$folder/crt");
is(sync() . stored(), $whole, 'basic authentication works over TLS, within a low limit of samples');

start_over($proxy->url . '/', credentials => "$folder/token", tenant => 'team-a');
sync();
is_deeply([ @{ ($proxy->requests)[0]{headers} }{qw(authorization x-scope-orgid thanos-tenant)} ],
	[ 'Bearer made-up-token', 'team-a', 'team-a' ], 'a token and a tenant are sent');
$proxy->faults({ kind => 'reply', status => 401, body => '{"error":"made-up-token is revoked"}' });
like(sync(), qr/HTTP 401: (?!made-up).* is revoked/, 'the token stays out of errors');

start_over($proxy->url, auth => 'google', credentials => $google->credentials('service_account'));
is(sync() . stored(), $whole, "Google's credentials are exchanged for a token");
like(($proxy->requests)[0]{headers}{authorization} . ' ' . ($proxy->requests)[0]{body}, qr/^Bearer \S+ query=[^&]*&start=\d+&end=\d+&step=\d+$/,
	'which is sent with the standard fields only');

foreach my $bad ({ labels => { pod => 'a) or (b' } }, { match => { 'a="b",c' => 'd' } }, { match => 'a="b"' }, { tenant => "a\r\nHost: b" },
	{ auth => 'digest' }, { auth => 'basic' }, { metrics => { speed => 'a' } }, { scales => { activity => 0 } }, { match => { a => 'x' x 400 } })
{
	my $json = JSON::PP->new->encode($bad);

	like(error_of($node, "UPDATE tco.source SET credentials = NULL, options = ${\ quoted($json)} WHERE name = 'k8s'"),
		qr/ERROR:  22\w+: .*HINT/s, 'refused: ' . substr($json, 0, 40));
}

sub problems { return sql("SELECT string_agg(split_part(item, ':', 1), ', ') FROM tco.check_source('k8s') WHERE NOT is_ok AND fix <> ''"); }

start_over($server->url);
is(problems(), 'cluster', 'check_source finds that nothing gives the GPUs a cost');
is(stored(), '', 'and stores nothing');
start_over($server->url, match => {}, team_label => 'team');
is(problems(), 'models, allocated, owners, node names, team label, one cluster, cluster', 'that a server has several clusters');
like(sync(), qr/^failed: .*several clusters: .*east/, 'and a sync does not add them up');
is(stored(), hours(0), 'but keeps the batches before the second appeared');
like(sql("SELECT fix FROM tco.report_health WHERE item = 'source k8s'"), qr/"match"/, 'report_health names the option');
start_over($server->url, match => { cluster => 'slurm' });
is(problems(), 'cluster', 'a Slurm cluster needs no Kubernetes');
start_over($server->url, match => { cluster => 'lookup' });
is(problems(), 'owners, node names, cluster', 'a failed lookup of pods is not a missing metric');
start_over($server->url =~ s/http/https/r);
like(sql("SELECT fix FROM tco.check_source('k8s') WHERE NOT is_ok"), qr{http://}, 'https to a plain port gets its fix');
start_over($server->url, match => { cluster => 'bare' });
is(problems(), 'models, allocated, energy, Kubernetes nodes, cluster', 'what a bare exporter lacks');
start_over($server->url, match => { cluster => 'nameless' });
like(sync(), qr/^partial: .*no label that names their GPU/, 'a sync says that series name no GPU');
start_over($server->url, match => { cluster => 'none' });
is(problems(), 'samples', 'check_source finds that nothing matches');
like(sync(), qr/^partial: .*no GPU metrics in any whole hour/, 'and so does a sync');
start_over($server->url . '/prometheus');
like(sql("SELECT item, fix FROM tco.check_source('k8s') WHERE NOT is_ok"), qr{^server\|Set url to what comes before /api/v1}, 'a wrong path gets its fix');

# The guide, on a server with one cluster: 3.5 hours at 2 USD, a quarter of them idle.
my $guide = join '', examples('guides/kubernetes', "From nothing to a pod's cost");
my $yesterday = sql('SELECT current_date - 1');

sql('DROP EXTENSION tco; CREATE EXTENSION tco');
is(sql($guide =~ s/2026-03-01/$yesterday/r =~ s{http://prometheus.monitoring:9090}{$gappy->url}er),
	'speech/train-0|speech|3.5|7.00|1.75', "the guide leads to a pod's cost, and check_source finds nothing missing");

done_testing();
