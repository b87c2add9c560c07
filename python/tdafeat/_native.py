"""Calls the C library by the prototypes in its headers.

`handle.name(...)` calls `tdafeat_<kind>_<name>(handle, ...)`. Enumerations are words, arrays are
NumPy's, a failure raises, and trailing outputs that the caller leaves out are returned.
"""

import ctypes
import operator
import sys
import threading
from collections.abc import Callable, Generator
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._abi import ENUMERATIONS, FUNCTIONS

Floats = NDArray[np.float64]
Progress = bool | Callable[[int, int], object]

_FOLDER = Path(__file__).parent
_LIBRARY = ctypes.CDLL(str(_FOLDER / "libtdafeat-python.so"))
_SIZE_MAX = ctypes.c_size_t(-1).value
_DOUBLE = np.dtype(np.float64)
_SCALARS: dict[str, Any] = {
    "double": ctypes.c_double,
    "int": ctypes.c_int,
    "size_t": ctypes.c_size_t,
    "uint64_t": ctypes.c_uint64,
    "unsigned char": ctypes.c_ubyte,
    **dict.fromkeys(ENUMERATIONS, ctypes.c_int),
}
_WORDS = {kind: {n: word for word, n in words.items()} for kind, words in ENUMERATIONS.items()}


class Error(ValueError):
    """The library refused a call. `status` says how: "argument", "too_short", "data" and so on."""

    status = "argument"


@cache
def _second_library() -> ctypes.CDLL:
    try:
        return ctypes.CDLL(str(_FOLDER / "libtdafeat-python-baselines.so"))
    except OSError as error:
        raise ImportError(
            "this part of tdafeat needs GSL, OpenBLAS and LAPACKE. Install them (on Debian: apt"
            " install libgsl-dev libopenblas-serial-dev liblapacke-dev pkgconf), then install"
            " tdafeat again, with pip's --force-reinstall --no-cache-dir"
        ) from error


def floats(values: Any) -> Floats:
    """The values as C reads them, copied only if they must be. A masked value is missing."""
    if type(values) is np.ndarray and values.dtype is _DOUBLE and values.flags.carray:
        return values
    array = np.asarray(values)
    if array.dtype.kind in "cmMV":
        raise TypeError(f"the values must be real numbers, not {array.dtype}")
    if array.dtype == object and "pandas" in sys.modules:
        array = np.where(sys.modules["pandas"].isna(array), np.nan, array)
    if hasattr(values, "filled"):
        array = np.where(np.ma.getmaskarray(values), np.nan, array)
    array = np.asarray(array, np.float64, order="C")
    return array if array.flags.aligned else array.copy()


def vector(values: ArrayLike, name: str, length: int | None = None) -> Floats:
    """As floats(), for an argument that must have one dimension, and perhaps a given length."""
    array = floats(values)
    if array.ndim != 1 or length not in (None, len(array)):
        wanted = "one dimension" if length is None else f"shape ({length},)"
        raise Error(f"{name} must have {wanted}, not shape {array.shape}")
    return array


def matrix(values: ArrayLike, name: str) -> Floats:
    """As floats(), for rows and columns. One dimension is one column."""
    array = floats(values)
    if array.ndim not in (1, 2):
        raise Error(f"{name} must have one or two dimensions, not shape {array.shape}")
    return array[:, None] if array.ndim == 1 else array


def sizes(values: ArrayLike, name: str) -> NDArray[np.uintp]:
    """Whole numbers, none negative, as an array of size_t."""
    array = np.atleast_1d(values)
    whole = array.dtype.kind in "iu" or (array.dtype.kind == "f" and not np.any(array % 1))
    if array.ndim != 1 or not whole or np.any(array < 0) or np.any(array >= _SIZE_MAX):
        raise Error(f"{name} must be whole numbers, none of them negative")
    return array.astype(np.uintp)


def address_of(array: NDArray[Any]) -> int:
    """Where a contiguous array starts. The caller keeps it alive."""
    try:
        return ctypes.addressof(ctypes.c_char.from_buffer(array.data))  # the quicker way
    except (TypeError, ValueError):  # read-only or empty
        return array.ctypes.data


def copy_of(address: int | None, shape: tuple[int, ...], dtype: Any = np.float64) -> NDArray[Any]:
    """An array that the library owns, as one that Python does; zeros for NULL."""
    array = np.zeros(shape, dtype)
    if address:
        ctypes.memmove(address_of(array), address, array.nbytes)
    return array


def word_for(enumeration: str, number: int) -> str:
    return _WORDS[f"tdafeat_{enumeration}"][number]


def _whole_number(name: str, value: Any) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if not 0 <= number <= _SIZE_MAX:
        raise Error(f"{name} must be from 0 to {_SIZE_MAX}, not {number}")
    return number


