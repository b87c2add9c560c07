"""Exact topological features of time series.

`tdafeat.sklearn`, `tdafeat.dask` and `tdafeat.plot` are loaded when first used, since each needs
another package.
"""

from importlib import import_module
from types import ModuleType

from . import study, topcap
from ._descriptors import (
    Vectorizer,
    available_descriptors,
    describe,
    distance,
    distances,
    vectorize,
)
from ._diagrams import Diagram, diagram, sublevel_diagram
from ._features import Options, embed, feature_names, features, prepare
from ._native import Error
from ._native import call as _call
from ._stream import Monitor, Reading, Stream
from ._suggest import Suggestion, suggest
from .study import baselines, scores

__version__: str = _call("version")

__all__ = [
    "Diagram",
    "Error",
    "Monitor",
    "Options",
    "Reading",
    "Stream",
    "Suggestion",
    "Vectorizer",
    "available_descriptors",
    "baselines",
    "describe",
    "diagram",
    "distance",
    "distances",
    "embed",
    "feature_names",
    "features",
    "prepare",
    "scores",
    "study",
    "sublevel_diagram",
    "suggest",
    "topcap",
    "vectorize",
]


def __getattr__(name: str) -> ModuleType:
    if name in ("dask", "plot", "sklearn"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
