#!/usr/bin/env python3
"""Prints the table of docs/live.md: the monitor beside a rolling z-score and a rolling RMS.

Usage: scripts/evaluate_monitor.py FOLDER [COMMAND]

FOLDER holds the recordings named below. COMMAND is build/cli/tdafeat by default.
"""

import csv
import io
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[np.float64]
Flags = NDArray[np.bool_]
ECG_RATE = 360
ECG_START = 10 * ECG_RATE  # after the first premature beat, which would fall in the baseline


@dataclass(frozen=True)
class Recording:
    name: str
    samples: Array
    events: list[tuple[int, int]]  # first and last sample
    delay: int
    window: int
    baseline_end: int

    @property
    def span(self) -> int:
        return self.window + 2 * self.delay


def read_rows(path: Path) -> list[list[str]]:
    with path.open(newline="") as file:
        return list(csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ","))[1:]


def read_samples(path: Path) -> Array:
    return np.array([float(row[-1]) for row in read_rows(path)])


def nab(folder: Path, name: str, delay: int, day: int, baseline_end: int) -> Recording:
    path = folder / f"nab-{name}.csv"
    times = [row[0] for row in read_rows(path)]
    events = [
        (times.index(start[:19]), times.index(end[:19]))
        for file, start, end in read_rows(folder / "nab-anomaly-windows.tsv")
        if file == path.name
    ]
    return Recording(name.replace("-", " "), read_samples(path), events, delay, day, baseline_end)


def recordings(folder: Path) -> Iterator[Recording]:
    yield nab(folder, "machine-temperature", 25, 288, 2000)
    yield nab(folder, "nyc-taxi", 12, 48, 5000)

    labels = read_rows(folder / "ecg-mitdb100-beats.tsv")
    beats = [int(row[0]) - ECG_START for row in labels if row[-1] == "A"]
    events = [(beat, beat + ECG_RATE) for beat in beats if beat > 0]
    ecg = read_samples(folder / "ecg-mitdb100.csv")[ECG_START:]
    yield Recording("ECG", ecg, events, 8, ECG_RATE, 60 * ECG_RATE)

    healthy = read_samples(folder / "bearing-normal.csv")
    both = np.concatenate([healthy, read_samples(folder / "bearing-inner-race-fault.csv")])
    yield Recording("bearing", both, [(len(healthy), len(both) - 1)], 3, 128, 8000)


def monitor(recording: Recording, command: str) -> Flags:
    options = [f"--delays={recording.delay}", f"--windows={recording.window}", "--monitor"]
    options.append(f"--baseline={recording.baseline_end - recording.span + 1}")
    text = "\n".join(map(str, recording.samples))
    run = subprocess.run(
        [command, "watch", *options], input=text, text=True, stdout=subprocess.PIPE, check=True
    )
    alarms = np.zeros(len(recording.samples), dtype=bool)
    for row in csv.DictReader(io.StringIO(run.stdout)):
        alarms[int(row["index"])] = row["alarm"] == "1"
    return alarms


def outside_baseline(recording: Recording, statistic: Array) -> Flags:
    """Where a statistic, which ends with the samples, leaves its baseline's range by a tenth."""
    n_after = len(recording.samples) - recording.baseline_end
    low, high = statistic[:-n_after].min(), statistic[:-n_after].max()
    outside = np.abs(statistic[-n_after:] - (low + high) / 2) > 0.6 * (high - low)
    return np.concatenate([np.zeros(recording.baseline_end, dtype=bool), outside])


def rolling_z_score(recording: Recording) -> Flags:
    before = sliding_window_view(recording.samples[:-1], recording.span)
    latest = recording.samples[recording.span :]
    return outside_baseline(recording, (latest - before.mean(axis=1)) / before.std(axis=1))


def rolling_rms(recording: Recording) -> Flags:
    squares = sliding_window_view(recording.samples**2, recording.span)
    return outside_baseline(recording, np.sqrt(squares.mean(axis=1)))


def judge(recording: Recording, alarms: Flags) -> list[str]:
    """An event excuses alarms until it has left the window. Alarms a span apart are separate."""
    normal = np.arange(len(alarms)) >= recording.baseline_end
    delays = []
    for first, last in recording.events:
        normal[first : last + recording.span] = False
        delays += list(np.flatnonzero(alarms[first : last + recording.span])[:1])
    false = np.flatnonzero(alarms & normal)
    return [
        f"{len(delays)} of {len(recording.events)}",
        str(np.count_nonzero(np.diff(false, prepend=-len(alarms)) > recording.span)),
        f"{len(false) / np.count_nonzero(normal):.1%}",
        ", ".join(map(str, delays)) or "-",
    ]


def main(folder: str, command: str = "build/cli/tdafeat") -> None:
    print("| series | detector | hits | false alarms | normal time in alarm | delays, in samples |")
    print("|---|---|---|---|---|---|")
    for recording in recordings(Path(folder)):
        detectors = {
            "monitor": monitor(recording, command),
            "rolling z-score": rolling_z_score(recording),
            "rolling RMS": rolling_rms(recording),
        }
        for name, alarms in detectors.items():
            print("|", " | ".join([recording.name, name, *judge(recording, alarms)]), "|")


if __name__ == "__main__":
    if not 2 <= len(sys.argv) <= 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
