"""tdafeat prepare, and --prepare paper in other commands."""

import os
import resource
import shutil
from pathlib import Path

import numpy as np
import pytest
from markets import bars, closes, read, text

PAPER = ("--prepare", "paper")
GRID = ("--delays", 2, "--windows", 20)


def test_paper_winsorises_and_scales_the_returns(tdafeat, write):
    lines = bars(300)
    result = tdafeat("prepare", write("a.csv", text(lines)), *PAPER)
    returns = np.diff(np.log(closes(lines)))
    capped = np.clip(returns, *np.quantile(returns, [0.02, 0.98]))
    assert list(result.rows[0]) == ["index", "time", "x"]
    assert result.column("index") == list(range(1, 300))
    assert result.column("x") == pytest.approx(2 * (capped - capped.min()) / np.ptp(capped) - 1)
    assert "clipped 12 returns" in result.err
    assert "whole series" in result.err


def test_absent_hours_are_filled_only_round_the_clock(tdafeat, write):
    lines = bars(300)
    result = tdafeat("prepare", write("a.csv", text(lines[:50] + lines[53:])), *PAPER)
    assert len(result.rows) == 299
    assert "filled 3 by spline (longest gap 3)" in result.err
    daytime = [line for hour, line in enumerate(lines) if hour % 24 < 8]
    assert len(tdafeat("prepare", write("b.csv", text(daytime)), *PAPER).rows) == len(daytime) - 2


def test_missing_ends_are_dropped_and_keep_their_indices(tdafeat):
    result = tdafeat("prepare", "-", *PAPER, stdin=text(["nan", *closes(bars(50)), "nan"]))
    assert result.column("index") == list(range(2, 51))
    assert "dropped 2" in result.err


@pytest.mark.parametrize("cycle", [lambda t: 7 * t % 13, lambda t: np.sin(t / 5)])
def test_a_pure_cycle_is_stationary(tdafeat, cycle):
    result = tdafeat("prepare", "-", *PAPER, stdin=text(100 + cycle(np.arange(400))))
    assert result.column("index") == list(range(1, 400))


def test_bands_add_up_to_the_signal(tdafeat, write):
    path = write("a.csv", text(bars(123)))
    result = tdafeat("prepare", path, *PAPER, "--bands", "--coefficients", "--levels", 2)
    assert list(result.rows[0])[2:] == ["x", "D1", "D2", "S2", "W1", "W2", "V2"]
    total = np.sum([result.column(name) for name in ("D1", "D2", "S2")], axis=0)
    assert total == pytest.approx(result.column("x"), abs=1e-12)
    assert "--prepare paper" in tdafeat("prepare", path, "--bands", status=2).err


@pytest.mark.parametrize(("mode", "first"), [("causal", 100), ("standardize", 119), ("returns", 1)])
def test_no_causal_row_depends_on_later_data(tdafeat, mode, first):
    lines, options = bars(200), ("--prepare", mode, "--calibration", 120)
    whole = tdafeat("prepare", "-", *options, stdin=text(lines)).rows
    assert whole[0]["index"] == str(first)
    assert tdafeat("prepare", "-", *options, stdin=text(lines[: first + 2])).rows == whole[:1]


@pytest.mark.parametrize(
    ("values", "words"),
    [([5] * 50, "constant"), ([1, 2, 3], "too short"), ([1, 2, -3, 4] * 9, "line 3")],
)
def test_bad_prices_are_refused(tdafeat, tmp_path, values, words):
    assert words in tdafeat("prepare", "-", *PAPER, "-o", "x.csv", stdin=text(values), status=1).err
    assert list(tmp_path.iterdir()) == []


def test_features_of_paper_are_those_of_its_signal(tdafeat):
    lines = bars(150)
    prices = text(lines[:40] + lines[42:])
    signal = tdafeat("prepare", "-", *PAPER, stdin=prices).out
    direct = tdafeat("features", "-", *PAPER, *GRID, stdin=prices).rows
    staged = tdafeat("features", "-", "--column", "x", *GRID, stdin=signal).rows
    assert [{**row, "index": str(int(row["index"]) + 1)} for row in staged] == direct
    assert len(direct) == 149 - 23


def test_without_its_companion_the_command_says_what_is_missing(binary, tmp_path, tdafeat):
    alone = shutil.copy(binary, tmp_path / "alone")
    options = {"executable": alone, "env": {"LD_LIBRARY_PATH": f"{Path(binary).parents[1]}/lib"}}
    prices = text(bars(150))
    assert tdafeat("features", "-", *GRID, stdin=prices, **options).rows
    for command in (["study", "-o", "out"], ["features", *PAPER]):
        result = tdafeat(*command, "-", stdin=prices, status=1, **options)
        assert "libtdafeat-baselines" in result.err


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="ASan needs all of the address space")
def test_too_little_address_space_for_openblas_is_an_error(tdafeat):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (150 << 20, 150 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (5, 5))

    result = tdafeat("prepare", "-", *PAPER, stdin=text(bars(99)), status=1, preexec_fn=limit)
    assert "out of memory" in result.err


def test_reference_signal(tdafeat, shared):
    expected = read(shared / "reference/preprocess.csv")
    result = tdafeat("prepare", shared / "reference/prices.csv", *PAPER)
    assert [row["time"] for row in result.rows] == [row["time"] for row in expected]
    assert result.column("x") == pytest.approx([float(row["x"]) for row in expected], abs=1e-9)
