"""Takes a series from an array or from pandas, and gives results back in the same kind."""

import sys
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import Error, Floats, floats, matrix

Column = Hashable | list[Hashable]

BAR_COLUMNS = ("open", "high", "low", "close")
_PRICE_COLUMNS = {*BAR_COLUMNS, "adj close"}
_TIME_COLUMNS = {"time", "date", "datetime", "timestamp"}
_SERIES_COLUMNS = {"symbol", "ticker"}
_ROUND_THE_CLOCK = 0.95  # the share of its steps that such a series has
_MOST_STEPS_PER_SAMPLE = 1000


@dataclass(frozen=True)
class Series:
    values: Floats  # samples by channels, oldest first
    labels: Any = None  # the pandas index of the samples
    names: Sequence[Any] = ()  # of the channels, if there are labels
    prices: bool = False  # whether every channel is a price of a table of prices

    @property
    def times(self) -> Any:
        """The labels, if they are times."""
        return self.labels if self.labels is not None and _are_times(self.labels) else None

    @property
    def knots(self) -> Floats | None:
        """Seconds from the first sample, if the times are there and always ascend."""
        times = self.times
        if times is None or times.empty or not (times.is_unique and times.is_monotonic_increasing):
            return None
        return floats((times - times[0]).total_seconds())

    def table(self, rows: Floats, indices: NDArray[Any], names: Callable[[], Sequence[str]]) -> Any:
        """`rows`, which belong to the samples at `indices`; labelled if the series was."""
        if self.labels is None:
            return rows
        index = self.labels.take(indices.astype(np.intp))
        return sys.modules["pandas"].DataFrame(rows, index=index, columns=names(), copy=False)


