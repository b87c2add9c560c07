"""Persistence diagrams."""

import math
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._features import Metric, embed
from ._native import Context, Error, Floats, Handle, copy_of, floats, matrix, sizes, vector

Bars = Sequence[ArrayLike] | ArrayLike


class Diagram(list[Floats]):
    """For each homology dimension, an array of (birth, death) rows. Death may be infinite."""

    #: For each dimension of a Rips diagram, the points of each bar's birth edge and then of its
    #: death edge; -1 if it has none.
    edges: Sequence[NDArray[np.intp]] = ()
    #: With landmarks, a bound on the bottleneck distance from the exact diagram.
    error_bound = 0.0


def read_diagram(handle: Handle) -> Diagram:
    result = Diagram()
    edges = []
    for homology in range(handle.dimensions()):
        count = handle.count(homology)
        result.append(copy_of(handle.bars(homology), (count, 2)))
        edges.append(copy_of(handle.edges(homology), (count, 4), np.intp, absent=-1))
    result.edges = edges
    return result


def dimensions_of(bars: Any, homology: int) -> dict[int, Floats]:
    """The bars of a diagram by dimension. Bare (birth, death) rows count as those of `homology`."""
    bare = len(bars) == 0 or (np.ndim(bars[0]) == 1 and len(bars[0]) > 0)
    given = {homology: bars} if bare else dict(enumerate(bars))
    arrays = {dimension: floats(pairs) for dimension, pairs in given.items()}
    for array in arrays.values():
        if array.size and array.shape[1:] != (2,):
            raise Error(f"bars must be (birth, death) rows, not of shape {array.shape}")
    return {dimension: array.reshape(-1, 2) for dimension, array in arrays.items()}


def bars_in(bars: Bars, homology: int) -> Floats:
    """The (birth, death) rows of one dimension."""
    if type(bars) is np.ndarray and bars.ndim == 2 and bars.shape[1] == 2 and bars.dtype == float:
        return bars  # the usual case, in a fraction of the time
    dimensions = dimensions_of(bars, homology)
    if homology not in dimensions:
        raise Error(f"the diagram has no H{homology}; it was computed up to H{len(dimensions) - 1}")
    return dimensions[homology]


def new_diagram(context: Context, bars: Bars, homology: int) -> Handle:
    """A handle that holds one dimension of a diagram."""
    rows = floats(bars_in(bars, homology))
    handle = context.new("diagram")
    handle.set_bars(homology, rows, len(rows))
    return handle


def _points(rips: Handle, x: Any, result: Handle) -> None:
    points = matrix(x, "points")
    rips.points(points, *points.shape, result)


def _distances(rips: Handle, x: Any, result: Handle) -> None:
    distances = floats(x)
    if distances.ndim != 2 or len(distances) != distances.shape[1]:
        raise Error(f"a distance matrix must be square, not of shape {distances.shape}")
    rips.matrix(distances, len(distances), result)


def _lower(rips: Handle, x: Any, result: Handle) -> None:
    lower = vector(x, "a lower triangle")
    n_points = (1 + math.isqrt(1 + 8 * len(lower))) // 2
    if math.comb(n_points, 2) != len(lower):
        raise Error(f"{len(lower)} distances do not make a triangle")
    rips.lower(lower, n_points, result)


def _sparse(rips: Handle, x: Any, result: Handle) -> None:
    if hasattr(x, "tocoo"):
        graph = x.tocoo()
        columns, n_points = (graph.row, graph.col, graph.data), max(graph.shape)
    else:
        edges = matrix(x, "edges")
        if edges.shape[1] != 3:
            raise Error(f"edges must be (from, to, length) rows, not of shape {edges.shape}")
        columns, n_points = tuple(edges.T), None
    starts, ends = (sizes(column, "the ends of edges") for column in columns[:2])
    if n_points is None:
        n_points = int(max(starts.max(initial=0), ends.max(initial=0))) + 1
    rips.sparse(starts, ends, floats(columns[2]), len(starts), n_points, result)


_FORMATS = {"points": _points, "distances": _distances, "lower": _lower, "sparse": _sparse}


def diagram(
    x: Any,
    format: Literal["points", "distances", "lower", "sparse", "series"] | None = None,
    *,
    max_homology: int = 1,
    metric: Metric | None = None,
    threshold: float | None = None,
    field: int | None = None,
    noise_floor: float | None = None,
    landmarks: int | None = None,
    threads: int = 0,
    memory_limit: int = 0,
    **embedding: int,
) -> Diagram:
    """The exact Vietoris-Rips diagram, with the edge length as its scale.

    `format` says what `x` is:
        points: a row for each point. The default, except for a SciPy sparse matrix.
        distances: a square matrix.
        lower: the entries below its diagonal, row by row.
        sparse: a SciPy sparse matrix, or (from, to, length) rows.
        series: samples, embedded with the `dimension`, `delay` and `skip` of `embed`.
    `field` is a prime, 2 by default. `landmarks` approximates, with that many points.
    """
    if format == "series":
        x, format = embed(x, **embedding), "points"
    elif embedding:
        raise TypeError(f"unexpected option {next(iter(embedding))!r} for anything but a series")
    compute = _FORMATS.get(format or ("sparse" if hasattr(x, "tocoo") else "points"))
    if compute is None:
        raise Error(f"format must be one of {', '.join(_FORMATS)}, series; not {format!r}")

    context = Context(threads, memory_limit)
    rips = context.new("rips").set(
        max_homology=max_homology,
        metric=metric,
        threshold=threshold,
        field=field,
        noise_floor=noise_floor,
        landmarks=landmarks,
    )
    handle = context.new("diagram")
    compute(rips, x, handle)
    result = read_diagram(handle)
    result.error_bound = rips.error_bound()
    return result


def sublevel_diagram(x: ArrayLike, *, noise_floor: float | None = None) -> Diagram:
    """The H0 diagram of the series' valleys, with no embedding. Negate it for the peaks."""
    series = vector(x, "the series")
    context = Context()
    handle = context.new("diagram")
    context.new("sublevel").set(noise_floor=noise_floor).series(series, len(series), handle)
    return read_diagram(handle)
