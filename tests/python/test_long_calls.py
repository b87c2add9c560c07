"""What happens around a long call: Ctrl-C, progress, other threads, and memory."""

import gc
import os
import signal
import subprocess
import sys
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from generated import GRID, assert_same_bits, noise

import tdafeat
from tdafeat.sklearn import PanelFeatures

MINUTES_OF_WORK = {
    "features": lambda: tdafeat.features(noise(200_000)),
    "diagram": lambda: tdafeat.diagram(noise(1500, 12), max_homology=3),
    "panel": lambda: PanelFeatures(dimension=12, max_homology=3).fit_transform(noise(4, 1500)),
    "stream": lambda: tdafeat.Stream().push_many(noise(200_000)),
}


@pytest.mark.parametrize("work", MINUTES_OF_WORK)
def test_ctrl_c_stops_a_call(work):
    """The timer's thread can only run because the call has released the GIL."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    start = time.process_time()
    try:
        timer.start()
        with pytest.raises(KeyboardInterrupt):
            MINUTES_OF_WORK[work]()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)
    assert time.process_time() - start < 10


def test_progress_rises_to_its_total(capsys):
    reports = []
    tdafeat.features(noise(3000), progress=lambda *report: reports.append(report), **GRID)
    assert reports == sorted(reports)
    assert reports[-1][0] == reports[-1][1] > 0
    tdafeat.features(noise(100), progress=True, **GRID)
    assert capsys.readouterr().err.endswith("100%\n")


def test_an_exception_in_progress_stops_the_call():
    with pytest.raises(ZeroDivisionError):
        tdafeat.features(noise(200_000), progress=lambda done, total: 1 / 0)


def test_memory_is_freed_without_the_cycle_collector():
    gc.disable()
    try:
        context = weakref.ref(tdafeat.Stream(**GRID)._stream.context)
        assert context() is None
    finally:
        gc.enable()


def test_calls_with_the_same_options_do_not_disturb_each_other():
    """They share a pool of handles, whether they come from threads or from a signal's handler."""

    def work(seed):
        bars = tdafeat.diagram(noise(10 + 9 * (seed % 30), 3, seed=seed))
        return bars[1].tolist(), tdafeat.describe(bars), tdafeat.distance(bars, [(0, 1)])

    expected = [work(seed) for seed in range(200)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(200))) == expected

    large, inner = noise(800, 8), []
    previous = signal.signal(signal.SIGVTALRM, lambda *_: inner.append(work(3)))
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.001)
        interrupted = tdafeat.diagram(large)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    assert inner == [expected[3]]
    assert_same_bits(interrupted[1], tdafeat.diagram(large)[1])


def test_only_numpy_is_imported():
    script = (
        "import sys, tdafeat; tdafeat.features(range(9), delays=1, windows=4);"
        "assert not {'pandas', 'sklearn', 'dask', 'matplotlib', 'scipy'} & set(sys.modules);"
        "assert 'libgsl' not in open('/proc/self/maps').read()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
