# Seeded decisions against brute force, and a simulation against the same draws made here.
use strict;
use warnings;

use Math::BigFloat;
use Math::BigInt;
use PostgreSQL::Test::Utils;
use TcoTest;
use Test::More;

my $node = new_node('decision');
my ($cases) = run_command([ 'python3', 'test/oracles/decision.py' ]);

$node->safe_psql(
	'postgres', qq{
	CREATE TABLE result AS
	SELECT b.*, w.chips AS want_chips, w.cost AS want_cost, w.payback AS want_payback
	FROM jsonb_to_recordset('$cases') t (cluster jsonb, demand numeric[], options jsonb, want jsonb),
		tco.buy_or_rent(cluster::tco.cluster, '[]', 'p', 'r', demand, options => options) b,
		jsonb_to_record(want -> plan) w (chips numeric, cost numeric, payback numeric)});

is( $node->safe_psql('postgres',
		"SELECT count(*), count(DISTINCT plan) FILTER (WHERE verdict = 'wins') > 2, count(DISTINCT chips) > 12 FROM result"),
	'120|t|t',
	'the cases have many winners and sizes');
foreach my $check (
	[ 'sizes', 'chips = want_chips' ],
	[ 'costs', 'abs(present_cost - want_cost) <= 0.00000051' ],
	[ 'paybacks', 'payback_months = want_payback' ])
{
	is($node->safe_psql('postgres', "SELECT * FROM result WHERE ($check->[1]) IS NOT TRUE"),
		'', "$check->[0] equal brute force");
}

# Several chips, with speeds, porting, existing capacity and mixes.
my ($comparisons) = run_command([ 'python3', 'test/oracles/compare.py', 24, 12 ]);

$node->safe_psql(
	'postgres', qq{
	CREATE TABLE comparison AS
	SELECT * FROM jsonb_to_recordset('$comparisons') t (choices jsonb, demand numeric[], options jsonb, want jsonb, want_mix numeric);
	CREATE TABLE choice AS
	SELECT c.*, w.chips AS want_chips, w.cost AS want_cost
	FROM comparison, tco.compare_options(demand, choices, options) c, jsonb_to_record(want -> name) w (chips numeric, cost numeric)
	WHERE verdict <> 'best_mix'});
is( $node->safe_psql(
		'postgres', q{
		SELECT count(*), count(DISTINCT name) FILTER (WHERE verdict = 'wins') > 3,
			(SELECT count(want_mix) BETWEEN 4 AND count(*) - 4 FROM comparison)
		FROM choice}),
	'144|t|t',
	'the comparisons have many winners, with and without a mix');
is( $node->safe_psql('postgres',
		'SELECT * FROM choice WHERE (chips = want_chips AND abs(present_cost - want_cost) < 0.00001) IS NOT TRUE'),
	'', 'sizes and costs of choices equal brute force');
is( $node->safe_psql(
		'postgres', q{
		SELECT want_mix, c.* FROM comparison LEFT JOIN tco.compare_options(demand, choices, options) c ON verdict = 'best_mix'
		WHERE abs(coalesce(present_cost, 0) - coalesce(want_mix, 0)) >= 0.00001}),
	'', 'the best mix equals brute force');

# The n-th output of SplitMix64, from 0 to below 1.
sub uniform
{
	my ($seed, $n) = @_;
	my $wrap = Math::BigInt->new(2)**64;
	my $x = ($seed + ($n + 1) * Math::BigInt->from_hex('9E3779B97F4A7C15')) % $wrap;

	$x = (($x ^ ($x >> 30)) * Math::BigInt->from_hex('BF58476D1CE4E5B9')) % $wrap;
	$x = (($x ^ ($x >> 27)) * Math::BigInt->from_hex('94D049BB133111EB')) % $wrap;
	return Math::BigFloat->new(($x ^ ($x >> 31)) * 10**18 / $wrap) * '1e-18';
}

# A stored seed must give the same figures in every release. Case i takes the draws 256 i + 16 and
# 256 i + 17 for capex_factor, here from 0.5 over 1 to 2 on a capex of a million.
my @costs = sort { $a <=> $b } map {
	my ($lesser, $greater) = sort { $a <=> $b } uniform(42, 256 * $_ + 16), uniform(42, 256 * $_ + 17);
	(($lesser + $greater * '0.5' + '0.5') * 1e6)->bfround(-6);
} 0 .. 19;
my $cluster = q{'{"accelerator": "x", "count": 10, "capex": [{"amount": 1000000, "life": "3 years"}]}'};

is( $node->safe_psql(
		'postgres', qq{
		SELECT round(cost_p10, 6), round(cost_p50, 6), round(cost_p90, 6), loss_chance * 20 = @{[ scalar grep { $_ > 1051200 } @costs ]}
		FROM tco.simulate($cluster, '[]', 'p', 'r', 1, '{"capex_factor": {"low": 0.5, "high": 2}}',
			options => '{"on_demand_rate": 4, "seed": 42, "cases": 20}')
		WHERE plan = 'own'}),
	"$costs[1]|$costs[9]|$costs[17]|t",
	'a simulation has the digits of its documented draws');

# Each of these would run for seconds or minutes.
my $large = q{jsonb_build_object('accelerator', 'x', 'count', 8,
	'capex', array_fill('{"amount": 1, "life": "1 month", "replace": true}'::jsonb, '{1000}'))::tco.cluster};
my $options = q{options => '{"on_demand_rate": 4, "horizon": "30 years"}'};
my $terms = q{(SELECT jsonb_agg(jsonb_build_object('name', n::text, 'commit', 3 - n / 100.0 || ' USD/chip-hour', 'term', n || ' months'))
	FROM generate_series(1, 49) n) || '{"name": "rent", "rent": "4 USD/chip-hour"}'};
foreach my $call (
	qq{compare_options('{1e8, 2e8, 3e8}', $terms, '{"horizon": "30 years", "demand_growth": 0.02}')},
	"simulate($large, '[]', 'p', 'r', 1, '{}', $options)",
	"switching_values($large, '[]', 'p', 'r', 1, $options)")
{
	like(error_of($node, "SET statement_timeout = 200; SELECT * FROM tco.$call"),
		qr/57014/, ($call =~ /^(\w+)/)[0] . ' can be cancelled');
}

done_testing();
