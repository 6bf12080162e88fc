# Starts and steers test/fakes/faulty.py, whose head lists the faults.
# Setting them also drops the connections that hang.
package FaultyServer;

use strict;
use warnings;

use parent 'FakeServer';

use PostgreSQL::Test::Utils;
use Time::HiRes qw(usleep);

# A proxy for the server on a port of 127.0.0.1, or without a port a server of its own.
sub new
{
	my ($class, @upstream) = @_;
	my $self = bless {}, $class;

	@$self{qw(port closed_port)} = $self->start('test/fakes/faulty.py', @upstream);
	return $self;
}

sub control_path { return '/faulty-control'; }
sub refusing_url { return "http://127.0.0.1:$_[0]{closed_port}"; }

# The requests since faults() was called, each with its method, url, body, and headers in lower case.
sub requests { return @{ $_[0]->control->{requests} }; }

# Waits until so many requests have begun to hang since then.
sub await_hanging
{
	my ($self, $count) = @_;

	foreach (1 .. 50 * $PostgreSQL::Test::Utils::timeout_default)
	{
		return 1 if $self->control->{hanging} >= ($count // 1);
		usleep(20_000);
	}
	die 'no request hangs';
}

1;
