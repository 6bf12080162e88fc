# The types' binary form: seeded values round-trip, and damaged ones are refused.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use TcoTest;
use Test::More;

my $node = new_node('binary');
my $folder = PostgreSQL::Test::Utils::tempdir;

$node->safe_psql(
	'postgres', q{
	SELECT setseed(0.5);
	CREATE TABLE original AS
	SELECT n, price,
		(SELECT tco.catalog_agg('p', 'région ' || r, 'a', 'x', price,
			timestamptz '1900-01-01' + random() * interval '200 years', NULL, E'"\\\\\n' || r)
			FROM generate_series(1, n) r) AS catalog,
		jsonb_build_object('accelerator', 'h' || n, 'count', n, 'capex', jsonb_build_array(
			jsonb_build_object('amount', tco.amount(price), 'life', n || ' months')))::tco.cluster AS cluster
	FROM (
		SELECT n, tco.make_price(round((random() * 10 ^ (n % 30))::numeric, n % 20), 'USD',
			(ARRAY['chip-hour', 'month', 'MWh', '1K tokens'])[1 + n % 4]) AS price
		FROM generate_series(1, 100) n) p});

foreach my $format (qw(binary text csv))
{
	is( $node->safe_psql(
			'postgres', qq{
			COPY original TO '$folder/copy' (FORMAT $format);
			CREATE TEMP TABLE again (LIKE original);
			COPY again FROM '$folder/copy' (FORMAT $format);
			SELECT count(*) FROM original o JOIN again a ON o *= a}),
		'100',
		"$format COPY gives back the same stored bytes");
}

# Writes a binary COPY file of one field and returns the statement that reads it as a type.
sub copy_of
{
	my ($type, $bytes, $name) = @_;

	open my $file, '>:raw', "$folder/$name" or die $!;
	print $file "PGCOPY\n\377\r\n\0", pack('N N n N/a* n', 0, 0, 1, $bytes, 0xFFFF);
	close $file;
	return "COPY one_$type FROM '$folder/$name' (FORMAT binary)";
}

my %sample = (
	price => '1.20 USD/chip-hour',
	price_catalog =>
	  '[{"provider": "p", "region": "*", "accelerator": "a", "plan": "x", "price": "1 USD/chip-hour", "valid_to": "2026-01-01"}]',
	cluster => '{"accelerator": "h100", "count": 8, "capex": [{"amount": 1, "life": "3 years"}]}');

srand(1);
foreach my $type (sort keys %sample)
{
	my $good = "\1$sample{$type}";

	$node->safe_psql('postgres', "CREATE TABLE one_$type (value tco.$type)");
	is( $node->safe_psql(
			'postgres', copy_of($type, $good, 'good') . ";
			SELECT value::text = '$sample{$type}'::tco.${type}::text FROM one_$type"),
		't',
		"$type: the documented form is read");

	foreach my $case (
		[ 'no bytes', '', qr/22P03: binary $type is empty/ ],
		[ 'a later version', "\2$sample{$type}", qr/22P03: binary $type has unknown version 2/ ],
		[ 'a cut value', substr($good, 0, -3), qr/22P0[23]/ ],
		[ 'trailing bytes', "$good\0x", qr/22021/ ],
		[ 'invalid UTF-8', "\1\xFF$sample{$type}", qr/22021/ ])
	{
		like(error_of($node, copy_of($type, $case->[1], 'bad')), $case->[2], "$type: $case->[0]");
	}

	my $script = "\\set VERBOSITY sqlstate\n";
	foreach my $n (1 .. 200)
	{
		my $bytes = $good;

		substr($bytes, rand length $bytes, rand 3) = chr rand 128 for 0 .. rand 3;
		$script .= copy_of($type, $bytes, $n) . ";\n";
	}
	my (undef, $stdout, $stderr) = $node->psql(
		'postgres',
		"$script SELECT bool_and(value::text::tco.${type}::text = value::text) FROM one_$type",
		on_error_stop => 0);
	my @states = $stderr =~ /ERROR:\s+(\w{5})/g;

	cmp_ok(scalar @states, '>', 100, "$type: seeded damage is mostly refused");
	is(join(' ', grep { !/^22/ } @states), '', "$type: always with a class 22 error");
	is($stdout, 't', "$type: and what is accepted is a valid value");
}

done_testing();
