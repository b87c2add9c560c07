"""The other Rips engines, each with its default settings, and how their diagrams are compared."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bench.harness import Sample, Tool
from bench.inputs import Array

Diagram = list[Array]  # the (birth, death) rows of each dimension
METRICS = ["euclidean", "manhattan", "chebyshev"]
SINGLE_PRECISION = 1e-4  # for sums over many bars, which Ripser prints to six digits


@dataclass(frozen=True)
class Options:
    homology: int = 2
    metric: str = "euclidean"  # or "precomputed"
    threshold: float = np.inf
    field: int = 2

    def for_driver(self) -> list[str]:
        numbers = vars(self) | {"metric": METRICS.index(self.metric)}
        return [f"{name}={value}" for name, value in numbers.items()]

    def for_command(self) -> list[str]:
        words = [f"--max-homology={self.homology}", f"--threshold={self.threshold}", "--threads=1"]
        words += [f"--field={self.field}"] * (self.field != 2)
        return words + [f"--metric={self.metric}"] * (self.metric in METRICS)

    def __str__(self) -> str:
        parts = [f"H0-H{self.homology}" if self.homology else "H0"]
        parts += [self.metric.title()] * (self.metric in METRICS[1:])
        parts += [f"threshold {self.threshold}"] * (self.threshold < np.inf)
        return ", ".join(parts + [f"Z/{self.field}"] * (self.field != 2))


def distances(cloud: Array, options: Options) -> Array:
    from scipy.spatial.distance import cdist

    if options.metric == "precomputed":
        return cloud
    return cdist(cloud, cloud, options.metric.replace("manhattan", "cityblock"))


def gudhi(clouds: list[Array], options: Options) -> list[Diagram]:
    from gudhi.sklearn.rips_persistence import RipsPersistence

    as_points = options.metric == "euclidean"
    return RipsPersistence(
        homology_dimensions=list(range(options.homology + 1)),
        threshold=options.threshold,
        input_type="point cloud" if as_points else "full distance matrix",
        homology_coeff_field=options.field,
    ).fit_transform(clouds if as_points else [distances(cloud, options) for cloud in clouds])


def redzed(clouds: list[Array], options: Options) -> list[Diagram]:
    from redzed_tda import rips

    return [rips(distances(c, options), options.homology, options.threshold) for c in clouds]


def ripser_py(clouds: list[Array], o: Options) -> list[Diagram]:
    from ripser import ripser

    return [
        ripser(distances(cloud, o), o.homology, o.threshold, o.field, distance_matrix=True)["dgms"]
        for cloud in clouds
    ]


def giotto_ph(clouds: list[Array], o: Options) -> list[Diagram]:
    from gph import ripser_parallel

    settings = {"metric": "precomputed", "collapse_edges": o.homology > 1, "n_threads": 1}
    return [
        ripser_parallel(distances(cloud, o), o.homology, o.threshold, o.field, **settings)["dgms"]
        for cloud in clouds
    ]


def giotto_tda(clouds: list[Array], options: Options) -> list[Diagram]:
    from gtda.homology import VietorisRipsPersistence

    dimensions = range(options.homology + 1)
    padded = VietorisRipsPersistence(
        metric=options.metric,
        homology_dimensions=tuple(dimensions),
        max_edge_length=options.threshold,
        infinity_values=np.inf,
        reduced_homology=False,
    ).fit_transform(clouds)
    return [[bars[bars[:, 2] == k, :2] for k in dimensions] for bars in padded]


@dataclass(frozen=True)
class Engine:
    name: str
    diagrams: Callable[[list[Array], Options], list[Diagram]]
    imports: str
    venv: str = "main"
    exact: bool = True  # it works in double precision

    def tool(self, measure: Callable[["Engine"], Sample]) -> Tool:
        tolerance = 1e-9 if self.exact else SINGLE_PRECISION
        return Tool(
            self.name, lambda: measure(self), f"{self.imports} scipy.spatial", self.venv, tolerance
        )


GUDHI = Engine("GUDHI 3.11", gudhi, "gudhi.sklearn.rips_persistence")
NEWEST_GUDHI = Engine("GUDHI 3.13", gudhi, GUDHI.imports, "newest")
REDZED = Engine("redzed-tda", redzed, "redzed_tda", "newest", exact=False)
RIPSER_PY = Engine("ripser.py", ripser_py, "ripser", exact=False)
GIOTTO_PH = Engine("giotto-ph", giotto_ph, "gph", exact=False)
GIOTTO_TDA = Engine("giotto-tda", giotto_tda, "gtda.homology", "giotto-tda", exact=False)
EVERY_ENGINE = (GUDHI, NEWEST_GUDHI, REDZED, RIPSER_PY, GIOTTO_PH, GIOTTO_TDA)


def noise_floor(cloud: Array, options: Options) -> float:
    if options.metric == "precomputed":
        return 1e-9 * cloud.max()
    return 1e-9 * np.ptp(cloud, axis=0).max() + 8 * np.finfo(float).eps * np.abs(cloud).max()


def above_floor(diagram: Diagram, floor: float) -> Diagram:
    return [bars[bars[:, 1] - bars[:, 0] > floor].astype(float) for bars in diagram]


def summary(diagram: Diagram, exact: bool) -> dict[str, Any]:
    """In double precision every bar must agree. Single precision splits and merges near ties, so
    there the sum of the lifetimes, the longest and the number of infinite bars must."""
    lifetimes = [bars[:, 1] - bars[:, 0] for bars in diagram]
    values: dict[str, Any] = {
        "total lifetime": [life[np.isfinite(life)].sum() for life in lifetimes],
        "longest bar": [life[np.isfinite(life)].max(initial=0) for life in lifetimes],
        "infinite bars": [np.isinf(life).sum() for life in lifetimes],
    }
    if exact:
        for homology, bars in enumerate(diagram):
            values[f"H{homology} ends"] = np.sort(bars, axis=0)
            values[f"H{homology} lifetimes"] = np.sort(lifetimes[homology])
    return values


def from_rows(rows: Array, options: Options) -> Diagram:
    """From rows of dimension, birth and death."""
    rows = np.reshape(rows, (-1, 3))
    return [rows[rows[:, 0] == homology, 1:] for homology in range(options.homology + 1)]


def read_ripser(output: Path, options: Options) -> Diagram:
    parts = output.read_text().split("persistence intervals in dim")[1:]
    rows = [
        (homology, float(birth), float(death.strip() or "inf"))
        for homology, part in enumerate(parts)
        for birth, death in re.findall(r"\[([^,]+),([^)]+)\)", part)
    ]
    return from_rows(np.array(rows), options)


def features(diagram: Diagram, options: Options) -> list[tuple[float, float, int]]:
    """Entropy, amplitude and count in each dimension, as docs/features.md defines them."""
    row = []
    for homology, bars in enumerate(diagram):
        kept = np.delete(bars, bars[:, 1].argmax(), axis=0) if homology == 0 else bars
        life = np.minimum(kept[:, 1], options.threshold) - kept[:, 0]
        share = life[life > 0] / life.sum()
        row.append((-(share * np.log(share)).sum(), life.max(initial=0), len(bars)))
    return row
