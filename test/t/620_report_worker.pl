# The worker keeps the reports current, with or without Google.
use strict;
use warnings;

use TcoTest;
use Test::More;

my $node = new_node('reports', 'shared_preload_libraries = tco', 'tco.database = postgres', 'tco.poll_interval = 1s');
my $total = 'SELECT sum(cost) FROM tco.report_showback';

$node->safe_psql(
	'postgres', q{
	INSERT INTO tco.named_cluster VALUES ('lab', '{"accelerator": "h100", "count": 1, "in_service": "2026-03-01",
		"opex": [{"price": "10 USD/hour"}]}', '2026-03-11')});
ok($node->poll_query_until('postgres', $total, '2400.00'), 'ten days of a new cluster appear');

$node->safe_psql('postgres', "UPDATE tco.named_cluster SET retired_on = '2026-03-02'");
ok($node->poll_query_until('postgres', $total, '240.00'), 'and nine go when it is retired earlier');

done_testing();
