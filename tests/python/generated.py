"""Seeded inputs for the tests of the Python package."""

import numpy as np
import pandas as pd

GRID = {"delays": [2, 3], "windows": [12, 20]}
SPAN = 20 + 2 * 3
SQUARE = [[0, 0], [0, 1], [1, 1], [1, 0]]


def noise(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def sine(length, period=16, seed=0):
    return np.sin(2 * np.pi * np.arange(length) / period) + 0.05 * noise(length, seed=seed)


def prices(length=400, seed=0):
    close = 100 * np.exp(np.cumsum(0.01 * noise(length, seed=seed)))
    times = pd.date_range("2024-01-01", periods=length, freq="h", tz="UTC", name="time")
    bars = {"open": close * 0.999, "high": close * 1.002, "low": close * 0.997, "close": close}
    return pd.DataFrame(bars, index=times)


def assert_same_bits(actual, expected):
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert expected.size
    assert actual.shape == expected.shape
    assert actual.tobytes() == expected.tobytes()
