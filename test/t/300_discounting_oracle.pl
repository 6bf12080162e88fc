# NPV and IRR of seeded flows against a spreadsheet, and the count of IRRs against known roots.
use strict;
use warnings;

use Gnumeric;
use TcoTest;
use Test::More;

my $node = new_node('discounting');

# The values of queries must equal those of formulas, to a tolerance.
sub agree
{
	my ($story, $tolerance, @cases) = @_;
	my @want = calculate(map { $_->{formula} } @cases);
	my @got = split /\n/, $node->safe_psql('postgres', join ';', map { $_->{query} } @cases);
	my @wrong = grep { !($want[$_] =~ /^-?\d/ && abs($got[$_] - $want[$_]) < $tolerance) } 0 .. $#cases;

	is(join("\n", map { "$cases[$_]{formula} is $want[$_], not $got[$_]" } @wrong), '', $story);
}

my (@npv, @irr, @cluster_npv, @cluster_irr);

srand(5);
foreach my $n (1 .. 100)
{
	my $day = 46000;
	my @days = map { $day += 1 + int rand 200 } 0 .. 4 + int rand 20;
	my @noise = map { sprintf '%.2f', rand(2e6) - 1e6 } @days;
	my @returns = (-1e6, map { sprintf '%.2f', (0.6 + rand 1.4) * 1e6 / $#days } 1 .. $#days);
	my $rate = sprintf '%.4f', rand(0.6) - 0.1;

	local $" = ',';
	push @npv, {
		formula => "XNPV($rate,{@noise},{@days})",
		query => "SELECT tco.npv_agg(date '1899-12-30' + day, flow, $rate ORDER BY flow)
			FROM unnest(ARRAY[@days], ARRAY[@noise]) t (day, flow)" };
	push @irr, {
		formula => "XIRR({@returns},{@days})",
		query => "SELECT (tco.irr_agg(date '1899-12-30' + day, flow)).irr
			FROM unnest(ARRAY[@days], ARRAY[@returns]) t (day, flow)" };
}
agree('npv_agg agrees with XNPV', 1e-6, @npv);
agree('irr_agg agrees with XIRR', 1e-9, @irr);

foreach my $n (1 .. 30)
{
	my ($months, $rent, $rate) = (24 + int rand 48, sprintf('%.2f', 1.5 + rand 2), sprintf('%.3f', rand 0.3));
	my $monthly = sprintf '%.2f', 8 * 730 * $rent - 2000;
	my $flows = join ',', ($monthly) x $months;
	my $appraisal = qq{tco.appraisal('{"accelerator": "x", "count": 8, "utilization": 1,
		"capex": [{"amount": 250000, "life": "6 years"}], "opex": [{"price": "2000 USD/month"}]}',
		'$months months', $rate, '$rent USD/chip-hour')};

	push @cluster_npv, { formula => "NPV((1+$rate)^(1/12)-1,{$flows})-250000", query => "SELECT npv FROM $appraisal" };
	push @cluster_irr, { formula => "(1+IRR({-250000,$flows},0.01))^12-1", query => "SELECT irr FROM $appraisal" };
}
agree('appraisal agrees with NPV', 1e-6, @cluster_npv);
agree('appraisal agrees with IRR', 1e-9, @cluster_irr);

# Yearly flows that are the coefficients of a polynomial in 1 + r. Each factor 100x - k gives the
# rate k / 100 - 1, and x^2 - x + 1 adds changes of sign but no rate.
my (@queries, @expected);
foreach my $n (1 .. 40)
{
	my %roots = map { 40 + int rand 200 => 1 } 1 .. $n % 4;
	my @roots = sort { $a <=> $b } keys %roots;
	my @flows = (1, -1, 1);

	foreach my $k (@roots)
	{
		@flows = map { 100 * ($flows[$_] // 0) - ($_ > 0 ? $k * $flows[ $_ - 1 ] : 0) } 0 .. @flows;
	}
	local $" = ', ';
	my @rates = map { ($_ - 100) / 100 } @roots;
	push @queries, "SELECT coalesce(irr::text, reason) FROM (SELECT (tco.irr_agg(date '2026-01-01' + 365 * year::int, flow)).*
		FROM unnest(ARRAY[@flows]) WITH ORDINALITY t (flow, year) OFFSET 0) r";
	push @expected, @rates > 1 ? "the present value is 0 at @rates" : $rates[0] // 'the present value is not 0 at any rate';
}
is_deeply([ split /\n/, $node->safe_psql('postgres', join ';', @queries) ], \@expected, 'every rate is found, and no other');

done_testing();
