"""Rows of topological features from a whole series."""

import ctypes
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._abi import CONSTANTS
from ._native import Context, Floats, Handle, Kit, Progress, copy_of, floats
from ._series import Column, Series, for_each_group, read_series, samples_of, with_gaps

Metric = Literal["euclidean", "manhattan", "chebyshev"]
Gaps = Literal["keep", "fill"] | None


class Options(TypedDict, total=False):
    """The options of an extraction, as `features` describes them."""

    delays: int | Sequence[int]
    windows: int | Sequence[int]
    dimension: int
    max_homology: int
    metric: Metric
    stride: int
    descriptors: str | Sequence[str]
    filtration: Literal["rips", "sublevel", "both"]
    threshold: float | None
    field: int
    noise_floor: float | None
    prepare: Literal["none", "returns", "standardize", "causal", "paper"] | None
    calibration: int
    freeze_caps: bool
    missing: Literal["error", "carry", "drop"] | None


def descriptor_list(descriptors: str | Sequence[str]) -> str:
    return descriptors if isinstance(descriptors, str) else ",".join(descriptors)


def new_extractor(context: Context, channels: int, options: Any) -> Handle:
    settings = dict(options)
    settings["frozen_caps"] = settings.pop("freeze_caps", None)
    if settings.get("descriptors") is not None:
        settings["descriptors"] = descriptor_list(settings["descriptors"])
    return context.new("extractor").set(channels=channels, **settings)


def column_names(extractor: Handle) -> list[str]:
    name = ctypes.create_string_buffer(CONSTANTS["COLUMN_NAME_SIZE"])
    write_name = extractor.column_name
    names = []
    for column in range(extractor.columns()):
        write_name(column, name, len(name))
        names.append(name.value.decode())
    return names


def fill_rows(run: Any, values: Floats, capacity: int, columns: int) -> tuple[Floats, NDArray[Any]]:
    """The rows and their indices, from tdafeat_extractor_run() or a function like it."""
    rows = np.empty((capacity, columns))
    indices = np.empty(capacity, np.uintp)
    count = run(values, len(values), rows, indices, capacity)
    return rows[:count], indices[:count]


def extract(extractor: Handle, values: Floats) -> tuple[Floats, NDArray[Any]]:
    return fill_rows(extractor.run, values, extractor.max_rows(len(values)), extractor.columns())


def apply_preparation(extractor: Handle, values: Floats) -> tuple[Floats, NDArray[Any]]:
    """The prepared samples, and where each is in `values`."""
    prepared = np.empty_like(values)
    indices = np.empty(len(values), np.uintp)
    count, _ = extractor.prepare(values, len(values), prepared, indices)
    return prepared[:count], indices[:count]


def _whole_series_signal(context: Context, series: Series) -> Series:
    """The paper's working signal at the series' own indices; it is missing before it starts."""
    preprocessor = context.new("preprocessor")
    signal = np.full_like(series.values, np.nan)
    end = len(signal)
    for channel, prices in enumerate(series.values.T):
        preprocessor.run(series.knots, floats(prices), len(prices))
        first, length = preprocessor.first_index(), preprocessor.length()
        signal[first : first + length, channel] = copy_of(preprocessor.signal(), (length,))
        end = min(end, first + length)
    return replace(series, values=signal[:end])


def preparation_of(series: Series, options: Any) -> str:
    return str(options.get("prepare") or ("causal" if series.prices else "none")).lower()


def set_up(
    context: Context, x: Any, column: Column, gaps: Gaps, options: Any
) -> tuple[Series, Handle]:
    """Reads a series, and makes the extractor that has the rest of its preparation to do."""
    series = read_series(x, column)
    preparation = preparation_of(series, options)
    series = with_gaps(series, gaps, preparation)
    if preparation == "paper":
        series, preparation = _whole_series_signal(context, series), "none"
    options = options | {"prepare": preparation}
    return series, new_extractor(context, series.values.shape[1], options)


