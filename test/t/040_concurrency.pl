# Price changes made by other sessions.
use strict;
use warnings;

use TcoTest;
use Test::More;

my $node = new_node('concurrency');

# The statement that sets the price from a day of January 2026.
sub change
{
	my ($amount, $day) = @_;

	return "SELECT FROM tco.set_price('default', 'p', 'r', 'a', 'x', '$amount USD/chip-hour', '2026-01-$day');";
}

$node->safe_psql(
	'postgres', change(1, 1) . q{
	CREATE FUNCTION current_price() RETURNS numeric LANGUAGE plpgsql AS $$
	BEGIN
		RETURN tco.amount(tco.price_at(tco.catalog(), 'p', 'r', 'a', 'x', '2027-01-01'));
	END $$});

my $session = $node->background_psql('postgres');

is($session->query_safe('BEGIN; SELECT current_price()'), 1, 'a function reads the catalog');
$node->safe_psql('postgres', change(2, 2));
is($session->query_safe('SELECT current_price(); COMMIT'), 2, 'and sees a commit in its next statement');

$session->query_safe('BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT current_price()');
$node->safe_psql('postgres', change(3, 3));
is($session->query_safe('SELECT current_price(); COMMIT'), 2, 'but not under repeatable read');

my $other = $node->background_psql('postgres');

$session->query_safe('BEGIN;' . change(5, 20));
$other->query_until(qr/sent/, "\\echo sent\n" . change(4, 10) . "\n");
$node->poll_query_until('postgres', 'SELECT count(*) = 1 FROM pg_locks WHERE NOT granted') or die;
$session->query_safe('COMMIT');
$_->quit foreach $session, $other;

is( $node->safe_psql(
		'postgres', q{
		SELECT string_agg(tco.amount(price) || ' until ' || coalesce(to_char(valid_to, 'DD'), 'further notice'),
			', ' ORDER BY valid_from)
		FROM tco.offer}),
	'1 until 02, 2 until 03, 3 until 10, 4 until 20, 5 until further notice',
	'two changes at once both land');

done_testing();
