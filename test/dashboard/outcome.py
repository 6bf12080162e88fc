"""Compares figures and counts the checks."""

import math

outcomes = []


def difference(got, allowed):
    """The first item of got that is in that place in none of the allowed values, or None."""
    if isinstance(got, list) and isinstance(allowed[0], list):
        alike = [wanted for wanted in allowed if len(wanted) == len(got)]
        if not alike:
            return f"{len(got)} items instead of {len(allowed[0])}, starting with {got[:3]}"
        return next((f"in {item!r}, {found}" for item, *wanted in zip(got, *alike)
                     if (found := difference(item, wanted))), None)
    for wanted in allowed:
        # Plots hold doubles.
        if got == wanted or (isinstance(got, float) and math.isclose(got, wanted, rel_tol=1e-13)):
            return None
    return f"{got!r} instead of {allowed[0]!r}"


def check(name, got, *allowed):
    found = difference(got, allowed)
    outcomes.append(found is None)
    print(f"FAILED  {name}: {found}" if found else f"ok      {name}")
