"""Features on a Dask cluster, with the bits of a single call."""

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

import dask
import dask.array
import numpy as np

from . import _features
from ._features import Gaps, Options
from ._native import Context, Error
from ._series import Column, Series

_RETURN_BASED = ("returns", "causal")


def _chunk(values: Any, labels: Any, options: Options, limits: tuple[int, int]) -> Any:
    """The rows of a run of prepared samples."""
    extractor = _features.new_extractor(Context(*limits), values.shape[1], options)
    rows, indices = _features.extract(extractor, values)
    return Series(values, labels).table(rows, indices, lambda: _features.column_names(extractor))


def features(
    x: Any,
    *,
    chunk_rows: int = 2000,
    column: Column = None,
    gaps: Gaps = None,
    threads: int = 1,
    memory_limit: int = 0,
    **options: Unpack[Options],
) -> Any:
    """`tdafeat.features` of one long series, as a lazy Dask array or, from pandas, DataFrame.

    The series is checked and prepared here, which is quick, and then cut into overlapping chunks of
    `chunk_rows` rows. So the workers need no history, whatever the preparation. `threads` and
    `memory_limit` are for each chunk.
    """
    if chunk_rows < 1:
        raise Error(f"chunk_rows must be at least 1, not {chunk_rows}")
    series, extractor = _features.set_up(Context(), x, column, gaps, options)
    n_rows, _ = extractor.check(series.values, len(series.values))
    values, indices = _features.apply_preparation(extractor, series.values)
    labels = None if series.labels is None else series.labels.take(indices.astype(np.intp))

    stride, span = options.get("stride") or 1, extractor.span()
    first = extractor.min_samples() - 1  # the prepared sample that ends the first row
    if _features.preparation_of(series, options) in _RETURN_BASED:
        first -= 1
    unprepared: Options = {**options, "prepare": "none"}
    chunks = []
    for row in range(0, n_rows, chunk_rows):
        count = min(chunk_rows, n_rows - row)
        start = first + row * stride - (span - 1)
        piece = slice(start, start + span + (count - 1) * stride)
        task = dask.delayed(_chunk, pure=True)(
            values[piece],
            None if labels is None else labels[piece],
            unprepared,
            (threads, memory_limit),
        )
        chunks.append((task, count))

    names = _features.column_names(extractor)
    if labels is None:
        return dask.array.concatenate(
            [dask.array.from_delayed(task, (count, len(names)), float) for task, count in chunks]
        )
    from dask import dataframe

    empty = series.table(np.empty((0, len(names))), indices[:0], lambda: names)
    return dataframe.from_delayed([task for task, _ in chunks], meta=empty)


def features_many(series: Mapping[Any, Any] | Iterable[Any], **options: Any) -> Any:
    """`tdafeat.features` of each series, as a list or dict of tasks for `dask.compute`.

    A series may itself be a task, so that a worker loads it. Each task uses one thread by default.
    A DataFrame counts as a dict of its columns.
    """
    task = dask.delayed(_features.features, pure=True)
    options = {"threads": 1, **options}
    if hasattr(series, "items"):
        return {key: task(x, **options) for key, x in series.items()}
    return [task(x, **options) for x in series]
