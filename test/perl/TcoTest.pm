# What the TAP tests share.
package TcoTest;

use strict;
use warnings;

use Exporter 'import';
use Fcntl ':flock';
use PostgreSQL::Test::Cluster;
use Test::More;

our @EXPORT = qw(new_node shared_folder error_of quoted);

# A data folder with tco installed. The first test of a run makes it, and the others wait for that.
sub template_folder
{
	my $folder = "$PostgreSQL::Test::Utils::tmp_check/template";

	open(my $lock, '>', "$folder.lock") or die "$folder.lock: $!";
	flock($lock, LOCK_EX) or die "$folder.lock: $!";
	return $folder if -d $folder;

	my $node = PostgreSQL::Test::Cluster->new('template');

	$node->init(extra => [ '--encoding=UTF8', '--no-locale' ]);

	# Preloading makes each session start faster. There is no worker until tco.database is set.
	$node->append_conf('postgresql.conf', "timezone = 'UTC'\nlog_statement = none\njit = off\nshared_preload_libraries = tco");
	$node->start;
	$node->safe_psql('postgres', 'CREATE EXTENSION tco');
	$node->stop;
	rename($node->data_dir, $folder) or die "$folder: $!";
	return $folder;
}

# A started server, in UTF-8 and UTC, with tco in database postgres. Further arguments are lines
# for postgresql.conf.
sub new_node
{
	my ($name, @settings) = @_;
	my $node = PostgreSQL::Test::Cluster->new($name);

	mkdir $_ foreach $node->backup_dir, $node->archive_dir;
	PostgreSQL::Test::Utils::system_or_bail('cp', '-a', template_folder(), $node->data_dir);
	$node->append_conf('postgresql.conf',
		join("\n", 'port = ' . $node->port, 'unix_socket_directories = ' . quoted($node->host), @settings));
	$node->start;
	return $node;
}

# The folder of outside data. Without it the whole test is skipped, and says so.
sub shared_folder
{
	my $folder = $ENV{TCO_SHARED} // '';

	plan skip_all => 'the folder of outside data is absent; set TCO_SHARED'
	  unless -d "$folder/corpus";
	return $folder;
}

# What a failing statement prints, with its SQLSTATE; empty if it succeeds.
sub error_of
{
	my ($node, $sql, $database) = @_;
	my (undef, undef, $stderr) = $node->psql($database // 'postgres', "\\set VERBOSITY verbose\n$sql");

	return $stderr =~ /ERROR:/ ? $stderr : '';
}

# Text as an SQL literal.
sub quoted
{
	my ($text) = @_;

	$text =~ s/'/''/g;
	return "'$text'";
}

1;
