"""What the Python package adds to one call, on work so small that the library takes no time."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from bench import inputs, page
from bench.harness import Case, Sample, Tool, time_call
from bench.results import Result

REPEATS = 1000
SAMPLES = inputs.noise(3)
BARS = abs(inputs.noise(2, 2)).cumsum(axis=1)
ONE_POINT: dict[str, Any] = {"delays": 1, "windows": 1, "max_homology": 0}

# Each gives the call to time, from the package.
CALLS: dict[str, Callable[[Any], Callable[[], Any]]] = {
    "Stream.push": lambda package: partial(package.Stream(**ONE_POINT).push, 0.5),
    "features": lambda package: partial(package.features, SAMPLES, **ONE_POINT),
    "diagram": lambda package: partial(package.diagram, SAMPLES),
    "distance": lambda package: partial(package.distance, BARS, BARS),
}


def measure(name: str) -> Sample:
    import tdafeat

    call = CALLS[name](tdafeat)
    return time_call(lambda: [call() for _ in range(REPEATS)]).per(REPEATS).giving(None)


def cases() -> Iterator[Case]:
    for name in CALLS:
        ours = Tool("Python", partial(measure, name), "tdafeat")
        yield Case(f"python/{name}", f"`{name}`", ours, table="bindings")


def sections(results: dict[str, Result]) -> dict[str, str]:
    timed = [(r.case.work, r.ours.seconds) for r in results.values() if r.case.table == "bindings"]
    rows = [[work, page.duration(seconds)] for work, seconds in timed if seconds]
    return {"bindings": page.table(["call", "CPU time"], rows)}
