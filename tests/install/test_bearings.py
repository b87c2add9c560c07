"""examples/bearings.c, built through pkg-config."""

from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def bearings(shell):
    shell(f"CFLAGS=-Werror make -f {ROOT}/examples/Makefile VPATH={ROOT}/examples bearings")
    return lambda first, second: shell(f"./bearings {first} {second}")


def test_shape_tells_records_apart_and_loudness_does_not(bearings, tmp_path):
    hum = np.sin(np.arange(6000) / 5) + np.random.default_rng(0).normal(0, 0.05, 6000)
    records = {"hum": hum, "loud": 8 * hum, "hiss": np.random.default_rng(1).normal(size=6000)}
    for name, record in records.items():
        np.savetxt(tmp_path / name, record, header="level")
    assert "10 of 10 later frames" in bearings("hum", "hiss")
    assert "\n5 of 10 later frames" in bearings("hum", "loud")


def test_the_documented_result(bearings):
    signals = ROOT.parent / "shared" / "data" / "signals"
    if not signals.is_dir():
        pytest.skip("no real data beside the checkout, in ../shared")
    output = bearings(signals / "bearing-normal.csv", signals / "bearing-inner-race-fault.csv")
    assert "mean birth 7.67, mean lifetime 2.12" in output
    assert "mean birth 10.14, mean lifetime 1.09" in output
    assert "38 of 40 later frames" in output
