"""One diagram: the usual benchmark files, windows of series, and clouds of other shapes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np

from bench import inputs, page, peers
from bench.harness import COMMAND, Case, Sample, Tool, time_call, time_command, time_driver
from bench.inputs import Array
from bench.peers import (
    EVERY_ENGINE,
    GIOTTO_PH,
    GUDHI,
    NEWEST_GUDHI,
    REDZED,
    RIPSER_PY,
    Engine,
    Options,
)
from bench.results import Result

RIPSER_FORMATS = {"points": "point-cloud", "distances": "distance", "lower": "lower-distance"}
GROWTH_SIZES = (1000, 2000, 5000, 10_000)


@dataclass(frozen=True)
class Cloud:
    what: str
    make: Callable[[], Array]  # points, or a full matrix
    options: Options
    layout: str = "points"
    stored: Path | None = None

    def file(self) -> Path:
        if self.stored:
            return self.stored
        data = self.make()
        return inputs.csv_file(data[np.tril_indices(len(data), -1)] if self.is_lower() else data)

    def is_lower(self) -> bool:
        return self.layout == "lower"

    def with_summary(self, sample: Sample, rows: Array) -> Sample:
        return sample.giving(peers.summary(peers.from_rows(rows, self.options), exact=True))

    def in_c(self, *settings: str) -> Sample:
        points = self.make()
        settings += (f"coordinates={points.shape[1]}", *self.options.for_driver())
        sample = time_driver("diagram", points, *settings)
        return self.with_summary(sample, sample.values)

    def in_command(self) -> Sample:
        words = [self.file(), f"--format={self.layout}", *self.options.for_command()]
        sample = time_command(COMMAND, "diagram", *words)
        return self.with_summary(sample, np.loadtxt(sample.values, delimiter=",", skiprows=1))

    def in_python(self) -> Sample:
        import tdafeat

        points, o = self.make(), self.options
        layout: Literal["points", "distances"] = (
            "points" if self.layout == "points" else "distances"
        )
        sample = time_call(
            lambda: tdafeat.diagram(points, layout, max_homology=o.homology, threads=1)
        )
        return sample.giving(peers.summary(list(sample.values), exact=True))

    def in_ripser(self) -> Sample:
        words = ["--format", RIPSER_FORMATS[self.layout], "--dim", self.options.homology]
        words += ["--threshold", self.options.threshold] * (self.options.threshold < np.inf)
        sample = time_command("ripser", *words, self.file())
        diagram = peers.read_ripser(sample.values, self.options)
        return sample.giving(peers.summary(diagram, exact=False))

    def in_engine(self, engine: Engine) -> Sample:
        data = self.make()
        sample = time_call(lambda: engine.diagrams([data], self.options))
        diagram = peers.above_floor(sample.values[0], peers.noise_floor(data, self.options))
        return sample.giving(peers.summary(diagram, engine.exact))

    def command(self) -> Tool:
        return Tool("command", self.in_command)

    def case(self, name: str, engines: Sequence[Engine], target: float = 2) -> Case:
        tools = [engine.tool(self.in_engine) for engine in engines]
        return Case(name, f"{self.what}, {self.options}", Tool("C", self.in_c), tools, target)

    def command_case(self, name: str, engines: Sequence[Engine], target: float = 2) -> Case:
        case = self.case(name, engines, target)
        ripser = Tool("Ripser", self.in_ripser, tolerance=peers.SINGLE_PRECISION)
        ours = self.command()
        return replace(case, ours=ours, peers=[ripser, *case.peers], timeout=300)


def sphere(n: int, coordinates: int = 3) -> Array:
    points = inputs.noise(n, coordinates)
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def torus(n: int) -> Array:
    u, v = inputs.generator("torus").uniform(0, 2 * np.pi, (2, n))
    return np.c_[(2 + np.cos(v)) * np.cos(u), (2 + np.cos(v)) * np.sin(u), np.sin(v)]


def cube(n: int, coordinates: int = 3) -> Array:
    return inputs.generator("cube").random((n, coordinates))


def orthogonal_matrices(n: int) -> Array:
    q, r = np.linalg.qr(inputs.noise(n, 3, 3))
    return (q * np.sign(np.diagonal(r, axis1=1, axis2=2))[:, None, :]).reshape(n, 9)


def lattice(side: int) -> Array:
    return np.indices((side, side, side)).reshape(3, -1).T.astype(float)


def random_matrix(n: int) -> Array:
    lower = np.tril(inputs.generator("matrix").random((n, n)), -1)
    return lower + lower.T


def matrix_of(shape: Callable[[int], Array], n: int) -> Array:
    return peers.distances(shape(n), Options())


def projective_plane(n: int) -> Array:
    return np.einsum("ij,ik->ijk", sphere(n), sphere(n)).reshape(n, 9)


def window(series: Callable[[int], Array], n: int, delay: int, dimension: int = 3) -> Array:
    return inputs.embed(series(n + (dimension - 1) * delay), dimension, delay)


def read_cloud(path: Path, layout: str) -> Array:
    if layout == "points":
        return np.loadtxt(path)
    numbers = np.array(path.read_text().replace(",", " ").split(), dtype=float)
    n = round(np.sqrt(len(numbers)) if layout == "distances" else np.sqrt(2 * len(numbers)) + 0.5)
    below, lower = np.tril_indices(n, -1), np.zeros((n, n))
    lower[below] = numbers.reshape(n, n)[below] if layout == "distances" else numbers
    return lower + lower.T


def benchmark_file(name: str, stand_in: Callable[[], Array], options: Options) -> Cloud:
    layout = "lower" if "lower" in name else "distances" if "matrix" in name else "points"
    options = options if layout == "points" else replace(options, metric="precomputed")
    cloud = Cloud(inputs.source(name.split(".")[0]), stand_in, options, layout)
    path = inputs.DATA / "clouds" / name
    if not inputs.DATA.exists():
        return cloud
    return replace(cloud, make=partial(read_cloud, path, layout), stored=path)


def benchmark_files() -> Iterator[Case]:
    """Beside Ripser, each has the engines that finish it in a few seconds."""
    both, one, h2 = [GUDHI, REDZED], [GUDHI], Options(2)
    round_matrix = partial(matrix_of, sphere, 192)
    plane_matrix = partial(matrix_of, projective_plane, 600)
    files: list[tuple[str, Callable[[], Array], Options, float, Sequence[Engine]]] = [
        ("dragon_2000.txt", partial(torus, 2000), Options(1), 25, both),
        ("fractal_r.distance_matrix.txt", partial(matrix_of, cube, 512), h2, 100, one),
        ("sphere_3_192.lower_distance_matrix", round_matrix, h2, 10, both),
        ("klein_400.txt", partial(torus, 400), h2, 10, both),
        ("o3_1024.txt", partial(orthogonal_matrices, 1024), Options(3, threshold=1.8), 20, one),
        ("random_50_16.txt", partial(cube, 50, 16), Options(7), 2, one),
        ("senate104.distance_matrix.txt", partial(matrix_of, cube, 103), Options(3), 2, both),
        ("rp2_600.lower_distance_matrix.csv", plane_matrix, h2, 2, []),
        ("o3_4096.txt", partial(orthogonal_matrices, 4096), Options(3, threshold=1.4), 2, []),
    ]
    for name, stand_in, options, target, engines in files:
        cloud, stem = benchmark_file(name, stand_in, options), name.split(".")[0]
        case = cloud.command_case(f"file/{stem}", engines, target)
        yield replace(case, no_more_memory=target == 2)
        if not engines:
            case = cloud.case(f"file/{stem}/gudhi", [GUDHI])
            yield replace(case, ours=cloud.command(), long=True, timeout=900)


def windows() -> Iterator[Case]:
    returns = inputs.source("BTC returns")
    large = Cloud(
        f"1,080 points of {returns}", partial(window, inputs.returns, 1080, 72), Options()
    )
    small = Cloud(f"200 points of {returns}", partial(window, inputs.returns, 200, 72), Options())
    noisy = partial(window, partial(inputs.sine, noise_sd=0.1), 720, 25)
    yield large.case("scratch/returns-1080", [GUDHI, NEWEST_GUDHI], 100)
    yield small.case("scratch/returns-200", EVERY_ENGINE)
    yield Cloud("720 points of a noisy sine", noisy, Options()).case(
        "scratch/noisy-sine", [GUDHI, NEWEST_GUDHI, REDZED], 12
    )
    for name, tool in [
        ("python", Tool("Python", small.in_python, "tdafeat")),
        ("avx2", Tool("C, AVX2", partial(small.in_c, "cpu=1"))),
        ("plain", Tool("plain C", partial(small.in_c, "cpu=0"))),
    ]:
        yield replace(small.case(f"scratch/returns-200/{name}", [GUDHI, REDZED]), ours=tool)


def other_shapes() -> Iterator[Case]:
    low, high = [GUDHI, REDZED, RIPSER_PY, GIOTTO_PH], [GUDHI, REDZED]
    shapes: list[tuple[str, str, Callable[[], Array], Options, Sequence[Engine]]] = [
        ("h0", "3,000 points in a cube", partial(cube, 3000), Options(0), [GUDHI, GIOTTO_PH]),
        ("h1", "1,000 points in a cube", partial(cube, 1000), Options(1), low),
        ("circle", "400 points on a circle", partial(sphere, 400, 2), Options(1), low),
        ("torus", "400 points on a torus", partial(torus, 400), Options(2), high),
        ("torus-z3", "400 points on a torus", partial(torus, 400), Options(2, field=3), [GUDHI]),
        ("3-sphere", "80 points on a 3-sphere", partial(sphere, 80, 4), Options(3), high),
        ("lattice", "a 7 by 7 by 7 lattice", partial(lattice, 7), Options(2), high),
        ("d10", "250 normal points in R^10", partial(inputs.noise, 250, 10), Options(2), high),
        ("normal", "2,000 normal points in R^3", partial(inputs.noise, 2000, 3), Options(1), high),
        ("d30", "1,000 normal points in R^30", partial(inputs.noise, 1000, 30), Options(1), high),
        ("d100", "600 normal points in R^100", partial(inputs.noise, 600, 100), Options(1), low),
        ("d1000", "300 normal points in R^1000", partial(inputs.noise, 300, 1000), Options(1), low),
        (
            "threshold",
            "20,000 points in a cube",
            partial(cube, 20_000),
            Options(2, threshold=0.07),
            [GUDHI],
        ),
    ]
    for name, what, make, options, engines in shapes:
        yield Cloud(what, make, options).case(f"cloud/{name}", engines)
    for n, homology in (150, 1), (100, 2):
        options = Options(homology, "precomputed")
        matrix = Cloud(f"a random {n} by {n} matrix", partial(random_matrix, n), options, "lower")
        yield matrix.command_case(f"cloud/random-matrix-h{homology}/command", [])
        case = matrix.case(f"cloud/random-matrix-h{homology}/python", high)
        yield replace(case, ours=Tool("Python", matrix.in_python, "tdafeat"))
    wide = partial(matrix_of, cube, 1000)
    yield Cloud(
        "reading a 1,000 by 1,000 matrix", wide, Options(1, "precomputed", 0.01), "distances"
    ).command_case("cloud/reading", [])


GROWING = {"cube": cube, "torus": torus}


def growth() -> Iterator[Case]:
    for name, shape in GROWING.items():
        for homology in 1, 2:
            for n in GROWTH_SIZES:
                cloud = Cloud(f"{n:,} points of a {name}", partial(shape, n), Options(homology))
                case = cloud.case(f"growth/{name}-h{homology}/{n}", [])
                slow = name == "torus" and homology == 2 and n > 2000
                yield replace(case, table="growth", long=slow, timeout=600 if slow else 60)


def cases() -> Iterator[Case]:
    yield from windows()
    yield from benchmark_files()
    yield from other_shapes()
    yield from growth()


def sections(results: dict[str, Result]) -> dict[str, str]:
    def cell(name: str) -> str:
        if name not in results:
            return "not measured"
        timing = results[name].ours
        return page.time_of(timing) + f", {page.megabytes(timing)} MB" * bool(timing.seconds)

    rows = [
        [f"{name}, H0-H{homology}", *(cell(f"growth/{name}-h{homology}/{n}") for n in GROWTH_SIZES)]
        for name in GROWING
        for homology in (1, 2)
    ]
    return {"growth": page.table(["points", *(f"{n:,}" for n in GROWTH_SIZES)], rows)}
