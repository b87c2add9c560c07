"""Generated price files, for the tests of the paper's commands."""

import csv
import math
import random
from datetime import datetime, timedelta


def bars(count, seed=0, hours=1, zone="Z"):
    """The lines of a price file, with its header."""
    noise, close = random.Random(seed), 100.0
    lines = ["time,open,high,low,close"]
    for step in range(count):
        first, close = close, close * math.exp(noise.gauss(0, 0.01))
        high = max(first, close) * noise.uniform(1, 1.01)
        low = min(first, close) / noise.uniform(1, 1.01)
        time = datetime(2024, 2, 27) + timedelta(hours=hours * step)
        lines.append(f"{time.isoformat()}{zone},{first:.5f},{high:.5f},{low:.5f},{close:.5f}")
    return lines


def text(lines):
    return "\n".join(map(str, lines)) + "\n"


def closes(lines):
    return [float(line.split(",")[-1]) for line in lines[1:]]


def read(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))
