"""The scikit-learn transformers."""

import numpy as np
import pandas as pd
import pytest
from generated import GRID, SPAN, assert_same_bits, noise, sine
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import estimator_checks

import tdafeat
from tdafeat.sklearn import PanelFeatures, RollingFeatures

ROWS_ARE_IN_TIME_ORDER = dict.fromkeys(
    ["check_methods_sample_order_invariance", "check_methods_subset_invariance"],
    "a row depends on the rows before it",
)
SMALL = [RollingFeatures(delays=1, windows=3, dimension=2), PanelFeatures(dimension=1)]


@pytest.mark.filterwarnings("ignore:every row is NaN", "ignore:Skipping", "ignore:X .* names")
@pytest.mark.parametrize("transformer", SMALL, ids=lambda t: type(t).__name__)
def test_estimator_checks(transformer):
    rolling = isinstance(transformer, RollingFeatures)
    estimator_checks.check_estimator(
        transformer, expected_failed_checks=ROWS_ARE_IN_TIME_ORDER if rolling else None
    )
    for check in (
        estimator_checks.check_set_output_transform,
        estimator_checks.check_set_output_transform_pandas,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
    ):
        check(type(transformer).__name__, transformer)


def test_rolling_rows_stay_aligned():
    frame = pd.DataFrame({"x": noise(60)}, index=pd.date_range("2024-01-01", periods=60))
    table = RollingFeatures(**GRID).set_output(transform="pandas").fit_transform(frame)
    assert table.index.equals(frame.index)
    assert table.iloc[: SPAN - 1].isna().all(axis=None)
    pd.testing.assert_frame_equal(table.iloc[SPAN - 1 :], tdafeat.features(frame, **GRID))
    with pytest.warns(UserWarning, match="every row is NaN"):
        assert np.isnan(RollingFeatures(**GRID).fit_transform(frame[:5])).all()


def test_rolling_rows_cannot_see_the_future_of_a_table_that_is_newest_first():
    frame = pd.DataFrame({"x": noise(60)}, index=pd.date_range("2024-01-01", periods=60))
    with pytest.raises(tdafeat.Error, match="oldest first"):
        RollingFeatures(**GRID).fit_transform(frame[::-1])


def test_an_error_names_its_series():
    with pytest.raises(tdafeat.Error, match="in series 2 of the panel"):
        PanelFeatures(**GRID).fit_transform([noise(40), noise(50), noise(5)])


def test_rolling_features_in_a_grid_search():
    cyclic = np.arange(1200) // 200 % 2 == 0
    x = np.where(cyclic, sine(1200), 0.7 * noise(1200))
    search = GridSearchCV(
        make_pipeline(RollingFeatures(delays=4), DecisionTreeClassifier(max_depth=3)),
        {"rollingfeatures__windows": [1, 20]},
        cv=TimeSeriesSplit(2),
    ).fit(x[:, None], cyclic)
    assert search.best_params_ == {"rollingfeatures__windows": 20}
    assert search.best_score_ > 0.8


def test_panel_in_a_grid_search():
    panel = np.array([sine(60, seed=i) if i % 2 else 0.7 * noise(60, seed=i) for i in range(24)])
    search = GridSearchCV(
        make_pipeline(PanelFeatures(), StandardScaler(), LogisticRegression()),
        {"panelfeatures__delays": [1, (2, 4)]},
        cv=3,
    ).fit(panel, np.arange(24) % 2)
    assert search.best_score_ == 1


def test_a_panel_row_is_that_of_the_whole_series_or_of_its_last_windows():
    ragged = [noise(30), noise(45)]
    panel = PanelFeatures(delays=(2, 3), filtration="both").fit(ragged)
    assert panel.get_feature_names_out()[9] == "tau3_h0_entropy"
    rows = panel.transform(ragged)
    assert_same_bits(rows[1, 9:18], tdafeat.features(ragged[1], delays=3, windows=39)[0])
    assert_same_bits(
        rows[1, 18:], tdafeat.features(ragged[1], filtration="sublevel", windows=45)[0]
    )

    channels = noise(3, 2, 40)
    tables = [pd.DataFrame(series.T) for series in channels]
    assert_same_bits(PanelFeatures().fit_transform(tables), PanelFeatures().fit_transform(channels))
    last = PanelFeatures(**GRID).fit_transform(channels)[2]
    assert_same_bits(last, tdafeat.features(channels[2].T, **GRID)[-1])
