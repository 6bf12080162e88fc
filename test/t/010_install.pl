# CREATE EXTENSION and DROP EXTENSION, and the schemas that tco refuses to move into.
use strict;
use warnings;

use TcoTest;
use Test::More;

my $node = new_node('install', "shared_preload_libraries = ''");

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

# Neither the installing role's settings nor its default privileges change what is installed.
my $privileges = q{
	SELECT DISTINCT o.identity, a.grantee::regrole, a.privilege_type
	FROM (
		SELECT tableoid, oid, relnamespace, relowner, relacl FROM pg_class
		UNION ALL
		SELECT tableoid, oid, pronamespace, proowner, coalesce(proacl, acldefault('f', proowner)) FROM pg_proc
		UNION ALL
		SELECT tableoid, oid, typnamespace, typowner, coalesce(typacl, acldefault('T', typowner)) FROM pg_type
		UNION ALL
		SELECT tableoid, oid, oid, nspowner, nspacl FROM pg_namespace
	) c (classid, objid, schema, owner, acl), pg_identify_object(classid, objid, 0) o, aclexplode(acl) a
	WHERE c.schema IN ('tco'::regnamespace, 'tco_internal'::regnamespace) AND a.grantee <> c.owner
	ORDER BY 1, 2, 3};
my $definitions = q{
	SELECT md5(string_agg(d, '' ORDER BY d)) FROM (
		SELECT pg_get_functiondef(oid) FROM pg_proc WHERE pronamespace::regnamespace::text ~ '^tco' AND prokind <> 'a'
		UNION ALL
		SELECT definition FROM pg_views WHERE schemaname ~ '^tco') t (d)};

$node->safe_psql('postgres', "CREATE DATABASE $_") foreach qw(usual unusual);
$node->safe_psql('usual', 'CREATE EXTENSION tco');
$node->safe_psql(
	'unusual', q{
	CREATE SCHEMA tco;
	ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO analyst, PUBLIC;
	ALTER DEFAULT PRIVILEGES GRANT ALL ON SEQUENCES TO analyst WITH GRANT OPTION;
	ALTER DEFAULT PRIVILEGES GRANT ALL ON SCHEMAS TO analyst;
	ALTER DEFAULT PRIVILEGES GRANT EXECUTE ON FUNCTIONS TO analyst;
	ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC;
	ALTER DEFAULT PRIVILEGES REVOKE USAGE ON TYPES FROM PUBLIC;
	SET standard_conforming_strings = off; SET DateStyle = 'SQL, DMY'; SET TimeZone = 'Asia/Kathmandu';
	SET IntervalStyle = sql_standard; SET array_nulls = off; SET transform_null_equals = on;
	CREATE EXTENSION tco});
is_deeply(
	[ split /\n/, $node->safe_psql('unusual', $privileges) ],
	[ split /\n/, $node->safe_psql('usual', $privileges) ],
	'default privileges do not reach its objects');
is($node->safe_psql('unusual', $definitions), $node->safe_psql('usual', $definitions), 'nor do settings');

$node->safe_psql('postgres', "CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN9'");
is( $node->safe_psql(
		'latin', q{
		CREATE EXTENSION tco;
		SELECT (convert_from('\xa4', 'LATIN9') || '5/hour')::tco.price}),
	'5 EUR/hour',
	'currency symbols are read in another server encoding');

done_testing();
