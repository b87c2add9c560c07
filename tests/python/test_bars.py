"""Diagrams, and what is made from them: descriptors, vectors, distances and plots."""

import pickle
from math import inf, log, pi, sqrt

import numpy as np
import pandas as pd
import pytest
from generated import SQUARE, assert_same_bits, noise, sine
from matplotlib.figure import Figure
from scipy import sparse
from scipy.spatial.distance import cdist

import tdafeat


def test_square():
    bars = pickle.loads(pickle.dumps(tdafeat.diagram(SQUARE)))
    assert [pairs.tolist() for pairs in bars] == [[[0, 1]] * 3 + [[0, inf]], [[1, sqrt(2)]]]
    assert bars.edges[0][-1, 2:].tolist() == [-1, -1]
    assert bars.edges[1][0, 2:].tolist() in ([0, 2], [1, 3])
    assert tdafeat.diagram(SQUARE, metric="manhattan", threshold=1.5)[1].tolist() == [[1, inf]]


def test_every_format_gives_the_same_diagram():
    points = noise(20, 2)
    distances = cdist(points, points)
    rows, columns = np.tril_indices(20, -1)
    lower = distances[rows, columns]
    expected = tdafeat.diagram(distances, "distances")[1]
    np.testing.assert_allclose(tdafeat.diagram(points)[1], expected)
    assert_same_bits(tdafeat.diagram(lower, "lower")[1], expected)
    assert_same_bits(tdafeat.diagram(sparse.csr_array(distances))[1], expected)
    assert_same_bits(tdafeat.diagram(np.c_[rows, columns, lower], "sparse")[1], expected)


def test_a_matrix_taken_for_points_gets_a_hint():
    with pytest.warns(UserWarning, match="distances"):
        assert tdafeat.diagram([[0, 3], [3, 0]])[0][0, 1] == sqrt(18)


def test_landmarks_state_their_error():
    points = noise(60, 2)
    rough = tdafeat.diagram(points, landmarks=20)
    assert 0 < tdafeat.distance(rough, tdafeat.diagram(points)) <= rough.error_bound


@pytest.mark.parametrize(
    ("x", "format", "words"),
    [
        (noise(3, 4), "distances", "square"),
        ([1, 2], "lower", "triangle"),
        ([[0, -1, 1]], "sparse", "negative"),
        ([[0, 1]], "sparse", "length"),
        (SQUARE, "cloud", "one of points"),
        ([[0, np.nan]], "points", "finite|NaN"),
    ],
)
def test_bad_input(x, format, words):
    with pytest.raises(tdafeat.Error, match=words):
        tdafeat.diagram(x, format)


def test_sublevel():
    assert tdafeat.sublevel_diagram([0, 3, 1, 4])[0].tolist() == [[0, inf], [1, 3]]


def test_describe():
    described = tdafeat.describe(tdafeat.diagram(SQUARE), homology=0)
    assert described == {"entropy": pytest.approx(log(3)), "amplitude": 1, "count": 4}
    assert tdafeat.describe(pd.DataFrame({"birth": [1], "death": [3]}))["amplitude"] == 2
    with pytest.raises(tdafeat.Error, match="homology"):
        tdafeat.describe([], homology=-1)
    assert tdafeat.describe([], ["count"]) == {"count": 0}
    assert "entropy" in " ".join(tdafeat.available_descriptors())
    with pytest.raises(tdafeat.Error, match="no H2"):
        tdafeat.describe(tdafeat.diagram(SQUARE), homology=2)


def test_distances():
    thrice, once = [(2, 8)] * 3, [(2, 8)]
    assert tdafeat.distance(thrice, once) == 3
    assert tdafeat.distance(thrice, once, "wasserstein") == 6
    assert tdafeat.distance(thrice, once, "wasserstein", order=2) == pytest.approx(sqrt(18))
    assert tdafeat.distance([(0, inf)], [], "sliced") == inf
    matrix = tdafeat.distances([thrice, once, []], "wasserstein")
    assert matrix.tolist() == [[0, 6, 9], [6, 0, 3], [9, 3, 0]]


def test_vectors():
    layers = tdafeat.vectorize([(0, 4), (1, 7)], "landscape", range=(0, 7), size=8, layers=2)
    assert layers.tolist() == [[0, 1, 2, 2, 3, 2, 1, 0], [0, 0, 1, 1, 0, 0, 0, 0]]
    grid = {"range": (0, 4), "lifetime_range": (0, 4), "size": 5}
    image = tdafeat.vectorize([(1, 4)], "image", sigma=0.5, power=0, **grid)
    assert image[3, 1] == image.max() == pytest.approx(2 / pi)


def test_a_fitted_grid_stays_and_pickles():
    fitted = tdafeat.Vectorizer("betti", size=4).fit([[(0, 2)], [(1, 3)]])
    fitted = pickle.loads(pickle.dumps(fitted))
    assert fitted.grid().tolist() == [0, 1, 2, 3]
    assert fitted.transform([[(1, 30)], []]).tolist() == [[0, 1, 1, 1], [0, 0, 0, 0]]


def test_suggest_finds_a_quarter_period():
    found = tdafeat.suggest(sine(2000, period=40))
    assert (found.period, found.delay) == pytest.approx((40, 10), abs=1)
    assert dict(found.curves["autocorrelation"])[20] < -0.95
    assert tdafeat.suggest(noise(2000)).delay is None


def test_plots_show_every_bar():
    bars = tdafeat.diagram(SQUARE)
    left, right = Figure().subplots(1, 2)
    points = [part.get_offsets() for part in tdafeat.plot.diagram(bars, ax=left).collections]
    assert [len(part) for part in points] == [4, 1]
    assert sqrt(2) < points[0][-1][1] < left.get_ylim()[1]
    lines = tdafeat.plot.barcode(bars, ax=right).collections
    assert [len(part.get_segments()) for part in lines] == [4, 1]
    assert len(tdafeat.plot.diagram([], ax=Figure().subplots()).collections[0].get_offsets()) == 0


def test_plot_of_features_keeps_names_as_text():
    x = pd.Series(sine(50), name=r"$\oops$")
    figure = tdafeat.plot.features(x, tdafeat.features(x, delays=4, windows=16, max_homology=0))
    figure.canvas.draw()
    assert [ax.get_title("left") for ax in figure.axes][:2] == [x.name, "tau4_w16_h0_entropy"]
