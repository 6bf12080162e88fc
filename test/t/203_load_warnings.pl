# What a load tells its user: warnings and errors without SQL in them. Also undo_load() after a restore.
use strict;
use warnings;

use File::Basename;
use Manual;
use TcoFiles;
use TcoTest;
use Test::More;

my $node = new_node('warnings', 'client_min_messages = warning');

sub sql { return $node->safe_psql('postgres', $_[0]); }

# A made-up FOCUS file of one account, with a row of 100 for each of some days of March.
sub days
{
	my ($account, @days) = @_;

	return join('',
		"BillingPeriodStart,ChargePeriodStart,BilledCost,BillingCurrency,SubAccountId\n",
		map { "2026-03-01,2026-03-$_,100,USD,$account\n" } @days);
}

# All that psql prints on stderr for a script.
sub messages
{
	return ($node->psql('postgres', "\\set SHOW_CONTEXT always\n$_[0]"))[2];
}

sub load_path { return messages("SELECT FROM tco.load_billing('$_[0]', '$_[1]')"); }
sub load { return load_path($_[0], scratch_file('bill.csv', $_[1])); }
sub health { return sql("SELECT problem FROM tco.report_health WHERE item = 'bill $_[0]' AND problem LIKE 'load %'"); }
sub latest { return "(SELECT max(load_id) FROM tco.billing_load WHERE source = '$_[0]' AND status <> 'removed')"; }

# Tests that a load gave one warning and nothing else, and that report_health has it too.
sub warned
{
	my ($messages, $source, $pattern, $name) = @_;

	like($messages, qr/\A[^\n]*WARNING: [^\n]*$pattern[^\n]*\nHINT: [^\n]*undo_load[^\n]*\z/, $name);
	like(health($source), qr/\A[^\n]*$pattern[^\n]*\z/, "$name: report_health");
}

is(load('a', days('a', 1 .. 10)) . load('a', days('a', 1 .. 20)), '', 'a month that grows is in order');
warned(load('a', days('a', 1 .. 10)), 'a', qr/older.* 1000.00 USD in place of 2000.00 USD/, 'an older delivery');
sql('SELECT tco.undo_load(' . latest('a') . ')');
is(health('a'), '', 'an undo ends the warning');
warned(load('a', days('a', 19, 20)), 'a', qr/first days.* 200.00 USD in place of 2000.00 USD/, 'a fragment');
is(load('a', days('a', 1 .. 20)) . health('a'), '', 'so does a newer delivery');

load('less', days('less', 1 .. 3));
warned(load('less', days('less', 1 .. 3) =~ s/,100,/,60,/gr), 'less', qr/removed much more.* 180.00 USD in place of 300.00 USD/, 'a month that has shrunk');
is(load('less', days('less', 1 .. 3) =~ s/,100,/,60,/gr) . health('less'), '', 'loading it again ends the warning');

load('final', days('final', 1 .. 3) =~ s/SubAccountId/InvoiceId/r =~ s/,100,/,7,/gr);
warned(load('final', days('', 1 .. 3) =~ s/,100,/,8,/gr), 'final', qr/no invoice.* 24.00 USD in place of 21.00 USD/, 'a provisional bill');

is(load('b', days('b', 1 .. 20)), '', 'another account may cost the same');
warned(load('copy', days('b', 1 .. 25)), 'copy', qr/source "b".* 2500.00 USD here, and 2000.00 USD/, 'a bill under a second source');
sql('SELECT tco.unload_billing(' . latest('b') . ')');
is(health('copy'), '', 'removing the other copy ends the warning');

# Each line of an invoice is "item,amount".
sub invoice
{
	my ($number, @lines) = @_;

	return join('', "InvoiceId,ChargePeriodStart,ChargePeriodEnd,BillingCurrency,ChargeDescription,BilledCost\n",
		map { "$number,2026-03-01,2026-04-01,USD,$_\n" } @lines);
}

