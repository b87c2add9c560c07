"""tdafeat baselines. The mathematics is tested in C; this is what the command adds."""

import math

import pytest
from markets import bars, closes, read, text

SMALL = ("--horizons", "2,5", "--window", 30, "--period", 6)


@pytest.fixture
def family(tdafeat):
    def run(name, lines, *options, **expected):
        return tdafeat("baselines", "-", "--family", name, *options, stdin=text(lines), **expected)

    return run


@pytest.mark.parametrize(
    ("name", "first", "columns"),
    [
        ("lf", 5, 2),
        ("dtf", 1, 7),
        ("dcf", 6, 4),
        ("stlf", 1, 3),
        ("tde-pca", 11, 2),
        ("pbsf", 1, 10),
        ("fruits", 30, 4),
        ("netf", 30, 15),
    ],
)
def test_rows_are_stamped_with_their_last_sample(family, name, first, columns):
    result = family(name, bars(60), *SMALL, "--prepare", "paper")
    assert result.column("index") == list(range(first, 60))
    assert len(result.rows[0]) == 2 + columns


@pytest.mark.parametrize("name", ["lf", "dtf", "dcf", "tde-pca", "pbsf", "fruits", "netf"])
def test_by_default_later_prices_change_no_row(family, name):
    lines = bars(200)
    lines[110] = lines[110].split(",")[0] + ",,,,"
    early = family(name, lines[:111], *SMALL).rows
    assert early
    assert family(name, lines, *SMALL).rows[: len(early)] == early


def test_whole_series_fits_are_refused_or_stated(family):
    assert "--prepare paper" in family("stlf", bars(200), status=2).err
    fitted = family("tde-pca", bars(200), *SMALL, "--fit", 150)
    assert "first 150 samples" in fitted.err
    assert fitted.rows[0]["index"] == "150"
    assert "whole series" in family("tde-pca", range(50), *SMALL).err


def test_options(family):
    assert family("lf", range(6), *SMALL).out == "index,lf_2,lf_5\n4,1,4\n5,2,5\n"
    assert family("lf", range(6), *SMALL, "--ordinary-lags").out == "index,lag_2,lag_5\n5,3,0\n"
    assert family("lf", range(6), *SMALL, "--start-stamps").column("index") == [0, 1]
    assert len(family("fruits", range(30), *SMALL, "--all-words").rows[0]) == 16
    assert "1 rate of change" in family("dcf", range(7), *SMALL).err
    prices = closes(bars(60))
    assert family("stlf", prices, "--plain-stl").out != family("stlf", prices).out


def test_daily_files_get_daily_defaults(family):
    daily = bars(200, hours=24)
    assert list(family("lf", daily).rows[0])[2:] == [f"lf_{h}" for h in (1, 3, 7, 14, 21, 30)]
    assert "hour" not in family("dtf", daily).rows[0]
    assert "needs 720" in family("lf", daily, "--cadence", "hourly", status=1).err


def test_the_calendar_is_that_of_the_clock_as_written(family):
    lines = bars(60, zone="+09:00")
    rows = family("dtf", [lines[0], *lines[:51:-1], *lines[50:0:-1]], "--prepare", "paper").rows
    assert [row["hour"] for row in rows] == [str(hour % 24) for hour in range(1, 60)]
    assert list(rows[47].values())[1:] == [
        "2024-02-28T15:00:00Z",
        *map(str, [2024, 2, 29, 0, 3, 60, 29]),
    ]


def test_bars_are_raw_prices(family):
    lines = bars(200)
    result, prices = family("pbsf", lines, "--prepare", "paper"), closes(lines)
    assert result.column("logret_close")[0] == pytest.approx(math.log(prices[1] / prices[0]))


def test_each_series_of_a_file_stands_alone(family):
    lines = ["name,value", *(f"{'ab'[i % 2]},{i}" for i in range(10))]
    result = family("lf", lines, *SMALL, "--by", "name")
    assert result.out == "name,index,lf_2,lf_5\na,4,2,8\nb,4,3,9\n"


def test_errors_name_the_cause(tdafeat, family):
    assert "times" in family("dtf", range(9), status=1).err
    assert "open, high, low and close" in family("pbsf", range(9), status=1).err
    assert "too short" in family("netf", range(9), status=1).err
    assert "twice" in family("lf", range(9), "--horizons", "2,2", status=2).err
    assert "--family" in tdafeat("baselines", "-", status=2).err


@pytest.mark.parametrize("name", ["lf", "dtf", "dcf", "tde-pca", "pbsf"])
def test_reference_values(tdafeat, shared, name):
    prices = shared / "reference/prices.csv"
    result = tdafeat("baselines", prices, "--family", name, "--prepare", "paper")
    rows = {int(row.pop("index")) - 1: row for row in result.rows}
    for expected in read(shared / "reference/baselines.csv"):
        for column, value in list(rows[int(expected["row"])].items())[1:]:
            assert float(value) == pytest.approx(float(expected[column]), rel=1e-9, abs=1e-9)
