"""Series and clouds. Measured data comes from ../shared/data; without it a generated stand-in is
used, and source() says so."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bench.harness import ROOT, scratch

Array = NDArray[np.float64]
DATA = ROOT.parent / "shared" / "data"
CALIBRATION = 1416


def source(name: str) -> str:
    return name if DATA.exists() else f"a generated stand-in for {name}"


def generator(name: str) -> np.random.Generator:
    return np.random.default_rng(list(name.encode()))


def noise(*shape: int) -> Array:
    return generator("noise").standard_normal(shape)


def sine(length: int, noise_sd: float = 0.0, period: float = 100.3) -> Array:
    return np.sin(2 * np.pi * np.arange(length) / period) + noise_sd * noise(length)


def two_sines(length: int) -> Array:
    return sine(length) + 0.7 * sine(length, period=100.3 / np.sqrt(5))


def last_column(path: Path) -> Array:
    return np.loadtxt(path, delimiter=",", skiprows=1, usecols=-1)


def prices(market: str = "BTCUSDT") -> Array:
    """Hourly closes."""
    if DATA.exists():
        return last_column(DATA / "market" / f"{market}-1h.csv")
    return 100 * np.exp(np.cumsum(0.005 * generator(market).standard_t(3, 44_447)))


def returns(length: int, market: str = "BTCUSDT") -> Array:
    """The last log-returns of a market, each winsorised and scaled by its recent quantiles."""
    raw = np.diff(np.log(prices(market)))[-(length + CALIBRATION - 1) :]
    low, high = np.quantile(sliding_window_view(raw, CALIBRATION), [0.02, 0.98], axis=1)
    return 2 * (np.clip(raw[CALIBRATION - 1 :], low, high) - low) / (high - low) - 1


def signal(length: int, name: str) -> Array:
    """The start of a recorded signal."""
    if DATA.exists():
        return last_column(DATA / "signals" / f"{name}.csv")[:length]
    return np.round(sine(length, 0.05, period=generator(name).uniform(20, 300)) ** 3, 3)


def embed(series: Array, dimension: int, delay: int) -> Array:
    """One point for each row; the columns of a table are its channels."""
    spans = sliding_window_view(series, (dimension - 1) * delay + 1, axis=0)[..., ::delay]
    return np.ascontiguousarray(spans.reshape(len(spans), -1))


def csv_file(values: Any, header: str = "", name: str = "input.csv") -> Path:
    """Writes numbers that read back exactly."""
    rows = np.reshape(values, (len(values), -1)).tolist()
    lines = [header] * bool(header) + [",".join(map(repr, row)) for row in rows]
    scratch(name).write_text("\n".join(lines) + "\n")
    return scratch(name)
