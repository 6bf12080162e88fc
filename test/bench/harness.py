"""What the benchmarks share: one psql session, timing, and the report."""

import os
import statistics
import subprocess
import sys
import time

SCALE = float(os.environ.get("BENCH_SCALE", "1"))
END_MARK = "-- end of output --"


class Session:
    """A connection to the database that the PG* variables name."""

    def __init__(self):
        self.psql = subprocess.Popen(
            ["psql", "-X", "-q", "-A", "-t", "-v", "ON_ERROR_STOP=1"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.pid = int(self.run("SELECT pg_backend_pid()"))

    def run(self, sql):
        """Runs statements and returns what they print."""
        self.psql.stdin.write(f"{sql};\n\\echo '{END_MARK}'\n")
        self.psql.stdin.flush()
        lines = []
        for line in self.psql.stdout:
            if line.rstrip("\n") == END_MARK:
                return "".join(lines).rstrip("\n")
            lines.append(line)
        sys.exit(f"failed: {sql}")

    def time(self, sql, runs=3):
        """Returns the median seconds of several runs, and the output of the last."""
        seconds = []
        for _ in range(runs):
            start = time.perf_counter()
            output = self.run(sql)
            seconds.append(time.perf_counter() - start)
        return statistics.median(seconds), output

    def close(self):
        self.psql.stdin.close()
        self.psql.wait()


def private_megabytes(pid):
    """A process's resident memory now, without shared buffers and mapped files."""
    with open(f"/proc/{pid}/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("RssAnon")) / 1024


def scaled(count):
    """A data size under BENCH_SCALE."""
    return max(1, round(count * SCALE))


def heading(title):
    print(f"\n{title}", flush=True)


def figure(label, value, note=""):
    """Prints one line of the report."""
    print(f"  {label:<46}{value:>12}  {note}".rstrip(), flush=True)


def target(text, met):
    """How a figure stands against its target. A miss is reported, and is no failure."""
    return f"(target {text}: {'met' if met else 'MISSED'})"


def same_answer(label, found, expected):
    """Stops unless two ways of computing something agree."""
    if not found or found != expected:
        sys.exit(f"{label} gives another answer:\n{found[:500]}\n-- against --\n{expected[:500]}")
