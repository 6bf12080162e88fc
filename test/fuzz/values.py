"""The text and binary input of the types, and the names of units and TPU shapes."""

from connection import Binary
from mutate import damage_bytes, damage_json, damage_text
from target import Target, must_run, require

PRICES = ["1.20 USD/chip-hour", "$2,000.50 per month", "€0.08/kWh", "0.5 GBP / 1M tokens",
          "USD 3 per GPU-hour", "250000 usd/year"]
CATALOG = """[
    {"provider": "p", "region": "*", "accelerator": "h100", "plan": "on_demand",
     "price": "5.5 USD/chip-hour", "valid_to": "2026-01-01", "source": "a list"},
    {"provider": "p", "region": "*", "accelerator": "h100", "plan": "on_demand",
     "price": "5 USD/chip-hour", "valid_from": "2026-01-01T01:00:00.5+01:00"},
    {"provider": "p", "region": "zürich", "accelerator": "h100", "plan": "commit_1y",
     "price": "4 USD/chip-hour"}]"""
CLUSTER = """{"accelerator": "h100", "count": 16, "currency": "USD", "in_service": "2026-01-31",
    "utilization": 0.75, "resale_half_life": "2 years",
    "capex": [{"name": "servers", "category": "compute", "per_chip": 38000, "life": "2 years",
            "salvage": 1000, "method": "declining_balance", "resale_half_life": "18 months",
            "replace": true},
        {"amount": 4000, "quantity": 2, "life": "10 years", "method": "annuity",
            "annual_rate": 0.05, "fixed": true}],
    "opex": [{"name": "racks", "price": "2000 USD/month", "quantity": 2, "fixed": true},
        {"share_of_capex": 0.05}],
    "power": {"watts_per_chip": 1275, "idle_watts_per_chip": 300, "pue": 1.3,
        "price": "0.08 USD/kWh", "price_growth": 0.07},
    "failures": {"annual_rate": 0.03, "replacement_cost": 30000, "repair_time": "7 days"},
    "maintenance_downtime": 0.01, "price_growth": 0.03, "lead_time": "4 months",
    "setup_cost": 1500}"""
SMALL_CLUSTER = """{"accelerator": "a", "count": 8, "utilization": 1, "in_service": "2026-01-01",
    "capex": [{"amount": 1, "life": "400 days", "method": "sum_of_digits"}]}"""

# Each type's seeds, and a use of a value that reads all of it.
TYPES = {
    "price": (PRICES, """SELECT tco.times(v, 3), tco.per(v, CASE WHEN tco.unit(v) ~ 'Wh' THEN 'MWh'
        WHEN tco.unit(v) ~ 'token' THEN '1K tokens' WHEN tco.unit(v) ~ 'chip' THEN 'chip-hour'
        ELSE 'year' END)"""),
    "price_catalog": ([CATALOG], """SELECT tco.merge_catalogs(v, v), ARRAY(SELECT tco.offers(v)),
        tco.price_at(v, 'p', 'r', 'h100', 'on_demand', '2026-02-01')"""),
    "cluster": ([CLUSTER, SMALL_CLUSTER],
                "SELECT tco.book_value(v, '2027-03-04'), tco.appraisal(v, '3 years', 0.1)"),
}


class TextInput(Target):
    form = "text"

    def __init__(self, type_name):
        self.name, self.type = f"{type_name}_{self.form}", f"tco.{type_name}"
        seeds, self.use = TYPES[type_name]
        self.seeds = [seed.encode() for seed in seeds]

    def damage(self, rng, data):
        damage = damage_json if rng.random() < 0.7 else damage_text
        return damage(rng, data.decode(errors="ignore")).encode()

    def parameter(self, data):
        return data

    def check(self, db, data):
        text, sent = db.run(
            f"SELECT $1::{self.type}, encode(substr(record_send(ROW($1)), 13), 'hex')",
            self.parameter(data))[0]
        same = must_run(
            db, f"""SELECT record_image_eq(ROW($1::{self.type}), ROW($2::{self.type})),
                record_image_eq(ROW($1), ROW($3::{self.type}))""",
            self.parameter(data), text, Binary.fromhex(sent))
        require(same == [("t", "t")], f"the value does not round-trip: {text[:300]}")
        db.run(f"{self.use} FROM (SELECT $1::{self.type}) value (v)", text)


class BinaryInput(TextInput):
    form = "binary"

    def __init__(self, type_name):
        super().__init__(type_name)
        if type_name == "price":
            self.seeds = [b"1.20 USD/chip-hour", b"0.5 GBP/1M tokens"]  # only the printed form
        self.seeds = [b"\1" + seed for seed in self.seeds]

    def damage(self, rng, data):
        if rng.random() < 0.7:
            return damage_bytes(rng, data)
        return b"\1" + super().damage(rng, data[1:])

    def parameter(self, data):
        return Binary(data)


class Name(Target):
    def __init__(self, name, sql, *seeds):
        self.name, self.sql, self.seeds = name, sql, [seed.encode() for seed in seeds]

    def damage(self, rng, data):
        return damage_text(rng, data.decode()).encode()

    def check(self, db, data):
        return db.value(self.sql, data) is None


TARGETS = [form(name) for name in TYPES for form in (TextInput, BinaryInput)] + [
    Name("unit", "SELECT tco.make_price(1, 'USD', $1)", "chip-hour", "1K tokens", "MWh", "month"),
    Name("tpu_shape", "SELECT tco.tpu_shape($1)", "v5litepod-16", "v4-8", "ct6e-standard-4t")]
