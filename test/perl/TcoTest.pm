# What the TAP tests share.
package TcoTest;

use strict;
use warnings;

use Exporter 'import';
use PostgreSQL::Test::Cluster;
use Test::More;

our @EXPORT = qw(new_node shared_folder error_of quoted);

# A started server, in UTF-8 and UTC, with tco in database postgres. Further arguments are lines
# for postgresql.conf.
sub new_node
{
	my ($name, @settings) = @_;
	my $node = PostgreSQL::Test::Cluster->new($name);

	$node->init(extra => [ '--encoding=UTF8', '--no-locale' ]);
	$node->append_conf('postgresql.conf',
		join("\n", "timezone = 'UTC'", 'log_statement = none', @settings));
	$node->start;
	$node->safe_psql('postgres', 'CREATE EXTENSION tco');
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
