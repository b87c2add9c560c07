"""From diagrams to numbers: descriptors, vectorisations and distances."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import count, takewhile
from typing import Any, Literal

import numpy as np

from ._diagrams import Bars, bars_in, new_diagram
from ._features import descriptor_list
from ._native import Context, Floats, Handle, call, copy_of, floats

DistanceKind = Literal["bottleneck", "wasserstein", "sliced"]
VectorKind = Literal["betti", "landscape", "silhouette", "image"]


def available_descriptors() -> dict[str, str]:
    """How each descriptor is written, and what it measures."""
    usages = takewhile(bool, (call("descriptor_usage", index) for index in count()))
    return {usage: call("descriptor_summary", index) for index, usage in enumerate(usages)}


def describe(
    diagram: Bars,
    descriptors: str | Sequence[str] = "entropy,amplitude,count",
    *,
    homology: int = 1,
    threshold: float | None = None,
) -> dict[str, float]:
    """Named numbers for one dimension of a diagram, or for bare (birth, death) rows.

    `threshold` is the one that the diagram was computed with; bars still alive end there.
    """
    context = Context()
    handle = context.new("descriptors", descriptor_list(descriptors)).set(threshold=threshold)
    values = np.empty(handle.columns())
    handle.apply(new_diagram(context, diagram, homology), None, homology, values, len(values))
    return {handle.column_name(column): value for column, value in enumerate(values.tolist())}


def distance(
    first: Bars,
    second: Bars,
    kind: DistanceKind = "bottleneck",
    *,
    homology: int = 1,
    order: float | None = None,
    directions: int | None = None,
    threshold: float | None = None,
) -> float:
    """The distance between one dimension of two diagrams, under the maximum norm.

    A Wasserstein distance has `order` 1 by default, and a sliced one 10 `directions`.
    """
    context = Context()
    handle = context.new("distance", kind)
    handle.set(order=order, directions=directions, threshold=threshold)
    diagrams = [new_diagram(context, bars, homology) for bars in (first, second)]
    return float(handle.between(*diagrams, homology))


def distances(
    diagrams: Iterable[Bars],
    kind: DistanceKind = "bottleneck",
    *,
    homology: int = 1,
    **options: Any,
) -> Floats:
    """The matrix of each `distance` between two of the diagrams."""
    context = Context()
    between = context.new("distance", kind).set(**options).between
    held = [new_diagram(context, bars, homology) for bars in diagrams]
    lower = np.zeros((len(held), len(held)))
    for row, diagram in enumerate(held):
        lower[row, :row] = [between(diagram, other, homology) for other in held[:row]]
    return lower + lower.T


@dataclass(frozen=True)
class Vectorizer:
    """Samples one dimension of diagrams on a fixed grid.

    `range` and `size` are those of the scale, or of an image's births. Give the ranges, or let
    `fit` choose them. By default there are 100 points (20 by 20 for an image) and 5 `layers`, a bar
    weighs its lifetime to the `power` 1, and an image's `sigma` is one step of its grid.
    """

    kind: VectorKind
    _: KW_ONLY
    homology: int = 1
    range: tuple[float, float] | None = None
    size: int | None = None
    lifetime_range: tuple[float, float] | None = None
    lifetime_size: int | None = None
    layers: int | None = None
    power: float | None = None
    sigma: float | None = None
    threshold: float | None = None

    def _handle(self) -> Handle:
        handle = Context().new("vectorizer", self.kind)
        handle.set(layers=self.layers, power=self.power, sigma=self.sigma, threshold=self.threshold)
        axes = {
            "scale": (self.range, self.size),
            "lifetime": (self.lifetime_range, self.lifetime_size or self._image_size()),
        }
        for axis, (ends, size) in axes.items():
            if size is not None:
                handle.set_size(axis, size)
            if ends is not None:
                start, stop = ends
                handle.set_range(axis, start, stop)
        return handle

    def _image_size(self) -> int | None:
        return self.size if self.kind == "image" else None

    def fit(self, diagrams: Iterable[Bars]) -> "Vectorizer":
        """A copy in which each range that was not given spans these diagrams."""
        handle = self._handle()
        held = [new_diagram(handle.context, bars, self.homology) for bars in diagrams]
        handle.fit(held, len(held), self.homology)
        scale, lifetime = (_ends(_grid(handle, axis)) for axis in ("scale", "lifetime"))
        return replace(self, range=scale, lifetime_range=lifetime)

    def grid(self, axis: Literal["scale", "lifetime"] = "scale") -> Floats:
        """The points of an axis."""
        return _grid(self._handle(), axis)

    def transform(self, diagrams: Iterable[Bars]) -> Floats:
        """For each diagram a curve; a landscape has one for each layer, an image each lifetime."""
        handle = self._handle()
        held = [bars_in(bars, self.homology) for bars in diagrams]
        pairs = floats(np.concatenate([np.empty((0, 2)), *held]))
        counts = np.array([len(bars) for bars in held], np.uintp)
        vectors = np.empty((len(held), handle.length()))
        handle.apply_many(pairs, counts, len(held), self.homology, vectors, vectors.shape[1])
        if self.kind in ("landscape", "image") and held:
            return vectors.reshape(len(held), -1, len(_grid(handle, "scale")))
        return vectors


def _grid(handle: Handle, axis: str) -> Floats:
    address, size = handle.grid(axis)
    return copy_of(address, (size,))


def _ends(grid: Floats) -> tuple[float, float] | None:
    return (float(grid[0]), float(grid[-1])) if len(grid) else None


def vectorize(diagram: Bars, kind: VectorKind, **options: Any) -> Floats:
    """One diagram through a `Vectorizer`. A range that is not given spans this diagram alone."""
    return np.asarray(Vectorizer(kind, **options).fit([diagram]).transform([diagram])[0])
