"""TopCap: the birth and lifetime of the longest loop in a stretch of sound, and its classifier.

The defaults suit speech at 16 kHz with samples from -1 to 1. Nothing here resamples.
"""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import Context, Error, Floats, Handle, Progress, call, floats, sizes, vector, word_for


class Settings(TypedDict, total=False):
    """The settings of the method; the defaults are those of its authors' code."""

    trimming: Literal["signed", "absolute", "none"]
    trim_threshold: float  #: 0.03
    min_samples: int  #: 501
    max_samples: int  #: 500000
    peak: Literal["highest", "first"]
    dimension: int  #: 100
    cycles: float  #: 6
    delay: int  #: from the period
    fallback: bool  #: True
    skip: int  #: 5
    circular: bool  #: False
    min_points: int  #: 40
    max_points: int  #: 10000


class Phone(NamedTuple):
    """What the method finds. The birth and lifetime are NaN unless the status is "ok"."""

    status: str
    birth: float
    lifetime: float
    first: int  #: the first sample kept, from the phone's start
    kept: int
    period: int
    delay: int
    points: int


def _samples(samples: ArrayLike) -> Floats:
    if np.asarray(samples).dtype == np.int16:
        return vector(samples, "the samples") / 32768
    return vector(samples, "the samples")


def _phones(topcap: Handle, samples: ArrayLike, spans: Any) -> list[Phone]:
    sound = _samples(samples)
    spans = np.reshape([(0, len(sound))] if spans is None else spans, (-1, 2))
    starts, ends = (sizes(edge, "spans, which count samples,") for edge in spans.T)
    verdicts, pairs = np.empty(len(starts), np.intc), np.empty((len(starts), 2))
    topcap.batch(sound, len(sound), starts, ends, len(starts), verdicts, pairs)
    return [
        Phone(
            call("topcap_verdict_text", word_for("topcap_verdict", verdict)),
            *pairs[index].tolist(),
            *(topcap.detail(index, quantity) for quantity in Phone._fields[3:]),
        )
        for index, verdict in enumerate(verdicts.tolist())
    ]


def features(samples: ArrayLike, **settings: Unpack[Settings]) -> Phone:
    """Runs the method on one phone. 16-bit integers are scaled to -1 to 1."""
    return _phones(Context().new("topcap").set(**settings), samples, None)[0]


def batch(
    samples: ArrayLike,
    spans: ArrayLike,
    *,
    threads: int = 0,
    progress: Progress = False,
    **settings: Unpack[Settings],
) -> list[Phone]:
    """Runs the method on `samples[start:end]` for each (start, end) of `spans`."""
    return _phones(
        Context(threads, progress=progress).new("topcap").set(**settings), samples, spans
    )


def _pairs(phones: Any) -> Floats:
    """(birth, lifetime) rows, from those or from a list of Phone."""
    if isinstance(phones, Sequence):
        phones = [(p.birth, p.lifetime) if isinstance(p, Phone) else p for p in phones]
    pairs = floats(phones)
    if pairs.size and pairs.shape[1:] != (2,):
        raise Error(f"features must be (birth, lifetime) rows, not of shape {pairs.shape}")
    return pairs.reshape(-1, 2)


def _labels(voiced: ArrayLike, count: int) -> NDArray[np.intc]:
    labels = vector(voiced, "the labels", count)
    if not np.isin(labels, (0, 1)).all():
        raise Error("a label must be 1 or True for voiced, and 0 or False for voiceless")
    return labels.astype(np.intc)


class Model:
    """A fitted classifier, from `train` or from the text of a model file. It pickles."""

    def __init__(self, text: str | bytes) -> None:
        #: The model file, as `tdafeat topcap train` writes it.
        self.text = text if isinstance(text, str) else text.decode(errors="replace")
        #: The sample rate that the model's features were made at; 0 for any.
        self.rate: int = self._load(Context()).rate()

    def _load(self, context: Context) -> Handle:
        model = context.new("topcap_model")
        model.load(self.text, len(self.text.encode()))
        return model

    def predict(self, phones: Any) -> Floats:
        """The probability of "voiced" for each Phone or (birth, lifetime) row; NaN if rejected."""
        pairs = _pairs(phones)
        probabilities = np.empty(len(pairs))
        self._load(Context()).predict(pairs, len(pairs), probabilities)
        return probabilities

    def classify(
        self, samples: ArrayLike, spans: ArrayLike | None = None, *, threads: int = 0
    ) -> Floats:
        """As `predict`, from sound at the model's rate, with the settings it was trained with."""
        context = Context(threads)
        topcap = context.new("topcap")
        self._load(context).configure(topcap)
        return self.predict(_phones(topcap, samples, spans))


def train(
    phones: Any,
    voiced: ArrayLike,
    *,
    penalty: float | None = None,
    rate: int = 16000,
    **settings: Unpack[Settings],
) -> Model:
    """Fits a logistic regression to accepted phones. It needs GSL, OpenBLAS and LAPACKE.

    `rate` and the settings record how the features were made.
    """
    pairs = _pairs(phones)
    context = Context()
    model = context.new("topcap_model")
    model.set_settings(context.new("topcap").set(**settings), rate)
    classifier = context.new("classifier").set(penalty=penalty)
    classifier.fit(pairs, _labels(voiced, len(pairs)), len(pairs), model)
    return Model(model.saved())


class Validation(NamedTuple):
    """How a classifier does on phones that it was not fitted to."""

    probabilities: Floats  #: of "voiced"; NaN for a phone that was not held out
    confusion: NDArray[np.uintp]  #: counts, by label and then by prediction
    roc: Floats  #: (false positive rate, true positive rate) rows
    auc: float


def validate(
    phones: Any,
    voiced: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    folds: int | None = None,
    holdout: float | None = None,
    seed: int | None = None,
    penalty: float | None = None,
) -> Validation:
    """Cross-validates in 5 `folds`, keeping each of `groups` whole; or holds out a share."""
    pairs = _pairs(phones)
    count = len(pairs)
    labels = _labels(voiced, count)
    classifier = Context().new("classifier")
    classifier.set(folds=folds, holdout=holdout, seed=seed, penalty=penalty)

    probabilities = np.empty(count)
    if holdout is None:
        numbers = None
        if groups is not None:
            codes = np.unique(np.asarray(groups), return_inverse=True)[1]
            numbers = sizes(vector(codes, "groups", count), "groups")
        classifier.cross_validate(pairs, labels, numbers, count, probabilities)
    elif groups is None and folds is None:
        classifier.hold_out(pairs, labels, count, probabilities)
    else:
        raise Error("holdout goes with neither folds nor groups")

    confusion, curve = np.empty((2, 2), np.uintp), np.empty((count + 1, 2))
    classifier.confusion(probabilities, labels, count, confusion)
    n_points, area = classifier.roc(probabilities, labels, count, curve, curve.size)
    return Validation(probabilities, confusion, curve[:n_points], area)
