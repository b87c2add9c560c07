"""The multiscale paper's baselines, whole-series steps and scores.

These need GSL, OpenBLAS and LAPACKE; without them a call raises ImportError.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._abi import ENUMERATIONS
from ._features import Gaps, Options, apply_preparation, new_extractor, preparation_of, set_up
from ._native import Context, Error, Floats, Handle, Progress, call, copy_of, matrix, vector
from ._series import BAR_COLUMNS, Column, Series, is_pandas, read_series, with_gaps
from ._times import columns_named

Family = Literal["lf", "dtf", "dcf", "stlf", "tde-pca", "pbsf", "fruits", "netf"]

_SHORTEST_DAY = 23 * 3600.0
# A grid that has a row wherever the preparation allows one.
_ONE_SAMPLE = {"dimension": 1, "windows": 1}


def _clock(series: Series) -> Floats | None:
    """Seconds from 1970, on the clock of the series' own time zone."""
    if series.times is None or series.times.dtype.kind != "M":
        return None
    since = series.times.tz_localize(None).to_numpy() - np.datetime64("1970-01-01")
    return np.asarray(since / np.timedelta64(1, "s"))


def _bars(
    context: Context, x: Any, gaps: Gaps, prepare: str | None, missing: str | None
) -> tuple[Series, Handle]:
    """The price bars, and an extractor that only deals with the missing ones."""
    bars = read_series(x, columns_named(x, *BAR_COLUMNS) if is_pandas(x) and x.ndim > 1 else None)
    if bars.values.shape[1] != len(BAR_COLUMNS):
        raise Error(f"this family needs the columns {', '.join(BAR_COLUMNS)}")
    bars = with_gaps(bars, gaps, prepare or "none")
    if prepare == "paper":
        filled = [spline_fill(prices, bars.knots) for prices in bars.values.T]
        bars, missing = replace(bars, values=np.column_stack(filled)), "drop"
    options = {**_ONE_SAMPLE, "missing": missing or "carry"}
    return bars, new_extractor(context, len(BAR_COLUMNS), options)


def _cadence(clock: Floats | None) -> str:
    daily = clock is not None and len(clock) > 1 and np.median(np.diff(clock)) >= _SHORTEST_DAY
    return "daily" if daily else "hourly"


def baselines(
    x: Any,
    family: Family,
    *,
    column: Column = None,
    gaps: Gaps = None,
    prepare: str | None = None,
    calibration: int | None = None,
    missing: str | None = None,
    threads: int = 0,
    progress: Progress = False,
    **options: Any,
) -> Any:
    """One family of ordinary features, of the series as `prepare` leaves it.

    It reads and labels as `features` does. "dtf" needs times, and "pbsf" the columns open, high,
    low and close. The options are `cadence` ("hourly" or "daily"; by default from the times),
    `horizons`, `period`, `window`, `robust`, `ordinary_lags`, `all_words`, `start_stamps` and
    `fit_length`. A causal preparation refuses "stlf", and fits "tde-pca" on a prefix.
    """
    context = Context(threads, progress=progress)
    needs = call("family_needs", family)
    preparation = {"prepare": prepare, "calibration": calibration, "missing": missing}
    if needs == "bars":
        series, extractor = _bars(context, x, gaps, prepare, missing)
    else:
        series, extractor = set_up(context, x, column, gaps, _ONE_SAMPLE | preparation)
        if series.values.shape[1] != 1:
            raise Error("the baselines take one column")
    n_ready, _ = extractor.check(series.values, len(series.values))
    values, indices = apply_preparation(extractor, series.values)

    clock = _clock(series)
    if needs == "clock":
        if clock is None:
            raise Error("this family needs a pandas object with times")
        values, n_ready = clock[indices], len(values)

    handle = context.new("baselines").set(**{"cadence": _cadence(clock), **options})
    if preparation_of(series, preparation) not in ("none", "paper"):
        if call("family_name", family) == "stlf":
            raise Error('stlf sees the whole series; use prepare="paper" or prepare="none"')
        handle.set(fit_length=options.get("fit_length") or 3 * handle.longest_horizon())

    rows = np.empty((handle.rows(family, len(values)), handle.columns(family)))
    handle.compute(family, values, len(values), rows, rows.size)
    first = handle.first_index(family)
    early = max(0, len(values) - n_ready - first)  # rows that a later sample helped to prepare
    return series.table(
        rows[early:],
        indices[first + early : first + len(rows)],
        lambda: [handle.column_name(family, index) for index in range(rows.shape[1])],
    )


class Scores(NamedTuple):
    """How much of a target's structure some features keep."""

    ss: float  #: spectral similarity, from 0.59 to 1; higher is better
    mse: float  #: normalised squared error, from 0 to 4; lower is better
    sm: float  #: similarity of moments, from 0 to 1; higher is better


