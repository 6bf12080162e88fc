"""Each format of the loaders, as CSV or JSON, in each encoding, plain or gzip."""

import contextlib
import gzip
import pathlib

from connection import Binary
from mutate import damage_bytes, damage_csv, damage_json
from target import Target, must_run, require

GZIP = b"\x1f\x8b"
LONG_FILE_BYTES = 300000


def packed(data):
    return gzip.compress(data, 1, mtime=0)


@contextlib.contextmanager
def rolled_back(db):
    db.run("BEGIN")
    try:
        yield
    finally:
        db.run("ROLLBACK")


class File(Target):
    """A subclass has load(db, data), which returns a summary of what was stored."""

    weight = 5

    def __init__(self, name, *samples):
        self.name = f"{name}_file"
        self.seeds = [pathlib.Path("test/data", sample).read_bytes() for sample in samples]

    def damage(self, rng, data):
        lines = data.decode(errors="replace").split("\n")
        if rng.random() < 0.25:
            data = damage_bytes(rng, data)
        elif lines[0].startswith("{"):
            line = rng.randrange(len(lines))
            lines[line] = damage_json(rng, lines[line])
            data = (f"[{','.join(filter(None, lines))}]" if rng.random() < 0.1
                    else "\n".join(lines)).encode()
        else:
            data = damage_csv(rng, "\n".join(lines)).encode()

        # Rows that cross the reader's buffers, other encodings, and damage below the text.
        if rng.random() < 0.02:
            data += data.partition(b"\n")[2] * (LONG_FILE_BYTES // (len(data) + 1))
        if rng.random() < 0.15:
            encoding = rng.choice(("utf-16", "utf-16-le", "utf-16-be", "utf-8-sig", "cp1252"))
            data = data.decode(errors="replace").encode(encoding, errors="replace")
        if rng.random() < 0.1:
            cut = rng.randint(0, len(data))
            data = packed(data[:cut]) + packed(data[cut:])
        return damage_bytes(rng, data) if rng.random() < 0.1 else data

    def check(self, db, data):
        with rolled_back(db):
            stored = self.load(db, db.value("SELECT lo_from_bytea(0, $1)", Binary(data)))
        if len(data) % 4 == 0 and not data.startswith(GZIP):
            with rolled_back(db):
                again = db.value("SELECT lo_from_bytea(0, $1)", Binary(packed(data)))
                require(self.load(db, again, must_run) == stored, "gzip changes what is loaded")


def may_fail(db, sql, *parameters):
    return db.run(sql, *parameters)


class Bill(File):
    def load(self, db, file, run=may_fail):
        told = run(db, """SELECT currency, rows, trim_scale(billed_cost)
            FROM tco.load_billing('s', $1::oid, 'USD') WHERE rows > 0 ORDER BY 1""", file)
        stored = must_run(db, """SELECT billing_currency, count(*), trim_scale(sum(billed_cost)),
            sum(length(b::text)) > 0 FROM tco.billing b GROUP BY 1 ORDER BY 1""")
        require(told == [row[:3] for row in stored], f"it reports {told} but stores {stored}")
        return told


class Prices(File):
    def load(self, db, file, run=may_fail):
        run(db, "SELECT * FROM tco.load_prices('c', $1::oid, 'gcp')", file)
        if not must_run(db, "SELECT FROM tco.offer LIMIT 1"):
            return []
        return must_run(db, """SELECT provider, region, accelerator, plan, price
            FROM tco.offers(tco.catalog('c')::text::tco.price_catalog)""")


class ClusterUse(File):
    def load(self, db, file, run=may_fail):
        told = run(db, "SELECT coalesce(sum(rows), 0) FROM tco.load_cluster_use($1::oid)", file)
        stored = must_run(db, "SELECT * FROM tco.cluster_use ORDER BY cluster, hour, team")
        require(told == [(str(len(stored)),)], f"it reports {told} but stores {len(stored)} rows")
        return stored


TARGETS = [
    Bill("focus", "focus.csv"),
    Bill("google_json", "google.ndjson"),
    Bill("google_csv", "google_flat.csv"),
    Bill("cost_table", "cost_table.csv"),
    Bill("aws", "aws_cur2.csv", "aws_legacy.csv"),
    Bill("azure", "azure_actual.csv", "azure_amortized.csv"),
    Prices("skypilot", "skypilot_gcp.csv"),
    Prices("price_sheet", "price_sheet.csv"),
    ClusterUse("cluster_use", "cluster_use.csv"),
]