def _enumerator(words: dict[str, int], name: str, value: Any) -> int:
    number = words.get(str(value).lower().replace("-", "_"))
    if number is None:
        raise Error(f"{name} must be one of {', '.join(words)}; not {value!r}")
    return number


def _text(value: str) -> bytes:
    if "\0" in value:
        raise Error(f"{value!r} holds a NUL character")
    return value.encode()


def _array_address(dtype: np.dtype[Any], array: NDArray[Any] | None) -> int | None:
    if array is None:
        return None
    assert array.dtype == dtype and array.flags.c_contiguous
    return address_of(array)


def _handle_array(handles: "list[Handle] | None") -> Any:
    return (
        None
        if handles is None
        else (ctypes.c_void_p * len(handles))(*(handle.pointer for handle in handles))
    )


def _pointee(kind: str) -> str:
    return kind.removeprefix("const ").removesuffix("*").strip()


def _converter(kind: str, name: str) -> Callable[[Any], Any]:
    """Turns a Python value into the C parameter `kind name`."""
    if kind in ENUMERATIONS:
        return partial(_enumerator, ENUMERATIONS[kind], name)
    if kind in _SCALARS:
        return {"double": float, "int": int}.get(kind) or partial(_whole_number, name)
    if kind.endswith("*const *"):
        return _handle_array
    if _pointee(kind) in _SCALARS:
        return partial(_array_address, np.dtype(_SCALARS[_pointee(kind)]))
    if _pointee(kind) in ("char", "void"):
        return lambda value: _text(value) if isinstance(value, str) else value
    return operator.attrgetter("pointer")


class Function:
    """One C function. `raw` is it without conversions or checks."""

    def __init__(self, name: str) -> None:
        self.result, self.parameters = FUNCTIONS[name]
        symbol = f"tdafeat_{name}"
        self.raw = getattr(_LIBRARY, symbol, None) or getattr(_second_library(), symbol)
        results = {**_SCALARS, "void": None, "const char *": ctypes.c_char_p}
        self.raw.restype = results.get(self.result, ctypes.c_void_p)
        self.raw.argtypes = [_SCALARS.get(kind, ctypes.c_void_p) for kind, _ in self.parameters]
        setting = name.partition("_set_")[2] if len(self.parameters) == 2 else ""
        self._converters = [_converter(kind, setting or label) for kind, label in self.parameters]
        self._outputs = [_SCALARS.get(_pointee(k), ctypes.c_void_p) for k, _ in self.parameters]

    def __call__(self, context: "Context | None", *values: Any) -> Any:
        arguments = map(operator.call, self._converters, values)
        if len(values) == len(self._converters) and self.result == "tdafeat_status" and context:
            return context.check(self.raw(*arguments))
        outputs = [output() for output in self._outputs[len(values) :]]
        result = self.raw(*arguments, *map(ctypes.byref, outputs))

        results = [output.value for output in outputs]
        if self.result == "tdafeat_status" and context:
            context.check(result)
        elif self.result in _WORDS:
            results.insert(0, _WORDS[self.result][result])
        elif self.result != "void":
            results.insert(0, result.decode() if isinstance(result, bytes) else result)
        return results[0] if len(results) == 1 else tuple(results)


function = cache(Function)


def call(name: str, *values: Any) -> Any:
    """Calls a function that takes no handle; one that takes a context gets a new one."""
    callee = function(name)
    if callee.parameters and callee.parameters[0][0] == "tdafeat_context *":
        context = Context()
        return callee(context, context, *values)
    return callee(None, *values)


_Visit = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)


class _Watch(ctypes.Structure):
    """See helpers.h."""

    _fields_ = (
        ("visit_python", ctypes.c_void_p),
        ("next_visit", ctypes.c_double),
        ("done", ctypes.c_size_t),
        ("total", ctypes.c_size_t),
        ("stopped", ctypes.c_int),
    )


def _visits(watch: _Watch, progress: Any, caught: list[BaseException]) -> Generator[int, Any, None]:
    """Lets signal handlers and `progress` run during a call, and stops it if they raise.

    A generator resumes inside its `try`. A function would be interrupted before reaching one, and
    ctypes would drop the exception.
    """
    while True:
        try:
            while True:
                yield len(caught)
                if progress and watch.done < watch.total:
                    progress(watch.done, watch.total)
        except GeneratorExit:
            return
        except BaseException as error:
            caught.append(error)


def _print_progress(done: int, total: int) -> None:
    bar = f"\r[{'#' * (30 * done // total):<30}] {100 * done // total:3}%"
    print(bar, end="\n" if done == total else "", file=sys.stderr, flush=True)


