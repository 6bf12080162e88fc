# What the tests of the loaders share.
package TcoFiles;

use strict;
use warnings;

use Exporter 'import';
use File::Basename;
use File::Path 'make_path';
use File::Spec;
use PostgreSQL::Test::Utils;

our @EXPORT = qw(scratch_file sample_text many_charges);

my $folder;

# Writes bytes where the server can read them, and returns the path.
sub scratch_file
{
	my ($name, $bytes) = @_;
	$folder //= File::Spec->rel2abs(PostgreSQL::Test::Utils::tempdir());
	my $path = "$folder/$name";

	make_path(dirname($path));
	open(my $file, '>:raw', $path) or die "$path: $!";
	print $file $bytes;
	close($file) or die "$path: $!";
	return $path;
}

# The bytes of a file in test/data.
sub sample_text
{
	return slurp_file("test/data/$_[0]");
}

# A FOCUS file whose rows cost 1, 2, 3 and so on, over the first 28 days of March.
sub many_charges
{
	my ($count) = @_;

	return join('',
		"BillingPeriodStart,ChargePeriodStart,BilledCost,EffectiveCost,BillingCurrency\n",
		map { sprintf("2026-03-01,2026-03-%02d,%d,0,USD\n", 1 + $_ % 28, $_) } 1 .. $count);
}

1;
