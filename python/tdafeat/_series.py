"""Takes a series from an array or from pandas, and gives results back in the same kind."""

import sys
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import Error, Floats, matrix
from ._times import columns_named, filled, oldest_first, plain, seconds, with_times

Column = Hashable | list[Hashable]

BAR_COLUMNS = ("open", "high", "low", "close")
_CLOSES = (
    "close",
    "closeprice",
    "closelast",
    "last",
    "lastprice",
    "settle",
    "adjclose",
    "adjustedclose",
    "price",
)
_PRICE_COLUMNS = {*BAR_COLUMNS, *_CLOSES, "bid", "ask", "mid", "vwap"}
_SERIES_COLUMNS = {"symbol", "ticker", "pair", "asset", "instrument", "sensorid", "deviceid"}
_NUMBERS = ("floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty")
_ROW_NUMBERS = ("unnamed0", "index")


@dataclass(frozen=True)
class Series:
    values: Floats  # samples by channels, oldest first
    labels: Any = None  # the pandas index of the samples
    names: Sequence[Any] = ()  # of the channels, if there are labels
    prices: bool = False  # whether every channel is a price of a table of prices
    times: Any = None  # of the samples: instants, durations or numbers

    @property
    def knots(self) -> Floats | None:
        """Seconds from the first sample, if the times are there and always ascend."""
        times = self.times
        if times is None or times.empty or not (times.is_unique and times.is_monotonic_increasing):
            return None
        return seconds(times)

    def table(self, rows: Floats, indices: NDArray[Any], names: Callable[[], Sequence[str]]) -> Any:
        """`rows`, which belong to the samples at `indices`; labelled if the series was."""
        if self.labels is None:
            return rows
        index = self.labels.take(indices.astype(np.intp))
        return sys.modules["pandas"].DataFrame(rows, index=index, columns=names(), copy=False)


def is_pandas(x: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(x, pandas.Series | pandas.DataFrame)


def _in_memory(x: Any) -> Any:
    """Another library's table as a pandas one: an array of it would have no names or times."""
    if hasattr(x, "__dask_graph__"):
        return x.compute()
    return x.to_pandas() if hasattr(x, "columns") and hasattr(x, "to_pandas") else x


def _refuse_interleaved(frame: Any, times: Any) -> None:
    shares_times = times is not None and not times.is_unique
    for name, values in frame.items():
        named = plain(name) in _SERIES_COLUMNS and values.dtype.kind != "f" and values.nunique() > 1
        labels = shares_times and values.dtype.kind in "OU"
        if named or (labels and values.groupby(times).nunique().mean() > 1.5):
            raise Error(f"the table holds several series: pass by={name!r}, or drop that column")


def closes_of(frame: Any) -> list[Hashable]:
    """The columns with the best claim to be a table's prices."""
    found = columns_named(frame, *_CLOSES)
    return [name for name in found if plain(name) == plain(found[0])]


def _chosen(frame: Any, column: Column) -> Any:
    if column is None:
        closes = closes_of(frame)
        if len(closes) > 1:
            raise Error(f"choose among {closes} with column=")
        if closes:
            return frame[closes] if frame.shape[1] > 1 else frame
        counters = columns_named(frame, *_ROW_NUMBERS)[: frame.shape[1] - 1]
        return frame.drop(columns=counters) if counters else frame
    names = []
    for name in column if isinstance(column, list) else [column]:
        alike = [name] if name in frame.columns else columns_named(frame, plain(name))
        if len(alike) != 1 or (isinstance(name, tuple) and name not in frame.columns):
            raise Error(f"there is no column {name!r}; there are {list(frame.columns)}")
        names += alike
    return frame[names]


def read_series(x: Any, column: Column = None) -> Series:
    x = x if type(x) is np.ndarray else _in_memory(x)
    if not is_pandas(x) or x.ndim == 1:
        if column is not None:
            raise Error("column= needs a DataFrame")
        if not is_pandas(x):
            return Series(matrix(x, "the series"))
    if x.index.nlevels > 1:
        raise Error(f"the index has levels {x.index.names}; name the series' one with by=")
    whole = x.to_frame("value") if x.ndim == 1 else x
    frame, times = with_times(whole, keep=column if isinstance(column, list) else [column])
    _refuse_interleaved(frame, times)
    chosen = _chosen(frame, column)
    for name, values in chosen.items():
        if (
            values.dtype.kind not in "biuf"
            and sys.modules["pandas"].api.types.infer_dtype(values) not in _NUMBERS
        ):
            what = "the series" if x.ndim == 1 else repr(name)
            raise Error(
                f"{what} holds {values.dtype}, not numbers; convert it, or choose with column="
            )
    prices = bool(closes_of(frame)) and _PRICE_COLUMNS.issuperset(map(plain, chosen))
    values, labels = (
        matrix(chosen.to_numpy(np.float64, na_value=np.nan), "the series"),
        chosen.index,
    )
    if times is not None:
        order = oldest_first(times, values)
        if not np.array_equal(order, np.arange(len(times))):
            values, labels, times = values[order], labels[order], times[order]
    return Series(values, labels, list(chosen) if x.ndim > 1 else [x.name], prices, times)


def samples_of(x: Any) -> Floats:
    """The values of a series, oldest first, as `features` reads them."""
    return read_series(x).values


def with_gaps(series: Series, gaps: str | None, prepare: str) -> Series:
    """Makes a missing sample of each absent time step, if `gaps` or its default says so."""
    if gaps not in (None, "keep", "fill"):
        raise Error(f"gaps must be one of keep, fill; not {gaps!r}")
    if gaps == "fill" and series.times is None:
        raise Error("filling gaps needs a pandas object with times")
    if gaps == "keep" or (gaps is None and prepare != "paper") or series.times is None:
        return series
    if (grid := filled(series.times, only_round_the_clock=gaps is None)) is None:
        return series
    times, places = grid
    values = np.full((len(times), series.values.shape[1]), np.nan)
    values[places] = series.values
    return replace(series, values=values, labels=times, times=times)


def for_each_group(x: Any, by: Hashable, compute: Callable[[Any], Any]) -> Any:
    """Computes each series of a table, and joins the results under their keys."""
    x = _in_memory(x)
    if not is_pandas(x):
        raise Error("by= needs a pandas object")
    if x.empty:
        raise Error("the table is empty")
    if by not in x.index.names:
        if by not in getattr(x, "columns", ()):
            raise Error(f"there is no column or index level {by!r} for by=")
        x = x.set_index(by, append=True)
    results = {}
    for key, group in x.groupby(level=by, sort=False, dropna=False, observed=True):
        try:
            results[key] = compute(
                group.droplevel(by) if group.index.nlevels > 1 else group.reset_index(drop=True)
            )
        except Error as error:
            error.add_note(f"in the series with {by} = {key!r}")
            raise
    return sys.modules["pandas"].concat(results, names=[by])
