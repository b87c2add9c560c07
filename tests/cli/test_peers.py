"""Descriptors, vectors and distances against what make_peer_values.py recorded from other tools."""

import json
from pathlib import Path

import pytest

STORED = json.loads(Path(__file__).with_name("peer_values.json").read_text())
CASES = [(peer, item) for peer in ("gudhi", "persim", "giotto") for item in STORED[peer]["values"]]


@pytest.mark.parametrize(("peer", "item"), CASES)
def test_agreement(tdafeat, write, peer, item):
    a, b = (write(name, "".join(f"{x} {y}\n" for x, y in STORED[name])) for name in "ab")
    if item == "sublevel":
        series = "".join(f"{value}\n" for value in STORED["series"])
        rows = tdafeat("diagram", "-", "--filtration=sublevel", stdin=series).rows
        ours = [row[end] for row in rows for end in ("birth", "death")]
    elif item.startswith("--"):
        ours = [tdafeat("distance", a, b, *item.split()).out]
    else:
        ours = tdafeat("vectorize", a, "--descriptors", item).rows[0].values()
    tolerance = 1e-6 if "sliced" in item else 1e-10  # persim's directions are single precision
    assert list(map(float, ours)) == pytest.approx(STORED[peer]["values"][item], rel=tolerance)
