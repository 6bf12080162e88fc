"""What every fuzzed parser has in common."""

import contextlib

from connection import Failure, ServerError

# The SQLSTATEs that blame the input: data, constraints, limits, unsupported, a repeated column,
# and the timeout that a target sets for input that can ask for much work.
REFUSALS = ("22", "23", "54", "0A", "42701", "57014")


class Target:
    """A subclass has a name, seeds, which are valid inputs as bytes, and these two methods:

    damage(mutator, data) returns another input.
    read(db, data) returns an outcome if tco takes the input, and lets a refusal's ServerError out.
    """

    # The time that an input takes, against that of a short value.
    weight = 1

    # What the parser looks for in its input.
    words = ()

    def connect(self, db):
        """Prepares a new connection."""

    def check(self, db, data):
        """Slower checks, for each input that was taken in a new way and a sample of the others."""


def is_refusal(error):
    return error.state.startswith(REFUSALS)


def require(condition, fault):
    if not condition:
        raise Failure(fault)


@contextlib.contextmanager
def rolled_back(db):
    db.run("BEGIN")
    try:
        yield
    finally:
        db.run("ROLLBACK")


def must_run(db, sql, *parameters):
    """The rows of a statement that has no reason to fail."""
    try:
        return db.run(sql, *parameters)
    except ServerError as error:
        raise Failure(f"{error}, from {sql}") from None
