"""Finds the times of a pandas table, and orders and fills it by the rules of the command."""

import re
import sys
from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import Error, Floats

_TIME_NAMES = ("date", "datetime", "timestamp", "time", "opentime", "unix", "unixtime", "epoch")
_TIME_HINTS = ("t", "ts", "ds", "dt", "seconds", "elapsed")  # only if they keep to one direction
_DATE_LIKE = r"\d+[-/.]\w+[-/.]\d"
_TIME_LIKE = _DATE_LIKE + r"|\d{4}-\d\d$|\d\d?:\d\d"
_ZONE = r":\d\d.*(?:Z|[+-]\d\d(?::?\d\d)?)$"
_GAP = 1.5  # steps
_ROUND_THE_CLOCK = 0.95  # the share of its steps that such a series has
_FILL_ALLOWANCE, _FILL_FACTOR = 1_000_000, 20  # samples in all, and more for each that is there


def plain(name: Any) -> str:
    """A column's name, or its first level, without regard to case or punctuation."""
    return re.sub(r"[\W_]", "", str(name[0] if isinstance(name, tuple) else name)).lower()


def columns_named(frame: Any, *words: str) -> list[Hashable]:
    names = [(plain(name), name) for name in frame.columns]
    return [name for word in words for spelling, name in names if spelling == word]


def as_times(labels: Any) -> Any:
    """An index as instants, durations or numbers, if it holds times; otherwise None."""
    pandas, kind = sys.modules["pandas"], labels.inferred_type
    named = plain(labels.name) in _TIME_NAMES
    if labels.dtype.kind == "M":
        return pandas.DatetimeIndex(labels)
    if labels.dtype.kind == "m":
        return pandas.TimedeltaIndex(labels)
    if kind == "period":
        return labels.to_timestamp()
    if labels.dtype.kind in "iuf":
        steady = labels.is_monotonic_increasing or labels.is_monotonic_decreasing
        if not (named or (steady and plain(labels.name) in _TIME_HINTS)):
            return None
        if labels.dtype.kind == "f" or not 1678_00_00 < labels.min() <= labels.max() < 2262_00_00:
            return labels
    elif kind not in ("string", "date", "datetime", "time", "categorical"):
        return None

    text = labels.astype(str)
    if not (
        named or plain(labels.name) in _TIME_HINTS or text.dropna().str.match(_TIME_LIKE).all()
    ):
        return None
    try:
        if text.str.match(r"\d\d?:\d\d").all():
            return pandas.to_timedelta(text.str.replace(r"^(\d+:\d+)$", r"\1:00", regex=True))
        return pandas.to_datetime(text, format="ISO8601", utc=text.str.contains(_ZONE).all())
    except ValueError:
        if labels.dtype.kind in "iu":
            return labels
        if not (named or text.dropna().str.match(_DATE_LIKE).all()):
            return None
        what = "the index" if labels.name is None else repr(labels.name)
        raise Error(f"convert {what} with pandas.to_datetime, so that its order is known") from None


def _as_index(frame: Any, name: Hashable) -> Any:
    """The first column of that name."""
    return sys.modules["pandas"].Index(frame[[name]].iloc[:, 0], name=name)


def with_times(frame: Any, keep: list[Hashable]) -> tuple[Any, Any]:
    """The table without its columns of times, and the times; None if it has none.

    The columns to `keep` are values, whatever their names.
    """
    stamps = [name for name, dtype in frame.dtypes.items() if dtype.kind == "M"]
    found: dict[Hashable, Any] = {}  # by column, with None for the index
    doubts = []
    for name in [None, *stamps, *columns_named(frame, *_TIME_NAMES, *_TIME_HINTS)]:
        if name is not None and (name in keep or frame.shape[1] == 1):
            continue
        try:
            times = as_times(frame.index if name is None else _as_index(frame, name))
        except Error as error:
            doubts.append(error)
        else:
            found |= {} if times is None else {name: times}
    if doubts and all(times.dtype.kind == "m" for times in found.values()):
        raise doubts[0]
    if not found:
        return frame, None

    source = min(found, key=lambda name: found[name].dtype.kind != "M")  # the first with dates
    times = found[source]
    clocks = [clock for clock in found.values() if clock.dtype.kind == "m"]
    if times.dtype.kind == "M" and clocks and times.equals(times.normalize()):
        times, source = (times + clocks[0]).rename(times.name), "both"
    keeps_labels = source is None and frame.index.inferred_type != "string"
    if columns := [name for name in found if name is not None]:
        frame = frame.drop(columns=columns)
    return frame if keeps_labels else frame.set_axis(times), times


def seconds(times: Any) -> Floats:
    """From the first sample; or in the times' own unit, if they are numbers."""
    if times.dtype.kind in "mM":
        return np.asarray((times - times[0]).total_seconds(), np.float64)
    return np.asarray(times - times[0], np.float64)


def _is_clock_set_back(times: Any) -> bool:
    """Whether the times have no zone, and each step back is of about an hour, to a repeat.

    A time of day goes back at midnight instead.
    """
    if times.dtype.kind not in "mM" or getattr(times, "tz", None) is not None:
        return False
    back = -np.diff(seconds(times))
    an_hour = (back >= 1800) & (back <= 3600) & times.duplicated()[1:]
    midnight = (back > 12 * 3600) & (times.dtype.kind == "m" and np.ptp(seconds(times)) < 86400)
    return bool(np.all((an_hour | midnight)[back > 0]))


def oldest_first(times: Any, values: Floats) -> NDArray[np.intp]:
    """The places of the samples in the order of time, leaving out copies of them."""
    if times.hasnans:
        raise Error(f"the sample at index {times.isna().argmax()} has no time")
    order = np.arange(len(times))
    if times.is_monotonic_increasing and times.is_unique:
        return order
    if np.sum(times[1:] < times[:-1]) > np.sum(times[1:] > times[:-1]):
        order = order[::-1]

    bits = values.view(np.uint64)  # so that a missing value equals its copy
    by_time = order[times[order].argsort(kind="stable")]
    repeats = np.flatnonzero(times[by_time[1:]] == times[by_time[:-1]]) + 1
    later, earlier = by_time[repeats], by_time[repeats - 1]
    if 2 * len(repeats) <= len(times) and np.array_equal(bits[later], bits[earlier]):
        return np.delete(by_time, repeats)
    if _is_clock_set_back(times[order]):
        return order
    if 10 * np.sum(abs(later - earlier) > 1) > len(times):
        raise Error("the table goes over the same times again with other values: split it with by=")
    return by_time


def filled(times: Any, only_round_the_clock: bool) -> tuple[Any, NDArray[np.intp]] | None:
    """The times with each absent step added, and where the given ones are; None if none is."""
    between = np.diff(seconds(times)) if len(times) else np.empty(0)
    forward = np.flatnonzero(between > 0)
    if not len(forward):
        return None
    usual = forward[np.argsort(between[forward])[(len(forward) - 1) // 2]]
    steps = np.where(between > _GAP * between[usual], np.floor(between / between[usual] + 0.5), 1)
    total = int(steps.sum()) + 1
    if total == len(times) or (only_round_the_clock and len(times) < _ROUND_THE_CLOCK * total):
        return None
    if total - len(times) > _FILL_ALLOWANCE + _FILL_FACTOR * len(times):
        raise Error(f"filling would make {total} samples of {len(times)}; is a time wrong?")

    counts = np.append(steps, 1).astype(np.intp)
    places = np.cumsum(counts) - counts
    ahead = np.arange(total) - places.repeat(counts)
    return times.repeat(counts) + ahead * (times[usual + 1] - times[usual]), places