my @lines = ('GPUs,9000', 'Storage,500');
is(load('cloud', invoice('A1', @lines)) . load('cloud', invoice('B1', 'Support,500', 'GPUs,40')), '', 'two invoices may cover a month');
my $reissue = invoice('A2', 'GPUs,8000', 'Storage,500');
warned(load('cloud', $reissue), 'cloud', qr/new number.*"A2" has 8500.00 USD.*"A1" has 9500.00 USD/, 'a corrected invoice with a new number');
sql("SELECT tco.unload_billing(min(load_id)) FROM tco.billing WHERE invoice_id = 'A1'");
is(health('cloud') . sql("SELECT sum(billed_cost) FROM tco.billing WHERE source = 'cloud'"), 9040, 'removing the void one ends the warning');

load('credited', invoice('C1', @lines));
warned(load('credited', invoice('C2', @lines)), 'credited', qr/"C2" has 9500.00 USD.*"C1" has 9500.00 USD/, 'an unchanged one');
is(load('credited', invoice('N1', 'Cancelled,-9500')) . health('credited'), '', 'a credit note for all of it ends the warning');
is(join('', map { load('in order', invoice(@$_)) } [ 'D1', @lines ], [ 'N2', 'Cancelled,-9500' ], [ 'D2', @lines ]), '', 'or prevents it');
is(messages("SELECT FROM tco.load_billing('cloud', '" . scratch_file('owed.csv', $reissue =~ s/A2/A3/gr) . q{', options => '{"replace": "rows"}')}),
	'', 'an option says that both are owed');

scratch_file('parts/1.csv', days('parts', 1, 3, 5, 7));
is(load_path('parts', dirname(scratch_file('parts/2.csv', days('parts', 2, 4, 5, 6)))), '', 'parts may overlap in time and share a row');
scratch_file('both/day17.csv', days('both', 1 .. 17));
warned(load_path('both', dirname(scratch_file('both/day19.csv', days('both', 1 .. 19)))),
	'both', qr/snapshots.*day17.csv has 1700.00 USD, and .*day19.csv has 1900.00 USD/, 'two snapshots in a folder');
scratch_file('large/old.csv', many_charges(3000));
warned(load_path('large', dirname(scratch_file('large/new.csv', many_charges(30000)))),
	'large', qr/snapshots(?=.* 4501500.00 USD)(?=.* 450015000.00 USD)/, 'the same where only a sample is compared');

my $export = '{"usage_start_time": "2026-03-04", "export_time": "2026-03-05", "cost": 8, "currency": "USD"';
load('google', qq($export, "project": {"id": "a"}}));
like(load('google', "$export}"), qr/\A[^\n]*ERROR: +the export overlaps.*\nDETAIL: .*\nHINT: .*\z/, 'a refusal quotes no SQL');

my ($recipe) = examples('guides/bills', 'A file on your machine', 'pgsql');
foreach my $case ([ days('mine', 1), qr/\A\z/ ], [ "no,bill\n", qr/no known layout/ ])
{
	my $script = $recipe =~ s/march.csv.gz/scratch_file('mine.csv', $case->[0])/er;

	foreach my $stop (0, 1)
	{
		like(($node->psql('postgres', $script, on_error_stop => $stop))[2], $case->[1], 'the recipe of the manual runs');
		is(sql('SELECT count(*) FROM pg_largeobject_metadata'), 0, 'and leaves no large object');
	}
}

load('a', days('a', 1 .. 5));
sql('CREATE DATABASE restored');
$node->command_ok([ 'sh', '-ec', 'pg_dump postgres | psql -X -q -1 -v ON_ERROR_STOP=1 restored' ], 'a dump restores');
is($node->safe_psql('restored', 'SELECT tco.undo_load(' . latest('a') . "); SELECT sum(billed_cost) FROM tco.billing WHERE source = 'a'"),
	"20\n2000", 'and its latest load can be undone');

done_testing();
