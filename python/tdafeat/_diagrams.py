"""Persistence diagrams."""

import ctypes
import math
import warnings
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._abi import CONSTANTS
from ._features import Metric, embed
from ._native import (
    Context,
    Error,
    Floats,
    Handle,
    Kit,
    address_of,
    floats,
    function,
    matrix,
    sizes,
    vector,
)

Bars = Sequence[ArrayLike] | ArrayLike

# Called without conversions, which would take longer than a small diagram does.
_count_bars = function("python_count_bars").raw
_copy_bars = function("python_copy_bars").raw
_set_bars = function("diagram_set_bars").raw
_rips_points = function("rips_points").raw
_Totals = ctypes.c_size_t * (CONSTANTS["MAX_HOMOLOGY"] + 1)


class Diagram(list[Floats]):
    """For each homology dimension, an array of (birth, death) rows. Death may be infinite."""

    #: For each dimension of a Rips diagram, the points of each bar's birth edge and then of its
    #: death edge; -1 if it has none.
    edges: Sequence[NDArray[np.intp]] = ()
    #: With landmarks, a bound on the bottleneck distance from the exact diagram.
    error_bound = 0.0


def read_diagram(handle: Handle) -> Diagram:
    totals = _Totals()
    ends = totals[: _count_bars(handle.pointer, totals)]
    bars, edges = np.empty((ends[-1], 2)), np.empty((ends[-1], 4), np.intp)
    _copy_bars(handle.pointer, address_of(bars), address_of(edges))
    result, parts, start = Diagram(), [], 0
    for end in ends:
        result.append(bars[start:end])
        parts.append(edges[start:end])
        start = end
    result.edges = parts
    return result


def dimensions_of(bars: Any, homology: int) -> dict[int, Floats]:
    """The bars of a diagram by dimension. Bare (birth, death) rows count as those of `homology`."""
    bare = len(bars) == 0 or getattr(bars, "ndim", 0) == 2
    bare = bare or (np.ndim(bars[0]) == 1 and len(bars[0]) > 0)
    given = {homology: bars} if bare else dict(enumerate(bars))
    arrays = {dimension: floats(pairs) for dimension, pairs in given.items()}
    for array in arrays.values():
        if array.size and array.shape[1:] != (2,):
            raise Error(f"bars must be (birth, death) rows, not of shape {array.shape}")
    return {dimension: array.reshape(-1, 2) for dimension, array in arrays.items()}


def bars_in(bars: Bars, homology: int) -> Floats:
    """The (birth, death) rows of one dimension."""
    rows = bars[homology] if type(bars) is Diagram and 0 <= homology < len(bars) else bars
    if type(rows) is np.ndarray and rows.shape[1:] == (2,):
        return floats(rows)  # the usual cases, in a fraction of the time
    dimensions = dimensions_of(bars, homology)
    if homology not in dimensions:
        raise Error(f"the diagram has no H{homology}; it was computed up to H{len(dimensions) - 1}")
    return dimensions[homology]


def put_bars(handle: Handle, bars: Bars, homology: int) -> Handle:
    """Gives a handle one dimension of a diagram."""
    rows = bars_in(bars, homology)
    if status := _set_bars(handle.pointer, homology, address_of(rows), len(rows)):
        handle.context.check(status)
    return handle


def new_diagram(context: Context, homology: int) -> Handle:
    """An empty diagram for `put_bars`, if `homology` is a dimension."""
    handle = context.new("diagram")
    handle.set_bars(homology, None, 0)
    return handle


def _points(rips: Handle, x: Any, result: Handle) -> None:
    points = matrix(x, "points")
    count, width = points.shape
    if status := _rips_points(rips.pointer, address_of(points), count, width, result.pointer):
        rips.context.check(status)


def _looks_like_distances(x: Any) -> bool:
    shape: Any = np.shape(x) if isinstance(x, list) else getattr(x, "shape", ())
    if len(shape) != 2 or shape[0] != shape[1] or shape[0] < 2:
        return False
    square = floats(x)
    return not square.diagonal().any() and square.min() >= 0 and np.allclose(square, square.T)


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


class _Rips(Kit):
    def __init__(self, threads: int, memory_limit: int, *options: Any) -> None:
        names = ("max_homology", "metric", "threshold", "field", "noise_floor", "landmarks")
        self.context = Context(threads, memory_limit)
        self.rips = self.context.new("rips").set(**dict(zip(names, options, strict=True)))
        self.diagram = self.context.new("diagram")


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
    if format is None:
        format = "sparse" if hasattr(x, "tocoo") else "points"
        if format == "points" and _looks_like_distances(x):
            warnings.warn(
                'each row is taken as a point; pass "distances" or "points"', stacklevel=2
            )
    compute = _FORMATS.get(format)
    if compute is None:
        raise Error(f"format must be one of {', '.join(_FORMATS)}, series; not {format!r}")

    options = (max_homology, metric, threshold, field, noise_floor, landmarks)
    with _Rips.lend(threads, memory_limit, *options) as kit:
        compute(kit.rips, x, kit.diagram)
        result = read_diagram(kit.diagram)
        if landmarks:
            result.error_bound = kit.rips.error_bound()
    return result


class _Sublevel(Kit):
    def __init__(self, noise_floor: float | None) -> None:
        self.context = Context()
        self.compute = self.context.new("sublevel").set(noise_floor=noise_floor).series
        self.diagram = self.context.new("diagram")


def sublevel_diagram(x: ArrayLike, *, noise_floor: float | None = None) -> Diagram:
    """The H0 diagram of the series' valleys, with no embedding. Negate it for the peaks."""
    series = vector(x, "the series")
    with _Sublevel.lend(noise_floor) as kit:
        kit.compute(series, len(series), kit.diagram)
        return read_diagram(kit.diagram)
