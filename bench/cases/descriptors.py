"""Vectorisations of one diagram, and distances between two, from arrays of unsorted bars.

Small cases go through many diagrams, as a processor soon learns the branches of a single one."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from bench import inputs
from bench.harness import Case, Sample, Tool, time_call, time_driver
from bench.inputs import Array

SIZES = (10, 500, 5000)
SHAPES = {
    "scattered": "scattered bars",
    "diagonal": "bars near the diagonal",
    "h0": "bars born at 0",
    "repeated": "bars on a lattice, with repeats",
    "far": "bars in a square far from the diagonal",
}
STOP = 2.0  # of every grid
SIGMA = 0.1


def bars(shape: str, count: int, which: int = 0) -> Array:
    random = inputs.generator(f"{shape} {which}")
    birth, lifetime = random.random((2, count))
    if shape == "diagonal":
        lifetime = random.exponential(0.02, count)
    elif shape == "h0":
        birth, lifetime = 0 * birth, random.gamma(2, 0.05 + 0.005 * (which % 2), count)
    elif shape == "repeated":
        birth, lifetime = np.floor(8 * birth) / 8, np.ceil(8 * lifetime) / 8
    elif shape == "far":
        lifetime += 3 - birth
    return np.column_stack([birth, birth + lifetime])


def diagrams_of(shape: str, count: int) -> list[Array]:
    """A vector is made of each but the last, and a distance between each and the next."""
    return [bars(shape, count, which) for which in range(1 + max(1, min(100, 5000 // count)))]


def in_c(item: str, shape: str, count: int) -> Sample:
    data = diagrams_of(shape, count)
    sizes = f"bars={count}", f"sets={len(data) - 1}"
    return time_driver("descriptors", data, f"list={item}", *sizes).per(len(data) - 1)


def vector_in_python(kind: str, shape: str, count: int) -> Sample:
    import tdafeat

    image = {"lifetime_range": (0, STOP), "sigma": SIGMA, "power": 0} if kind == "image" else {}
    options: dict[str, Any] = {"kind": kind, "range": (0, STOP)} | image
    vectorizer, diagrams = tdafeat.Vectorizer(**options), diagrams_of(shape, count)[:-1]
    sample = time_call(lambda: vectorizer.transform(diagrams))
    return sample.per(len(diagrams)).giving(sample.values[-1])


def vector_in_gudhi(kind: str, shape: str, count: int) -> Sample:
    from gudhi import representations as r

    curve = {"resolution": 100, "sample_range": [0, STOP]}
    vectorizer, unit = {
        "betti": (r.BettiCurve(predefined_grid=np.linspace(0, STOP, 100)), 1),
        "landscape": (r.Landscape(**curve), np.sqrt(2)),
        "silhouette": (r.Silhouette(weight=lambda bar: bar[1] - bar[0], **curve), np.sqrt(2)),
        "image": (r.PersistenceImage(bandwidth=SIGMA, im_range=[0, STOP, 0, STOP]), 1),
    }[kind]
    diagrams = diagrams_of(shape, count)[:-1]
    vectorizer.fit(diagrams)
    sample = time_call(lambda: vectorizer.transform(diagrams))
    return sample.per(len(diagrams)).giving(sample.values[-1] / unit)


def hera_bottleneck(a: Array, b: Array) -> Any:
    from gudhi.hera import bottleneck_distance

    return bottleneck_distance(a, b, delta=0)


def gudhi_bottleneck(a: Array, b: Array) -> Any:
    from gudhi import bottleneck_distance

    return bottleneck_distance(a, b, e=0)


def pot(a: Array, b: Array, order: int) -> Any:
    from gudhi.wasserstein import wasserstein_distance

    return wasserstein_distance(a, b, order=order)


def hera(a: Array, b: Array, order: int) -> Any:
    from gudhi.hera import wasserstein_distance

    return wasserstein_distance(a, b, order=order, delta=0.01)


def gudhi_sliced(a: Array, b: Array) -> Any:
    """It leaves out its last direction, so 11 is the same work, but gives another value."""
    from gudhi.representations import SlicedWassersteinDistance

    SlicedWassersteinDistance(num_directions=11)(a, b)


def persim(a: Array, b: Array, name: str) -> Any:
    """Its Wasserstein distance has another ground norm, so that gives no value."""
    import persim

    value = getattr(persim, name)(a, b, **({"M": 10} if name == "sliced_wasserstein" else {}))
    return None if name == "wasserstein" else value


def ours_in_python(a: Array, b: Array, **options: Any) -> Any:
    import tdafeat

    return tdafeat.distance(a, b, **options)


def between(function: Callable[[Array, Array], Any], shape: str, count: int) -> Sample:
    pairs = list(pairwise(diagrams_of(shape, count)))
    return time_call(lambda: [function(a, b) for a, b in pairs][-1]).per(len(pairs))


def distance_peers(kind: str, order: int, shape: str, count: int) -> list[Tool]:
    """The yardstick first. Those that take minutes on large diagrams get only the smaller."""

    def tool(name: str, imports: str, function: Any, tolerance: float = 1e-9) -> Tool:
        return Tool(name, partial(between, function, shape, count), imports, tolerance=tolerance)

    if kind == "bottleneck":
        return [
            tool("gudhi.hera", "gudhi.hera", hera_bottleneck),
            *[tool("GUDHI", "gudhi", gudhi_bottleneck)] * (count <= 500),
            *[tool("persim", "persim", partial(persim, name=kind))] * (count <= 10),
        ]
    if kind == "sliced":
        return [
            tool("GUDHI", "gudhi.representations", gudhi_sliced),
            tool("persim", "persim", partial(persim, name="sliced_wasserstein"), 1e-5),
        ]
    approximate = tool("gudhi.hera, to 1%", "gudhi.hera", partial(hera, order=order), 0.01)
    return [
        tool("GUDHI with POT", "gudhi.wasserstein", partial(pot, order=order)),
        *[tool("persim", "persim", partial(persim, name=kind))] * (order == 1 and count <= 500),
        *[approximate] * (count <= 500),
    ]


def vector_cases(shape: str, count: int) -> Iterator[Case]:
    for kind in "betti", "landscape", "silhouette", "image":
        item = f"{kind}:0:{STOP}" + f":0:{STOP}:sigma={SIGMA}:power=0" * (kind == "image")
        name, work = f"vector/{kind}/{shape}-{count}", f"{kind} of {count:,} {SHAPES[shape]}"
        peer = Tool("GUDHI", partial(vector_in_gudhi, kind, shape, count), "gudhi.representations")
        yield Case(name, work, Tool("C", partial(in_c, item, shape, count)), [peer], 5)
        if shape == "scattered":
            python = Tool("Python", partial(vector_in_python, kind, shape, count), "tdafeat")
            yield Case(f"{name}-python", work, python, [peer], 5)


def distance_cases(shape: str, count: int) -> Iterator[Case]:
    for kind, order in ("bottleneck", 0), ("wasserstein", 1), ("wasserstein", 2), ("sliced", 0):
        label, item = (f"{kind}{order}", f"{kind}:order={order}") if order else (kind, kind)
        name = f"distance/{label}/{shape}-{count}"
        work = f"{kind}{f' of order {order}' if order else ''}, {count:,} {SHAPES[shape]}"
        peers = distance_peers(kind, order, shape, count)
        slow = count > 500 and shape != "diagonal" and kind != "sliced"
        yield Case(name, work, Tool("C", partial(in_c, item, shape, count)), peers, long=slow)
        if shape == "diagonal" and count <= 500:
            call = partial(ours_in_python, kind=kind, order=order or None)
            python = Tool("Python", partial(between, call, shape, count), "tdafeat")
            yield Case(f"{name}-python", work, python, peers)


def cases() -> Iterator[Case]:
    for shape in SHAPES:
        for count in SIZES if shape in ("scattered", "diagonal") else SIZES[1:]:
            if shape in ("scattered", "h0", "repeated"):
                yield from vector_cases(shape, count)
            yield from distance_cases(shape, count)
