# What the Python servers in test/fakes share: a process on loopback that is steered with JSON.
package FakeServer;

use strict;
use warnings;

use HTTP::Tiny;
use JSON::PP;

# Runs a script until this object is destroyed, and returns the ports that it prints.
sub start
{
	my ($self, $script, @arguments) = @_;

	$self->{pid} = open($self->{output}, '-|', 'python3', $script, @arguments) or die "could not start $script: $!";
	return split ' ', readline($self->{output}) // die "$script did not start";
}

sub DESTROY
{
	my ($self) = @_;

	local $?;
	kill 'TERM', $self->{pid};
	close $self->{output};
}

sub url { return "http://127.0.0.1:$_[0]{port}"; }

sub control
{
	my ($self, %command) = @_;
	my $reply = HTTP::Tiny->new(proxy => undef, http_proxy => undef, https_proxy => undef, keep_alive => 0)
	  ->post($self->url . $self->control_path, { content => JSON::PP->new->ascii->encode(\%command) });

	die "the fake server failed: $reply->{content}" unless $reply->{success};
	return decode_json($reply->{content});
}

# Replaces the faults.
sub faults
{
	my ($self, @faults) = @_;

	$self->control(faults => \@faults);
}

1;
