"""tdafeat suggest. The methods themselves are tested in tests/embed."""

import math
import random
import shlex
from xml.etree import ElementTree

import pytest


def lines(values):
    return "".join(f"{value}\n" for value in values)


def sine(period, length=1000):
    return [math.sin(2 * math.pi * i / period) for i in range(length)]


def choices(result):
    rows = [row for row in result.rows if row["quantity"] != "curve"]
    return {(row["quantity"], row["method"]): row["value"] for row in rows}


def test_a_sine(tdafeat, tmp_path):
    result = tdafeat("suggest", "-", "--plot=curves.svg", stdin=lines(sine(40)))
    found = choices(result)
    for method in "suggested", "autocorrelation", "mutual_information", "period":
        assert found["delay", method] == "10"
    assert found["dimension", "suggested"] == found["dimension", "false_neighbours"] == "2"
    assert float(found["period", "period"]) == pytest.approx(40, abs=0.1)
    assert len({row["method"] for row in result.rows if row["quantity"] == "curve"}) == 4
    text = "".join(ElementTree.parse(tmp_path / "curves.svg").getroot().itertext())
    assert "Mutual information: delay 10" in text


def test_the_command_runs_as_printed_and_finds_the_loop(tdafeat, write):
    name = "it's $(a) file.csv"
    write(name, "other,my value\n" + lines(f"1,{value}" for value in sine(40, 300)))
    options = "--column", "my value", "--max-delay", "30", "--max-dimension=5", "--command"
    words = shlex.split(tdafeat("suggest", name, *options).out)
    assert words[0] == "tdafeat"
    features = tdafeat(*words[1:])
    assert min(features.column("tau10_w100_h1_amplitude")) > 1.5


def test_noise_has_no_clear_choice(tdafeat):
    source = random.Random(1)
    noise = lines(source.gauss(0, 1) for _ in range(2000))
    result = tdafeat("suggest", "-", "--brief", stdin=noise)
    assert set(choices(result).values()) == {""}
    assert "there is no clear choice" in result.err
    assert "tdafeat features" not in result.err
    assert tdafeat("suggest", "-", "--command", stdin=noise, status=1).out == ""


@pytest.mark.parametrize(("values", "words"), [([3, 8], "too short"), ([7] * 200, "constant")])
def test_series_that_cannot_be_studied(tdafeat, values, words):
    result = tdafeat("suggest", "-", stdin=lines(values), status=1)
    assert words in result.err
    assert result.out == ""


def test_repeated_values(tdafeat):
    result = tdafeat("suggest", "-", stdin=lines([0, 1, 0, -1] * 50))
    assert "curve,autocorrelation,1,0\ncurve,autocorrelation,2,-0.99\n" in result.out
    assert all(math.isfinite(float(row["value"])) for row in result.rows)


def test_each_series_of_a_file_gets_its_own_choice(tdafeat):
    rows = [f"A,{a}\nB,{b}" for a, b in zip(sine(20), sine(60), strict=True)]
    result = tdafeat("suggest", "-", "--by=name", "--brief", stdin=lines(["name,x", *rows]))
    firsts = [(row["name"], row["value"]) for row in result.rows[::8]]
    assert firsts == [("A", "5"), ("B", "15")]


def test_real_series(tdafeat, shared):
    taxi = choices(tdafeat("suggest", shared / "data/signals/nab-nyc-taxi.csv"))
    assert float(taxi["period", "period"]) == pytest.approx(48, abs=0.1)
    market = tdafeat("suggest", shared / "data/market/BTCUSDT-1h.csv")
    assert choices(market)["delay", "suggested"] == ""
