# A database in which every table of tco holds rows.
package FullDatabase;

use strict;
use warnings;

use Cwd 'abs_path';
use Exporter 'import';
use FakeGoogle;
use Snapshot;
use Test::More;

our @EXPORT = qw(fill_database empty_tables still_works);

my $data = abs_path('test/data');
my @fleet = (
	tpu('busy', duty => 80, tensorcore => 30, labels => { team => 'vision' }, zone => 'us-west4-a'),
	tpu('idle', tensorcore => 0, kind => 'gce', type => 'ct5lp-hightpu-4t'),
	map { tpu($_, duty => 50, tensorcore => 5, project => 'beta') } qw(twin quiet));
my @reservations =
  ({ project => 'alpha', name => 'held', type => 'ct6e-standard-4t', count => 2, used => 0, created => hours_ago(9) });

# Fills database postgres of a server that has tco and reads from the given fake Google.
sub fill_database
{
	my ($node, $google) = @_;

	$google->world(tpus => \@fleet, reservations => \@reservations);

	# After March is closed comes a correction to it, and then an edit that no refresh has got to.
	$node->safe_psql(
		'postgres', qq{
		\\set data '$data'
		SET client_min_messages = error;
		\\i test/fixtures/full_database.psql
		\\i test/fixtures/full_estate.psql
		CALL tco.ingest();
		SELECT count(*) FROM tco.close_month('2026-03-01');
		UPDATE tco.cluster_use SET team = 'search' WHERE team = 'vision';
		CALL tco.refresh_reports();
		UPDATE tco.commitment SET upfront = 2000;
		SELECT tco_internal.note_change('billing', '{2026-03-04}')});
}

# The tables that have no rows, and so would show no loss.
sub empty_tables
{
	my ($node) = @_;
	my $rows = rows_in($node, 'postgres', 'r');

	return grep { !@{ $rows->{$_} } } sort keys %$rows;
}

# Tests that an operator can go on working in a copy of the full database.
sub still_works
{
	my ($node, $database, $google, $name) = @_;

	$google->world(tpus => [ @fleet, tpu('newcomer', project => 'gamma') ], reservations => \@reservations);
	is( $node->safe_psql(
			$database, qq{
			SELECT max(load_id) AS load FROM tco.billing_load \\gset
			SELECT max(tpu_id) AS tpu FROM tco.tpu \\gset
			SELECT sum(cost) AS booked FROM tco.report_showback WHERE is_closed \\gset
			SET ROLE operator;
			SET enable_seqscan = off;
			\\lo_import '$data/aws_cur2.csv'
			SELECT count(*) FROM tco.load_billing('later', :LASTOID) \\gset
			CALL tco.ingest();
			CALL tco.refresh_reports();
			SELECT 'load', bool_and(load_id > :load) FROM tco.billing_load WHERE source = 'later';
			SELECT 'ingest', tpu_id > :tpu FROM tco.tpu WHERE name = 'newcomer';
			SELECT 'closed', sum(cost) = :booked FROM tco.report_showback WHERE is_closed;
			RESET ROLE;
			SELECT FROM tco.grant_team('speech', 'speech') \\gset
			SET ROLE speech;
			SELECT 'team', array_agg(DISTINCT team) = '{speech}' FROM tco.report_showback;
			RESET ROLE;
			SELECT 'indexes', count(*) = 20 FROM generate_series(1, 20) n,
				LATERAL (SELECT FROM pinned WHERE price OPERATOR(tco.=) tco.make_price(n * 1.1, 'USD', 'hour') OFFSET 0) p;
			CREATE TEMP TABLE refreshed AS TABLE tco.report_daily_cost;
			CALL tco.refresh_reports('{"rebuild": true}');
			SELECT 'refresh', (SELECT array_agg(r::text ORDER BY r::text) FROM refreshed r WHERE day < current_date - 1)
				= (SELECT array_agg(r::text ORDER BY r::text) FROM tco.report_daily_cost r WHERE day < current_date - 1)}),
		join("\n", map { "$_|t" } qw(load ingest closed team indexes refresh)),
		"$name: loading, ingesting and refreshing go on");
}

1;
