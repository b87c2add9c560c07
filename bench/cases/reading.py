"""Reading a series from a file, and writing one as CSV."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from bench import inputs
from bench.harness import COMMAND, Case, Sample, Tool, scratch, time_call, time_command

CHUNK = 100_000
WITH_DATES = {"parse_dates": ["time"]}


@dataclass(frozen=True)
class Layout:
    """`row` spells a line from an ISO time, the same time in milliseconds, and a price."""

    what: str
    header: str
    row: Callable[[str, int, float], str]
    for_pandas: dict[str, Any] = field(default_factory=dict)

    def file(self, rows: int) -> Path:
        times = np.datetime64("2015-01-01T00:00:00") + 60 * np.arange(rows)
        prices = np.round(3e4 * np.exp(np.cumsum(inputs.noise(rows) / 2000)), 2)
        with scratch("series.csv").open("w") as file:
            print(self.header, file=file)
            for start in range(0, rows, CHUNK):
                part = slice(start, start + CHUNK)
                columns = (times[part].astype(str), 1000 * times[part].astype(int), prices[part])
                print("\n".join(map(self.row, *(c.tolist() for c in columns))), file=file)
        return scratch("series.csv")

    def in_command(self, rows: int, *options: str) -> Sample:
        return time_command(COMMAND, "inspect", self.file(rows), *options).giving(None)

    def in_pandas(self, rows: int, write: bool = False) -> Sample:
        import pandas as pd

        path = self.file(rows)

        def work() -> None:
            frame = pd.read_csv(path, **self.for_pandas)
            if "time" in frame and frame["time"].dtype.kind != "M":
                frame["time"] = pd.to_datetime(frame["time"], unit="ms", utc=True)
            if write:
                frame.to_csv(scratch("copy.csv"), index=False)

        return time_call(work)

    def case(self, name: str, rows: int, target: float = 1) -> Case:
        ours = Tool("command", partial(self.in_command, rows))
        pandas = Tool("pandas", partial(self.in_pandas, rows), "pandas")
        return Case(f"read/{name}", f"{rows:,} rows of {self.what}", ours, [pandas], target)


def quoted(time: str, _: int, price: float) -> str:
    return f'"{time[5:7]}/{time[8:10]}/{time[:4]} {time[11:]}","{price:,}"'


CLOSES = Layout("ISO times and closes", "time,close", lambda t, _, p: f"{t}Z,{p}", WITH_DATES)
BARS = Layout(
    "ISO times, bars and volume",
    "time,open,high,low,close,volume",
    lambda t, ms, p: f"{t[:10]} {t[11:]},{p},{p},{p},{p},{ms % 9973}",
    WITH_DATES,
)
EPOCHS = Layout("epochs and closes", "time,close", lambda _, ms, p: f"{ms},{p}")
QUOTED = Layout(
    "quoted US dates and thousands", "time,close", quoted, {**WITH_DATES, "thousands": ","}
)
BARE = Layout("bare numbers", "x", lambda _, __, p: f"{p}")


def cases() -> Iterator[Case]:
    yield CLOSES.case("closes", 5_000_000)
    yield BARS.case("bars", 5_000_000)
    yield EPOCHS.case("epochs", 5_000_000)
    yield BARE.case("bare", 5_000_000)
    yield QUOTED.case("quoted", 1_000_000)
    yield Case(
        "read/and-write",
        f"1,000,000 rows of {CLOSES.what}, read and written again",
        Tool("command", partial(CLOSES.in_command, 1_000_000, "--rows")),
        [Tool("pandas", partial(CLOSES.in_pandas, 1_000_000, write=True), "pandas")],
    )
