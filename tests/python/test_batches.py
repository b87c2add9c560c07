"""tdafeat.features and its relatives: inputs, labels, errors, and agreement with the command."""

import io
import pickle
from decimal import Decimal

import dask.array
import dask.dataframe
import numpy as np
import pandas as pd
import pytest
from generated import GRID, SPAN, assert_same_bits, noise, prices

import tdafeat


def test_a_row_describes_the_diagram_of_its_window():
    x = noise(60)
    rows = tdafeat.features(x, delays=3, windows=20)
    assert rows.shape == (60 - SPAN + 1, 9)
    bars = tdafeat.diagram(x[-SPAN:], "series", delay=3, max_homology=2)
    expected = [list(tdafeat.describe(bars, homology=h).values()) for h in range(3)]
    np.testing.assert_allclose(rows[-1], np.ravel(expected), atol=1e-12)


def test_default_grid_is_the_papers():
    names = tdafeat.feature_names()
    assert (len(names), names[0], names[-1]) == (
        72,
        "tau72_w336_h0_entropy",
        "tau168_w1080_h2_count",
    )


@pytest.mark.parametrize(
    "convert",
    [
        list,
        lambda x: x.astype(np.int16),
        lambda x: x.astype(np.float32),
        lambda x: x.astype(">f8"),
        lambda x: np.repeat(x, 2)[::2],
        lambda x: x[::-1].copy()[::-1],
        lambda x: x[:, None],
        lambda x: np.frombuffer(b"\0" + x.tobytes(), offset=1),
        lambda x: pd.Series(x, dtype="Int64"),
        lambda x: pd.Series(x, dtype=object),
        lambda x: pd.Series(map(Decimal, x)),
        lambda x: pd.Series(x, [str(2100 - i) for i in range(60)]),
        lambda x: dask.array.from_array(x, 7),
    ],
)
def test_every_kind_of_input_gives_the_same_bits(convert):
    x = np.round(100 * noise(60)) + 0.0
    assert_same_bits(tdafeat.features(convert(x), **GRID), tdafeat.features(x, **GRID))


def test_channels_are_columns_whatever_the_memory_order():
    x = noise(60, 2)
    expected = tdafeat.features(x, **GRID)
    assert_same_bits(tdafeat.features(np.asfortranarray(x), **GRID), expected)
    assert_same_bits(tdafeat.features(pd.DataFrame(x), **GRID), expected)


@pytest.mark.parametrize(
    "x",
    [
        np.ma.masked_array(noise(60), np.arange(60) == 40),
        [*noise(40), pd.NA, 1],
        [*noise(40), None],
    ],
)
def test_masked_and_null_values_are_missing(x):
    with pytest.raises(tdafeat.Error, match="index 40"):
        tdafeat.features(x, **GRID)


def test_rows_are_labelled_by_their_last_sample():
    x = pd.Series(noise(60), index=pd.date_range("2024-01-01", periods=60))
    x.iloc[30] = np.nan
    table = tdafeat.features(x, stride=4, missing="drop", **GRID)
    assert table.index.equals(x.dropna().index[SPAN - 1 :: 4])
    assert list(table) == tdafeat.feature_names(**GRID)


def of_the_command(shell, path, options):
    words = {name: ",".join(map(str, np.ravel(value))) for name, value in (GRID | options).items()}
    flags = " ".join(f"--{name.replace('_', '-')} {word}" for name, word in words.items())
    return pd.read_csv(io.StringIO(shell(f"tdafeat features {path} {flags}")), dtype=str)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"prepare": "paper"},
        {"prepare": "paper", "column": ["low", "close"]},
        {"prepare": "returns", "stride": 7, "metric": "chebyshev", "max_homology": 1},
        {"column": "High", "calibration": 150, "descriptors": "entropy,count"},
        {"gaps": "fill", "filtration": "both"},
    ],
    ids=str,
)
def test_options_and_defaults_are_the_commands(shell, tmp_path, options):
    table = prices().drop(prices().index[200:203])
    table.to_csv(tmp_path / "prices.csv")
    text = of_the_command(shell, "prices.csv", options)
    expected = text.iloc[:, 2:].map(float).set_index(pd.to_datetime(text["time"]))
    actual = tdafeat.features(table, **GRID, **options)
    assert list(actual) == list(expected)
    assert list(actual.index) == list(expected.index)
    assert_same_bits(actual, expected)


