"""The second library on a whole market series, beside the usual Python tools."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bench import inputs
from bench.harness import Case, Sample, Tool, time_call, time_driver
from bench.inputs import Array

WINDOW = 504
COLUMNS = 72


def signal() -> Array:
    """Cut to a multiple of 32, as PyWavelets needs."""
    returns = np.diff(np.log(inputs.prices()))
    capped = np.clip(returns, *np.quantile(returns, [0.02, 0.98]))
    scaled: Array = 2 * (capped - capped.min()) / np.ptp(capped) - 1
    return scaled[: len(scaled) // 32 * 32]


def log_prices() -> Array:
    return np.log(inputs.prices()[:5000])


def ours(job: str) -> Sample:
    return time_driver("baselines", signal(), f"job={job}")


def ours_per_window(make: Callable[[], Array], *arguments: str) -> Sample:
    x = make()
    return time_driver("baselines", x, *arguments).per(len(x) - WINDOW + 1)


def statsmodels_adf() -> Sample:
    from statsmodels.tsa.stattools import adfuller

    x = signal()
    return time_call(lambda: adfuller(x, result_object=False)[0])


def statsmodels_stl() -> Sample:
    from statsmodels.tsa.seasonal import STL

    x = signal()
    sample = time_call(lambda: STL(x, period=24, robust=True).fit())
    parts = sample.values
    return sample.giving(np.column_stack([parts.trend, parts.seasonal, parts.resid]))


def pywavelets_bands() -> Sample:
    import pywt

    x = signal()
    sample = time_call(lambda: pywt.mra(x, "db2", level=5, transform="swt"))
    return sample.giving(np.array(sample.values[::-1]))


def numpy_fruits() -> Sample:
    """The paper's four words from power sums, a few windows at a time so as to stay in cache."""
    windows = sliding_window_view(signal(), WINDOW)

    def words(part: Array) -> Array:
        u = (part - part.mean(1, keepdims=True)) / part.std(1, keepdims=True)
        squares, zeros = u * u, np.zeros(len(u))
        cubes, fourths = (squares * u).sum(1), (squares * squares).sum(1)
        return np.column_stack([zeros, zeros - WINDOW / 2, cubes / 3, WINDOW**2 / 8 - fourths / 4])

    parts = np.array_split(windows, len(windows) // 32)
    return time_call(lambda: np.vstack([words(part) for part in parts])).per(len(windows))


def scored() -> tuple[Array, Array]:
    target = signal()
    return target, inputs.noise(len(target), COLUMNS) + target[:, None]


def our_scores() -> Sample:
    target, features = scored()
    data = np.concatenate([target, features.ravel()])
    return time_driver("baselines", data, "job=scores", f"columns={COLUMNS}")


def scikit_learn_scores() -> Sample:
    from scipy.signal import periodogram
    from scipy.spatial.distance import jensenshannon
    from scipy.stats import kurtosis, skew
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import scale

    target, features = scored()

    def scores() -> list[float]:
        s = PCA(1, svd_solver="covariance_eigh").fit_transform(scale(features))[:, 0]
        correlation = np.corrcoef(s, target)[0, 1]
        divergence = jensenshannon(periodogram(s)[1], periodogram(target)[1]) ** 2
        errors = [abs(f(np.sign(correlation) * s) / f(target) - 1) for f in (skew, kurtosis)]
        return [1 / (1 + divergence), 2 * (1 - abs(correlation)), 1 / (1 + sum(errors) / 4)]

    return time_call(scores)


def cases() -> Iterator[Case]:
    series = f"all hourly returns of {inputs.source('BTCUSDT')}"
    for job, work, peer, target in [
        ("adf", "the ADF test", Tool("statsmodels", statsmodels_adf, "statsmodels"), 50),
        ("stlf", "robust STL", Tool("statsmodels", statsmodels_stl, "statsmodels"), 5),
        ("modwt", "six MODWT bands", Tool("PyWavelets", pywavelets_bands, "pywt"), 2),
    ]:
        tool = Tool("C", partial(ours, job))
        yield Case(f"baselines/{job}", f"{work} of {series}", tool, [peer], target)

    peer = Tool("scikit-learn", scikit_learn_scores, "sklearn", tolerance=1e-7)
    work = f"three scores of {COLUMNS} columns against {series}"
    yield Case("baselines/scores", work, Tool("C", our_scores), [peer])

    # The `fruits` package and NetF's R code are in no package index.
    def per_window(make: Callable[[], Array], *arguments: str) -> Tool:
        return Tool("C", partial(ours_per_window, make, *arguments))

    window = f"a window of {WINDOW}, over {series}"
    fruits = per_window(signal, "job=fruits")
    yield Case("baselines/fruits", f"FRUITS, {window}", fruits, [Tool("NumPy", numpy_fruits)])
    all_words = per_window(signal, "job=fruits", "words=15")
    yield Case("baselines/fruits-15", f"all 15 words, {window}", all_words)
    yield Case("baselines/netf", f"NetF, {window}", per_window(signal, "job=netf"), timeout=300)
    trending = per_window(log_prices, "job=netf")
    yield Case("baselines/netf-trend", f"NetF, a window of {WINDOW} log prices", trending)
