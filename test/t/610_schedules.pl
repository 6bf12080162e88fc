# The recipes under "Schedules" in docs/reference/reports.md, as they stand there.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use TcoTest;
use Test::More;

my $node = new_node('schedules');
my $page = slurp_file('docs/reference/reports.md');

# A cluster that has cost 240 a day since the start of last month, with a label from a prankster.
$node->safe_psql(
	'postgres', q{
	INSERT INTO tco.named_cluster SELECT 'lab', jsonb_build_object('accelerator', 'h100', 'count', 1,
		'in_service', (date_trunc('month', now()) - interval '1 month')::date, 'opex', '[{"price": "10 USD/hour"}]'::jsonb);
	INSERT INTO tco.team_rule (priority, team) VALUES (1, '=1+1');
	CREATE ROLE reader LOGIN; CREATE ROLE operator LOGIN;
	GRANT CREATE ON SCHEMA public TO operator;
	SELECT tco.grant_reader('reader'), tco.grant_operator('operator')});
my $last_month = $node->safe_psql('postgres',
	q{SELECT 240.00 * extract(day FROM date_trunc('month', now()) - interval '1 day')});

SKIP:
{
	skip 'pg_cron is not installed for this server', 4
	  unless $node->safe_psql('postgres', "SELECT count(*) FROM pg_available_extensions WHERE name = 'pg_cron'");

	$node->append_conf('postgresql.conf',
		"shared_preload_libraries = pg_cron\ncron.host = '@{[ $node->host ]}'");
	$node->restart;
	$node->safe_psql('postgres', 'CREATE EXTENSION pg_cron; GRANT USAGE ON SCHEMA cron TO operator');
	$node->safe_psql('postgres', 'SET ROLE operator;' . ($page =~ /^```pgsql\n(.*?)^```/ms)[0]);

	# pg_cron runs a job that is due at start-up when it starts. Have each run that way, in turn.
	foreach my $job ('tco refresh', 'tco close', 'tco snapshot')
	{
		my $run = "FROM cron.job_run_details JOIN cron.job USING (jobid) WHERE jobname = '$job'";

		$node->safe_psql('postgres', "UPDATE cron.job SET schedule = '\@reboot', active = jobname = '$job'");
		$node->restart;
		$node->poll_query_until('postgres', "SELECT count(*) > 0 $run AND end_time IS NOT NULL") or die;
		is($node->safe_psql('postgres', "SELECT status, return_message $run ORDER BY runid DESC LIMIT 1") =~ s/^(succeeded).*/$1/sr,
			'succeeded', "pg_cron runs $job");
	}
	is( $node->safe_psql(
			'postgres', 'SELECT cost FROM tco.report_showback WHERE is_closed; SELECT last_month_cost::numeric(9, 2) FROM weekly_snapshot'),
		"$last_month\n$last_month",
		'last month is closed and in the snapshot');
}

$node->safe_psql('postgres', 'CALL tco.refresh_reports()');
my $folder = PostgreSQL::Test::Utils::tempdir;
my ($command) = $page =~ /^```sh\n(psql .*?)\n```/ms;

local @ENV{qw(PGUSER PGDATABASE)} = qw(reader postgres);
$node->command_ok([ 'sh', '-c', "cd $folder && $command" ], 'the CSV recipe runs as a reader');
like(slurp_file("$folder/showback.csv"), qr/\Amonth,team,entry,.*\n[-\d]{10},"'=1\+1",charge,.*,$last_month,USD,/,
	'and has the figure, with the label as text');

system_or_bail('ssconvert', '--recalc', "$folder/showback.csv", "$folder/opened.csv");
like(slurp_file("$folder/opened.csv"), qr/,'?=1\+1,charge/, 'which a spreadsheet does not calculate');

done_testing();