def is_pandas(x: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(x, pandas.Series | pandas.DataFrame)


def _are_times(labels: Any) -> bool:
    return bool(labels.dtype.kind == "M")


def _is_timed(frame: Any) -> bool:
    return _are_times(frame.index) or _plain(frame.index.name) in _TIME_COLUMNS


def _plain(name: Any) -> str:
    """A column's name, or its first level, without regard to case."""
    return str(name[0] if isinstance(name, tuple) else name).strip().lower()


def columns_named(frame: Any, *words: str) -> list[Hashable]:
    return [name for word in words for name in frame.columns if _plain(name) == word]


def _indexed_by_time(frame: Any) -> Any:
    """Moves a column of times to the index, unless that has them, and reads times that are text."""
    if not _is_timed(frame):
        stamps = [name for name, dtype in frame.dtypes.items() if dtype.kind == "M"]
        stamps = stamps or columns_named(frame, *_TIME_COLUMNS)
        if len(stamps) != 1:
            return frame
        frame = frame.set_index(stamps[0])
    if frame.index.inferred_type != "string":
        return frame
    try:
        return frame.set_axis(sys.modules["pandas"].to_datetime(frame.index, format="ISO8601"))
    except ValueError:
        name = frame.index.name
        raise Error(
            f"convert {name!r} with pandas.to_datetime, so that its order is known"
        ) from None


def _refuse_interleaved(frame: Any) -> None:
    shares_times = _is_timed(frame) and not frame.index.is_unique
    for name, values in frame.items():
        named = _plain(name) in _SERIES_COLUMNS and values.nunique() > 1
        labels = shares_times and values.dtype.kind == "O"
        if named or (labels and values.groupby(level=0).nunique().max() > 1):
            raise Error(f"the table holds several series: pass by={name!r}, or drop that column")


def _is_clock_set_back(times: Any) -> bool:
    """Whether the times have no zone, and each step back is of about an hour, to a repeat."""
    if not _are_times(times) or times.tz is not None:
        return False
    minutes_back = -np.diff(times.to_numpy()) / np.timedelta64(1, "m")
    back = minutes_back > 0
    an_hour = (minutes_back >= 30) & (minutes_back <= 60)
    return bool(np.all((an_hour & times.duplicated()[1:])[back]))


def _oldest_first(frame: Any) -> Any:
    """Orders the samples, and drops copies of them, as the command does."""
    if not _is_timed(frame):
        return frame
    if frame.index.hasnans:
        raise Error("a sample has no time")
    times = frame.index
    if np.sum(times[1:] < times[:-1]) > np.sum(times[1:] > times[:-1]):
        frame = frame.iloc[::-1]
    repeats = frame.index.duplicated()
    if repeats.any() and np.array_equal(repeats, frame.reset_index().duplicated()):
        frame = frame[~repeats]
    if frame.index.is_monotonic_increasing or _is_clock_set_back(frame.index):
        return frame
    return frame.sort_index(kind="stable")


def _chosen(frame: Any, column: Column) -> Any:
    if column is None:
        closes = columns_named(frame, "close")
        if len(closes) > 1:
            raise Error(f"choose among {closes} with column=")
        return frame[closes] if closes else frame
    names = column if isinstance(column, list) else [column]
    if absent := [name for name in names if name not in frame.columns]:
        raise Error(f"there is no column {absent[0]!r}; there are {list(frame.columns)}")
    return frame[names]


def read_series(x: Any, column: Column = None) -> Series:
    if not is_pandas(x) or x.ndim == 1:
        if column is not None:
            raise Error("column= needs a DataFrame")
        if not is_pandas(x):
            return Series(matrix(x, "the series"))
    if x.index.nlevels > 1:
        raise Error(f"the index has levels {x.index.names}; name the series' one with by=")
    frame = _indexed_by_time(x.to_frame("value") if x.ndim == 1 else x)
    _refuse_interleaved(frame)
    chosen = _oldest_first(_chosen(frame, column))
    for name, dtype in chosen.dtypes.items():
        if dtype.kind not in "biuf":
            raise Error(f"{name!r} holds {dtype}, not numbers; convert it, or choose with column=")
    prices = bool(columns_named(frame, "close")) and _PRICE_COLUMNS.issuperset(map(_plain, chosen))
    values = matrix(chosen.to_numpy(np.float64, na_value=np.nan), "the series")
    return Series(values, chosen.index, list(chosen) if x.ndim > 1 else [x.name], prices)


def with_gaps(series: Series, gaps: str | None, prepare: str) -> Series:
    """Makes a missing sample of each absent time step, if `gaps` or its default says so."""
    if gaps not in (None, "keep", "fill"):
        raise Error(f"gaps must be one of keep, fill; not {gaps!r}")
    times = series.times
    if gaps == "keep" or (gaps is None and prepare != "paper"):
        return series
    if times is None or not times.is_unique or len(times) < 2:
        if gaps == "fill":
            raise Error("filling gaps needs a pandas object with distinct times")
        return series

    step = times.to_series().diff().mode().iloc[0]
    steps = (times[-1] - times[0]) // step + 1
    if gaps is None and len(times) < _ROUND_THE_CLOCK * steps:
        return series
    if steps > _MOST_STEPS_PER_SAMPLE * len(times):
        raise Error(f"filling would make {steps} samples of {len(times)}; is a time wrong?")
    grid = sys.modules["pandas"].date_range(times[0], times[-1], freq=step, name=times.name)
    labels = times.union(grid)
    values = np.full((len(labels), series.values.shape[1]), np.nan)
    values[labels.get_indexer(times)] = series.values
    return replace(series, values=values, labels=labels)


def for_each_group(x: Any, by: Hashable, compute: Callable[[Any], Any]) -> Any:
    """Computes each series of a table, and joins the results under their keys."""
    if not is_pandas(x):
        raise Error("by= needs a pandas object")
    if by not in x.index.names:
        x = x.set_index(by, append=True)
    results = {}
    for key, group in x.groupby(level=by, sort=False, dropna=False, observed=True):
        try:
            results[key] = compute(group.droplevel(by))
        except Error as error:
            error.add_note(f"in the series with {by} = {key!r}")
            raise
    return sys.modules["pandas"].concat(results, names=[by])
