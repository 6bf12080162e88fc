# Public billing exports and price lists, against their known totals.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use TcoTest;
use Test::More;

my $corpus = shared_folder() . '/corpus';
my $node = new_node('corpus', 'client_min_messages = warning');

sub sql { return $node->safe_psql('postgres', $_[0]); }

sub load
{
	my ($source, $file) = @_;

	return "tco.load_billing('$source', " . quoted("$corpus/$file") . ')';
}

sub held_is
{
	my ($source, $rows, $total, $name) = @_;

	is(sql("SELECT count(*), trim_scale(sum(billed_cost)) FROM tco.billing WHERE source = '$source'"),
		"$rows|$total", $name);
}

my (undef, @totals) = split /\r?\n/, slurp_file("$corpus/totals.tsv");
cmp_ok(scalar @totals, '>', 40, 'the list of totals is there');
foreach my $line (@totals)
{
	my ($file, $rows, $currency, $total) = split /\t/, $line;
	my $given = $currency eq '' ? "'USD'" : 'NULL';
	my $cost = $file =~ /Amortized/ ? 'effective_cost' : 'billed_cost';

	$currency ||= 'USD';
	is( sql("SELECT sum(rows), trim_scale(sum($cost) FILTER (WHERE currency = '$currency'))
			FROM tco.load_billing('$file', @{[ quoted(qq{$corpus/$file}) ]}, $given);
			SELECT count(*), trim_scale(coalesce(sum($cost) FILTER (WHERE billing_currency = '$currency'), 0))
			FROM tco.billing WHERE source = '$file'"),
		"$rows|$total\n$rows|$total",
		"$file gives $total $currency");
}

sql('SELECT ' . load('google', "gcp/rebuilt_detailed_load$_.ndjson")) foreach 3, 1, 2, 1;
held_is('google', 1560 + 196 + 73, '34.004334', "Google's increments add up, in any order, once");

sql('SELECT ' . load('aws', "aws/rebuilt_cur2_2025-11_day$_.csv")) foreach 17, 19;
held_is('aws', 3245, '180.517419204', "AWS's later delivery replaces the earlier");

is(sql('SELECT trim_scale(effective_cost) FROM ' . load('koku', 'aws/koku_cur_2023-06_final.csv')),
	'0.3', 'a savings plan is amortized');

# Every amortized row, less its two covered ones, and the one purchase among the actual rows.
sql('SELECT ' . load('azure', "azure/EA_${_}Cost_Small.csv")) foreach qw(Actual Amortized);
held_is('azure', 28 + 1, sql('SELECT 16.296932136636644627485419 - 0.493152 - 0.006000000468 + 3.25'),
	"Azure's two files are merged");

is( sql("SELECT count(*), sum(chip_hours) = sum(pricing_quantity) FROM tco.billing
		WHERE source LIKE '%official_sample%' AND accelerator IS NOT NULL"),
	'10|t',
	"the official sample's ten rows of one-GPU instances are found");
is(sql('SELECT count(*) FROM tco.billing_unmatched'), 0, 'nothing else looks like an accelerator');

# A count of 0 stands for a fraction.
is( sql("CREATE TEMP TABLE aws (phrase text, accelerator text, count numeric, memory text);
		COPY aws FROM @{[ quoted(qq{$corpus/prices/aws_instance_accelerators.csv}) ]} (FORMAT csv, HEADER);
		SELECT count(*) > 60, string_agg(phrase, ' ') FILTER (WHERE floor(chips) IS DISTINCT FROM count)
		FROM aws LEFT JOIN tco_internal.shipped_rule USING (phrase)"),
	't|',
	"the rules count chips as AWS's list does");

sql("SELECT tco.load_prices('$_->[0]', @{[ quoted(qq{$corpus/prices/$_->[2]}) ]}, '$_->[1]')")
  foreach [ 'sky', 'gcp', 'skypilot_gcp_vms_2026-04-02.csv' ],
  [ 'sky', 'lambda', 'skypilot_lambda_vms_2026-04-02.csv' ],
  [ 'tpu', 'gcp', 'tpu_list_prices_usd_per_chip_hour.csv' ];

foreach my $case (
	[ 'sky', 'gcp', 'us-east1', 'a100-40gb', 'on_demand', '0.73948 + 2.93391' ],
	[ 'sky', 'gcp', 'us-central1', 'tpu-v5p', 'on_demand', '16.8 / 4' ],
	[ 'sky', 'gcp', 'us-central1', 'tpu-v6e', 'on_demand', '21.6 / 8' ],
	[ 'sky', 'gcp', 'asia-northeast1', 'b200', 'on_demand', '64.44 / 8' ],
	[ 'sky', 'lambda', 'us-east-1', 'h100-pcie', 'on_demand', '2.86' ],
	[ 'tpu', 'gcp', 'europe-west4', 'tpu-v3-pod', 'commit_1y', '1.26' ],
	[ 'tpu', 'gcp', 'us-central1', 'tpu-v7x', 'calendar', '8.40' ])
{
	my ($catalog, @key) = @$case;
	my $expected = pop @key;

	is( sql("SELECT abs(tco.amount(tco.price_at(tco.catalog('$catalog'),
			@{[ join ', ', map { quoted($_) } @key ]}, now())) - ($expected)) < 0.00001"),
		't',
		"@key is $expected");
}
is(sql('SELECT min(tco.amount(price)) > 0, max(tco.amount(price)) < 25 FROM tco.offer'),
	't|t', 'neither 0 nor 700 became a price');

done_testing();
