"""Features and alarms, a sample at a time."""

import ctypes
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._diagrams import Diagram, read_diagram
from ._features import Options, column_names, fill_rows, new_extractor
from ._native import Context, Error, Floats, Handle, floats, function, vector
from ._series import is_pandas, read_series

_NUMBERS = (float, int, np.floating)


class Stream:
    """Turns samples into rows as they come, with the bits that `features` gives.

    It takes the options of `features`, and pickles. A call that fails has taken no sample.
    `threads` serves `push_many`.
    """

    def __init__(
        self,
        *,
        channels: int = 1,
        threads: int = 0,
        memory_limit: int = 0,
        **options: Unpack[Options],
    ) -> None:
        context = Context(threads, memory_limit)
        extractor = new_extractor(context, channels, options)
        self._adopt(context.own("stream", function("stream_new")(context, extractor)))
        self._limits = {"threads": threads, "memory_limit": memory_limit}

    def _adopt(self, stream: Handle) -> None:
        self._stream = stream
        self._lock = stream.context.lock
        self._extractor = Handle(stream.context, "extractor", stream.extractor())
        self._channels = self._extractor.channels()
        self._sample = (ctypes.c_double * self._channels)()
        self._row = np.empty(self._extractor.columns())
        self._has_row = ctypes.c_int()
        self._push, self._peek = function("stream_push").raw, function("stream_peek").raw
        self._arguments = (
            ctypes.c_void_p(stream.pointer),
            ctypes.c_void_p(ctypes.addressof(self._sample)),
            ctypes.c_void_p(self._row.ctypes.data),
            ctypes.c_void_p(ctypes.addressof(self._has_row)),
        )

    def _step(self, step: Any, sample: Any) -> Floats | None:
        with self._lock:
            if self._channels == 1 and isinstance(sample, _NUMBERS):
                self._sample[0] = sample
            else:
                values = floats(sample).ravel().tolist()
                if len(values) != self._channels:
                    raise Error(f"a sample has {self._channels} values, not {len(values)}")
                self._sample[:] = values
            if status := step(*self._arguments):
                self._stream.context.check(status)
            return self._row.copy() if self._has_row.value else None

    def _samples(self, samples: ArrayLike) -> Floats:
        table: Any = samples
        has_each = is_pandas(table) and table.shape[1:] == (self._channels,)
        values = read_series(table, list(table) if has_each else None).values
        if values.size and values.shape[1] != self._channels:
            raise Error(f"a sample has {self._channels} values, not {values.shape[1]}")
        return values.reshape(-1, self._channels)

    def push(self, sample: ArrayLike) -> Floats | None:
        """Takes a sample, and gives the row that it completes, if any."""
        return self._step(self._push, sample)

    def peek(self, sample: ArrayLike) -> Floats | None:
        """Gives what `push` would, without taking the sample."""
        return self._step(self._peek, sample)

    def push_many(self, samples: ArrayLike) -> Floats:
        """Takes samples, read as `features` reads them, and gives the rows that they complete."""
        values = self._samples(samples)
        with self._lock:
            return fill_rows(self._stream.push_many, values, len(values), len(self._row))[0]

    def warm(self, samples: ArrayLike) -> None:
        """Takes history without computing its rows."""
        values = self._samples(samples)
        with self._lock:
            self._stream.warm(values, len(values))

    def reset(self) -> None:
        """Forgets every sample."""
        with self._lock:
            self._stream.reset()

    def diagram(self, block: int = 0) -> Diagram:
        """The diagram of one delay and window at the last sample; they count as the columns do."""
        result = Context().new("diagram")
        with self._lock:
            self._stream.diagram(block, result)
        return read_diagram(result)

    @property
    def columns(self) -> list[str]:
        """The names of a row's numbers."""
        return column_names(self._extractor)

    @property
    def count(self) -> int:
        """The samples taken so far."""
        return int(self._stream.count())

    @property
    def min_samples(self) -> int:
        """The samples that the first row needs."""
        return int(self._extractor.min_samples())

    @property
    def overlap(self) -> int:
        """How many rows in succession share a sample."""
        return int(self._extractor.overlap())

    def save(self) -> bytes:
        """The state, which `restore` and C's tdafeat_stream_restore() read in any later release."""
        return self._stream.saved()

    @classmethod
    def restore(cls, state: bytes, *, threads: int = 0, memory_limit: int = 0) -> "Stream":
        """Continues a saved stream, bit for bit."""
        stream = cls.__new__(cls)
        stream.__setstate__({"state": state, "threads": threads, "memory_limit": memory_limit})
        return stream

    def __getstate__(self) -> dict[str, Any]:
        return {"state": self.save(), **self._limits}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        self._limits = {name: saved[name] for name in ("threads", "memory_limit")}
        self._adopt(
            Context(saved["threads"], saved["memory_limit"]).restore("stream", saved["state"])
        )


class Reading(NamedTuple):
    """What a monitor makes of a row."""

    score: float  #: the robust distance from the baseline
    change: float  #: how far the recent rows are from those before them
    threshold: float  #: the score above which an alarm starts
    alarm: bool


class Monitor:
    """Scores rows against a baseline, which is its first rows. It pickles.

    `source` is the stream that makes the rows, or the number of columns of independent rows.
    `baseline` counts rows. A `tolerance` above 1 gives fewer alarms.
    """

    def __init__(
        self, source: Stream | int, *, baseline: int | None = None, tolerance: float | None = None
    ) -> None:
        shape = (len(source.columns), source.overlap) if isinstance(source, Stream) else (source, 1)
        self._monitor = Context().new("monitor", *shape).set(baseline=baseline, tolerance=tolerance)

    def push(self, row: ArrayLike) -> Reading | None:
        """Takes a row, and gives its reading; None for the rows of the baseline."""
        monitor = self._monitor
        with monitor.context.lock:
            ready = monitor.ready()
            monitor.push(vector(row, "a row", monitor.columns()))
            if not ready:
                return None
            alarm = bool(monitor.alarm())
            return Reading(monitor.score(), monitor.change(), monitor.threshold(), alarm)

    def drivers(self, count: int = 3) -> list[tuple[int, float]]:
        """The columns that added most to the last score, and the share of each."""
        columns, shares = np.empty(count, np.uintp), np.empty(count)
        with self._monitor.context.lock:
            found = self._monitor.drivers(columns, shares, count)
        return list(zip(columns[:found].tolist(), shares[:found].tolist(), strict=True))

    def reset(self) -> None:
        """Forgets every row, so that the next ones are a new baseline."""
        with self._monitor.context.lock:
            self._monitor.reset()

    @property
    def baseline(self) -> int:
        """How many rows make the baseline."""
        return int(self._monitor.baseline())

    def __getstate__(self) -> bytes:
        return self._monitor.saved()

    def __setstate__(self, state: bytes) -> None:
        self._monitor = Context().restore("monitor", state)
