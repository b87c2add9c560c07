"""The baselines, the scores and TopCap."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from generated import noise, prices, sine
from scipy import interpolate, signal, stats

import tdafeat
from tdafeat import study, topcap


@pytest.mark.parametrize(
    ("family", "prepare"),
    [(family, "paper") for family in ("lf", "dtf", "dcf", "stlf", "tde-pca", "pbsf", "fruits")]
    + [("netf", None), ("dtf", None), ("pbsf", None), ("lf", None), ("tde-pca", None)],
)
def test_baselines_are_the_commands(shell, tmp_path, family, prepare):
    table = prices(520 if family == "netf" else 2300)
    table.iloc[300] = np.nan
    table = table.drop(table.index[200:202])
    table.to_csv(tmp_path / "prices.csv")
    flag = f"--prepare {prepare}" if prepare else ""
    output = shell(f"tdafeat baselines prices.csv --family {family} {flag}")
    expected = pd.read_csv(io.StringIO(output), index_col="time", parse_dates=True)
    actual = tdafeat.baselines(table, family, prepare=prepare)
    assert list(actual) == list(expected)[1:]
    assert list(actual.index) == list(expected.index)
    np.testing.assert_allclose(actual, expected.iloc[:, 1:], rtol=1e-9, atol=1e-9)


def test_causal_preparation_refuses_what_looks_ahead():
    with pytest.raises(tdafeat.Error, match="whole series"):
        tdafeat.baselines(prices(), "stlf")


@pytest.mark.parametrize("family", ["lf", "tde-pca"])
def test_no_causal_row_depends_on_a_later_price(family):
    table = prices()
    rows = tdafeat.baselines(table, family, horizons=[2, 5])
    for end in rows.index[[0, 50]]:
        assert tdafeat.baselines(table[:end], family, horizons=[2, 5]).equals(rows[:end])


def test_ablations_leave_out_one_part():
    names = np.array(tdafeat.feature_names())
    variants = study.ablations("homology")
    assert list(variants) == ["none", "h0", "h1", "h2"]
    assert list(names[variants["h1"]]) == [name for name in names if "_h1_" not in name]


def test_baselines_of_an_array():
    rows = tdafeat.baselines(np.arange(5), "lf", horizons=[1, 2], ordinary_lags=True)
    assert rows.tolist() == [[1, 0], [2, 1], [3, 2]]
    with pytest.raises(tdafeat.Error, match="times"):
        tdafeat.baselines(np.arange(5), "dtf")


def test_scores_align_features_with_their_target():
    target = prices()["close"]
    perfect = pytest.approx((1, 0, 1), abs=1e-6)
    assert tdafeat.scores(target.iloc[50:200], target) == perfect
    assert tdafeat.scores(target.iloc[50::3], target) == perfect
    assert tdafeat.scores(target.to_numpy()[50:], target.to_numpy()) == perfect
    assert abs(np.corrcoef(study.representative(target), target)[0, 1]) == pytest.approx(1)


def test_statistics_agree_with_scipy():
    x = noise(31)
    np.testing.assert_allclose(study.periodogram(x), signal.periodogram(x)[1], atol=1e-12)
    assert study.ranks(x).tolist() == stats.rankdata(x).tolist()
    assert study.wilcoxon(x).p_value == pytest.approx(stats.wilcoxon(x).pvalue)
    np.testing.assert_allclose(study.winsorise(x), x.clip(*np.quantile(x, [0.02, 0.98])))
    np.testing.assert_allclose(study.modwt_bands(x, 3).sum(axis=0), x)
    assert np.sum(study.modwt(x) ** 2) == pytest.approx(np.sum(x**2))
    known = np.delete(np.arange(31), 9)
    filled = study.spline_fill(np.where(np.arange(31) == 9, np.nan, x))
    assert filled[9] == pytest.approx(interpolate.CubicSpline(known, x[known])(9))
    assert study.adf(noise(300)).p_value < 0.01 < study.adf(np.cumsum(noise(300))).p_value
    assert study.holm([0.01, 0.04]).tolist() == [0.02, 0.04]
    assert study.min_max([1, 3, 2]) == pytest.approx([0, 1, 0.5])
    assert study.composites([(1, 0, 1), (0.6, 2, 0)]) == pytest.approx([1, 0])


def test_topcap_tells_a_tone_from_a_hiss():
    voiced = np.arange(20) % 2 == 0
    parts = [
        0.3 * (sine(1200, 50 + seed, seed) if tone else noise(1200, seed=seed))
        for seed, tone in enumerate(voiced)
    ]
    sound, spans = np.concatenate(parts), [(1200 * i, 1200 * (i + 1)) for i in range(20)]
    phones = topcap.batch(sound, spans, delay=2)
    assert phones[3] == topcap.features(parts[3], delay=2)
    assert {(phone.status, phone.delay) for phone in phones} == {("ok", 2)}

    model = pickle.loads(pickle.dumps(topcap.train(phones, voiced, delay=2)))
    assert list(model.predict(phones) > 0.5) == list(voiced)
    assert list(topcap.Model(model.text).classify(sound, spans)) == list(model.predict(phones))
    result = topcap.validate(phones, voiced, groups=["a"] * 10 + ["b"] * 10)
    assert (result.auc, result.confusion.tolist()) == (1, [[10, 0], [0, 10]])
    assert topcap.validate(phones, voiced, holdout=0.3).confusion.sum() == 6


def test_topcap_input():
    assert topcap.features(np.zeros(2000)).status == "short"
    integers = (9000 * sine(1500, 50)).astype(np.int16)
    assert topcap.features(integers, delay=2) == topcap.features(integers / 32768, delay=2)
    with pytest.raises(tdafeat.Error):
        topcap.batch(np.zeros(10), [(0, 11)])
    with pytest.raises(tdafeat.Error, match="label"):
        topcap.train([(1, 2), (2, 1)], [1, 2])
