"""scikit-learn transformers. They learn nothing from `fit`, so nothing can leak through them."""

import re
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from ._features import apply_preparation, column_names, extract, new_extractor
from ._native import Context, Error, Floats, Handle, floats, function, matrix, sizes
from ._series import is_pandas, samples_of
from ._times import as_times, oldest_first


@dataclass(eq=False, repr=False, kw_only=True)
class _Features(TransformerMixin, BaseEstimator):
    """The parameters are the options of `tdafeat.features`."""

    delays: int | Sequence[int] = (72, 168)
    windows: int | Sequence[int] | None = (336, 504, 720, 1080)
    dimension: int = 3
    max_homology: int = 2
    metric: str = "euclidean"
    descriptors: str | Sequence[str] = "entropy,amplitude,count"
    filtration: str = "rips"
    threshold: float | None = None
    field: int = 2
    noise_floor: float | None = None
    prepare: str = "none"
    calibration: int | None = None
    freeze_caps: bool = False
    missing: str | None = None
    threads: int = 0

    def _extractor(self, context: Context, channels: int, **changes: Any) -> Handle:
        options = self.get_params() | changes
        del options["threads"]
        return new_extractor(context, channels, options)

    def _takes_missing(self) -> bool:
        default = "carry" if self.prepare in ("returns", "causal") else "error"
        return (self.missing or default) != "error"

    def _validated(self, X: Any, reset: bool, **checks: Any) -> Floats:
        finite = not self._takes_missing()
        return floats(
            validate_data(self, X, reset=reset, dtype=float, ensure_all_finite=finite, **checks)
        )

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """The names of the columns, which do not depend on those of the input."""
        check_is_fitted(self)
        if hasattr(self, "n_features_in_"):
            OneToOneFeatureMixin.get_feature_names_out(self, input_features)  # checks them
        return np.array(self.feature_names_out_, dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self._takes_missing()
        return tags


class RollingFeatures(_Features):
    """One row for each time step. X has a row for each step, oldest first, and a column a channel.

    The rows before every window is full are NaN, so the output stays aligned with y. Each call of
    `transform` starts a new series, and no row depends on a later one.
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        """Checks the options and notes the columns."""
        extractor = self._extractor(Context(), self._validated(X, reset=True).shape[1])
        self.feature_names_out_ = column_names(extractor)
        self.warm_up_ = extractor.min_samples() - 1
        return self

    def transform(self, X: Any) -> Floats:
        """The features at each row of X."""
        check_is_fitted(self)
        values = self._validated(X, reset=False)
        times = as_times(X.index) if is_pandas(X) else None
        if times is not None and np.any(np.diff(oldest_first(times, values)) < 0):
            raise Error("X must be oldest first, or rows would see the future: sort X and y")
        extractor = self._extractor(Context(self.threads), values.shape[1])
        result = np.full((len(values), extractor.columns()), np.nan)
        try:
            rows, indices = extract(extractor, values)
        except Error as error:
            if error.status != "too_short":
                raise
            warnings.warn(f"every row is NaN: {error}", stacklevel=2)
        else:
            result[indices] = rows
        return result


@dataclass(eq=False, repr=False, kw_only=True)
class PanelFeatures(_Features):
    """One row for each series, for classifying a panel.

    X is (series, steps) or (series, channels, steps), or a list of series of any lengths; a
    pandas object in a list is read as by `tdafeat.features`. By default the window is the whole
    series; given `windows` end at its last sample.
    """

    delays: int | Sequence[int] = 1
    windows: int | Sequence[int] | None = None

    def _series(self, X: Any, reset: bool) -> list[Floats]:
        """Each series, as steps by channels."""
        if is_pandas(X) and X.ndim == 1 and X.dtype == object:
            X = list(X)
        if isinstance(X, list | tuple):
            X = [samples_of(series).T if is_pandas(series) else series for series in X]
        ragged = isinstance(X, list | tuple) and len({np.shape(series) for series in X}) > 1
        panel = X if ragged else self._validated(X, reset, allow_nd=True)
        return [matrix(np.transpose(series), "a series") for series in panel]

    def _parts(self, context: Context, channels: int, length: int) -> list[Handle]:
        """The extractors whose last rows make the row of a prepared series."""
        if self.windows is not None:
            return [self._extractor(context, channels, prepare="none")]
        self._extractor(context, channels)  # checks the options before they are used here
        grids: list[dict[str, Any]] = [
            {
                "filtration": "rips",
                "delays": delay,
                "windows": length - (self.dimension - 1) * delay,
            }
            for delay in sizes(self.delays, "delays").tolist()
            if self.filtration != "sublevel"
        ]
        if self.filtration != "rips":
            grids.append({"filtration": "sublevel", "windows": length})
        return [
            self._extractor(
                context, channels, prepare="none", **grid | {"windows": max(1, grid["windows"])}
            )
            for grid in grids
        ]

    def _fill(
        self, rows: Floats, panel: list[Floats], todo: Iterator[int], context: Context
    ) -> None:
        """Computes the row of each series that it takes from `todo`, which threads share."""
        channels = self.n_channels_
        preparer = self._extractor(context, channels)
        parts_for = cache(lambda length: self._parts(context, channels, length))
        for index in todo:
            try:
                if (found := panel[index].shape[1]) != channels:
                    raise Error(f"a series has {found} channels, and not {channels} as in fit")
                prepared, _ = apply_preparation(preparer, panel[index])
                parts = parts_for(len(prepared) if self.windows is None else 0)
                last = [extract(part, prepared[-part.span() :])[0][0] for part in parts]
                rows[index] = np.concatenate(last)
            except Error as error:
                error.add_note(f"in series {index} of the panel")
                raise

    def fit(self, X: Any, y: Any = None) -> Self:
        """Checks the options and notes the columns."""
        first = self._series(X, reset=True)[0]
        self.n_channels_ = first.shape[1]
        parts = self._parts(Context(), self.n_channels_, len(first))
        names = [name for part in parts for name in column_names(part)]
        whole = self.windows is None
        self.feature_names_out_ = [re.sub(r"_w\d+", "", n, count=1) if whole else n for n in names]
        return self

    def transform(self, X: Any) -> Floats:
        """The features of each series."""
        check_is_fitted(self)
        panel = self._series(X, reset=False)
        rows = np.empty((len(panel), len(self.feature_names_out_)))
        threads = function("context_threads")(None, Context(self.threads))
        contexts = [Context() for _ in range(min(threads, len(panel)))]
        todo = iter(range(len(panel)))
        with ThreadPoolExecutor(len(contexts)) as pool:
            try:
                tasks = [pool.submit(self._fill, rows, panel, todo, one) for one in contexts]
                for task in as_completed(tasks):
                    task.result()
            finally:  # after Ctrl-C or an error, the other threads stop too
                deque(todo, maxlen=0)
                for context in contexts:
                    context.cancel()
        return rows
