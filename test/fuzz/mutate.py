"""Seeded damage to bytes, text, JSON and CSV. Each function takes a random.Random first."""

import csv
import io
import json
import re

NUMBERS = """0 -0 1 -1 2 0.5 -0.5 0.999999999999999999999 1e-30 1e-400 1e-16383 12 24 31 60 366 1200
    9999 32768 65536 1e6 1e9 2147483647 2147483648 -2147483648 4294967296 999999999999999 1e15 1e18
    9223372036854775807 -9223372036854775808 9223372036854775808 1e30 1e38 1e308 1e309 1e131071
    170141183460469231731687303715884105728""".split() + ["9" * 100, "0." + "0" * 98 + "1"]
WORDS = [
    "", " ", "*", "-", "NaN", "Infinity", "-infinity", "NULL", "\\N", "N/A", "true", "now", "epoch",
    "1e2147483647", "1e-2147483648", "1,234", "1.234,5", "1 234,5", "(12.50)", "12.50-", "$1,234.5",
    "€", "£", "US$", "EUR", "é" * 40, "😀" * 300, "x" * 3000, "\u00a0", "\u2011", "\ufeff", "%s%n",
    "0001-01-01", "0000-00-00", "9999-12-31T23:59:60.9999999-23:59", "294276-12-31", "2024-02-29",
    "4714-11-24 BC", "2026-03-29 02:30 Europe/Berlin", "2026-03-04T24:00:00+15:59", "14-Mar-26",
    "3/14/26 12:30 PM", "14.03.2026", "46095.5", "1772582400", "1772582400000", "202603",
    "1 day", "1 month", "30 years", "178956970 years", "2147483647 days", "-1 month", "1 hour",
    "P1Y", "0 USD/month", "1 USD/1M tokens", "9 EUR/MWh", "chip-hour", "node-month", " per ",
    "8x H100", "v5p-16", "v2-2147483647", "ct6e-standard-4t", "2x4x4", "65536x65536x65536",
    "{}", "[]", "[{'key': 'a', 'value': None}]", '{"a": {"b": [1]}}', '"a": "b"', "[" * 5000,
    '{"a":' * 40, "\\u0000", "\\ud800", "\\", '"', "'", ",", ";", "\t", "|", "/", ":", "\r", "\n"]
RAW = [b"\0", b"\xff", b"\xc3", b"\xe2\x82", b"\xf0\x9f\x98", b"\xed\xa0\x80", b"\x81", b"\xff\xfe"]


class Number(str):
    """A JSON number as it is written, which may be beyond a double."""


def word(rng):
    return rng.choice(rng.choice((NUMBERS, WORDS)))


def damage_bytes(rng, data):
    for _ in range(rng.choice((1, 1, 1, 2, 4))):
        start = rng.randint(0, len(data))
        end = start + rng.choice((0, 0, 1, 1, 2, 4, 16))
        source = rng.randint(0, len(data))
        kind = rng.randrange(9)
        tokens = kind < 3 and list(re.finditer(rb"\d+" if kind else rb"\w+", data[:20000]))
        if tokens:
            start, end = rng.choice(tokens).span()
            new = (rng.choice(NUMBERS) if kind else word(rng)).encode()
        elif kind <= 3:
            new = word(rng).encode()
        elif kind == 4:
            new = rng.choice(RAW + [bytes([rng.randrange(256)])] * 8)
        elif kind == 5:
            new = data[source:source + rng.randint(1, 60)]
        elif kind == 6:
            new = data[start:end] * rng.choice((2, 3, 64, 255, 1024, 4097))
        else:
            new, end = b"", len(data) if kind == 7 else end + 1
        data = data[:start] + new + data[end:]
    return data


def damage_text(rng, text):
    """The result is valid UTF-8 without a NUL, so the server hands it on."""
    return damage_bytes(rng, text.encode(errors="ignore")).decode(errors="ignore").replace("\0", "")


def json_text(node):
    if isinstance(node, dict):
        return "{%s}" % ",".join(f"{json_text(key)}:{json_text(node[key])}" for key in node)
    if isinstance(node, list):
        return "[%s]" % ",".join(map(json_text, node))
    return node if isinstance(node, Number) else json.dumps(node, ensure_ascii=False)


def places(node):
    """Each container in a document, with each of its keys."""
    if isinstance(node, (dict, list)):
        for key in list(node) if isinstance(node, dict) else range(len(node)):
            yield node, key
            yield from places(node[key])


def damage_value(rng, value, others):
    if rng.random() < 0.2:
        return rng.choice((None, True, False, {}, [], [value], {"a": value}, word(rng),
                           Number(rng.choice(NUMBERS))))
    if isinstance(value, Number):
        return Number(rng.choice(NUMBERS))
    if isinstance(value, str):
        texts = [value] + [other for other in others if isinstance(other, str)]
        return rng.choice((word(rng), damage_text(rng, value), damage_text(rng, value),
                           rng.choice(texts)))
    if isinstance(value, list):
        return value * rng.choice((0, 2, 20))
    return not value if isinstance(value, bool) else value


def damage_json(rng, text):
    """Well-formed JSON with other values and keys. Other text is damaged as text."""
    try:
        root = [json.loads(text, parse_int=Number, parse_float=Number)]
        json_text(root).encode()
    except (ValueError, RecursionError):
        return damage_text(rng, text)
    everything = list(places(root))
    others = [node[key] for node, key in everything]
    for node, key in rng.choices(everything, k=rng.choice((1, 1, 2, 3))):
        if isinstance(node, list) or key in node and rng.random() < 0.8:
            node[key] = damage_value(rng, node[key], others)
        elif rng.random() < 0.7:
            node.pop(key, None)
        else:
            node[damage_text(rng, key)] = node.pop(key, None)
    return json_text(root[0])


def damage_csv(rng, text):
    """Well-formed CSV with other cells, columns, rows or delimiters."""
    try:
        rows = [row for row in csv.reader(io.StringIO(text, newline="")) if row] or [[""]]
    except csv.Error:
        return damage_text(rng, text)
    for _ in range(rng.choice((1, 1, 2, 4))):
        row, kind = rng.choice(rows), rng.randrange(10)
        column = rng.randrange(len(row))
        if kind == 0:
            rows = [cells[:column] + cells[column + 1:] or [""] for cells in rows]
        elif kind == 1:
            rows.insert(rng.randint(0, len(rows)), list(row))
        elif kind == 2:
            row[column] = rng.choice(rng.choice(rows))
        elif kind < 6:
            row[column] = word(rng)
        else:
            damage = damage_json if row[column][:1] in "[{" else damage_text
            row[column] = damage(rng, row[column])
    output = io.StringIO()
    csv.writer(output, delimiter=rng.choice(",,,,,,;\t|"),
               lineterminator=rng.choice(("\n", "\r\n", "\r"))).writerows(rows)
    return output.getvalue()
