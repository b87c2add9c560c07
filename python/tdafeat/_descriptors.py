"""From diagrams to numbers: descriptors, vectorisations and distances."""

import ctypes
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import count, takewhile
from typing import Any, Literal

import numpy as np

from ._diagrams import Bars, bars_in, new_diagram, put_bars
from ._features import descriptor_list
from ._native import Context, Floats, Handle, Kit, call, copy_of, function

DistanceKind = Literal["bottleneck", "wasserstein", "sliced"]
VectorKind = Literal["betti", "landscape", "silhouette", "image"]

# Called without conversions, which would take longer than a small diagram does.
_apply_descriptors = function("descriptors_apply").raw
_between = function("distance_between").raw


def available_descriptors() -> dict[str, str]:
    """How each descriptor is written, and what it measures."""
    usages = takewhile(bool, (call("descriptor_usage", index) for index in count()))
    return {usage: call("descriptor_summary", index) for index, usage in enumerate(usages)}


class _Descriptors(Kit):
    def __init__(self, descriptors: str, homology: int, threshold: float | None) -> None:
        self.context = Context()
        self.handle = self.context.new("descriptors", descriptors).set(threshold=threshold)
        self.diagram = new_diagram(self.context, homology)
        self.names = list(map(self.handle.column_name, range(self.handle.columns())))
        self.values = (ctypes.c_double * len(self.names))()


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
    with _Descriptors.lend(descriptor_list(descriptors), homology, threshold) as kit:
        held, values = put_bars(kit.diagram, diagram, homology), kit.values
        kit.context.check(
            _apply_descriptors(
                kit.handle.pointer, held.pointer, None, homology, values, len(values)
            )
        )
        return dict(zip(kit.names, values[:], strict=True))


class _Distance(Kit):
    def __init__(
        self,
        kind: DistanceKind,
        homology: int,
        order: float | None = None,
        directions: int | None = None,
        threshold: float | None = None,
    ) -> None:
        self.context = Context()
        self.first, self.second = (new_diagram(self.context, homology) for _ in range(2))
        self._handle = self.context.new("distance", kind)
        self._handle.set(order=order, directions=directions, threshold=threshold)
        self._homology = homology
        self._result = (ctypes.c_double * 1)()

    def between(self, first: Handle, second: Handle) -> float:
        handle, result = self._handle.pointer, self._result
        if status := _between(handle, first.pointer, second.pointer, self._homology, result):
            self.context.check(status)
        return float(result[0])


def _held(context: Context, diagrams: Iterable[Bars], homology: int) -> list[Handle]:
    return [put_bars(new_diagram(context, homology), bars, homology) for bars in diagrams]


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
    with _Distance.lend(kind, homology, order, directions, threshold) as kit:
        return kit.between(
            put_bars(kit.first, first, homology), put_bars(kit.second, second, homology)
        )


def distances(
    diagrams: Iterable[Bars],
    kind: DistanceKind = "bottleneck",
    *,
    homology: int = 1,
    **options: Any,
) -> Floats:
    """The matrix of each `distance` between two of the diagrams."""
    kit = _Distance(kind, homology, **options)
    held = _held(kit.context, diagrams, homology)
    lower = np.zeros((len(held), len(held)))
    for row, diagram in enumerate(held):
        lower[row, :row] = [kit.between(diagram, other) for other in held[:row]]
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

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", self.kind.lower())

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
        held = _held(handle.context, diagrams, self.homology)
        handle.fit(held, len(held), self.homology)
        scale, lifetime = (_ends(_grid(handle, axis)) for axis in ("scale", "lifetime"))
        return replace(self, range=scale, lifetime_range=lifetime)

    def grid(self, axis: Literal["scale", "lifetime"] = "scale") -> Floats:
        """The points of an axis."""
        return _grid(self._handle(), axis)

    def transform(self, diagrams: Iterable[Bars]) -> Floats:
        """For each diagram a curve; a landscape has one for each layer, an image each lifetime."""
        held = [bars_in(bars, self.homology) for bars in diagrams]
        pairs = held[0] if len(held) == 1 else np.concatenate([np.empty((0, 2)), *held])
        counts = np.array([len(bars) for bars in held], np.uintp)
        with _Sampler.lend(self) as kit:
            vectors = np.empty((len(held), *kit.shape))
            kit.apply(pairs, counts, len(held), self.homology, vectors, kit.length)
        return vectors


class _Sampler(Kit):
    def __init__(self, vectorizer: Vectorizer) -> None:
        handle = vectorizer._handle()
        self.context, self.apply, self.length = handle.context, handle.apply_many, handle.length()
        width = len(_grid(handle, "scale"))
        has_rows = width and vectorizer.kind in ("landscape", "image")
        self.shape = (self.length // width, width) if has_rows else (self.length,)


def _grid(handle: Handle, axis: str) -> Floats:
    address, size = handle.grid(axis)
    return copy_of(address, (size,))


def _ends(grid: Floats) -> tuple[float, float] | None:
    return (float(grid[0]), float(grid[-1])) if len(grid) else None


def vectorize(diagram: Bars, kind: VectorKind, **options: Any) -> Floats:
    """One diagram through a `Vectorizer`. A range that is not given spans this diagram alone."""
    vectorizer = Vectorizer(kind, **options)
    if vectorizer.range is None or (
        vectorizer.kind == "image" and vectorizer.lifetime_range is None
    ):
        vectorizer = vectorizer.fit([diagram])
    return np.asarray(vectorizer.transform([diagram])[0])
