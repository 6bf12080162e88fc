# "A ledger on each server" in docs/reference/several-servers.md: two servers give the figures of one that holds both estates.
use strict;
use warnings;

use Manual;
use TcoTest;
use Test::More;

my %node = map { $_ => new_node($_) } qw(east west whole);
my $whole = $node{whole};
my ($on_each, $on_coordinator) = examples('reference/several-servers', 'A ledger on each server');
my ($daily) = examples('reference/several-servers', 'Daily cost');
my ($combined) = examples('reference/several-servers', 'Showback');

my $common = q{
	\i test/fixtures/small_estate.psql
	INSERT INTO tco.team_rule (priority, project, team, shares) VALUES
		(1, 'storage', '(shared)', NULL), (2, 'gpus', NULL, '{"t1": 0.3334, "t2": 0.3333, "renter": 0.3333}');};

# Made-up use of seven of a pool's chips over the end of a month. Each hour has another mix of teams and states.
sub use_of
{
	my ($pool, $first_team) = @_;

	return qq{
		INSERT INTO tco.cluster_use
		SELECT '$pool', timestamptz '2025-03-29' + h * interval '1 hour', 't' || t, held, CASE WHEN h % 5 > 0 THEN held * (h % 4) / 4 END, h % 3 * 0.1
		FROM generate_series(0, 119) h, generate_series($first_team, $first_team + 2) t, round((h * 7919 + t * 31) % 211 / 100.0, 2) held;};
}

# Teams t2 and t3 are on both sides. The east has the shared cost, and the west has euros and use without a price.
my %estate = (
	east => q{
		INSERT INTO tco.named_cluster VALUES
			('old', hall(10.0137, '2025-03-29'), '2025-04-04', 'lab'), ('new', hall(17.7713, '2025-03-31'), '2025-04-04', 'lab');
		SELECT bill('storage', '2025-03-29', 3, 33.3371), bill('storage', '2025-04-01', 3, 12.0049),
			bill('gpus', '2025-03-29', 3, 1320.9617, 'On Demand Linux p5.48xlarge Instance Hour'), bill('nobody', '2025-04-01', 2, 0.0049);}
	  . use_of('lab', 1),
	west => q{
		INSERT INTO tco.named_cluster VALUES ('barn', hall(23.4567, '2025-03-28'), '2025-04-03');
		INSERT INTO tco.commitment (name, provider, accelerator, region, chips, rate, starts_at, term, upfront) VALUES
			('block', 'nimbus', 'h100', '*', 8, '2.1111 USD/chip-hour', '2025-03-29', '5 days', 100),
			('euros', 'nimbus', 'a100', '*', 9, '1.0707 EUR/chip-hour', '2025-03-29', '5 days', 0);
		INSERT INTO tco.cloud_cluster (name, provider, accelerator) VALUES ('unpriced', 'stratus', 'b200');}
	  . join('', map { use_of($_, 2) } qw(barn block euros unpriced)));

$node{$_}->safe_psql('postgres', "$common $estate{$_} CALL tco.refresh_reports(); $on_each") foreach qw(east west);
$whole->safe_psql('postgres', "$common $estate{east} $estate{west} CALL tco.refresh_reports(); CREATE DATABASE coordinator");
$whole->safe_psql('coordinator',
	$on_coordinator =~ s/host '(\w+)\.example\.com'/sprintf "host '%s', port '%d'", $node{$1}->host, $node{$1}->port/ger);

sub sorted { return join "\n", sort split /\n/, $whole->safe_psql(@_); }

my $one_server = sorted('postgres',
	'SELECT day, team, currency, sum(cost), sum(unpriced_chip_hours) FROM tco.report_daily_cost GROUP BY 1, 2, 3');

like($one_server, qr/\|$_/, "the daily cost has $_") foreach 'USD\|\d+\.\d{5}', 'EUR\|\d', '\|\|[1-9]';
is(sorted('coordinator', $daily), $one_server, 'it is the same over two servers');
is(scalar(() = $whole->safe_psql('coordinator', "EXPLAIN (VERBOSE) $daily") =~ /Remote SQL: SELECT .*sum\(cost\).* GROUP BY/g),
	2, 'each of which adds up its own rows');

my %seen;

foreach my $idle (qw(holder pool apart proportional even))
{
	foreach my $shared (qw(apart proportional even))
	{
		my $options = qq{'{"idle": "$idle", "shared": "$shared"}'};
		my $expected = $whole->safe_psql('postgres', "SELECT * FROM tco.showback('2025-03-01', '2025-05-01', $options)");

		$seen{ $expected =~ s/idle: .*//gr } = 1;
		is($whole->safe_psql('coordinator', $combined =~ s/'\{.*\}'/$options/r), $expected, "showback with $options");
	}
}
is(scalar(keys %seen), 15, 'each policy has other figures');

my $policy = "INSERT INTO tco.showback_policy VALUES ('pool', 'even');";
my $columns = 'month, team, direct_cost, idle_cost, shared_cost, cost, currency, unpriced_chip_hours, policy';

is( sorted('coordinator', "$policy SELECT $columns FROM tco.combine_showback('all_parts')"),
	sorted('postgres', "$policy SELECT $columns FROM tco.report_showback"),
	"without options, the coordinator's policy applies");

is($whole->safe_psql('coordinator', 'SELECT count(*) = count(DISTINCT (month, currency, team, pool_key)) FROM west.showback_part'),
	't', 'a server sends one row for each month, team and pool');
like(error_of($whole, q{SELECT tco.combine_showback('all_parts', '{"idle": "nobody"}')}, 'coordinator'),
	qr/22023.*nobody/s, 'an unknown policy is refused');

done_testing();
