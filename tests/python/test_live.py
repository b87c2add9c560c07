"""Stream and Monitor."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from generated import GRID, SPAN, assert_same_bits, noise, prices, sine

import tdafeat


def pushed(stream, samples):
    return [row for row in map(stream.push, samples) if row is not None]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda s: tdafeat.Stream.restore(s.save())])
def test_stream_equals_the_batch_across_a_pickle(clone):
    x = prices(200)["close"].to_numpy()
    stream = tdafeat.Stream(prepare="causal", **GRID)
    rows = pushed(stream, x[:130])
    stream = clone(pickle.loads(pickle.dumps(stream)))
    rows += pushed(stream, x[130:160]) + list(stream.push_many(x[160:]))
    assert_same_bits(rows, tdafeat.features(x, prepare="causal", **GRID))
    assert (stream.count, stream.columns) == (200, tdafeat.feature_names(**GRID))


def test_warm_peek_diagram_and_reset():
    x = noise(40, 2)
    stream = tdafeat.Stream(channels=2, **GRID)
    stream.warm(x[:-1])
    peeked = stream.peek(x[-1])
    assert_same_bits(stream.push(x[-1]), peeked)
    assert_same_bits(peeked, tdafeat.features(x, **GRID)[-1])
    assert_same_bits(stream.diagram(3)[0], tdafeat.diagram(x[-SPAN:], "series", delay=3)[0])
    stream.reset()
    assert stream.push(x[0]) is None


def test_history_is_read_as_features_reads_it():
    table = prices(150)
    stream = tdafeat.Stream(prepare="causal", **GRID)
    stream.warm(table[:140][::-1])
    assert_same_bits(stream.push_many(table[140:]), tdafeat.features(table, **GRID)[-10:])


def test_a_refused_sample_is_not_taken():
    stream = tdafeat.Stream(**GRID)
    stream.push(1)
    for sample in (np.nan, None, pd.NA, np.ma.masked, [1.0, 2.0]):
        with pytest.raises(tdafeat.Error):
            stream.push(sample)
    with pytest.raises(tdafeat.Error, match="1 values, not 2"):
        stream.push_many(noise(5, 2))
    assert stream.count == 1


def test_damaged_state_is_refused():
    with pytest.raises(tdafeat.Error) as caught:
        tdafeat.Stream.restore(tdafeat.Stream(**GRID).save()[:-1])
    assert caught.value.status == "format"


def test_threads_may_share_a_stream():
    stream = tdafeat.Stream(**GRID)
    with ThreadPoolExecutor(4) as pool:
        rows = list(pool.map(stream.push, noise(400)))
    assert sum(row is not None for row in rows) == 400 - SPAN + 1


def test_monitor_notices_a_cycle_ending_and_pickles():
    stream = tdafeat.Stream(delays=4, windows=32)
    monitor = tdafeat.Monitor(stream)
    calm = stream.min_samples + monitor.baseline + 100
    readings = [monitor.push(row) for row in stream.push_many(sine(calm))]
    assert readings.count(None) == monitor.baseline

    twin = pickle.loads(pickle.dumps(monitor))
    rows = stream.push_many(noise(100))
    later = [monitor.push(row) for row in rows]
    assert later == [twin.push(row) for row in rows]
    assert later[-1].alarm and later[-1].score > later[-1].threshold
    assert 0 < monitor.drivers(1)[0][1] <= 1
    with pytest.raises(tdafeat.Error, match="shape"):
        monitor.push([1, 2])
