# A source of kind s3, against MinIO. STS and the instance metadata service are mocks on loopback.
use strict;
use warnings;

use BucketFaults;
use Buckets;
use DeliveryCases;
use Digest::SHA 'sha256_hex';
use Exports;
use FaultyServer;
use JSON::PP;
use PostgreSQL::Test::Utils;
use TcoFiles;
use TcoTest;
use Test::More;

my $store = Buckets->new('s3');
my $node = new_node('s3', "tco.duckdb = '" . ($ENV{DUCKDB} // '') . "'");

run_delivery_cases($node, $store);
my @hashes = map { $_->{headers}{'x-amz-content-sha256'} // '' } $store->requests(qr/./);
ok(@hashes > 100 && !grep({ $_ ne sha256_hex('') } @hashes), 'each request has the hash of its body, which MinIO does not demand');
run_bucket_faults($node, $store);

# A source with one delivery.
sub filled
{
	my $export = Exports->new($node, $store, @_);

	$export->aws('2026-03', [ march('1 1') ]);
	return $export;
}

sub profile
{
	my ($name, $keys) = @_;

	return "[$name]\r\n; renewed hourly\r\nAWS_ACCESS_KEY_ID=$keys->{AccessKeyId}\r\n"
	  . "aws_secret_access_key = $keys->{SecretAccessKey}\r\naws_session_token = $keys->{SessionToken}\r\n";
}

my $keys = $store->session_keys;
my $wrong = profile('default', { %$keys, SecretAccessKey => 'not-the-secret' });
my $export = filled('file', credentials => scratch_file('keys', $wrong), profile => 'bills');

like($export->check, qr/no keys for profile "bills"/, 'a missing profile is named');
scratch_file('keys', $wrong =~ s/default/bills/r);
like($export->check, qr/SignatureDoesNotMatch.*aws_secret_access_key/, 'and so is a wrong key');
scratch_file('keys', profile('bills', $keys) . $wrong);
is($export->sync, '03=1', 'the file is read again, and has a session token');

$store->faults({ kind => 'reply', status => 400, body => "<Error><Code>ExpiredToken</Code><Message>$keys->{SessionToken}</Message></Error>" });
$export->sync;
like($export->log, qr/^failed .*ExpiredToken: \*\*\*.*Renew/, 'a token that a server quotes is masked');
$store->faults;

like(filled('region', region => 'us-east-1')->check, qr/in region eu-west-1, not us-east-1 \| Set the option region to "eu-west-1"/, 'a wrong region');
$store->faults({ kind => 'reply', status => 301, headers => { 'x-amz-bucket-region' => 'ap-south-1' } });
like($export->check, qr/in region ap-south-1/, 'as AWS reports it too');
$store->faults;
like(filled('bucket', url => 's3://no-such-bucket')->check, qr/NoSuchBucket/, 'a wrong bucket');
like(filled('prefix', url => "s3://$store->{name}/pre")->check, qr/holds no bill/, 'a prefix is a whole folder');

# The policy of the manual must be enough, and each of its statements needed.
my ($policy) = slurp_file('docs/guides/aws.md') =~ /```json\n(.*?)```/s;
my @statements = @{ decode_json($policy =~ s/acme-bills/$store->{name}/gr =~ s{exports/cur}{least}gr)->{Statement} };

$export = filled('least', credentials => scratch_file('least', ''));
foreach my $case ([ [1], qr/s3:ListBucket is denied/ ], [ [0], qr/s3:GetObject is denied/ ], [ [ 0, 1 ], qr/^$/ ])
{
	my $limit = encode_json({ Version => '2012-10-17', Statement => [ @statements[ @{ $case->[0] } ] ] });

	scratch_file('least', profile('default', $store->session_keys('--data-urlencode', "Policy=$limit")));
	like($export->check, $case->[1], "with the statements @{ $case->[0] } of the manual's policy");
}
is($export->sync, '03=1', 'which is enough');

my $mock = FaultyServer->new;

sub mock_sts
{
	my $fields = join('', map { "<$_>$keys->{$_}</$_>" } keys %$keys) . "<Expiration>$_[0]</Expiration>";

	$mock->faults({
		kind => 'reply',
		body => '<AssumeRoleWithWebIdentityResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/"><AssumeRoleWithWebIdentityResult>'
		  . "<Credentials>$fields</Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>"
	});
}

$export = filled('web', auth => 'web_identity', auth_endpoint => $mock->url, role_arn => 'arn:aws:iam::111122223333:role/tco',
	credentials => scratch_file('token', "made.up+token\n"));
mock_sts('2099-01-01T00:00:00Z');
is($export->sync, '03=1', 'a web identity');
is_deeply(
	[ map { [ $_->{method}, $_->{headers}{authorization}, sort split /&/, $_->{body} ] } $mock->requests ],
	[ [ 'POST', undef, qw(Action=AssumeRoleWithWebIdentity RoleArn=arn%3Aaws%3Aiam%3A%3A111122223333%3Arole%2Ftco
		RoleSessionName=tco Version=2011-06-15 WebIdentityToken=made.up%2Btoken) ] ],
	'is exchanged once, without a signature');
mock_sts('2020-01-01T00:00:00Z');
$export->check;
cmp_ok(scalar $mock->requests, '>', 1, 'or again when its keys run out');
$mock->faults({ kind => 'reply', status => 400, body => '<ErrorResponse><Error><Code>InvalidIdentityToken</Code></Error></ErrorResponse>' });
like($export->check, qr/STS: HTTP 400: InvalidIdentityToken.*trusts/, 'a refusal is named');

$mock->faults(
	{ kind => 'reply', match => 'api/token', body => 'a-session' },
	{ kind => 'reply', match => 'credentials/ ', body => "bill-reader\n" },
	{ kind => 'reply', body => encode_json({ %$keys, Token => $keys->{SessionToken}, SessionToken => undef, Expiration => '2099-01-01T00:00:00Z' }) });
is(filled('instance', auth => 'instance', auth_endpoint => $mock->url, credentials => undef)->sync, '03=1', "an instance's role");
is_deeply(
	[ map { join ' ', @$_{qw(method url)}, grep { defined } @{ $_->{headers} }{qw(x-aws-ec2-metadata-token-ttl-seconds x-aws-ec2-metadata-token)} } $mock->requests ],
	[ 'PUT /latest/api/token 300', map { "GET /latest/meta-data/iam/security-credentials/$_ a-session" } '', 'bill-reader' ],
	'is asked for with IMDSv2');

$mock->faults;
$export = filled('no_fallback', auth_endpoint => $mock->url, credentials => '/no/such/file');
is($export->sync . $mock->requests, '0', 'a file that is missing leads to no other login');

# A URL with this key would lead out of the root.
$store->put('outside.csv', march('1 666'));
$store->faults({
	kind => 'reply',
	match => 'list-type',
	body => '<ListBucketResult>' . join('', map {
		"<Contents><Key>$_</Key><ETag>1</ETag><Size>9</Size><LastModified>2026-01-01T00:00:00Z</LastModified></Contents>"
	} 'dots/../outside.csv', 'outside.csv') . '</ListBucketResult>'
});
is(Exports->new($node, $store, 'dots')->sync . $store->requests(qr/outside/), '0', 'a listing cannot name a file outside the root');
$store->faults({ kind => 'reply', body => '<ListBucketResult><IsTruncated>true</IsTruncated></ListBucketResult>' });
like(Exports->new($node, $store, 'cut')->check, qr/cut short/, 'nor end without its next page');

unlike(slurp_file($node->logfile), qr/testsecret123|not-the-secret|\Q$keys->{SecretAccessKey}\E|\Q$keys->{SessionToken}\E/, 'no secret is in the log');

done_testing();