def features(
    x: Any,
    *,
    column: Column = None,
    by: Hashable = None,
    gaps: Gaps = None,
    threads: int = 0,
    memory_limit: int = 0,
    progress: Progress = False,
    **options: Unpack[Options],
) -> Any:
    """Topological features of a series: one row for each sample at which every window is full.

    An array or list gives an array. A pandas Series or DataFrame gives a DataFrame with named
    columns, indexed by each row's last sample. Several columns are a multivariate series, but a
    DataFrame with a `close` or `price` column is a table of prices, and gives its features.

    Args:
        column: the column of a DataFrame to use, or a list of them.
        by: the column or index level that tells the series of a table apart.
        gaps: "fill" makes absent time steps missing samples.
        threads: 0 for every core. It never changes a result.
        memory_limit: in bytes; 0 for half of the machine's memory.
        progress: True for a bar on standard error, or a function of (done, total).
        delays: in samples; (72, 168) by default.
        windows: in points; (336, 504, 720, 1080).
        dimension: of the embedding; 3.
        max_homology: 2.
        metric: "euclidean", "manhattan" or "chebyshev".
        stride: keep the first row and every `stride`-th after it; 1.
        descriptors: "entropy,amplitude,count"; see `available_descriptors`.
        filtration: "rips", "sublevel" or "both".
        threshold: the longest edge; none.
        field: a prime; 2.
        noise_floor: the lifetime that a bar must exceed; by default, that of rounding errors.
        prepare: "causal" for a table of prices and otherwise "none"; "returns", "standardize", or
            "paper", which sees the whole series.
        calibration: the samples behind "causal" and "standardize"; 1416.
        freeze_caps: keep the causal caps of the first calibration.
        missing: "carry" for returns and causal and otherwise "error"; or "drop".
    """
    context = Context(threads, memory_limit, progress)

    def compute(one: Any) -> Any:
        series, extractor = set_up(context, one, column, gaps, options)
        return series.table(*extract(extractor, series.values), partial(column_names, extractor))

    return compute(x) if by is None else for_each_group(x, by, compute)


def feature_names(*, channels: int = 1, **options: Unpack[Options]) -> list[str]:
    """The names of the columns that `features` gives with these options."""
    return column_names(new_extractor(Context(), channels, options | {"prepare": None}))


def prepare(
    x: Any,
    method: Literal["none", "returns", "standardize", "causal", "paper"] | None = None,
    *,
    column: Column = None,
    gaps: Gaps = None,
    calibration: int | None = None,
    freeze_caps: bool = False,
    missing: Literal["error", "carry", "drop"] | None = None,
) -> Any:
    """The signal that `features` embeds with `prepare=method`, in the shape and kind of `x`."""
    options = {
        "prepare": method,
        "calibration": calibration,
        "freeze_caps": freeze_caps,
        "missing": missing,
    }
    series, extractor = set_up(Context(), x, column, gaps, options)
    signal = series.table(*apply_preparation(extractor, series.values), lambda: series.names)
    if series.labels is None:
        return signal[:, 0] if np.ndim(x) == 1 else signal
    return signal.squeeze(axis="columns")


class _Embedding(Kit):
    def __init__(self, dimension: int, delay: int, skip: int, channels: int) -> None:
        self.context = Context()
        embedding = self.context.new("embedding")
        self.apply = embedding.set(
            dimension=dimension, delay=delay, skip=skip, channels=channels
        ).apply


def embed(x: ArrayLike, *, dimension: int = 3, delay: int = 1, skip: int = 1) -> Floats:
    """The delay embedding: point i has the samples i * skip + k * delay, channel after channel."""
    values = samples_of(x)
    length, channels = values.shape
    with _Embedding.lend(dimension, delay, skip, channels) as kit:
        points = np.empty((kit.apply(values, length, None, 0), channels * dimension))
        kit.apply(values, length, points, points.size)
    return points
