# The examples of docs/reference/several-servers.md: aggregates run on the shards, and give one server's digits.
use strict;
use warnings;

use Manual;
use PostgreSQL::Test::Cluster;
use TcoTest;
use Test::More;

my %node = map { $_ => new_node($_) } qw(east west coordinator);
my $main = $node{coordinator};
my ($tables) = examples('reference/several-servers', 'On each shard');
my ($setting, $cost, $amortized, $grand_total) = examples('reference/several-servers', 'Queries');

# An example with the page's hosts replaced by the sockets of the test's servers.
sub connected
{
	my ($sql, %hosts) = @_;

	$sql =~ s/host '(\w+)\.example\.com'/sprintf "host '%s', port '%d'", $hosts{$1}->host, $hosts{$1}->port/ge;
	die 'a host of the page is left' if $sql =~ /host '(?!\/)/;
	return $sql;
}

# A query's rows in order.
sub rows
{
	my ($database, $sql) = @_;

	return join "\n", sort split /\n/, $main->safe_psql($database, $sql);
}

# How many shards a plan sends an aggregate of tco to.
sub shards_aggregating
{
	my ($query, $before) = @_;
	my $plan = $main->safe_psql('postgres', "BEGIN; $before; EXPLAIN (VERBOSE) $query");

	return scalar(() = $plan =~ /Remote SQL: SELECT .*tco\.\w+_agg\(/g);
}

$_->safe_psql('postgres', 'DROP EXTENSION tco') foreach values %node;
$node{$_}->safe_psql('postgres', $tables) foreach qw(east west);
$main->safe_psql('postgres', connected(examples('reference/several-servers', 'On the coordinator'), %node));
$main->safe_psql('postgres', 'CREATE DATABASE single; CREATE DATABASE side');
$main->safe_psql('single', $tables);

# Odd seconds and prices that change make digits in all 12 places. One accelerator has no price.
my $prices = q{
	SELECT tco.set_price('default', 'gcp', 'r' || r, 'chip', 'spot', tco.make_price(r + d * 0.137, 'USD', 'chip-hour'),
		timestamptz '2026-01-01' + d * interval '240 hours')
	FROM generate_series(0, 2) r, generate_series(0, 9) d;};
my $data = q{
	INSERT INTO usage
	SELECT (ARRAY['east', 'west'])[1 + n % 2], 't' || n % 5, 'r' || n % 3, CASE n % 11 WHEN 0 THEN 'odd' ELSE 'chip' END,
		'spot', t, t + (n * 7919 % 900001) * interval '1.000003 seconds', 1 + n % 7
	FROM generate_series(1, 3000) n, LATERAL (SELECT timestamptz '2026-01-01' + n * interval '1999 seconds') s (t);
	INSERT INTO asset
	SELECT (ARRAY['east', 'west'])[1 + n % 2], 't' || n % 5, n * 1234.57, date '2024-01-31' + n, (13 + n % 50) * interval '1 month',
		'straight_line'
	FROM generate_series(1, 1000) n;
	ANALYZE usage, asset;};
$main->safe_psql($_, $prices . $data) foreach qw(postgres single);

is($node{$_}->safe_psql('postgres', 'SELECT count(*), (SELECT count(*) FROM tco.offer) FROM usage'),
	'1500|0', "$_ holds half the rows and no prices")
  foreach qw(east west);

# A shard's own settings must not change a digit.
$node{west}->safe_psql(
	'postgres', q{
	ALTER ROLE ALL SET timezone = 'Pacific/Chatham';
	ALTER ROLE ALL SET datestyle = 'SQL, DMY';
	ALTER ROLE ALL SET intervalstyle = sql_standard});

foreach my $case (
	[ 'cost_agg', $cost, qr/\.\d{12},USD,/ ],
	[ 'amortized_cost_agg', $amortized, qr/\d\.\d+$/m ],
	[ 'amortized_cost_agg without text', $amortized =~ s/, method//r, qr/\d\.\d+$/m ],
	[ 'cost_agg up to now', $cost =~ s/FROM usage/FROM usage WHERE from_time < (SELECT now())/r, qr/\.\d{12},USD,/ ],
	[ 'the grand total', $grand_total, qr/^USD\|\d+\.\d+\|[1-9]/ ])
{
	my ($name, $query, $digits) = @$case;
	my $single = rows('single', $query);

	like($single, $digits, "$name: there are digits to get wrong");
	is(shards_aggregating($query, $setting), 2, "$name runs on both shards");
	is(rows('postgres', $setting . $query), $single, "$name has one server's digits");
}

my $analyzed = $main->safe_psql('postgres', "$setting EXPLAIN (ANALYZE, TIMING off) $cost");
is(join(' ', $analyzed =~ /Foreign Scan.*actual rows=(\d+)/g), '5 5', 'each shard sends one row a team');

is( $main->safe_psql(
		'single', q{
		SELECT abs(sum(cost) - (SELECT (tco.cost_agg(tco.catalog(), 'gcp', region, accelerator, plan, from_time, to_time, chips)).cost
			FROM usage)) <= count(*) * 0.5e-12
		FROM (SELECT (tco.cost_agg(tco.catalog(), 'gcp', region, accelerator, plan, from_time, to_time, chips)).cost
			FROM usage GROUP BY site, team) groups}),
	't',
	'the sum of the groups is as near to one aggregate as the page says');

foreach my $case (
	[ "extensions 'tco'", $cost, $setting . join '', map { "ALTER SERVER $_ OPTIONS (DROP extensions);" } qw(east west) ],
	[ 'a subquery', $cost =~ s/\(SELECT tco.catalog\(\)\)/tco.catalog()/r, $setting ],
	[ 'a key from a column', $cost =~ s/region, accelerator, plan/'r1', 'chip', 'spot'/r, $setting ],
	[ 'a method from a column', $amortized =~ s/method/'straight_line'/r, $setting ],
	[ 'immutable functions', $cost =~ s/to_time/coalesce(to_time, now())/r, $setting ],
	[ 'a stored month', $cost =~ s/BY site/BY date_trunc('month', from_time AT TIME ZONE 'UTC'), site/r, $setting ],
	[ 'the setting', $cost, '' ],
	[ 'the partition key', $cost =~ s/site, //gr, $setting ])
{
	my ($condition, $query, $before) = @$case;

	is(shards_aggregating($query, $before), 0, "without $condition the coordinator aggregates");
	is(rows('postgres', "BEGIN; $before; $query"), rows('single', $query), 'and has the same digits');
}

is(shards_aggregating($cost =~ s/site, //gr =~ s/FROM usage/FROM usage_east/r, ''),
	1, 'one foreign table needs neither the setting nor the key');

# The managed server has no tco, and lets the side server only read.
my ($side_server, $side_query) = examples('reference/several-servers', 'Beside Cloud SQL or RDS');

$node{east}->safe_psql('postgres',
	'DROP EXTENSION tco; CREATE ROLE cost_reader LOGIN; GRANT SELECT ON usage TO cost_reader');
$main->safe_psql('side', connected($side_server, managed => $node{east}) . $prices);

my $east_only = rows('single', $side_query =~ s/managed\.usage\s+WHERE/usage WHERE site = 'east' AND/r);
like($east_only, qr/\.\d{12},USD,/, 'the side server: there are digits to get wrong');
is(rows('side', $side_query), $east_only, 'it prices the rows of a server without tco');
like($main->safe_psql('side', "EXPLAIN (VERBOSE) $side_query"),
	qr/Remote SQL: SELECT (?!.*tco\.).* WHERE .*from_time >=/,
	'which filters them itself');

done_testing();
