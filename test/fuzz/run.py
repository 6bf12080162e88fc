"""Fuzzes the targets whose names hold one of the words, in the database that PG* names.

An input that ends in a way not seen before, such as an error from another line of tco, is kept and
damaged further. It prints a line for each target, and saves each input that shows a fault.
"""

import argparse
import itertools
import pathlib
import random
import sys
import time

import files
import options
import replies
import values
from connection import Connection, Failure, Lost, ServerError
from target import REFUSALS

TARGETS = values.TARGETS + options.TARGETS + files.TARGETS + replies.TARGETS
MAX_KEPT_BYTES = 20000
MAX_FAULTS = 5


def connect(target):
    """Waits for a server that is recovering from a crash."""
    deadline = time.monotonic() + 60
    while True:
        try:
            db = Connection()
            target.connect(db)
            return db
        except (OSError, Lost):
            if time.monotonic() > deadline:
                raise
            time.sleep(0.2)


def attempt(target, db, data):
    """Returns whether tco took the input, and how it ended."""
    try:
        return True, target.check(db, data)
    except ServerError as error:
        if data in target.seeds or not error.state.startswith(REFUSALS):
            raise Failure(str(error)) from None
        return False, error.place


def inputs(target, rng, kept):
    yield from target.seeds
    while True:
        yield target.damage(rng, rng.choice(kept if kept and rng.random() < 0.3 else target.seeds))


def fuzz(target, arguments, seconds):
    """Returns the number of faults."""
    db, rng = connect(target), random.Random(f"{arguments.seed} {target.name}")
    kept, outcomes, faults, count, taken = [], set(), set(), 0, 0
    most = arguments.inputs and len(target.seeds) + max(1, arguments.inputs // target.weight)
    for data in itertools.islice(inputs(target, rng, kept), most):
        count += 1
        if count <= len(target.seeds) + 1:
            deadline = time.monotonic() + seconds
        try:
            accepted, outcome = attempt(target, db, data)
            taken += accepted
            if (outcome not in outcomes or accepted and rng.random() < 0.2) \
                    and len(data) < MAX_KEPT_BYTES:
                kept.append(data)
            outcomes.add(outcome)
        except Failure as failure:
            if str(failure)[:40] not in faults:
                faults.add(str(failure)[:40])
                path = arguments.save / f"{target.name}-{arguments.seed}-{count}"
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(getattr(failure, "evidence", data))
                print(f"FAULT {path}: {str(failure)[:600]}", flush=True)
            db.close()
            db = connect(target)
        if len(faults) >= MAX_FAULTS or not most and time.monotonic() > deadline:
            break
    db.close()
    print(f"{target.name}: {count} inputs, {taken} taken, {len(outcomes)} outcomes, "
          f"{len(faults)} faults", flush=True)
    return len(faults)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--seed", required=True)
    parser.add_argument("--save", required=True, type=pathlib.Path, help="a folder for faults")
    length = parser.add_mutually_exclusive_group(required=True)
    length.add_argument("--seconds", type=float, default=0, help="for all targets together")
    length.add_argument("--inputs", type=int, help="for each target, divided by its weight")
    arguments = parser.parse_args()

    chosen = [target for target in TARGETS if any(word in target.name for word in arguments.words)]
    if not chosen:
        sys.exit("The targets are: " + " ".join(target.name for target in TARGETS))

    # Slow targets get more of the time, though not in full proportion.
    share = arguments.seconds / sum(target.weight ** 0.5 for target in chosen)
    faults = sum(fuzz(target, arguments, share * target.weight ** 0.5) for target in chosen)
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
