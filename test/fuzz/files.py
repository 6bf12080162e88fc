"""Each format of the loaders, as CSV, JSON or Parquet, in each encoding, plain or gzip."""

import csv
import gzip
import json
import os
import pathlib
import subprocess
import tempfile

from connection import Binary, Connection
from mutate import dictionary
from target import Target, must_run, require, rolled_back

FILE = "lo_from_bytea(0, $1)"
GZIP = b"\x1f\x8b"
LONG_FILE_BYTES = 300000
SHARED = ["table", "row", "cell", "*_scan"]

# What no sample has: Google's columns of FOCUS, Python's escapes, and other numbers and dates.
ODD_FOCUS = (b"ProviderName;ChargePeriodStart;BilledCost;x_ExportTime;x_Credits;x_Labels\n"
             b"Google Cloud;20260304;1.234.567,5;2026-03-05 01:02:03 UTC;[{'Amount': '-2'}];"
             rb"[{'Key': 'a\xe9\'\n', 'Value': None}, {'Key': 'b', 'Value': True}]")

INVOICE = ('Acme invoice\n\nDate,Item,Hours,Unit,Amount,Currency,Labels\n'
           '14.03.2026,H100 in Zürich,24,GPU hours,"1,204.50",EUR,"{""team"": ""a""}"\n'
           '15.03.2026,Storage,,,-3,EUR,\n,Total,,,1201.50,,\n').encode()
COLUMNS = {"BilledCost": "Amount", "ChargePeriodStart": "Date", "ChargeDescription": "Item",
           "PricingQuantity": "Hours", "PricingUnit": "Unit", "Tags": "Labels"}

# Nor has any sample net columns, maps of tags, commitments to spend, or names that are parsed.
NET_AWS = (b"line_item_usage_start_date,line_item_line_item_type,line_item_usage_type,"
           b"line_item_unblended_cost,line_item_net_unblended_cost,discount,tags,product\n"
           b"2026-03-04,EdpDiscount,BoxUsage:p5.4xlarge,-1,0,,,\n"
           b"2026-03-04,Refund,BoxUsage:p5.4xlarge,-2,-2,,,\n"
           b"2026-03-04,Usage,BoxUsage:p5.4xlarge,10,,{edp=-1},"
           b'"{resourceTags/team=a, b=null}",{product_name=EC2}')
GOOGLE_FEES = "\n".join(json.dumps({
    "usage_start_time": "2026-03-04", "sku": {"description": sku}, "cost": 10,
    "usage": {"amount_in_pricing_units": 8, "pricing_unit": "hour"},
    "credits": [{"type": credit, "amount": -4}] if credit else None}) for sku, credit in [
        ("Commitment - dollar based v1: GCE for 1 year", ""), ("Commitment v1: N2 Cpu", ""),
        ("N2 Instance Core", "COMMITTED_USAGE_DISCOUNT"), ("A2 Instance Ram", ""),
        ("Nvidia Tesla A100 80GB GPU", "COMMITTED_USAGE_DISCOUNT_DOLLAR_BASE"),
        ("1/8 vGPU", "COMMITTED_USAGE_DISCOUNT"), ("management fee on NVIDIA A100 80GB", ""),
        ("Commitment", "FEE_UTILIZATION_OFFSET")]).encode()
PLAIN_NAMES = (b"ChargePeriodStart,ChargeCategory,ChargeDescription,PricingQuantity,PricingUnit,"
               b"BilledCost,EffectiveCost,CommitmentDiscountId\n"
               b"2026-03-04,Purchase,8xH100 PCIe,1,Hours,5,5,c\n"
               b"2026-03-04,Usage,BM.GPU.A100-v2.8,1,GPU Per Hour,0,5,c\n"
               b"2026-03-04,Usage,Standard_NV18ads_A10_v5 NC24r,0.5,10 Hours,1,1,")

RATE_SHEETS = [b"Date,Base,Quote,Units,Rate\n2026-03-02,EUR,USD,1,1.15\n2026-04,JPY,USD,100,0.63\n",
               b"Month;Pair;Rate\nMarch 2026;EUR/USD;1,15\n04/2026;USD per GBP;1,3\n",
               b"Date, USD, Yen (JPY), GBPCHF, \n13 April 2026, 1.1684, 186.75, N/A, \n"]

# Most of a small load's time goes to the SQL around the reader. This database does without it.
HOLLOW = [
    "CREATE EXTENSION tco",
    "UPDATE pg_proc SET prosrc = 'BEGIN END' WHERE oid = 'tco_internal.finish_load'::regproc",
    """CREATE TABLE few_rules AS SELECT * FROM tco_internal.ordered_rule
        WHERE coalesce(accelerator, 'h100') IN ('h100', 'a100-40gb', 'tpu-v5e')""",
    "CREATE OR REPLACE VIEW tco_internal.ordered_rule AS TABLE few_rules"]


