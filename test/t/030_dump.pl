# pg_dump and restore bring back every user row, and nothing twice.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use TcoTest;
use Test::More;

my $node = new_node('dump');
my $folder = PostgreSQL::Test::Utils::tempdir;

$node->safe_psql(
	'postgres', q{
	SELECT tco.set_price('default', 'gcp', 'r' || r, 'tpu-v5e', 'spot', tco.make_price(r + d / 7.0, 'USD', 'chip-hour'),
		nullif(timestamptz '2026-01-01' + d * interval '24 hours', '2026-01-01'), E'quote\t"' || d)
	FROM generate_series(1, 20) r, generate_series(0, 9) d;
	SELECT tco.set_price('Überschrift', 'acme', '*', 'h100', 'on_demand', '€3/gpu-hr');
	INSERT INTO tco.named_cluster VALUES ('a', '{"accelerator": "h100", "count": 8, "utilization": 0.5,
		"in_service": "2026-02-01", "capex": [{"amount": 250141.80, "life": "5 years"}]}');

	CREATE TABLE pinned (price tco.price PRIMARY KEY, catalog tco.price_catalog,
		CHECK (tco.amount(price) > 0));
	INSERT INTO pinned VALUES ('1.20 USD/hour', tco.catalog());
	CREATE VIEW report AS
	SELECT tco.cost(catalog, 'gcp', 'r3', 'tpu-v5e', 'spot', '2026-01-01 UTC', '2026-02-01 UTC', 4),
		tco.per_gpu_hour(definition), price OPERATOR(tco.*) 2 AS twice
	FROM pinned, tco.named_cluster;
	CREATE ROLE analyst;
	GRANT SELECT ON tco.offer TO analyst});

my $contents = q{
	SELECT o::text FROM tco.offer o ORDER BY 1;
	TABLE tco.named_cluster; TABLE pinned; TABLE report;
	SELECT tco.catalog(), has_table_privilege('analyst', 'tco.offer', 'SELECT')};
my $before = $node->safe_psql('postgres', $contents);

is($node->safe_psql('postgres', 'SELECT count(*) FROM tco.offer'), 201, 'there are rows to lose');

# The dumps are made and read under settings that must not matter.
{
	local $ENV{PGOPTIONS} = '-c timezone=Asia/Tokyo -c datestyle=SQL,DMY -c intervalstyle=sql_standard';

	$node->safe_psql('postgres', "CREATE DATABASE $_") foreach qw(plain parallel);
	$node->command_ok([ 'pg_dump', '-f', "$folder/plain", 'postgres' ], 'plain dump');
	$node->command_ok([ qw(psql -X -q -v ON_ERROR_STOP=1 -f), "$folder/plain", 'plain' ], 'plain restore');
	$node->command_ok([ qw(pg_dump -Fd -j 4 -f), "$folder/parallel", 'postgres' ], 'parallel dump');
	$node->command_ok([ qw(pg_restore -e -j 4 -d parallel), "$folder/parallel" ], 'parallel restore');
}

ok($node->safe_psql($_, $contents) eq $before, "the $_ restore has everything") foreach qw(plain parallel);

done_testing();
