# The European Central Bank's own files, against a calculation in exact fractions.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use TcoTest;
use Test::More;

my $ecb = shared_folder() . '/delivery/ecb';
my $node = new_node('ecb');
my ($cases) = run_command([ 'python3', 'test/oracles/exchange.py', "$ecb/eurofxref-hist.zip" ]);

sub load
{
	my ($file) = @_;

	return "\\lo_import '$ecb/$file'\nSELECT rates, new_rates, changed_rates, first_day, last_day FROM tco.load_exchange_rates(:LASTOID)";
}

is($node->safe_psql('postgres', load('eurofxref-hist.zip')), '217555|217555|0|1999-01-04|2026-04-13', 'the history loads from its zip');
is($node->safe_psql('postgres', load('eurofxref.csv')), '29|0|0|2026-04-13|2026-04-13', 'the daily file has the same rates');
like(error_of($node, load('eurofxref-daily.xml')), qr/0A000.*eurofxref-hist.zip/s, 'XML is refused with what to load instead');

is( $node->safe_psql(
		'postgres', qq{
		CREATE TABLE expected (amount numeric, source text, target text, day date, result numeric);
		COPY expected FROM STDIN (FORMAT csv);\n$cases\n\\.
		SELECT count(result) > 15000, count(*) - count(result) > 2000,
			count(*) FILTER (WHERE tco.exchange(amount, source, target, day) IS DISTINCT FROM result)
		FROM expected}),
	't|t|0',
	'every conversion is exact, and missing where the oracle has none');

# A million dollars on each day of March, reported in francs.
my $march = q{
	SELECT (SELECT sum(cost) FROM tco.showback('2026-03-01', '2026-04-01', '{"currency": "CHF"}')),
		(SELECT round(sum(reporting_cost), 2) FROM tco.report_daily_cost), (SELECT sum(reporting_cost) FROM tco.report_showback)};
my $francs = $node->safe_psql(
	'postgres', q{
	INSERT INTO tco.showback_policy (currency) VALUES ('CHF');
	INSERT INTO tco.manual_charge (source, provider, description, from_date, to_date, amount, currency)
	VALUES ('nimbus', 'nimbus', 'storage', '2026-03-01', '2026-04-01', 31000000, 'USD');
	CALL tco.refresh_reports();
	SELECT round(sum(result), 2) FROM expected WHERE amount = 1000000 AND day >= '2026-03-01' AND day < '2026-04-01'});

is($node->safe_psql('postgres', $march), "$francs|$francs|$francs", 'showback and the reports convert each day at its own rate');

$node->safe_psql('postgres', q{SELECT FROM tco.close_month('2026-03-01'); TRUNCATE tco.exchange_rate, expected; CREATE DATABASE restored});
$node->command_ok([ 'sh', '-c', 'pg_dump postgres | psql -Xq -v ON_ERROR_STOP=1 restored' ], 'the closed month is dumped and restored');
is($node->safe_psql('restored', $march), "$francs|$francs|$francs", 'it keeps its rates although the table is empty');

done_testing();
