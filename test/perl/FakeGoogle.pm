# Starts and steers test/fakes/google/server.py, whose head explains worlds and faults.
package FakeGoogle;

use strict;
use warnings;

use parent 'FakeServer';

use Exporter 'import';
use File::Spec;
use PostgreSQL::Test::Utils;
use TcoTest;
use Time::HiRes qw(usleep);

our @EXPORT = qw(hours_ago tpu @PROJECTS);

our @PROJECTS = (
	{ id => 'alpha', number => '101', folder => '7' },
	{ id => 'beta', number => '102', folder => '7' },
	{ id => 'gamma', number => '103' });

# Times count from the start of the hour in which the test began, so its own minute does not matter.
my $this_hour = time - time % 3600;

sub hours_ago { return $this_hour - int(3600 * $_[0]); }

# A TPU for a world: by default a node of four v5e chips, ten hours old, in project alpha.
sub tpu
{
	my ($name, %more) = @_;

	return { project => 'alpha', name => $name, type => 'v5litepod-4', created => hours_ago(10), %more };
}

sub script { return 'test/fakes/google/server.py'; }

sub new
{
	my ($class, @options) = @_;
	my $self = bless { folder => File::Spec->rel2abs(PostgreSQL::Test::Utils::tempdir()) }, $class;

	($self->{port}) = $self->start($class->script, $self->{folder}, @options);
	return $self;
}

sub control_path { return '/control'; }
sub credentials { return "$_[0]{folder}/$_[1].json"; }

# Lines for postgresql.conf that point tco at this server.
sub settings
{
	my ($self) = @_;

	return (
		"tco.gcp_endpoint = 'http://127.0.0.1:$self->{port}/{service}'",
		"tco.gcp_metadata_host = '127.0.0.1:$self->{port}'",
		"tco.gcp_credentials = '" . $self->credentials('service_account') . "'",
		"tco.gcp_retry_delay = '2ms'");
}

# Replaces the world and clears the faults.
sub world
{
	my ($self, %world) = @_;

	$self->control(world => { projects => \@PROJECTS, %world }, faults => []);
}

# The requests since the last change of world or faults whose URL matches.
sub requests
{
	my ($self, $pattern) = @_;

	return grep { $_->{url} =~ $pattern } @{ $self->control(peek => 1)->{requests} };
}

sub hanging { return $_[0]->control(peek => 1)->{hanging}; }

# Waits until a function returns true, and returns whether it did.
sub await
{
	my ($self, $condition) = @_;

	foreach (1 .. 50 * $PostgreSQL::Test::Utils::timeout_default)
	{
		return 1 if $condition->();
		usleep(20_000);
	}
	return 0;
}

sub await_hanging
{
	my ($self, $count) = @_;

	return $self->await(sub { $self->hanging == $count });
}

# A started PostgreSQL that reads from this server.
sub node
{
	my ($self, $name, @settings) = @_;

	return bless new_node($name, $self->settings, @settings), 'FakeGoogle::Node';
}

# What the tests often ask of such a server.
package FakeGoogle::Node;

use parent -norequire, 'PostgreSQL::Test::Cluster';

sub sql { return $_[0]->safe_psql('postgres', $_[1]); }

# Runs a pass after any given statements, and returns the steps that did not go well.
sub ingest
{
	my ($self, $before) = @_;

	return $self->sql(
		($before // '') . q{;
		SET client_min_messages = error;
		CALL tco.ingest();
		SELECT step, scope, status, message FROM tco.ingest_run
		WHERE pass_at = (SELECT max(pass_at) FROM tco.ingest_run) AND status <> 'ok' ORDER BY 1, 2});
}

# Forgets everything, and watches the given scopes.
sub start_over
{
	my ($self, @scopes) = @_;

	$self->sql('DROP EXTENSION tco; CREATE EXTENSION tco;'
		  . join('', map { "INSERT INTO tco.gcp_scope VALUES ('$_');" } @scopes));
}

# The names of the TPUs that break a rule.
sub found
{
	my ($self, $rule) = @_;

	return $self->sql("SELECT string_agg(name, ' ' ORDER BY name) FROM tco.tpu_finding WHERE rule = '$rule'");
}

# Makes it so that the last pass was some hours ago.
sub lose_hours
{
	my ($self, $hours) = @_;

	$self->sql(qq{
		SELECT to_timestamp(${\ FakeGoogle::hours_ago($hours)}) AS t \\gset
		UPDATE tco_internal.gcp_cursor SET position = least(position, :'t');
		UPDATE tco_internal.tpu SET last_seen_at = :'t';
		DELETE FROM tco_internal.tpu_span WHERE to_time IS NOT NULL AND from_time >= :'t';
		UPDATE tco_internal.tpu_span SET to_time = :'t' WHERE to_time > :'t';
		UPDATE tco_internal.tpu_span SET from_time = :'t' WHERE from_time > :'t';
		DELETE FROM tco_internal.tpu_usage WHERE hour >= :'t';
		DELETE FROM tco_internal.tpu_sample WHERE from_time >= :'t'});
}

1;