class Context:
    """A tdafeat_context. It owns the handles made from it, so they are freed before it is."""

    def __init__(self, threads: int = 1, memory_limit: int = 0, progress: Progress = False) -> None:
        self.owned: list[tuple[Any, int]] = []
        self.lock = threading.RLock()  # for the objects that outlive a call
        outcome, self.pointer = function("context_new")(None)
        if outcome != "ok":
            raise MemoryError
        self.owned.append((function("context_free").raw, self.pointer))

        self._progress = _print_progress if progress is True else progress
        self._caught: list[BaseException] = []
        self._watch = _Watch()
        visits = _visits(self._watch, self._progress, self._caught)
        next(visits)
        self._visit = _Visit(visits.send)
        self._watch.visit_python = ctypes.c_void_p.from_buffer(self._visit)
        function("python_watch").raw(self.pointer, ctypes.addressof(self._watch))

        if threads != 1:
            function("context_set_threads")(self, self, threads)
        if memory_limit:
            function("context_set_memory_limit")(self, self, int(memory_limit))

    def __del__(self) -> None:
        for free, pointer in reversed(self.owned):
            free(pointer)

    def cancel(self) -> None:
        """Stops the running call and every later one, from any thread."""
        self._watch.stopped = 1

    def check(self, status: int) -> None:
        """Ends a call: raises what interrupted it or why it failed, or completes its progress."""
        total = self._watch.total
        if total:
            self._watch.total = 0
        if self._caught:
            self._watch.stopped = 0
            raise self._caught.pop()
        if status:
            message = function("context_message").raw(self.pointer).decode(errors="replace")
            word = word_for("status", status).removeprefix("err_")
            if word == "memory":
                raise MemoryError(message)
            error = Error(message)
            error.status = word
            raise error
        if total and self._progress:
            self._progress(total, total)

    def new(self, kind: str, *values: Any) -> "Handle":
        """Makes a handle with `tdafeat_<kind>_new(context, *values, &out)`."""
        return self.own(kind, function(f"{kind}_new")(self, self, *values))

    def restore(self, kind: str, state: bytes) -> "Handle":
        """Makes a handle from what Handle.saved() gave."""
        state = memoryview(state).tobytes()
        return self.own(kind, function(f"{kind}_restore")(self, self, state, len(state)))

    def own(self, kind: str, pointer: int) -> "Handle":
        self.owned.append((function(f"{kind}_free").raw, pointer))
        return Handle(self, kind, pointer)


@cache
def _setter(kind: str, option: str) -> Function:
    if f"{kind}_set_{option}" not in FUNCTIONS:
        raise TypeError(f"unexpected option {option!r}")
    return function(f"{kind}_set_{option}")


class Handle:
    """A `tdafeat_<kind>`, whose functions are its methods."""

    def __init__(self, context: Context, kind: str, pointer: int) -> None:
        self.context = context
        self.kind = kind
        self.pointer = pointer

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return partial(function(f"{self.kind}_{name}"), self.context, self)

    def set(self, **options: Any) -> "Handle":
        """Calls the setter of each option that is not None."""
        for name, value in options.items():
            setter = _setter(self.kind, name)
            if value is None:
                continue
            if setter.parameters[1][0] == "const size_t *":
                numbers = [_whole_number(name, item) for item in np.atleast_1d(value).tolist()]
                setter(self.context, self, np.array(numbers, np.uintp), len(numbers))
            elif len(setter.parameters) > 2:
                _, *parts = setter.parameters
                if len(value) != len(parts):
                    raise Error(f"{name} must be ({', '.join(label for _, label in parts)})")
                setter(self.context, self, *value)
            else:
                setter(self.context, self, value)
        return self

    def saved(self) -> bytes:
        """What the handle's `_save` function writes."""
        with self.context.lock:
            buffer = ctypes.create_string_buffer(self.save(None, 0))
            self.save(buffer, len(buffer))
        return buffer.raw


_MOST_BYTES_KEPT = 1 << 18
_memory_used = function("context_memory_used").raw


@lru_cache(maxsize=64, typed=True)
def _idle_kits(*kind_and_options: Any) -> list[Any]:
    return []


class Kit:
    """Handles that are set up for some options, which costs far more than a small call does.

    `with Subclass.lend(*options) as kit` has one to itself, whichever thread it is on. It is kept
    for the next call with those options, unless it has grown large.
    """

    context: Context
    _idle: list[Any]

    @classmethod
    def lend(cls, *options: Any) -> Self:
        try:
            idle = _idle_kits(cls.__name__, *options)
        except TypeError:  # an option is a list or an array
            idle = []
        try:
            kit = idle.pop()
        except IndexError:
            kit = cls(*options)
        kit._idle = idle
        return kit

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, value: object, traceback: object) -> None:
        idle = self.__dict__.pop("_idle")  # or the two would be a cycle
        if error is None and _memory_used(self.context.pointer) <= _MOST_BYTES_KEPT:
            idle.append(self)
