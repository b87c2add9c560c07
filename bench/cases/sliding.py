"""Rows of features over sliding windows. Times are for one row."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from bench import inputs, page, peers
from bench.harness import COMMAND, Case, Sample, Tool, time_call, time_command, time_driver
from bench.inputs import Array
from bench.peers import EVERY_ENGINE, GUDHI, NEWEST_GUDHI, REDZED, Engine, Options
from bench.results import Result

SIGNAL_DELAYS = {
    "ecg-mitdb100": 8,
    "bearing-normal": 3,
    "bearing-inner-race-fault": 3,
    "nab-nyc-taxi": 12,
    "nab-machine-temperature": 25,
}
PLOTTED_WINDOWS = (25, 50, 100, 200, 400, 800, 1600)
LATENCY_PERCENTILES = {"median": 50, "90%": 90, "99%": 99, "99.9%": 99.9, "worst": 100}


def joined(numbers: Sequence[int]) -> str:
    return ",".join(map(str, numbers))


@dataclass(frozen=True)
class Job:
    what: str
    make: Callable[[int], Array]  # so many samples
    delays: Sequence[int]
    windows: Sequence[int]
    rows: int  # of each series
    peer_rows: int = 1  # the peers compute only so many, evenly spread
    options: Options = field(default_factory=Options)
    dimension: int = 3
    stride: int = 1
    series: int = 1

    def span(self) -> int:
        return (self.dimension - 1) * max(self.delays) + max(self.windows)

    def length(self) -> int:
        return self.span() + (self.rows - 1) * self.stride

    def samples(self) -> Array:
        return self.make(self.series * self.length())

    def checked_rows(self) -> Any:
        return (2 * np.arange(self.peer_rows) + 1) * self.series * self.rows // self.peer_rows // 2

    def comparable(self, rows: Any, exact: bool = True) -> dict[str, Array]:
        """Single precision splits and merges near ties, which changes counts and entropies."""
        entropy, amplitude, count = np.reshape(rows, (-1, 3)).T
        return {"amplitude": amplitude} | ({"entropy": entropy, "count": count} if exact else {})

    def per_row(self, sample: Sample, rows: Any) -> Sample:
        table = np.reshape(rows, (self.series * self.rows, -1))
        return sample.per(len(table)).giving(self.comparable(table[self.checked_rows()]))

    def grid(self) -> list[str]:
        lists = [f"delays={joined(self.delays)}", f"windows={joined(self.windows)}"]
        return [*lists, f"dimension={self.dimension}", f"stride={self.stride}"]

    def drive(self, *settings: str) -> Sample:
        samples = self.samples()
        shape = [f"series={self.series}", f"channels={samples[0].size}"]
        options = self.options.for_driver()
        return time_driver("features", samples, *settings, *shape, *self.grid(), *options)

    def in_c(self, *settings: str) -> Sample:
        sample = self.drive(*settings)
        return self.per_row(sample, sample.values)

    def in_command(self) -> Sample:
        words = [f"--{setting}" for setting in self.grid()] + self.options.for_command()
        sample = time_command(COMMAND, "features", inputs.csv_file(self.samples(), "x"), *words)
        return self.per_row(sample, np.loadtxt(sample.values, delimiter=",", skiprows=1)[..., 1:])

    def keywords(self) -> dict[str, Any]:
        grid = {"delays": self.delays, "windows": self.windows, "dimension": self.dimension}
        return grid | {"max_homology": self.options.homology}

    def in_python(self) -> Sample:
        import tdafeat

        panel, keywords = np.split(self.samples(), self.series), self.keywords()
        sample = time_call(lambda: [tdafeat.features(x, threads=1, **keywords) for x in panel])
        return self.per_row(sample, sample.values)

    def clouds(self, samples: Array, row: int) -> Iterator[Array]:
        end = row // self.rows * self.length() + row % self.rows * self.stride + self.span()
        for delay in self.delays:
            points = inputs.embed(samples[end - self.span() : end], self.dimension, delay)
            yield from (points[-window:] for window in self.windows)

    def in_engine(self, engine: Engine) -> Sample:
        """Only the diagrams are timed: not the embedding or the descriptors."""
        samples, o = self.samples(), self.options
        clouds = [cloud for row in self.checked_rows() for cloud in self.clouds(samples, row)]
        sample = time_call(lambda: engine.diagrams(clouds, o))
        rows = [
            peers.features(peers.above_floor(diagram, peers.noise_floor(cloud, o)), o)
            for cloud, diagram in zip(clouds, sample.values, strict=True)
        ]
        return sample.per(self.peer_rows).giving(self.comparable(rows, engine.exact))

    def latency(self) -> Sample:
        sample = self.drive("mode=latency")
        first, later = sample.values[0], sample.values[1:]
        figures = {name: float(np.percentile(later, q)) for name, q in LATENCY_PERCENTILES.items()}
        return replace(sample.per(self.rows), values=None, figures=figures | {"first": first})

    def c(self, name: str = "C", *settings: str) -> Tool:
        return Tool(name, partial(self.in_c, *settings))

    def command(self) -> Tool:
        return Tool("command", self.in_command)

    def python(self) -> Tool:
        return Tool("Python", self.in_python, "tdafeat")

    def __str__(self) -> str:
        grid = "the paper's grid" if len(self.windows) > 1 else f"{self.windows[0]:,} points"
        parts = [self.what, grid, str(self.options)]
        parts += [f"dimension {self.dimension}"] * (self.dimension != 3)
        parts += [f"stride {self.stride}"] * (self.stride != 1)
        rows = f"{self.rows:,} rows" if self.rows > 1 else "one row"
        return ", ".join([*parts, f"{self.series:,} series of {rows}" if self.series > 1 else rows])

    def case(
        self, name: str, engines: Sequence[Engine], target: float = 2, ours: Tool | None = None
    ) -> Case:
        tools = [engine.tool(self.in_engine) for engine in engines]
        return Case(name, str(self), ours or self.c(), tools, target, timeout=300)

    def versus(self, name: str, ours: Tool, other: Tool, target: float) -> Case:
        return Case(name, str(self), ours, [other], target, table="itself", timeout=120)


def unchecked(tool: Tool) -> Tool:
    """For a tool that does other work than its rival."""
    return replace(tool, measure=lambda: tool.measure().giving(None))


def market(name: str, delays: Sequence[int], windows: Sequence[int], rows: int) -> Job:
    what = inputs.source(f"{name} returns")
    return Job(what, partial(inputs.returns, market=name), delays, windows, rows)


def paper(name: str = "BTCUSDT", rows: int = 1000) -> Job:
    return market(name, (72, 168), (336, 504, 720, 1080), rows)


def recording(name: str) -> Job:
    series = partial(inputs.signal, name=name)
    return Job(inputs.source(name), series, [SIGNAL_DELAYS[name]], [720], 400, peer_rows=2)


def whole_series() -> Sample:
    file = inputs.csv_file(inputs.prices(), "close")
    return time_command(COMMAND, "features", file, "--prepare=causal", "--threads=2")


def paper_grid() -> Iterator[Case]:
    yield paper().case("paper/BTCUSDT", [GUDHI, NEWEST_GUDHI], 5000)
    yield paper("EURUSD").case("paper/EURUSD", [GUDHI], 5000)
    for name in "ETHUSDT", "DAX-CFD", "WTI-CLF":
        yield replace(paper(name).case(f"paper/{name}", [GUDHI], 5000), long=True)
    job = paper(rows=400)
    yield job.versus("paper/stream", job.c("stream", "mode=stream"), job.c("batch"), 1 / 1.5)
    yield job.versus("paper/python", job.python(), job.c(), 0.95)
    yield job.versus("paper/command", job.command(), job.c(), 0.9)
    for metric in peers.METRICS[1:]:
        other = replace(job, options=Options(metric=metric))
        yield other.versus(f"paper/{metric}", other.c(), unchecked(job.c("Euclidean")), 0.5)
    two, one = paper().c("two threads", "threads=2"), paper().c("one thread")
    yield replace(paper().versus("paper/threads", two, one, 1.7), clock="wall")
    work = f"{inputs.source('BTCUSDT prices')}, the whole command on two threads, in wall time"
    whole = Case("paper/whole-series", work, Tool("command", whole_series), clock="wall")
    yield replace(whole, table="itself", long=True, timeout=900)


def periodic_signals() -> Iterator[Case]:
    generated: dict[str, Callable[[int], Array]] = {
        "noisy sine": partial(inputs.sine, noise_sd=0.1),
        "clean sine": inputs.sine,
        "two sines": inputs.two_sines,
    }
    for what, make in generated.items():
        yield Job(what, make, [25], [720], 400).case(
            f"signal/{what.replace(' ', '-')}", [GUDHI, REDZED], 100
        )
    for name in SIGNAL_DELAYS:
        yield recording(name).case(f"signal/{name}", [GUDHI], 100)


def ties_and_strides() -> Iterator[Case]:
    job = market("BTCUSDT", [72], [720], 600)
    tied: dict[str, Callable[[int], Array]] = {
        "constant": np.ones,
        "step": lambda length: (np.arange(length) > length // 2).astype(float),
        "7-levels": lambda length: np.round(3 * inputs.returns(length)),
    }
    for name, make in tied.items():
        other = replace(job, what=name.replace("-", " "), make=make)
        yield other.versus(f"ties/{name}", other.c(), unchecked(job.c("returns")), 1)
    for stride in 4, 24, 168, 1000:
        other = replace(job, stride=stride, rows=20)
        scratch = other.c("each from scratch", "mode=scratch")
        # Past a sixteenth of the window both do the same work, and differ only by noise.
        yield other.versus(f"stride/{stride}", other.c(), scratch, 1 if stride < 45 else 0.9)


def tiny_windows() -> Iterator[Case]:
    job = Job("noise", inputs.noise, [1], [50], 100_000, 400, Options(1))
    million = replace(job, windows=[20], rows=1_000_000)
    yield job.case("tiny/50", EVERY_ENGINE, 10, job.command())
    yield million.case("tiny/20", [GUDHI, REDZED], 10, million.command())
    yield replace(job, windows=[100], rows=20_000, peer_rows=100).case("tiny/100", [GUDHI, REDZED])
    short = replace(job, rows=20_000)
    yield short.case("tiny/python", [GUDHI, REDZED], 10, short.python())
    tenfold = replace(job, rows=1_000_000)
    yield replace(tenfold.case("tiny/50-million", [GUDHI], 10, tenfold.command()), long=True)
    panel = replace(job, rows=5, series=3000)
    yield panel.case("panel/c", [GUDHI, REDZED])
    yield panel.case("panel/python", [GUDHI, REDZED], ours=panel.python())
    one = replace(job, what="start-up: noise", rows=1, peer_rows=1)
    yield replace(one.case("tiny/start-up", [], ours=one.command()), table="itself")


def other_options() -> Iterator[Case]:
    job = replace(market("ETHUSDT", [24], [336], 1000), peer_rows=2)
    variants = {
        "h0": replace(job, options=Options(0)),
        "h1": replace(job, options=Options(1)),
        "h3": replace(job, options=Options(3), windows=[100], rows=200),
        "manhattan": replace(job, options=Options(metric="manhattan")),
        "chebyshev": replace(job, options=Options(metric="chebyshev")),
        "threshold": replace(job, options=Options(threshold=0.3)),
        "d10": replace(job, dimension=10, rows=100),
        "d20-sines": Job("two sines", inputs.two_sines, [5], [200], 50, dimension=20),
        "channels": Job("4 channels of noise", lambda n: inputs.noise(n, 4), [1], [200], 100),
        "stride": replace(job, stride=400, rows=30),
    }
    for name, variant in variants.items():
        yield variant.case(f"slide/{name}", [GUDHI, REDZED])
    yield job.case("slide/avx2", [GUDHI], ours=job.c("C, AVX2", "cpu=1"))
    yield job.case("slide/plain", [GUDHI], ours=job.c("plain C", "cpu=0"))


def window_sizes() -> Iterator[Case]:
    for window in PLOTTED_WINDOWS:
        job = market("BTCUSDT", [72], [window], max(500, 200_000 // window))
        job = replace(job, peer_rows=max(1, 400 // window))
        case = job.case(f"window/{window}", [GUDHI] if window < 1000 else [])
        few = replace(job, rows=max(3, 4000 // window))
        scratch = unchecked(few.c("from scratch", "mode=scratch"))
        yield replace(case, ours=job.c("sliding"), peers=[*case.peers, scratch], table="plot")


def latencies() -> Iterator[Case]:
    ecg = replace(recording("ecg-mitdb100"), rows=2000)
    for name, job in ("returns", paper(rows=2000)), ("ecg", ecg):
        yield Case(f"latency/{name}", str(job), Tool("stream", job.latency), table="latency")


def cases() -> Iterator[Case]:
    for group in (
        paper_grid,
        periodic_signals,
        ties_and_strides,
        tiny_windows,
        other_options,
        window_sizes,
        latencies,
    ):
        yield from group()


def plot_windows(results: dict[str, Result]) -> str:
    import matplotlib

    matplotlib.use("svg")
    import matplotlib.pyplot as plt

    curves: dict[str, dict[int, float]] = {}
    for window in PLOTTED_WINDOWS:
        result = results.get(f"window/{window}")
        for timing in [*result.peers, result.ours] if result else []:
            if timing.seconds:
                curves.setdefault(timing.tool, {})[window] = timing.seconds
    if not curves:
        return "Not measured."
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "tdafeat"})
    figure, axes = plt.subplots(figsize=(7, 4.2), layout="constrained")
    for tool, curve in curves.items():
        label = tool if tool == GUDHI.name else f"tdafeat, {tool}"
        axes.loglog(list(curve), list(curve.values()), marker="o", label=label)
    axes.set(xlabel="points in the window", ylabel="CPU time for one window")
    axes.set_xticks(PLOTTED_WINDOWS, [f"{window:,}" for window in PLOTTED_WINDOWS])
    axes.yaxis.set_major_formatter(lambda seconds, _: page.duration(seconds))
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(page.PAGE.with_name("benchmarks-window.svg"), metadata={"Date": None})
    return "![CPU time against window size](benchmarks-window.svg)"


def latency_table(results: dict[str, Result]) -> str:
    def row(result: Result) -> list[str]:
        figures = result.ours.figures
        ratios = [page.digits(figures[name] / figures["median"]) for name in ("99%", "worst")]
        return [result.case.work, *map(page.duration, figures.values()), *ratios]

    measured = [r for r in results.values() if r.case.table == "latency" and r.ours.figures]
    header = ["stream", *LATENCY_PERCENTILES, "first row", "99% / median", "worst / median"]
    return page.table(header, map(row, measured))


def sections(results: dict[str, Result]) -> dict[str, str]:
    return {"window": plot_windows(results), "latency": latency_table(results)}