def _scorer(features: ArrayLike, **options: bool) -> tuple[Handle, int]:
    table = matrix(features, "the features")
    scorer = Context().new("scorer").set(**options)
    scorer.set_features(table, *table.shape)
    return scorer, len(table)


def representative(features: ArrayLike) -> Floats:
    """The first principal component of the standardised columns."""
    scorer, n_rows = _scorer(features)
    return copy_of(scorer.representative(), (n_rows,))


def scores(
    features: Any, target: Any, *, loading_sign: bool = False, truncated_spectra: bool = False
) -> Scores:
    """Scores the features' representative against a target.

    Two pandas objects are aligned by their index. Otherwise the last row goes with the last sample.
    The two options switch to the paper's signs and spectra.
    """
    scorer, n_rows = _scorer(
        features, loading_sign=loading_sign, truncated_spectra=truncated_spectra
    )
    first = len(target) - n_rows
    if is_pandas(features) and is_pandas(target):
        first = int(target.index.searchsorted(features.index[0]))
        if not target.index[first : first + n_rows].equals(features.index):
            target, first = target.reindex(features.index), 0
    if first < 0:
        raise Error(f"{n_rows} rows need as many samples of the target, not {len(target)}")
    values = np.empty(len(ENUMERATIONS["tdafeat_score"]))
    scorer.score(vector(target, "the target"), len(target), first, values)
    return Scores(*values.tolist())


def ablations(
    kind: Literal["block", "descriptor", "homology"], **options: Unpack[Options]
) -> dict[str, NDArray[np.bool_]]:
    """For each part of `features(x, **options)`, and for "none", the columns left without it."""
    context = Context()
    extractor = new_extractor(context, 1, options | {"prepare": None})
    ablation = context.new("ablation", extractor, kind)
    return {
        ablation.name(variant): copy_of(ablation.columns(variant), (extractor.columns(),), bool)
        for variant in range(ablation.variants())
    }


class Adf(NamedTuple):
    statistic: float
    p_value: float
    lag: int


def adf(x: ArrayLike) -> Adf:
    """The augmented Dickey-Fuller test with a constant, its lag chosen by AIC."""
    series = vector(x, "the series")
    return Adf(*call("adf", series, len(series)))


class Wilcoxon(NamedTuple):
    median: float
    statistic: float
    p_value: float


def wilcoxon(differences: ArrayLike) -> Wilcoxon:
    """The two-sided signed-rank test; exact, with ties too, for up to 50 differences."""
    values = vector(differences, "the differences")
    return Wilcoxon(*call("wilcoxon", values, len(values)))


def spline_fill(x: ArrayLike, times: ArrayLike | None = None) -> Floats:
    """Fills the missing values between the first and last real one, by a not-a-knot cubic."""
    filled = vector(x, "the series").copy()
    knots = None if times is None else vector(times, "times", len(filled))
    call("spline_fill", knots, filled, len(filled))
    return filled


def winsorise(x: ArrayLike, lower: float = 0.02, upper: float = 0.98) -> Floats:
    """Clips values to their own quantiles."""
    clipped = vector(x, "the series").copy()
    call("winsorise", clipped, len(clipped), lower, upper, None)
    return clipped


def _mapped(name: str, x: ArrayLike, *options: Any, shape: Sequence[int] | None = None) -> Floats:
    """The output of `tdafeat_<name>(context, x, length, *options, output)`."""
    values = vector(x, "the values")
    result = np.empty(shape or len(values))
    call(name, values, len(values), *options, result)
    return result


def modwt(x: ArrayLike, levels: int = 5) -> Floats:
    """The circular db2 wavelet transform: a row for each level, then the last smooth."""
    return _mapped("modwt", x, levels, shape=(levels + 1, np.size(x)))


def modwt_bands(x: ArrayLike, levels: int = 5) -> Floats:
    """The multiresolution bands of `modwt`, which add up to the series."""
    return _mapped("modwt_bands", x, levels, shape=(levels + 1, np.size(x)))


def periodogram(x: ArrayLike) -> Floats:
    """The one-sided power of a series less its mean; bin k is k cycles in the series."""
    return _mapped("periodogram", x, shape=(np.size(x) // 2 + 1,))


def min_max(values: ArrayLike) -> Floats:
    """Rescales values to run from 0 to 1."""
    return _mapped("min_max", values)


def ranks(values: ArrayLike, *, descending: bool = False) -> Floats:
    """Ranks from 1; ties share their mean rank."""
    return _mapped("ranks", values, descending)


def holm(p_values: ArrayLike) -> Floats:
    """Holm's adjustment of p-values that are tested together."""
    return _mapped("holm", p_values)


def composites(variants: Sequence[Scores]) -> Floats:
    """For each variant, the mean of SS, 1 - MSE and SM after min-max across the variants."""
    table = np.array([Scores(*variant) for variant in variants], np.float64)
    result = np.empty(len(table))
    call("composites", table, len(table), result)
    return result
