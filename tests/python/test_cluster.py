"""The Dask adapter."""

import os
import signal

import dask
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster, WorkerPlugin
from generated import GRID, assert_same_bits, noise, prices

import tdafeat


@pytest.mark.parametrize(
    "options",
    [
        {"prepare": "none", "missing": "drop", "stride": 3},
        {"prepare": "returns", "filtration": "both"},
        {"prepare": "causal", "calibration": 120, "stride": 7},
        {"prepare": "causal", "calibration": 120, "freeze_caps": True, "missing": "drop"},
        {"prepare": "standardize", "calibration": 50, "missing": "carry", "stride": 40},
        {"prepare": "paper"},
        {"prepare": "returns", "descriptors": "count,bottleneck:3", "stride": 2},
    ],
    ids=str,
)
@pytest.mark.parametrize("chunk_rows", [2, 37])
def test_chunks_give_the_bits_of_one_call(options, chunk_rows):
    x = prices(260)["close"].to_numpy(copy=True)
    x[[0, 1, 150, 151]] = np.nan
    lazy = tdafeat.dask.features(x, chunk_rows=chunk_rows, threads=2, **GRID, **options)
    assert_same_bits(lazy.compute(scheduler="sync"), tdafeat.features(x, **GRID, **options))


def test_each_column_of_a_table_is_one_of_many():
    table = pd.DataFrame(noise(40, 2), columns=["a", "b"])
    (results,) = dask.compute(tdafeat.dask.features_many(table, **GRID), scheduler="sync")
    assert_same_bits(results["b"], tdafeat.features(table["b"], **GRID))


def test_bad_data_is_refused_before_any_task():
    with pytest.raises(tdafeat.Error, match="70"):
        tdafeat.dask.features(np.where(np.arange(99) == 70, np.nan, 1), **GRID)


class KillOneWorker(WorkerPlugin):
    """The first worker to finish three chunks dies, and takes them with it."""

    def __init__(self, marker):
        self.marker = marker
        self.finished = 0

    def transition(self, key, start, finish, **details):
        self.finished += finish == "memory"
        if self.finished == 3 and not self.marker.exists():
            self.marker.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)


def test_a_cluster_survives_a_killed_worker(tmp_path):
    table, many = prices(1500), {"a": noise(200), "b": dask.delayed(noise)(300)}
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address="127.0.0.1:0",
        local_directory=str(tmp_path),
    )
    with cluster, Client(cluster) as client:
        client.register_plugin(KillOneWorker(tmp_path / "killed"))
        chunked = tdafeat.dask.features(table, chunk_rows=100, **GRID).compute()
        (results,) = dask.compute(tdafeat.dask.features_many(many, **GRID))

    assert int((tmp_path / "killed").read_text()) != os.getpid()
    expected = tdafeat.features(table, **GRID)
    pd.testing.assert_frame_equal(chunked, expected, check_exact=True, check_freq=False)
    assert_same_bits(results["b"], tdafeat.features(noise(300), **GRID))
