"""Choosing an embedding from the series."""

from dataclasses import dataclass, field
from typing import Any

from ._abi import ENUMERATIONS
from ._features import Gaps, apply_preparation, set_up
from ._native import Context, Error, Floats, copy_of
from ._series import Column


@dataclass(frozen=True)
class Suggestion:
    """Each number is None where the data gives no clear choice, as noise does not."""

    delay: int | None
    dimension: int | None
    window: int | None
    period: float | None
    choices: dict[str, int | None]  #: by method: a delay, or the false neighbours' dimension
    curves: dict[str, Floats] = field(repr=False)  #: by method: the (x, y) rows behind its choice


def suggest(
    x: Any,
    *,
    max_delay: int | None = None,
    max_dimension: int | None = None,
    delay: int | None = None,
    column: Column = None,
    gaps: Gaps = None,
    prepare: str | None = None,
    calibration: int | None = None,
    missing: str | None = None,
    threads: int = 0,
) -> Suggestion:
    """A delay, dimension and window for a series, read and prepared as by `features`.

    `delay` fixes the delay for which a dimension is sought.
    """
    context = Context(threads)
    preparation = {"prepare": prepare, "calibration": calibration, "missing": missing}
    series, extractor = set_up(context, x, column, gaps, preparation)
    if series.values.shape[1] != 1:
        raise Error("suggest takes one column")
    values, _ = apply_preparation(extractor, series.values)
    suggester = context.new("suggester")
    suggester.set(max_delay=max_delay, max_dimension=max_dimension, delay=delay)
    suggester.run(values, len(values))

    curves = {method: suggester.curve(method) for method in ENUMERATIONS["tdafeat_suggest_method"]}
    return Suggestion(
        delay=suggester.delay() or None,
        dimension=suggester.dimension() or None,
        window=suggester.window() or None,
        period=suggester.period() or None,
        choices={method: suggester.choice(method) or None for method in curves},
        curves={method: copy_of(rows, (count, 2)) for method, (rows, count) in curves.items()},
    )
