# A spreadsheet as an independent oracle.
package Gnumeric;

use strict;
use warnings;

use Exporter 'import';
use PostgreSQL::Test::Utils;

our @EXPORT = qw(calculate);

# The values of formulas, which are written without their "=".
sub calculate
{
	my $folder = PostgreSQL::Test::Utils::tempdir;
	my $row = 0;
	my $cells = join '', map { sprintf '<Cell Row="%d" Col="0">=%s</Cell>', $row++, $_ } @_;

	append_to_file("$folder/in.gnumeric",
			'<?xml version="1.0"?><Workbook xmlns="http://www.gnumeric.org/v10.dtd">'
		  . '<SheetNameIndex><SheetName>s</SheetName></SheetNameIndex>'
		  . "<Sheets><Sheet><Name>s</Name><Cells>$cells</Cells></Sheet></Sheets></Workbook>");
	system_or_bail(qw(ssconvert --recalc -O format=raw -T Gnumeric_stf:stf_assistant),
		"$folder/in.gnumeric", "$folder/out.csv");
	return slurp_file("$folder/out.csv") =~ /(\S+)/g;
}

1;