@pytest.mark.parametrize(
    "reshape",
    [
        lambda table: table.iloc[::-1],
        lambda table: table.sample(frac=1, random_state=0),
        lambda table: table.reset_index(),
        lambda table: table[::-1].reset_index()[["time", "close", "time"]],
        lambda table: pd.concat([table[:100], table[80:]]),
        lambda table: table.set_axis(table.index.astype(str))[::-1],
        lambda table: table.iloc[::-1].reset_index().astype({"time": str}),
        lambda table: dask.dataframe.from_pandas(table, 3),
        lambda table: table.rename(columns=str.title).assign(symbol="BTC"),
        lambda table: pd.concat({"BTC": table}, axis=1).swaplevel(axis=1),
    ],
)
def test_tables_as_people_hold_them(reshape):
    expected = tdafeat.features(prices(150), **GRID)
    actual = tdafeat.features(reshape(prices(150)), **GRID)
    assert list(actual.index) == list(expected.index)
    assert_same_bits(actual, expected)


HOURS = prices(300).index.delete([200, 201, 250])
CLOSE = prices(297)["close"].to_numpy().round(3)
NEW_YORK = HOURS.shift(60, "D").tz_convert("America/New_York")  # over the change to summer time
FILES = {
    "price": {"date": HOURS, "price": CLOSE, "volume": 1},
    "last": {"Date": HOURS, "Last": CLOSE, "Adj Close": CLOSE[::-1]},
    "adjusted": {"Date": HOURS, "Adj_Close": CLOSE},
    "date and time": {"Date": HOURS.date, "Time": HOURS.strftime("%H:%M"), "Close": CLOSE},
    "two times": {"open_time": HOURS, "close": CLOSE, "close_time": HOURS.shift(59, "min")},
    "epoch": {"unix": HOURS.as_unit("s").astype(int), "close": CLOSE},
    "epoch and date": {"unix": HOURS.as_unit("ms").astype(int), "date": HOURS, "close": CLOSE},
    "offsets": {"time": NEW_YORK, "close": CLOSE},
    "jitter": {"time": HOURS + pd.to_timedelta(np.arange(297) % 3, "s"), "close": CLOSE},
    "seconds": {"t": np.delete(np.arange(300), [200, 201, 250]) / 4, "value": CLOSE},
    "days": {"date": pd.date_range("2024", periods=297).strftime("%Y%m%d"), "close": CLOSE},
}


@pytest.mark.parametrize("options", [{}, {"gaps": "fill", "missing": "carry"}], ids=str)
@pytest.mark.parametrize("name", FILES)
def test_a_file_read_by_pandas_gives_the_rows_of_the_command(shell, tmp_path, name, options):
    pd.DataFrame(FILES[name])[::-1].to_csv(tmp_path / "file.csv", index=False)
    expected = of_the_command(shell, "file.csv", options).iloc[:, 2:].map(float)
    table = pd.read_csv(tmp_path / "file.csv")
    assert_same_bits(tdafeat.features(table, **GRID, **options), expected)


@pytest.mark.parametrize(
    "index",
    [
        pd.period_range("2024", periods=60, freq="M"),
        pd.timedelta_range(0, periods=60, freq="s"),
        pd.Index(pd.date_range("2024", periods=60).date),
        pd.date_range("2024", periods=60).astype(str),
    ],
    ids=lambda index: index.inferred_type,
)
def test_every_kind_of_time_orders_the_samples(index):
    x = pd.Series(noise(60), index)
    assert_same_bits(tdafeat.features(x[::-1], **GRID), tdafeat.features(noise(60), **GRID))
    assert_same_bits(tdafeat.embed(x[::-1]), tdafeat.embed(noise(60)))


def test_days_of_23_and_25_hours_are_no_gaps():
    days = pd.date_range("2024-01-01", periods=365, tz="Europe/Paris")
    signal = tdafeat.prepare(pd.Series(noise(365), days), gaps="fill", missing="carry")
    assert signal.index.equals(days)


def test_row_numbers_are_not_a_channel():
    table = pd.read_csv(io.StringIO(pd.Series(np.arange(60) % 7, name="value").to_csv()))
    assert_same_bits(tdafeat.features(table, **GRID), tdafeat.features(table["value"], **GRID))


