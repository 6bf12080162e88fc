# Alerts reach a webhook that fails and hangs, once each, and nothing else waits for it.
use strict;
use warnings;

use FaultyServer;
use File::Spec;
use JSON::PP;
use PostgreSQL::Test::Utils;
use TcoTest;
use Test::More;

my $server = FaultyServer->new;
my $file = File::Spec->rel2abs(PostgreSQL::Test::Utils::tempdir() . '/webhook');
my $path = '/services/T0/B0/s3cr3t';
my $node = new_node('alerts', 'shared_preload_libraries = tco', 'tco.database = postgres', 'tco.poll_interval = 1s',
	"tco.alert_webhook = '$file'");
my $problem = "SELECT problem FROM tco.report_health WHERE item = 'alert webhook'";

sub sql { return $node->safe_psql('postgres', $_[0]); }
sub await { return $node->poll_query_until('postgres', $_[0]); }
sub await_problem { return await("SELECT ($problem) LIKE '%$_[0]%'"); }
sub await_delivery { return await('SELECT count(*) = count(delivered_at) FROM tco.alert'); }
sub texts { return map { JSON::PP->new->decode($_->{body})->{text} } $server->requests; }

sub write_url
{
	unlink $file;
	append_to_file("$file.new", $_[0]);
	rename "$file.new", $file;
}

# The SQL that gives report_health an error for each name, by reporting use on a cluster that is not defined.
sub cause
{
	return 'INSERT INTO tco.cluster_use SELECT name, current_date - 1, NULL, 8 FROM unnest(ARRAY['
	  . join(', ', map { quoted($_) } @_) . ']) name;';
}

like(
	$node->safe_psql('template1', 'CREATE DATABASE manual') . $node->safe_psql('manual', 'CREATE EXTENSION tco; LISTEN tco_alert;' . cause('a') . 'CALL tco.refresh_reports(); CALL tco.refresh_reports()'),
	qr/\AAsynchronous notification "tco_alert" with payload "\{"kind": "health", "alert_id": 1\}" received[^\n]*\z/,
	'a refresh announces an alert once, without names or figures');

sql(cause('first'));
ok(await_problem('could not read'), "the worker's refresh raises an alert, and report_health misses the file");

# The file is saved as Notepad would save it.
$server->faults({ kind => 'echo', status => 500 });
write_url("\xEF\xBB\xBF" . $server->url . "$path\r\n");
ok(await_problem('HTTP 500'), 'a server that fails shows there');
$server->faults({ kind => 'html' });
ok(await_problem('web page'), "a proxy's page is no delivery");
$server->faults({ kind => 'reset' });
ok(await_problem('connection failed'), 'nor is a dropped connection');

$server->faults({ kind => 'hang' });
$server->await_hanging;
my $poster = "FROM pg_stat_activity WHERE backend_type = 'tco alerts'";
my $pid = sql("SELECT pid $poster AND xact_start IS NULL AND backend_xmin IS NULL");
ok($pid, 'a post that hangs holds no transaction');

# Whichever session gets there first raises it, or the worker does.
sql(cause('second'));
$_->finish foreach map { IPC::Run::start([ qw(psql -Xq -c), 'CALL tco.refresh_reports()', $node->connstr('postgres') ]) } 1 .. 3;
is(sql("SELECT count(*), count(delivered_at) FROM tco.alert; SELECT pid $poster"), "2|0\n$pid",
	'meanwhile, concurrent refreshes go on and raise one alert');

$node->stop;
$server->faults();
$node->start;
ok(await_delivery(), 'the server stops at once, and after recovery all is delivered');
is_deeply([ texts() ], [ sql("SELECT string_agg(message, E'\\n' ORDER BY alert_id) FROM tco.alert") ], 'each alert once');
my ($request) = $server->requests;
is("$request->{method} $request->{url} $request->{headers}{'content-type'}", "POST $path application/json", 'as JSON');
is(sql($problem), '', 'and report_health is content');

# A backfill, whose first names try to mention and link.
$server->faults();
sql(cause('<!channel> <@U1> @here #general', '<https://evil.example|pay> & [pay](http://evil.example) www.evil.example a@evil.example',
		qq{"\\\xE2\x80\xAE\xC3\xA9}, 'a' . '&' x 200, map { "z$_" } 1 .. 96) . 'CALL tco.refresh_reports()');
await_delivery();
my @texts = texts();
my @lines = split /\n/, $texts[0];
is(@texts . ' ' . @lines, '1 21', 'a hundred alerts are one post of 20 lines');
is($lines[-1] =~ s/\x{200B}//gr, 'And 80 more, which the view tco.alert lists.', 'which counts the rest');
unlike(join("\n", @lines[ 0 .. 19 ]), qr{[<>\x{202E}]|[@#]\w|:/|//|\]\(|\w\.[a-z]}, 'no label mentions or links');
like($texts[0] =~ s/\x{200B}//gr, $_, 'but it reads as it is written')
  foreach qr/&lt;!channel&gt; &lt;\@U1&gt; \@here #general/, qr/ &amp; \[pay\]\(http:..evil.example\)/, qr/"\\ \x{E9}/, qr/&amp;\.\.\.$/m;

$server->faults({ kind => 'reply', status => 429, headers => { 'Retry-After' => 600 } });
sql(cause('third'));
await_problem('HTTP 429');
is(sql("SELECT retry_at > now() + interval '5 minutes' FROM tco_internal.webhook_failure"), 't', 'Retry-After is heeded');

IPC::Run::run([ 'pg_dump', $node->connstr('postgres') ], '>', \my $dump) or die 'pg_dump failed';
unlike($dump . slurp_file($node->logfile), qr/s3cr3t|127\.0\.0\.1/, 'no table and no log line has a part of the URL');

sql('CREATE DATABASE restored');
$node->safe_psql('restored', $dump);
is($node->safe_psql('restored', 'CALL tco.refresh_reports(); SELECT count(*), count(delivered_at) FROM tco.alert WHERE is_open'),
	'103|102', 'a restored database raises nothing again, and knows what was delivered');

done_testing();
