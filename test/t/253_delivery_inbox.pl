# A folder as an inbox; the rows of tco.source that bills need; and what the worker and the reports make of deliveries.
use strict;
use warnings;

use Buckets;
use DeliveryCases;
use Exports;
use POSIX 'strftime';
use TcoFiles;
use TcoTest;
use Test::More;

my $store = Buckets->new('folder');
my $node = new_node('inbox');
my $inbox = Exports->new($node, $store, 'inbox', settle_seconds => 0.2);
my $root = "$store->{path}/inbox";

like($inbox->check, qr/could not read .*No such file/, 'a missing folder is named');
$inbox->put('z/march.csv', march('1 1', '2 2'));
$inbox->put('a march.csv.gz', gzipped(march('1 1', '2 2', '3 4')));
$inbox->put($_, march('1 666')) foreach '.hidden.csv', '.old/march.csv', 'april.csv.partial', 'invoice.pdf';
symlink(scratch_file('outside/secret.csv', march('1 666')), "$root/link.csv") or die $!;
symlink("$store->{path}/../outside", "$root/linked") or die $!;
is($inbox->sync . ' ' . $inbox->loads, '03=7 2', 'files are loaded from the oldest on; hidden, partial and linked ones are not');
is($inbox->sql('SELECT sum(cost) FROM tco.report_daily_cost'), 7, 'and sync() refreshes the reports');

rename("$root/z", "$root/done") or die $!;
is($inbox->sync . ' ' . $inbox->loads, '03=7 2', 'a file that is moved is not loaded again');

scratch_file("tree/inbox/caf\xe9.csv", focus('2026-04', '1 10'));
is($inbox->sync, '03=7 04=10', 'a new file is loaded once it has settled, whatever the bytes of its name');
$inbox->put("caf\xe9.csv", focus('2026-05', '1 20'));
is($inbox->sync . ' ' . $inbox->sync . ' ' . $inbox->loads, '03=7 04=10 05=20 03=7 04=10 05=20 4', 'a name may be used again for the next month');

$inbox->put('june.csv', focus('2026-06', '1 1'));
my ($session, $holder) = $inbox->pause_sync;
$inbox->put('june.csv', focus('2026-06', '1 1', '2 2'));
$holder->must('COMMIT');
$session->resume;
is($inbox->totals, '03=7 04=10 05=20', 'a file that grows while it is read is not loaded');

$inbox->put('bad.csv', "what,is,this\n1,2,3\n");
$node->safe_psql('postgres', "CREATE ROLE clerk; SELECT tco.grant_operator('clerk'); SET ROLE clerk; CALL tco.sync('inbox')");
is($inbox->totals, '03=7 04=10 05=20 06=3', "until the next sync, which may be an operator's; a bad file holds up no other");
like($inbox->log, qr/^partial bad.csv/, 'and is named');

my $slow = Exports->new($node, $store, 'slow', settle_seconds => 600, columns => { BilledCost => 'Amount', ChargePeriodStart => 'Date' }, currency => 'USD');

$slow->put('old.csv', "Date,Amount\n2026-03-04,5\n");
scratch_file('tree/slow/new.csv', "Date,Amount\n2026-04-04,6\n");
is($slow->sync, '03=5', 'a file that may still grow is left for a later sync');
$slow->sql(q{UPDATE tco.source SET options = options || '{"currency": "EUR"}' WHERE name = :name});
$slow->sync;
is($slow->sql('SELECT billed_cost, billing_currency FROM tco.billing WHERE source = :name'), '5|EUR', 'new options load a file again');

