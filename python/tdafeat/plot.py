"""Pictures, with matplotlib."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ._diagrams import Bars, dimensions_of
from ._native import Floats
from ._series import is_pandas


def _drawable(bars: Bars, homology: int) -> tuple[dict[int, Floats], float, float | None]:
    """The bars with infinite deaths moved above the rest; the least birth; where they moved to."""
    dimensions = dimensions_of(bars, homology)
    ends = np.concatenate([pairs.ravel() for pairs in dimensions.values()])
    finite = ends[np.isfinite(ends)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 0.0)
    top = high + 0.1 * ((high - low) or 1.0)
    clipped = {dimension: np.minimum(pairs, top) for dimension, pairs in dimensions.items()}
    return clipped, low, top if len(finite) < len(ends) else None


def diagram(bars: Bars, *, homology: int = 1, ax: Axes | None = None) -> Axes:
    """Each bar as a point at (birth, death). `homology` names the dimension of bare rows."""
    ax = ax or plt.gca()
    dimensions, low, infinity = _drawable(bars, homology)
    for dimension, pairs in dimensions.items():
        births, deaths = pairs.T
        ax.scatter(births, deaths, 14, color=f"C{dimension}", label=f"H{dimension}", zorder=2)
    ax.axline((low, low), slope=1, color="0.6", linewidth=1)
    if infinity is not None:
        ax.axhline(infinity, color="0.6", linewidth=1, linestyle="--", label="never dies")
    limits = ax.get_ylim()
    ax.set(xlabel="birth", ylabel="death", xlim=limits, ylim=limits, aspect="equal")
    ax.legend(loc="lower right")
    return ax


def barcode(bars: Bars, *, homology: int = 1, ax: Axes | None = None) -> Axes:
    """Each bar as a line from its birth to its death."""
    ax = ax or plt.gca()
    dimensions, _, infinity = _drawable(bars, homology)
    drawn = 0
    for dimension, pairs in dimensions.items():
        heights = -drawn - np.arange(len(pairs))
        ax.hlines(heights, *pairs.T, color=f"C{dimension}", label=f"H{dimension}")
        drawn += len(pairs)
    if infinity is not None:
        ax.axvline(infinity, color="0.6", linewidth=1, linestyle="--", label="never dies")
    ax.set(xlabel="scale", yticks=[])
    ax.legend(loc="upper right")
    return ax


def features(series: Any, table: Any) -> Figure:
    """A pandas Series, and under it each column of a DataFrame of its features."""
    if not (is_pandas(series) and series.ndim == 1 and is_pandas(table)):
        raise TypeError("pass a pandas Series and its features, whose indices line them up")
    panels = [(series.name, series), *table.items()]
    figure, axes = plt.subplots(
        len(panels), sharex=True, figsize=(10, 1 + 1.2 * len(panels)), layout="constrained"
    )
    for ax, (name, values) in zip(np.atleast_1d(axes), panels, strict=True):
        ax.plot(values, linewidth=0.8, color="0.3" if values is series else "C0")
        ax.set_title(str(name or "series"), loc="left", fontsize="medium", parse_math=False)
    return figure