def test_repeated_times():
    x = noise(60)
    minutes = pd.date_range("2024-10-27", periods=60, freq="10min")
    set_back = minutes[:30].append(minutes[24:54])
    assert_same_bits(tdafeat.features(pd.Series(x, set_back), **GRID), tdafeat.features(x, **GRID))
    trades = pd.Series(x, minutes[:30].repeat(2))
    swapped = pd.concat([trades.iloc[30:], trades.iloc[:30]])
    assert_same_bits(tdafeat.features(swapped, **GRID), tdafeat.features(x, **GRID))


def test_interleaved_series_need_by():
    parts = {"A": prices(150), "B": prices(150, seed=1)}
    stacked = pd.concat(parts, names=["symbol"])
    long = stacked.reset_index().sort_values("time", kind="stable")
    for table in (stacked, long):
        with pytest.raises(tdafeat.Error, match="by="):
            tdafeat.features(table, **GRID)
        result = tdafeat.features(table, by="symbol", **GRID)
        assert result.index.names == ["symbol", "time"]
        assert_same_bits(result.loc["B"], tdafeat.features(parts["B"], **GRID))


@pytest.mark.parametrize(
    ("x", "options", "error", "words"),
    [
        (noise(10), {}, tdafeat.Error, str(SPAN)),
        ([], {}, tdafeat.Error, str(SPAN)),
        ([1.0] * 50 + [np.inf], {}, tdafeat.Error, "50"),
        (noise(200), {"prepare": "causal"}, tdafeat.Error, "positive"),
        (noise(4, 4, 4), {}, tdafeat.Error, "dimensions"),
        (noise(60) + 1j, {}, TypeError, "complex"),
        (np.arange(60).astype("M8[s]"), {}, TypeError, "datetime64"),
        (prices()[:0], {}, tdafeat.Error, "too short"),
        (prices()[:0], {"gaps": "fill"}, tdafeat.Error, "too short"),
        (prices(), {"by": "pair"}, tdafeat.Error, "'pair'"),
        (pd.concat([prices(), prices(seed=1)]), {}, tdafeat.Error, "same times again"),
        (pd.Series(noise(60), ["2/1/2024"] * 60), {}, tdafeat.Error, "to_datetime"),
        (noise(60), {"stride": -1}, tdafeat.Error, "stride"),
        (noise(60), {"stride": 2**64 + 1}, tdafeat.Error, "stride"),
        (noise(60), {"dimension": 2.5}, TypeError, "dimension"),
        (noise(60), {"delays": [1.5]}, TypeError, "delays"),
        (noise(60), {"windows": [-3]}, tdafeat.Error, "windows"),
        (noise(60), {"metric": "cosine"}, tdafeat.Error, "euclidean, manhattan, chebyshev"),
        (noise(60), {"window": 5}, TypeError, "'window'"),
        (noise(3000), {"windows": 2000, "memory_limit": 1e6}, MemoryError, "limit"),
        (pd.DataFrame({"date": "1/2/24", "x": noise(60)}), {}, tdafeat.Error, "to_datetime"),
        (pd.DataFrame({"ticker": [1, 2] * 30, "x": noise(60)}), {}, tdafeat.Error, "by='ticker'"),
        (prices(), {"column": "price"}, tdafeat.Error, "'open', 'high'"),
        (pd.DataFrame({"x": noise(60), "note": "a"}), {}, tdafeat.Error, "'note'"),
    ],
)
def test_errors_name_their_cause(x, options, error, words):
    with pytest.raises(error, match=words):
        tdafeat.features(x, **GRID | options)


def test_errors_keep_their_status_across_processes():
    with pytest.raises(ValueError) as caught:
        tdafeat.features([1, 2, 3])
    assert pickle.loads(pickle.dumps(caught.value)).status == "too_short"


def test_prepare_keeps_the_kind_of_its_input():
    close = prices(50)["close"]
    expected = np.log(close).diff().dropna()
    pd.testing.assert_series_equal(tdafeat.prepare(close, "returns"), expected, check_freq=False)
    np.testing.assert_allclose(tdafeat.prepare(close.tolist(), "returns"), expected)
    assert tdafeat.prepare(noise(50, 2), "standardize", calibration=10).shape == (50, 2)


def test_embed():
    points = tdafeat.embed(range(8), dimension=2, delay=3, skip=2)
    assert points.tolist() == [[0, 3], [2, 5], [4, 7]]
