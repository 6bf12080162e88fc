"""The options of each function that takes them."""

import json
import pathlib

from files import COLUMNS, INVOICE
from mutate import dictionary
from target import Target, rolled_back
from values import CATALOG, CLUSTER

QUESTION = f"'{CLUSTER}', '{CATALOG}', 'p', 'zürich'"
DEMAND = "'{3, 9, 16, 20.5, 0, 4}'::numeric[]"
DECISION = """{"horizon": "2 years", "slice": 2, "own_chips": 8, "annual_rate": 0.1,
    "demand_factor": 1.5, "demand_growth": 0.1, "on_demand_rate": 4, "commit_3y_rate": 2,
    "rent_growth": -0.1, "capex_factor": 1, "opex_factor": 1, "resale_factor": 1,
    "power_price": 0.1, "power_growth": 0.02, "price_growth": 0.01, "setup_cost": 10,
    "failure_rate": 0.1, "maintenance_downtime": 0.02, "lead_months": 1.5}"""
DECISION_SOURCES = "src/decide/model/decision.c", "src/decide/model/scenario.c"
COMPARISON = """{"horizon": "2 years", "slice": 2, "demand_growth": 0.5, "c.speed": 2,
    "existing": [{"chips": 4, "speed": 0.5, "from_month": 1, "to_month": 9}],
    "choices": [{"name": "r", "rent": "4 USD/chip-hour"},
    {"name": "t", "rent": "1 USD/chip-hour", "speed": 0.3, "setup": 9, "monthly_upkeep": 1},
    {"name": "c", "commit": "2 USD/chip-hour", "term": "6 months", "lead_time": "1 month"},
    {"name": "b", "slice": 4, "chips": 8, "buy": %s}]}""" % CLUSTER
READER = """"encoding": "LATIN1", "delimiter": ",", "decimal_mark": ".", "date_order": "mdy",
    "time_zone": "Europe/Berlin\""""
READER_SOURCE = "src/read/file/options.c"
ENCODINGS = "UTF8 SQL_ASCII WIN1252 KOI8R SJIS GB18030 JOHAB EUC_TW MULE_INTERNAL".split()


def sample(name):
    return f"lo_from_bytea(0, '\\x{pathlib.Path('test/data', name).read_bytes().hex()}')"


class Options(Target):
    def __init__(self, name, call, seed, *sources, weight=2):
        self.name, self.call, self.seeds = f"{name}_options", call, [seed.encode()]
        self.words, self.weight = dictionary(*sources), weight
        if READER_SOURCE in sources:
            self.words += ENCODINGS

    def damage(self, mutator, data):
        return mutator.json(data.decode()).encode()

    def read(self, db, data):
        """Valid options can ask for much work, which must then stop when it is cancelled."""
        with rolled_back(db):
            if data not in self.seeds:
                db.run("SET LOCAL statement_timeout = '1s'")
            db.run(f"SELECT * FROM tco.{self.call}", data)


TARGETS = [
    Options("buy_or_rent", f"buy_or_rent({QUESTION}, {DEMAND}, '2026-02-01', $1)", DECISION,
            *DECISION_SOURCES),
    Options("switching", f"switching_values({QUESTION}, 0.7, '2026-02-01', $1)", DECISION,
            *DECISION_SOURCES, weight=20),
    Options("simulate", f"simulate({QUESTION}, 0.7, $1::jsonb -> 'ranges', '2026-02-01', "
            "jsonb_build_object('cases', 5) || ($1::jsonb - 'ranges'))",
            """{"cases": 5, "seed": 1, "ranges": {"utilization": {"low": 0.2, "high": 0.9},
            "rent_growth": {"low": -0.2, "base": 0, "high": 0.1},
            "capex_factor": {"low": 0.5, "high": 2}, "lead_months": {"high": 9}}}""",
            *DECISION_SOURCES, "src/decide/compare/simulation.c"),
    Options("compare", f"compare_options({DEMAND}, $1::jsonb -> 'choices', $1::jsonb - 'choices')",
            COMPARISON, *DECISION_SOURCES, "src/decide/model/choices_question.c"),
    Options("cash_flows", f"cash_flows('{CLUSTER}', '1 year', 0.1, '5 USD/chip-hour', $1)",
            '{"utilization": 0.5, "rent_growth": -0.1, "start": "2026-01-31"}',
            "src/decide/compare/cash_flows.c"),
    Options("retire", f"keep_or_retire('{CLUSTER}', '5 USD/chip-hour', 0.5, '2028-02-01', $1)",
            """{"horizon": "2 years", "speed": 2, "freed_value": "0.1 USD/kWh", "annual_rate": 0.1,
            "demand_growth": -0.2, "rent_growth": -0.1, "opex_factor": 1, "power_price": 0.1}""",
            "src/decide/retire/keep_or_retire.c"),
    Options("commitment", "commitment_advice(array_fill(7.5, '{400}'), '5 USD/chip-hour', "
            "'3 USD/chip-hour', $1)", '{"slice": 4, "existing_chips": 2, "min_days": 7}',
            "src/decide/commitment/commitment_advice.c"),
    Options("porting", "porting_estimate('simple', '200000 USD/year', $1)",
            """{"custom_attention": true, "engineers": 2, "yearly_upkeep": 0.1,
            "on_call": "500 USD/month", "incidents_per_year": 2, "incident_cost": 1000}""",
            "src/decide/tpu/porting.c"),
    Options("showback", "showback('2026-03-01', '2026-04-01', $1)",
            '{"idle": "even", "shared": "apart"}', weight=20),
    Options("forecast", "forecast('2026-03-01', '2026-05-01', $1)",
            '{"as_of": "2026-03-20", "currency": "EUR"}', weight=20),
    Options("explain_change", "explain_change('[2026-03-01,2026-03-08)', "
            "'[2026-03-08,2026-03-15)', $1)", '{"team": "t", "idle": "even", "currency": "EUR"}',
            weight=20),
    Options("hourly_demand", "hourly_demand('h100', options => $1)",
            '{"region": "r", "measure": "busy", "unreported": "zero"}'),
    Options("load_billing", f"load_billing('s', {sample('azure_actual.csv')}, 'USD', $1)",
            '{%s, "provider": "p", "replace": "month", "azure_cost": "actual"}' % READER,
            READER_SOURCE, "src/import/billing/load_billing.c"),
    Options("columns", f"load_billing('s', lo_from_bytea(0, '\\x{INVOICE.hex()}'), NULL, $1)",
            json.dumps({"columns": {**COLUMNS, "RegionId": ""}}),
            "src/import/billing/formats/focus.c"),
    Options("load_prices", f"load_prices('c', {sample('price_sheet.csv')}, 'p', $1)",
            """{%s, "currency": "EUR", "unit": "chip-hour", "valid_from": "2026-01-01",
            "complete": true}""" % READER, READER_SOURCE, "src/import/prices/prices.c"),
    Options("load_cluster_use", f"load_cluster_use({sample('cluster_use.csv')}, $1)",
            '{%s, "cluster": "hall-a"}' % READER, READER_SOURCE),
]
