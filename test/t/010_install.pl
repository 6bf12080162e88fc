# CREATE EXTENSION and DROP EXTENSION, and the schemas that tco refuses to move into.
use strict;
use warnings;

use TcoTest;
use Test::More;

my $node = new_node('install');

is( $node->safe_psql(
		'postgres', q{
		DROP EXTENSION tco;
		SELECT count(*) FROM pg_depend WHERE refobjid = 'tco'::regnamespace;
		SELECT to_regnamespace('tco_internal') IS NULL}),
	"0\nt",
	'dropping leaves only the empty schema tco');

is( $node->safe_psql(
		'postgres', q{
		SET search_path = '';
		CREATE EXTENSION tco;
		SELECT tco.per_gpu_hour(0, 8760, 1, 1, 1);
		DROP EXTENSION tco}),
	'1',
	'it installs again, under an empty search_path and without preloading');

$node->safe_psql('postgres', 'CREATE ROLE analyst');
foreach my $case (
	[ 'owned by another role', 'ALTER SCHEMA tco OWNER TO analyst', 'analyst' ],
	[ 'writable by another role', 'GRANT CREATE ON SCHEMA tco TO analyst', 'analyst' ],
	[ 'writable by everyone', 'GRANT CREATE ON SCHEMA tco TO PUBLIC', 'PUBLIC' ])
{
	my ($story, $change, $role) = @$case;

	like(
		error_of($node, "BEGIN; $change; CREATE EXTENSION tco"),
		qr/42501: schema tco exists, and $role owns it.*HINT/s,
		"a schema $story is refused");
}

$node->safe_psql('postgres', "CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN9'");
is( $node->safe_psql(
		'latin', q{
		CREATE EXTENSION tco;
		SELECT (convert_from('\xa4', 'LATIN9') || '5/hour')::tco.price}),
	'5 EUR/hour',
	'currency symbols are read in another server encoding');

done_testing();