# Invoices. A file has a row of one amount for each of some days.
sub invoice
{
	my ($month, $first, $last, $amount, $number) = @_;

	return join('', "Date,Amount,InvoiceId\n", map { sprintf("2026-%02d-%02d,$amount,%s\n", $month, $_, $number // '') } $first .. $last);
}

# A new inbox, into which files come one by one, each with a sync.
my $inboxes = 0;
sub inbox_of
{
	my $source = Exports->new($node, $store, 'inbox' . ++$inboxes,
		settle_seconds => 0, currency => 'USD', columns => { BilledCost => 'Amount', ChargePeriodStart => 'Date' });

	while (my ($key, $content) = splice(@_, 0, 2))
	{
		$source->put($key, $content);
		$source->sync;
	}
	return $source;
}

sub set_option { $_[0]->sql("UPDATE tco.source SET options = options || '$_[1]' WHERE name = :name"); }

sub health
{
	return $_[0]->sql(q{SELECT severity, problem FROM tco.report_health WHERE item = 'bill ' || :name ORDER BY 1, 2});
}

sub doubts
{
	return $_[0]->sql(q{
		SELECT problem FROM (SELECT * FROM tco_internal.source_doubts('2026-01-01', '2027-01-01')
			UNION ALL SELECT * FROM tco_internal.delivery_doubts('2026-01-01', '2027-01-01')) d
		WHERE item = 'bill ' || :name AND problem !~ 'no data after|repeats the bill of source'});
}

my $april = invoice(4, 1, 30, 100);
my $numbered = invoice(4, 1, 30, 100, 'A');

foreach my $case (
	[ 'drops its last days', $numbered, invoice(4, 1, 28, 100, 'A'), '04=2800' ],
	[ 'drops its first days', $april, invoice(4, 3, 30, 100), '04=2800' ],
	[ 'drops the days of a second month', $april . "2026-05-01,7,\n", $april, '04=3000' ],
	[ 'has another number', $numbered, invoice(4, 1, 30, 90, 'B'), '04=2700', qr/2700.00 USD in place of 3000.00 USD/ ],
	[ 'has another number and size', $numbered, invoice(4, 1, 30, 5, 'B'), '04=3150', qr/150.00 USD here, and 3000.00 USD there/ ],
	[ 'had the wrong month', $numbered, invoice(6, 1, 30, 100, 'A'), '06=3000', qr/^$/ ],
	[ 'has one of its days', $april, invoice(4, 15, 15, 90), '04=2990', qr/90.00 USD here, and 3000.00 USD there/ ],
	[ 'is a window that has moved on', $april, invoice(4, 2, 30, 100) . "2026-05-01,7,\n", '04=3000 05=7', qr/^$/ ],
	[ 'has only the last of its months', "$april" . invoice(5, 1, 31, 1) =~ s/.*\n//r, invoice(5, 1, 31, 2), '04=3000 05=62', qr/^$/ ],
	[ 'moves a row into its main month', $april . "2026-03-15,7,\n", $april . "2026-04-15,7,\n", '04=3007', qr/^$/ ],
	[ 'moves all rows to another month', $april, invoice(6, 1, 30, 100), '04=3000 06=3000', qr/other dates.* 3000.00 USD from 2026-06-01 here/ ],
	[ 'is the next month', $april, invoice(5, 1, 31, 100), '04=3000 05=3100', qr/^$/ ],
	[ 'is a credit note', $april, invoice(4, 15, 15, -500), '04=2500', qr/^$/ ])
{
	my ($what, $before, $after, $totals, $doubt) = @$case;
	my $source = inbox_of('a.csv' => $before, 'a.csv' => $after);

	is($source->totals, $totals, "a changed file that $what");
	like(doubts($source), $doubt, 'and what health says of that') if $doubt;
}
is(inbox_of(map { ('a.csv' => invoice(4, 1, 30, $_)) } 100, 90, 100)->totals, '04=3000', 'a file may be changed back');
is(inbox_of('a.csv' => $april, 'credit.csv' => invoice(4, 15, 15, -500))->totals, '04=2500', 'a credit adds');

my $void = inbox_of('a.csv' => $numbered, 'b.csv' => invoice(4, 1, 30, 90, 'B'));

$void->sql('SELECT tco.unload_billing(min(load_id)) FROM tco.billing_load WHERE source = :name');
is($void->sync, '04=2700', 'a file that was unloaded stays out');
like($void->sql('SELECT item FROM tco.check_source(:name)'), qr/0 to load, 1 loaded, 1 taken back/, 'as check_source() shows');
set_option($void, '{"provider": "acme"}');
is($void->sync . ' ' . $void->loads, '04=2700 3', 'even when new options load the others again');
$void->sql(q{SELECT tco.unload_billing(load_id) FROM tco.billing_load WHERE source = :name;
	CREATE TEMP TABLE was AS SELECT * FROM tco.source WHERE name = :name; DELETE FROM tco.source WHERE name = :name; INSERT INTO tco.source TABLE was});
is($void->sync, '04=5700', 'but not when the source is added anew');
like(doubts($void), qr/issued again/, 'an invoice under a new number is doubted, though its lines name no item');

my $corrected = inbox_of('a.csv' => $april, 'b.csv' => invoice(4, 1, 30, 80));

$corrected->put('a.csv', $april);
$corrected->sync;
set_option($corrected, '{"provider": "acme"}');
is($corrected->sync . ' ' . $corrected->loads, '04=2400 4', 'new options load files in their first order, whatever their times');
$corrected->remove('b.csv');
set_option($corrected, '{"provider": "other"}');
is($corrected->sync . ' ' . $corrected->loads, '04=2400 4', 'and not one whose correction is gone');

my $parts = inbox_of();

set_option($parts, '{"replace": "rows"}');
$parts->put("$_.csv", invoice(4, 1, 30, $_)) foreach 100, 60;
is($parts->sync, '04=4800', 'files for the same days can be made to add up');

my $mixed = inbox_of('a.csv' => invoice(3, 1, 31, 1), '20260401-20260430/a.csv' => $april, 'c.csv' => invoice(6, 1, 30, 2));

is($mixed->totals, '03=31 04=3000 06=60', 'a folder that is named for a period is part of an inbox');
is(doubts($mixed), 'no file is loaded for 2026-05', 'health names a month that an inbox lacks');
$mixed->put($_, invoice(5, 1, 1, 666)) foreach 'copy/manifest.json', 'copy/part.csv', 'locked/a.csv';
chmod(0, "$store->{path}/$mixed->{name}/locked") or die $!;
$mixed->put('d.csv', invoice(7, 1, 1, 4));
is($mixed->sync, '03=31 04=3000 06=60 07=4', 'neither a stray manifest nor an unreadable folder holds up the rest');
like($mixed->check, qr/locked.*Permission denied.*no file beside or below it is loaded/s, 'and both are named');
chmod(0700, "$store->{path}/$mixed->{name}/locked") or die $!;

my $beside = Exports->new($node, $store, 'beside');

$beside->aws('2026-03', [ march('1 1') ]);
$beside->put($_, march('1 666')) foreach 'extra.csv', 'cur/cur/cost_and_usage_data_status/status.parquet';
is($beside->sync, '03=1', 'a file beside an export is not loaded');
like($beside->log, qr/^partial extra.csv.*not loaded \(1 in all\)/, "but reported, unlike the cloud's own");
$beside->remove('extra.csv');
$beside->aws('2026-03', []);
$beside->sync;
like(doubts($beside), qr/0.00 USD in place of 1.00 USD/, 'health shows a month that a delivery has emptied');
$beside->aws('2026-03', [ march('1 2') ]);
$beside->sync;
is(doubts($beside), '', 'until the next one');

foreach my $folder (qw(data metadata data/BILLING_PERIOD=2026-03))
{
	like(Exports->new($node, $store, 'inside' . ++$inboxes, url => "$store->{path}/beside/cur/$folder")->check,
		qr{Set url to .*/beside/cur/\.}, "a url that ends in $folder is pointed to the export");
}

# Two overlapping extracts, with usage of March that Google bills in April.
my $google = Exports->new($node, $store, 'google');
my ($header, @rows) = split /^/, sample_text('google_flat.csv');

$google->put('1/000000000000', join('', $header, @rows[ 0 .. 5 ]));
$google->put('2/000000000000', join('', $header, @rows[ 4 .. 7 ]));
is($google->sync, '03=' . (2 * 9.6 + 78.4 - 7.84 - 0.56 + 5.2 + 3.36 + 1234.5) . ' 04=-4.8', 'usage that crosses invoice months counts once');

my $flat = Exports->new($node, $store, 'flat');

$flat->put("part_$_.csv", march("1 $_")) foreach 1, 2;
$flat->put('manifest.json', { blobs => [] });
is($flat->sync, '', 'parts beside a manifest are no inbox');
like($flat->log, qr/no folder that is named for a billing period/, 'and the log says what is missing');

my $copied = Exports->new($node, $store, 'copied', from_date => '2026-03-15');
my $part = 'cur/data/BILLING_PERIOD=2026-03/cur-00001.csv.gz';
my $manifest = "$store->{path}/copied/cur/metadata/BILLING_PERIOD=2026-03/cur-Manifest.json";

$copied->aws($_, [ focus($_, '1 1') ]) foreach '2026-02', '2026-03';
is($copied->sync, '03=1', 'from_date leaves out earlier periods');
$copied->put($part, gzipped(march('1 2')));
utime(time - 7200, time - 7200, "$store->{path}/copied/$part");
is($copied->sync, '03=2', 'a part that is copied after its manifest, with its own time, is noticed');
$copied->put($part, gzipped(march('1 3')));
utime(time - 9e4, time - 9e4, "$store->{path}/copied/$part");
utime(time - 1e5, time - 1e5, $manifest);
is($copied->sync, '03=2', 'one that is newer than its manifest is waited for');
like($copied->log, qr/^partial .*after more than a day/, 'but not for ever');
$copied->sql(q{UPDATE tco.source SET options = '{"check_times": false}' WHERE name = :name});
is($copied->sync, '02=1 03=3', 'unless times are not to be checked');

# Health. Months count back from the present one.
sub month
{
	my @now = gmtime;

	return strftime('%Y-%m', 0, 0, 0, 1, $now[4] - $_[0], $now[5]);
}

my $late = Exports->new($node, $store, 'late');

$late->put('.keep', '');
$late->sync;
is(health($late), 'error|its source has never delivered a charge', 'a source that delivers nothing');
$late->aws(month(8), [ focus(month(8), '9 1') ]);
$late->sync;
$node->safe_psql('postgres', "INSERT INTO tco.manual_charge (source, provider, description, from_date, amount, currency) VALUES ('rent', 'acme', 'rent', now(), 1, 'USD')");
like(health($late), qr/^warning\|it has no data after @{[ month(8) ]}-09/, 'a bill that is overdue, however long');
$late->aws(month(0), [ focus(month(0), (gmtime)[3] . ' 1') ]);
$late->aws(month(2), []);
$late->sync;
is(health($late), 'error|no delivery is loaded for ' . month(1), 'a month that is left out, unlike an empty one');
$late->aws(month(1), [ focus(month(1), '1 1') ]);
$late->sync;
is(health($late), '', 'and nothing once all has arrived');

my $monthly = inbox_of(map { ("$_.csv" => "Date,Amount\n" . strftime('%F', gmtime(time - $_ * 86400)) . ",5\n") } 60, 30);

unlike(health($monthly), qr/no data after/, 'monthly invoices that give only a date are not overdue after a month');

foreach my $case (
	[ q{'folder', 'bills', NULL, '{}'}, 'absolute path of a folder' ],
	[ q{'folder', '/b', '/key', '{}'}, 'takes no credentials' ],
	[ q{'folder', '/b', NULL, '{"currency": "dollars"}'}, 'currency' ],
	[ q{'folder', '/b', NULL, '{"columns": {"Cost": "x"}}'}, 'Cost' ],
	[ q{'folder', '/b', NULL, '{"max_bytes": 0}'}, 'max_bytes' ],
	[ q{'folder', '/b', NULL, '{"from_date": "soon"}'}, 'from_date' ],
	[ q{'s3', 's3://key:hunter2@b/p', '/k', '{}'}, 's3://BUCKET/PREFIX' ],
	[ q{'s3', 's3://b/p', NULL, '{}'}, 'credentials' ],
	[ q{'s3', 's3://b/p', '/k', '{"region": "example.com/"}'}, 'code of a region' ],
	[ q{'s3', 's3://b/p', '/k', '{"endpoint": "https://key:hunter2@example.com"}'}, 'no login' ],
	[ q{'s3', 's3://b/p', '/k', '{"auth": "web_identity"}'}, 'role_arn' ],
	[ q{'azure_blob', 'https://a.example.com/', '/k', '{}'}, 'URL of a container' ],
	[ q{'azure_blob', 'https://a.example.com/c?sig=hunter2', '/k', '{}'}, 'no login or query' ])
{
	like(error_of($node, "INSERT INTO tco.source (name, kind, url, credentials, options, is_enabled) VALUES ('x', $case->[0], false)"),
		qr/\A(?!.*hunter2).*ERROR:  22\w+: [^\n]*\Q$case->[1]/s, "refused: $case->[0]");
}

# The worker. One load waits for a lock, as a long one would take its time.
$node->safe_psql('postgres', "UPDATE tco.source SET is_enabled = false");
$node->append_conf('postgresql.conf', "shared_preload_libraries = tco\ntco.database = postgres");
$node->restart;
$holder = Sessions::session($node);
$holder->must("BEGIN; SELECT tco_internal.claim_source('long')");

my ($long, $short) = map { Exports->new($node, $store, $_) } qw(long short);

foreach my $export ($long, $short)
{
	$export->aws('2025-01', [ focus('2025-01', '1 ' . length $export->{name}) ]);
	$export->sql("UPDATE tco.source SET sync_interval = '1 second' WHERE name = :name");
	$node->poll_query_until('postgres', 'SELECT count(*) > 0 FROM pg_locks WHERE NOT granted');
}
ok($node->poll_query_until('postgres', "SELECT count(*) = 1 FROM tco.billing WHERE source = 'short'"), 'a long load holds up no other source');
$holder->must('COMMIT');
ok($node->poll_query_until('postgres', "SELECT sum(cost) = 4 + 5 FROM tco.report_daily_cost WHERE day = '2025-01-01'"), 'reports refresh after a load');

done_testing();
