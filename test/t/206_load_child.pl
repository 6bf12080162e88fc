# The child process that reads Parquet, with scripts in place of DuckDB.
use strict;
use warnings;

use File::Basename;
use IPC::Run;
use PostgreSQL::Test::Utils;
use TcoFiles;
use TcoTest;
use Test::More;

$ENV{TCO_TEST_SECRET} = 'secret';
my $node = new_node('child', "shared_preload_libraries = ''", 'client_min_messages = warning');
my $file = scratch_file('bill.parquet', 'PAR1');
my $folder = dirname($file);
my $rows = scratch_file('rows.csv', many_charges(20000));
my $load = "SELECT rows FROM tco.load_billing('s', '$file')";

sub sql { return $node->safe_psql('postgres', $_[0]); }

# A statement that puts a shell script in place of DuckDB. The script leaves its process id.
sub program
{
	my $path = scratch_file('program', "#!/bin/sh\necho \$\$ >'$folder/new'; /bin/mv '$folder/new' '$folder/pid'\n$_[0]\n");

	unlink("$folder/pid");
	chmod(0755, $path) or die;
	return "SET tco.duckdb = '$path';";
}

sub child { return 0 + slurp_file("$folder/pid"); }

like(error_of($node, $load), qr/0A000: .*bill\.parquet is a Parquet file.*duckdb-cli.*tco\.duckdb/s,
	'without DuckDB, the error says how to get it');
like(error_of($node, "SET tco.duckdb = '$folder/none'; $load"), qr/58P01: could not run DuckDB.*duckdb-cli/s,
	'as it does when the program is missing');
like(error_of($node, "SET tco.duckdb = '/bin/cat $rows'; $load"), qr/58P01/, 'the setting is a path, not a command');
like(error_of($node, "LOAD 'tco'; SET tco.duckdb = 'duckdb'"), qr/22023: .*absolute path/s, 'and an absolute one');

sql('CREATE ROLE operator; GRANT USAGE ON SCHEMA tco, tco_internal TO operator;
	GRANT ALL ON ALL TABLES IN SCHEMA tco, tco_internal TO operator;
	GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA tco, tco_internal TO operator');
my $own = "SELECT rows FROM tco.load_billing('s', lo_from_bytea(0, 'PAR1'))";
like(error_of($node, "LOAD 'tco'; SET ROLE operator; " . program('')), qr/42501/, 'only a superuser names the program');
like(error_of($node, 'SET ROLE operator; ' . program('') . $own), qr/tco\.duckdb is not set/,
	'also before the library is loaded');
is(sql(program("/bin/cat '$rows'") . "SET ROLE operator; $own"), 20000, 'an operator then loads a large object');

sql(program(qq{echo "\$* \$TCO_TEST_SECRET" >'$folder/seen'; /bin/cat '$rows'}) . $load);
like(slurp_file("$folder/seen"), qr/\A(?!.*(bill\.parquet|secret)).*read_parquet/s,
	"the program sees neither the file's name nor the server's environment");

my $state = "SELECT count(*), max(load_id), (SELECT count(*) FROM pg_ls_tmpdir()) FROM tco.billing";
my $before = sql($state);

foreach my $case (
	[ "/bin/cat '$rows'; printf 'out of \\377memory' >&2; exit 3", qr/exit code 3.*DETAIL:  out of \?memory/s, 'fails after its last row' ],
	[ "/bin/cat '$rows'; printf 2026-03; kill -KILL \$\$", qr/signal 9/, 'is killed within a row' ],
	[ "/bin/cat '$rows' '$rows' >&2; exit 1", qr/exit code 1/, 'writes more errors than a pipe holds' ])
{
	like(error_of($node, program($case->[0]) . $load), qr/22P04: DuckDB could not read .*$case->[1]/,
		"a child that $case->[2] is an error");
}

# These ignore the signal that the server sends to all of a backend's processes.
my $hang = "trap '' INT TERM PIPE; exec /bin/sleep 600";
foreach my $case ([ 'cancel', 57014, $hang ], [ 'cancel', 57014, "/bin/cat '$rows'; exec >&-; $hang" ],
	[ 'terminate', '57P01', $hang ])
{
	my ($how, $code, $script) = @$case;
	my $output = '';
	my $psql = IPC::Run::start(
		[ qw(psql -X -q -v VERBOSITY=verbose -d), $node->connstr('postgres'), '-c', program($script) . $own ],
		'<', \undef, '>&', \$output);

	$node->poll_query_until('postgres', "SELECT count(*) = 1 FROM pg_stat_activity
		WHERE wait_event = 'Extension' AND pg_stat_file('$folder/pid', true) IS DISTINCT FROM NULL") or die $output;
	sql("SELECT pg_${how}_backend(pid) FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()");
	$psql->finish;
	like($output, qr/$code/, "pg_${how}_backend stops a load that waits for its child");
	ok(!kill(0, child()), 'and the child is gone');
}

# The session goes on here, so only the error can have ended the child.
my $bad = scratch_file('bad.csv', many_charges(1) . "x,x,x,x,x\n" . many_charges(9000));
my $is_gone = "SELECT pg_stat_file('/proc/' || pg_read_file('$folder/pid')::int, true) IS NULL";
is( sql(program("/bin/cat '$bad'; $hang")
		  . "BEGIN; DO \$\$ BEGIN PERFORM tco.load_billing('s', '$file'); EXCEPTION WHEN data_exception THEN END \$\$; $is_gone; COMMIT"),
	't', 'an error that is caught kills the child too');
is(sql($state), $before, 'none of these loaded anything, or left a temporary file');

done_testing();
