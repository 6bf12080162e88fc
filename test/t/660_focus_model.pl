# export_focus() against FOCUS's own column model, and its file through psql into an empty database.
use strict;
use warnings;

use JSON::PP;
use PostgreSQL::Test::Utils;
use TcoFiles;
use TcoTest;
use Test::More;

my $shared = shared_folder();
my $model = decode_json(slurp_file("$shared/corpus/focus/focus_1.4_column_model.json"))->{datasets}{'Cost and Usage'}{columns};
my %types = (String => 'text', Decimal => 'numeric', 'Date/Time' => 'timestamp with time zone', JSON => 'jsonb');

# Version 1.2 requires these two, and 1.4 has dropped them.
$model->{$_} = { version => '1.0', feature_level => 'Mandatory', data_type => 'String' } for qw(ProviderName PublisherName);
delete @$model{ grep { $model->{$_}{version} > 1.2 } keys %$model };

my $node = new_node('focus', 'client_min_messages = error');
my $sample = scratch_file('sample.csv', slurp_file("$shared/corpus/focus/focus_1.0_official_sample.csv"));

sub sql { return $node->safe_psql($_[1] // 'postgres', $_[0]); }

# March has every kind of capacity, September the FinOps Foundation's sample, and April a correction.
sql(qq{\\i test/fixtures/export_estate.psql
	SELECT FROM tco.load_billing('sample', '$sample');
	INSERT INTO tco.team_rule (priority, label) VALUES (3, 'business_unit');
	INSERT INTO tco.showback_policy (idle, shared) VALUES ('pool', 'even');
	SELECT FROM tco.close_month('2026-03-01');
	UPDATE tco.manual_charge SET amount = 200;
	CALL tco.refresh_reports();
	CREATE TABLE export AS SELECT e.* FROM unnest('{2024-09-01, 2026-03-01, 2026-04-01}'::date[]) month, tco.export_focus(month) e});
is(sql('SELECT string_agg(DISTINCT "x_Basis", \' \') FROM export'),
	'bill close correction idle invoice meter owned rounding shared', 'there are rows of every kind');

my %columns = map { split /\|/ } split /\n/,
  sql("SELECT attname, atttypid::regtype FROM pg_attribute WHERE attrelid = 'export'::regclass AND attnum > 0");

is_deeply([ grep { !$columns{$_} && $model->{$_}{feature_level} eq 'Mandatory' } sort keys %$model ], [], 'no mandatory column is missing');
is_deeply([ grep { !$model->{$_} && !/^x_[A-Z][A-Za-z]+$/ } sort keys %columns ], [], 'every other column starts with x_');

my @known = grep { $model->{$_} } sort keys %columns;
my @faults;

is_deeply([ @columns{@known} ], [ map { $types{ $model->{$_}{data_type} } } @known ], 'the types are the model\'s');
foreach my $name (@known)
{
	my $column = $model->{$name};
	my @rules = qq{"$name"::text = ''};

	push @rules, qq{"$name" IS NULL} unless $column->{allows_nulls};
	push @rules, qq{"$name" NOT IN (} . join(', ', map { quoted($_) } @{ $column->{allowed_values} }) . ')' if $column->{allowed_values};
	push @rules, qq{"$name" !~ '^[A-Z]{3}\$'} if ($column->{value_format} // '') eq 'Currency';
	push @faults, "SELECT '$name' FROM export WHERE " . join(' OR ', @rules);
}
is(sql(join(' UNION ', @faults)), '', 'no value is empty, null or unlisted where the model forbids it');
is(sql('SELECT "ServiceName" FROM export GROUP BY "BillingPeriodStart", 1 HAVING count(DISTINCT "ServiceCategory") > 1'),
	'', 'a service has one category');

my $file = scratch_file('export.csv', sql("SELECT tco.to_csv('TABLE export')") . "\n");
my $totals = 'SELECT month, team, currency, sum(cost) FROM tco.report_showback
	WHERE month IN (\'2024-09-01\', \'2026-03-01\', \'2026-04-01\') GROUP BY 1, 2, 3 HAVING sum(cost) <> 0 ORDER BY 1, 2, 3';

sql('CREATE DATABASE empty');
sql("CREATE EXTENSION tco; SELECT FROM tco.load_billing('tco', '$file');
	INSERT INTO tco.team_rule (priority, label) VALUES (1, 'team'); CALL tco.refresh_reports()", 'empty');
like(sql($totals), qr/^2024-09-01.*^2026-04-01/ms, 'the showback has all those months');
is(sql($totals, 'empty'), sql($totals), 'an empty database gets the same showback from the file');

done_testing();
