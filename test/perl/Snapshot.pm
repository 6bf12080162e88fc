# Compares two databases by what their catalogs list, so a new object needs no mention here.
# A database is given as [node, name].
package Snapshot;

use strict;
use warnings;

use Exporter 'import';
use IPC::Run;
use JSON::PP;

our @EXPORT = qw(rows_in data_differences view_differences object_differences);

# The rows, as hashes of text, of each relation of the given kinds, outside the system's schemas.
# Internal views are left out, and so is what tco keeps out of dumps because a restore or a refresh rewrites it.
sub rows_in
{
	my ($node, $database, $kinds) = @_;
	my $lines = $node->safe_psql(
		$database, qq{
		SET search_path = ''; SET timezone = UTC; SET datestyle = ISO; SET intervalstyle = postgres; SET jit = off;
		SELECT format('SELECT jsonb_build_array(%L, ARRAY(
				SELECT (SELECT jsonb_object_agg(key, value) FROM json_each_text(to_json(t))) FROM (SELECT %s FROM %1\$s %3\$s) t))',
			c.oid::regclass, CASE relkind WHEN 'S' THEN 'last_value, is_called' ELSE '*' END,
			extcondition[array_position(extconfig, c.oid)])
		FROM pg_class c, pg_extension
		WHERE extname = 'tco' AND (relnamespace <> 'tco_internal'::regnamespace OR c.oid = ANY (extconfig))
			AND extcondition[array_position(extconfig, c.oid)] IS DISTINCT FROM 'WHERE false' AND strpos('$kinds', relkind::text) > 0
			AND relnamespace::regnamespace::text IN ('tco', 'public', CASE WHEN relkind <> 'v' THEN 'tco_internal' END) \\gexec});

	return { map { @{ JSON::PP->new->decode($_) } } split /\n/, $lines };
}

# Some columns of rows, as sorted lines.
sub lines
{
	my ($rows, @columns) = @_;

	return sort map { join "\t", map { $_ // '\N' } @$_{@columns} } @$rows;
}

sub same { return join("\n", lines($_[0], @_[ 2 .. $#_ ])) eq join("\n", lines($_[1], @_[ 2 .. $#_ ])); }

# What only one of two lists holds, counting repeats.
sub unmatched
{
	my ($left, $right) = @_;
	my %count;

	$count{$_}++ foreach @$left;
	$count{$_}-- foreach @$right;
	return map { ($count{$_} > 0 ? 'missing: ' : 'extra: ') . $_ } grep { $count{$_} } sort keys %count;
}

# How the relations of some kinds in a copy differ from the original's.
#
# The original is read before and after the copy. A column that changed meanwhile follows the clock,
# and is left out. If rows came or went, as when an hour ends, all is read again.
sub differences_in
{
	my ($original, $copy, $kinds, $first) = @_;

	foreach (1 .. 3)
	{
		my ($before, $found, $after) = map { $_->[0]->safe_psql($_->[1], $first); rows_in(@$_, $kinds) } $original, $copy, $original;
		my @differences = unmatched([ keys %$before ], [ keys %$found ]);

		next if grep { @{ $before->{$_} } != @{ $after->{$_} } } keys %$before;
		foreach my $name (grep { $found->{$_} } sort keys %$before)
		{
			my @steady = grep { same($before->{$name}, $after->{$name}, $_) }
			  grep { "$name.$_" !~ /\.daily_\w+\.line$|\.row_number$|^tco\.alert\.raised_at$/ } sort keys %{ $before->{$name}[0] // {} };
			my @rows = unmatched([ lines($before->{$name}, @steady) ], [ lines($found->{$name}, @steady) ]);

			push @differences, "$name: $rows[0]" . (@rows > 1 ? ", and $rows[-1]" : '') if @rows;
		}
		return @differences;
	}
	die 'the original keeps changing';
}

# How the tables and sequences of a copy differ. Numbers that only tell rows apart are left out.
sub data_differences { return differences_in(@_, 'rS', 'SELECT'); }

# How its views differ once both are refreshed, as the manual says to do after a restore or an update.
# Each then raises its own alerts, at its own time.
sub view_differences { return differences_in(@_, 'v', 'CALL tco.refresh_reports()'); }

# Each definition, comment and privilege. Only in this mode does pg_dump spell out an extension's members.
sub objects_in
{
	my ($node, $database) = @_;

	IPC::Run::run([ qw(pg_dump --binary-upgrade --schema-only -d), $node->connstr($database) ], '>', \my $dump)
	  or die 'pg_dump failed';

	# What follows from a database's history and not from its schema.
	$dump =~ s/^\\(un)?restrict .*\n//mg;
	$dump =~ s/^-- (For binary upgrade|set missing value).*\n//mg;
	$dump =~ s/^SELECT pg_catalog\.binary_upgrade_(set_next|set_missing|create_empty)_.*?;\n//msg;
	$dump =~ s/^UPDATE pg_catalog\.pg_.*?;\n//msg;
	$dump =~ s/,\n +"\.+pg\.dropped\.\d+\.+"[^,\n]*|^ALTER TABLE .*pg\.dropped\..*\n//mg;
	$dump =~ s/^((?:GRANT .*\n)+)/join '', sort split m{^}, $1/mge;
	$dump =~ s/\n+/\n/g;

	return (
		split(/^--\n(?=-- Name: )/m, $dump),
		split /\n/,
		$node->safe_psql(
			$database, q{
			SELECT 'version ' || extversion FROM pg_extension WHERE extname = 'tco';
			SELECT 'dumped ' || t::regclass || ' ' || condition FROM pg_extension, unnest(extconfig, extcondition) u (t, condition)}));
}

# How the objects and privileges of a copy differ from the original's, on one version of PostgreSQL.
sub object_differences
{
	my ($original, $copy) = @_;

	return unmatched([ objects_in(@$original) ], [ objects_in(@$copy) ]);
}

1;
