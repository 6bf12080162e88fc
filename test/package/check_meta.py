"""Checks the META.json of an unpacked archive against PGXN's spec 1.0.0 and tco.control."""

import json
import re
import sys
from pathlib import Path

REQUIRED = {"name", "version", "abstract", "maintainer", "license", "provides", "meta-spec"}
OPTIONAL = {"description", "generated_by", "tags", "no_index", "prereqs", "release_status",
            "resources"}

tree = Path(sys.argv[1])
meta = json.loads((tree / "META.json").read_text())
version = re.search(r"^default_version = '(.*)'", (tree / "tco.control").read_text(), re.M)[1]
extension = meta["provides"]["tco"]

assert REQUIRED <= meta.keys() <= REQUIRED | OPTIONAL, sorted(meta)
assert re.fullmatch(r"\d+\.\d+\.\d+", version), f"{version} is not a semantic version"
assert meta["version"] == extension["version"] == version, f"not all versions are {version}"
assert tree.name == f"{meta['name']}-{version}", tree.name
for path in [extension["file"], extension["docfile"], *meta["no_index"]["directory"]]:
    assert (tree / path).exists(), f"{path} is not in the archive"
