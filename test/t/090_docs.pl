# Runs the examples in the README and the manual, each page in a database of its own.
#
# A block marked "sql" must succeed. If the next block is marked "text", it must be what psql
# prints. Any other mark, such as "pgsql" or "sh", is not run.
use strict;
use warnings;

use File::Basename;
use PostgreSQL::Test::Utils;
use TcoTest;
use Test::More;

my $node = new_node('docs');
my $pages = 0;

# Text without the spaces and blank lines that an editor would not keep.
sub tidy
{
	my ($text) = @_;

	$text =~ s/[ \t]+$//mg;
	$text =~ s/\n+/\n/g;
	$text =~ s/\n\z//;
	return $text;
}

# Whether a link's file exists, and has the heading that the link names.
sub leads_somewhere
{
	my ($page, $link) = @_;
	my ($file, $anchor) = split /#/, $link;

	$file = $file eq '' ? $page : dirname($page) . "/$file";
	return -e $file && (!$anchor || grep { lc(s/[^\w -]//gr =~ tr/ /-/r) eq $anchor } slurp_file($file) =~ /^#+ (.*)/mg);
}

foreach my $page ('README.md', glob('docs/*.md docs/*/*.md docs/*/*/*.md'))
{
	my $source = slurp_file($page);
	my $database = 'page' . $pages++;
	my @blocks;

	push @blocks, { mark => $1, body => $2, line => 1 + (substr($source, 0, $-[0]) =~ tr/\n//) }
	  while $source =~ /^```(\w*)\n(.*?)^```$/msg;

	my $template = $source =~ /^CREATE EXTENSION tco/m ? 'template1' : 'postgres';

	$node->safe_psql('template1', "CREATE DATABASE $database TEMPLATE $template") if $source =~ /^```sql$/m;

	while (my $block = shift @blocks)
	{
		next unless $block->{mark} eq 'sql';

		my ($stdout, $stderr);
		my $succeeded = IPC::Run::run(
			[ qw(psql -X -q -v ON_ERROR_STOP=1 -P footer=off -d), $node->connstr($database) ],
			'<', \$block->{body}, '>', \$stdout, '2>', \$stderr);

		ok($succeeded, "$page:$block->{line} runs") or diag($stderr);
		is(tidy($stdout), tidy($blocks[0]{body}), "$page:$block->{line} prints what is shown")
		  if @blocks && $blocks[0]{mark} eq 'text';
	}

	is(join(' ', grep { $_ ne 'LICENSE' && !leads_somewhere($page, $_) } $source =~ /\]\((?!https?:)([^)]+)/g),
		'', "$page has no broken link");
}

done_testing();
