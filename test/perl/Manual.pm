# Reads the examples of the manual that need more than an empty database.
package Manual;

use strict;
use warnings;

use Exporter 'import';
use PostgreSQL::Test::Utils;

our @EXPORT = qw(examples);

# The blocks with a given mark, "pgsql" unless told, between a heading of a page and the next.
sub examples
{
	my ($page, $heading, $mark) = @_;
	my ($section) = slurp_file("docs/$page.md") =~ /^#+ \Q$heading\E\n(.*?)(?=^##+ |\z)/ms;

	$mark //= 'pgsql';
	my @blocks = ($section // '') =~ /^```$mark\n(.*?)^```$/msg;

	die "docs/$page.md has no $mark block under \"$heading\"" unless @blocks;
	return @blocks;
}

1;
