# The generated reference is that of this build, and the manual stays short.
use strict;
use warnings;

use PostgreSQL::Test::Utils;
use TcoTest;
use Test::More;

my $node = new_node('reference');

my %page;
foreach my $name (qw(tables views functions types settings))
{
	$page{$name} = slurp_file("docs/reference/sql/$name.md");
	ok($page{$name} eq $node->safe_psql('postgres', "\\set page $name\n\\i test/reference/pages.sql") . "\n",
		"$name.md is up to date; \"make reference\" writes it");
}

my $all = join '', values %page;
my @names = split /\n/, $node->safe_psql(
	'postgres', q{
	SELECT relname FROM pg_class WHERE relnamespace = 'tco'::regnamespace AND relkind NOT IN ('i', 'S')
	UNION SELECT proname FROM pg_proc WHERE pronamespace = 'tco'::regnamespace
	UNION SELECT name FROM pg_settings WHERE name LIKE 'tco.%'});

cmp_ok(scalar @names, '>', 100, 'the catalog has the public objects');
is(join(' ', grep { $all !~ /^## \Q$_\E$/m } @names), '', 'and each has a heading');

my @words = map { split ' ', slurp_file($_) } 'docs/tutorial.md', glob('docs/guides/*.md');

cmp_ok(scalar @words, '<', 12_000, 'the tutorial and the guides stay under 12,000 words');

done_testing();
