"""What a module of cases is written with:

    def numpy_sort(n: int) -> Sample:
        x = inputs.noise(n)
        return time_call(lambda: np.sort(x))

    def cases() -> Iterator[Case]:
        ours = Tool("C", partial(our_sort, 1000))
        yield Case("sort/small", "1,000 values", ours, [Tool("NumPy", partial(numpy_sort, 1000))])

Each tool runs in a process of its own, under limits on memory and time.
"""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("TDAFEAT_BUILD", ROOT / "build")).resolve()
COMMAND = BUILD / "cli" / "tdafeat"

# Shorter work is repeated until it has taken this long, and the best time counts.
ENOUGH_SECONDS = 0.2


@dataclass(frozen=True)
class Sample:
    """One measurement. `values` is what was computed, for comparing with the other tools: an array,
    None, or a dict of arrays, of which those that both tools give are compared."""

    cpu: float
    wall: float
    peak_bytes: int
    values: Any = None
    figures: dict[str, float] = field(default_factory=dict)  # anything else, for sections()

    def per(self, units: float) -> "Sample":
        return replace(self, cpu=self.cpu / units, wall=self.wall / units)

    def giving(self, values: Any) -> "Sample":
        return replace(self, values=values)


@dataclass(frozen=True)
class Tool:
    """One way to do a case's work."""

    name: str
    measure: Callable[[], Sample]
    imports: str = ""  # modules, with spaces between; without one, the tool is not installed
    venv: str = "main"  # bench/venvs/NAME.txt
    tolerance: float = 1e-9  # of a peer's values, as a share of the largest of an array


@dataclass(frozen=True)
class Case:
    """The target is a ratio to the first peer."""

    name: str
    work: str
    ours: Tool
    peers: Sequence[Tool] = ()
    target: float = 2
    table: str = "peers"  # or "itself" if the peer is tdafeat; any other is left to sections()
    clock: str = "cpu"  # or "wall"
    no_more_memory: bool = False  # than the first peer, as part of the target
    long: bool = False  # left out unless --long is given
    timeout: int = 60  # seconds, for each tool


def scratch(name: str) -> Path:
    """A path that is removed after the case."""
    return Path(os.environ["TDAFEAT_BENCH_SCRATCH"]) / name


def best_of(attempt: Callable[[], Sample]) -> Sample:
    best = first = attempt()
    deadline = time.perf_counter() + ENOUGH_SECONDS - first.wall
    while time.perf_counter() < deadline:
        best = min(best, attempt(), key=lambda sample: sample.cpu)
    return replace(best, peak_bytes=first.peak_bytes)


def resident_bytes(key: str) -> int:
    return 1024 * int(re.findall(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def time_call(function: Callable[[], Any]) -> Sample:
    """Times a call in this process. Its memory is what it adds to the process's peak."""

    def attempt() -> Sample:
        n_modules = len(sys.modules)
        Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
        before = resident_bytes("VmRSS")
        wall, cpu = time.perf_counter(), time.process_time()
        values = function()
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        if len(sys.modules) > n_modules and cpu < 5:
            return attempt()  # an import on first use is no part of the work
        return Sample(cpu, wall, resident_bytes("VmHWM") - before, values)

    return best_of(attempt)


def launch(arguments: Sequence[object], stdin: Path | None = None) -> Sample:
    output, usage = scratch("output"), scratch("usage")
    with output.open("wb") as sink, open(stdin or os.devnull, "rb") as source:
        command = [str(word) for word in (BUILD / "bench" / "launch", usage, *arguments)]
        done = subprocess.run(command, stdin=source, stdout=sink, stderr=subprocess.PIPE)
    if done.returncode:
        raise RuntimeError(done.stderr.decode(errors="replace").strip() or f"{done.returncode}")
    cpu, wall, peak = usage.read_text().split()
    return Sample(float(cpu), float(wall), int(peak), output)


def time_command(*arguments: object, stdin: Path | None = None) -> Sample:
    """Times a whole process. The values are the path of its standard output: replace them."""
    return best_of(lambda: launch(arguments, stdin))


def time_driver(program: str, data: Any, *arguments: object) -> Sample:
    """Times a C program of this folder, which reads `data` and reports as driver.h says."""
    np.asarray(data, dtype=float).tofile(scratch("input"))

    def attempt() -> Sample:
        whole = launch([BUILD / "bench" / program, *arguments], scratch("input"))
        numbers = np.fromfile(whole.values)
        return Sample(numbers[0], numbers[1], whole.peak_bytes, numbers[2:])

    return best_of(attempt)