def packed(data):
    return gzip.compress(data, 1, mtime=0)


class File(Target):
    """A subclass has load(db, file), which returns a summary of what was stored."""

    weight = 10

    def __init__(self, name, sources, *samples, more=()):
        self.name = f"{name}_file"
        self.seeds = [pathlib.Path("test/data", sample).read_bytes() for sample in samples]
        self.seeds += more
        self.words = dictionary(*(f"src/**/{source}*.c" for source in sources.split() + SHARED))

    def damage(self, mutator, data):
        text = data.decode(errors="replace")
        if mutator.random() < 0.2:
            data = mutator.bytes(data)
        elif text.startswith(("{", "[")):
            lines = text.splitlines()
            line = mutator.below(len(lines))
            lines[line] = mutator.json(lines[line])
            data = (f"[{','.join(lines)}]" if mutator.random() < 0.05
                    else "\n".join(lines[mutator.choice((0, line)):])).encode()
        elif mutator.random() < 0.02:
            rows = csv.DictReader(text.replace("\r", "\n").splitlines(), restkey="")
            data = "\n".join(map(json.dumps, rows)).encode()
        else:
            data = mutator.csv(text).encode()

        # Rows that cross the reader's buffers, other encodings, and damage below the text.
        if mutator.random() < 0.005:
            data += data.partition(b"\n")[2] * (LONG_FILE_BYTES // (len(data) + 1))
        if mutator.random() < 0.06:
            encoding = mutator.choice(("utf-16", "utf-16-le", "utf-16-be", "utf-8-sig", "cp1252"))
            data = data.decode(errors="replace").encode(encoding, errors="replace")
        if mutator.random() < 0.04:
            cut = mutator.below(len(data) + 1)
            data = packed(data[:cut]) + packed(data[cut:])
        return mutator.bytes(data) if mutator.random() < 0.05 else data

    def read(self, db, data):
        with rolled_back(db):
            db.run(f"SELECT count(*) FROM {self.reader}", Binary(data))

    def check(self, db, data):
        with rolled_back(db):
            stored = self.load(db, db.value(f"SELECT {FILE}", Binary(data)))
        if len(data) % 4 == 0 and not data.startswith(GZIP):
            with rolled_back(db):
                again = db.value(f"SELECT {FILE}", Binary(packed(data)))
                require(self.load(db, again, must_run) == stored, "gzip changes what is loaded")


def may_fail(db, sql, *parameters):
    return db.run(sql, *parameters)


class Bill(File):
    def __init__(self, *arguments, options=None, **named):
        super().__init__(*arguments, **named)
        self.options = json.dumps(options or {})
        self.reader = f"tco.load_billing('s', {FILE}, 'USD', '{self.options}')"

    def connect(self, db):
        is_new = not db.run("SELECT FROM pg_database WHERE datname = 'hollow'")
        if is_new:
            encoding = db.value("SHOW server_encoding")
            db.run(f"CREATE DATABASE hollow TEMPLATE template0 ENCODING '{encoding}'")
        self.hollow = Connection("hollow")
        for sql in HOLLOW if is_new else []:
            self.hollow.run(sql)

    def read(self, db, data):
        super().read(self.hollow, data)

    def load(self, db, file, run=may_fail):
        told = run(db, """SELECT currency, rows, trim_scale(billed_cost)
            FROM tco.load_billing('s', $1::oid, 'USD', $2) WHERE rows > 0 ORDER BY 1""",
                   file, self.options)
        stored = must_run(db, """SELECT billing_currency, count(*), trim_scale(sum(billed_cost)),
            sum(length(b::text)) > 0 FROM tco.billing b GROUP BY 1 ORDER BY 1""")
        require(told == [row[:3] for row in stored], f"it reports {told} but stores {stored}")
        may_fail(db, "SELECT count(*) FROM tco_internal.billed_chips_on('2026-03-04')")
        return told


class Encoded(Bill):
    """Its inputs are UTF-16, whole or damaged. Python's decoder is the second opinion."""

    def damage(self, mutator, data):
        text = data.decode("utf-16", errors="replace") if b"\0" in data else self.seeds[0].decode()
        data = ("\ufeff" + mutator.csv(text)).encode(mutator.choice(("utf-16-le", "utf-16-be")))
        return mutator.bytes(data) if mutator.random() < 0.3 else data

    def check(self, db, data):
        if not data.startswith((b"\xff\xfe", b"\xfe\xff")):
            return
        text = data.decode("utf-16", errors="replace")
        require(text == data.decode("utf-16", errors="ignore"), "it takes invalid UTF-16")
        require(self.content(db, data) == self.content(db, text.encode("utf-8-sig")),
                "UTF-16 changes what is loaded")

    def content(self, db, data):
        with rolled_back(db):
            must_run(db, f"SELECT FROM {self.reader}", Binary(data))
            return db.run("""SELECT to_jsonb(b) - '{load_id,file}'::text[]
                FROM tco.billing b ORDER BY line""")


class Parquet(Bill):
    """Damaged samples that DuckDB has written as Parquet, and damage to the bytes of those."""

    weight = 40

    def connect(self, db):
        super().connect(db)
        for connection in db, self.hollow:
            connection.run("SELECT set_config('tco.duckdb', $1, false)", os.environ["DUCKDB"])

    def damage(self, mutator, data):
        if data.startswith(b"PAR1") and mutator.random() < 0.6:
            return mutator.bytes(data)
        text = mutator.choice(self.seeds).decode()
        is_json = text.startswith("{")
        with tempfile.TemporaryDirectory() as folder:
            text = mutator.json(text) if is_json else mutator.csv(text)
            pathlib.Path(folder, "in").write_text(text)
            done = subprocess.run(
                [os.environ["DUCKDB"], "-no-init", "-c", "SET autoinstall_known_extensions = false;"
                 f"COPY (FROM read_{'json' if is_json else 'csv'}('in')) TO 'out.parquet'"],
                cwd=folder, capture_output=True)
            return data if done.returncode else pathlib.Path(folder, "out.parquet").read_bytes()


class Prices(File):
    reader = f"tco_internal.read_prices({FILE}, 'gcp', '{{}}')"

    def load(self, db, file, run=may_fail):
        run(db, "SELECT * FROM tco.load_prices('c', $1::oid, 'gcp')", file)
        if not must_run(db, "SELECT FROM tco.offer LIMIT 1"):
            return []
        return must_run(db, """SELECT provider, region, accelerator, plan, price
            FROM tco.offers(tco.catalog('c')::text::tco.price_catalog)""")

    def check(self, db, data):
        """Over the sample's prices too, where a second load must change nothing."""
        super().check(db, data)
        load = f"SELECT FROM tco.load_prices('c', {FILE}, 'gcp')"
        history = """SELECT provider, region, accelerator, plan, price, valid_from, valid_to
            FROM tco.offers(tco.catalog('c')) ORDER BY 1, 2, 3, 4, 6"""
        with rolled_back(db):
            must_run(db, load, Binary(self.seeds[0]))
            db.run(load, Binary(data))
            once = must_run(db, history)
            must_run(db, load, Binary(data))
            require(must_run(db, history) == once, "a second load changes the prices")


class ClusterUse(File):
    reader = f"tco_internal.read_cluster_use({FILE}, '{{}}')"

    def load(self, db, file, run=may_fail):
        told = run(db, "SELECT coalesce(sum(rows), 0) FROM tco.load_cluster_use($1::oid)", file)
        stored = must_run(db, "SELECT * FROM tco.cluster_use ORDER BY cluster, hour, team")
        require(told == [(str(len(stored)),)], f"it reports {told} but stores {len(stored)} rows")
        return stored


class ExchangeRates(File):
    reader = f"tco_internal.read_exchange_rates({FILE}, '{{}}')"

    def load(self, db, file, run=may_fail):
        must_run(db, "DELETE FROM tco.exchange_rate")
        told = run(db, "SELECT rates FROM tco.load_exchange_rates($1::oid)", file)
        stored = must_run(db, "SELECT * FROM tco.exchange_rate ORDER BY 1, 2, 3")
        require(told == [(str(len(stored)),)], f"it reports {told} but stores {len(stored)} rates")
        return stored


TARGETS = [
    Bill("focus", "focus charge purchase plain_model azure_size", "focus.csv",
         more=[ODD_FOCUS, PLAIN_NAMES]),
    Bill("google_json", "google charge", "google.ndjson", more=[GOOGLE_FEES]),
    Bill("google_csv", "google charge", "google_flat.csv"),
    Bill("cost_table", "cost_table", "cost_table.csv"),
    Bill("aws", "aws charge", "aws_cur2.csv", "aws_legacy.csv", more=[NET_AWS]),
    Bill("azure", "azure charge", "azure_actual.csv", "azure_amortized.csv"),
    Bill("columns", "focus charge", more=[INVOICE], options={"columns": COLUMNS}),
    Encoded("utf16", "focus", "focus.csv"),
    Prices("skypilot", "skypilot names price_terms", "skypilot_gcp.csv"),
    Prices("price_sheet", "price_sheet names price_terms", "price_sheet.csv"),
    ClusterUse("cluster_use", "cluster_use", "cluster_use.csv"),
    ExchangeRates("exchange_rates", "exchange_rates", more=RATE_SHEETS),
]
if os.environ.get("DUCKDB"):
    TARGETS.append(Parquet("parquet", "focus google charge", "focus.csv", "google.ndjson"))
