"""Records what a peer computes, in our conventions, for test_peers.py:

    python make_peer_values.py gudhi|persim|giotto

Each conversion here is a line of the table in docs/descriptors.md.
"""

import json
import sys
from importlib.metadata import version
from pathlib import Path

import numpy as np

FILE = Path(__file__).with_name("peer_values.json")
RANDOM = np.random.RandomState(1)  # its numbers are the same in every NumPy
A, B = (np.round(np.cumsum(RANDOM.rand(count, 2), axis=1), 3) for count in (14, 11))
SERIES = np.round(RANDOM.randn(40), 1)


def gudhi():
    from gudhi import CubicalComplex, hera
    from gudhi import representations as r
    from gudhi.wasserstein import wasserstein_distance

    def of_a(vectorizer):
        return vectorizer.fit_transform([A])[0]

    def lifetime(bar):
        return bar[1] - bar[0]

    curve = {"resolution": 9, "sample_range": [0, 2]}
    image = {"bandwidth": 0.2, "resolution": [4, 3], "im_range": [0, 1.5, 0, 1]}
    cubical = CubicalComplex(top_dimensional_cells=SERIES)
    cubical.compute_persistence()
    return {
        "entropy": of_a(r.Entropy(mode="scalar")),
        "longest:4": of_a(r.PersistenceLengths(4)),
        "betti:0:2:9": of_a(r.BettiCurve(predefined_grid=np.linspace(0, 2, 9))),
        "landscape:0:2:9:3": of_a(r.Landscape(num_landscapes=3, **curve)) / np.sqrt(2),
        "silhouette:0:2:9": of_a(r.Silhouette(weight=lifetime, **curve)) / np.sqrt(2),
        "silhouette:0:2:9:power=0": of_a(r.Silhouette(**curve)) / np.sqrt(2),
        "image:0:1.5:0:1:4:0.2:power=0:lifetime_size=3": of_a(r.PersistenceImage(**image)),
        "--kind=bottleneck": hera.bottleneck_distance(A, B, delta=0),
        "--kind=wasserstein": wasserstein_distance(A, B),
        "--kind=wasserstein --order=2.5": wasserstein_distance(A, B, order=2.5),
        "sublevel": sorted(cubical.persistence_intervals_in_dimension(0).tolist()),
    }


def persim():
    import persim
    from persim.persistent_entropy import persistent_entropy

    landscape = persim.PersLandscapeExact([A])
    return {
        "entropy": persistent_entropy(A),
        "normalized_entropy": persistent_entropy(A, normalize=True),
        "landscape_l1": landscape.p_norm(1),
        "landscape_l2": landscape.p_norm(2),
        "--kind=bottleneck": persim.bottleneck(A, B),
        "--kind=sliced --directions=50": persim.sliced_wasserstein(A, B),
    }


def giotto():
    from gtda import diagrams as g

    def padded(bars):
        rows = np.vstack([bars, np.full((len(A) - len(bars), 2), bars.min())])
        return np.column_stack([rows, np.ones(len(A))])

    def of_a(transformer):
        return transformer.fit_transform(padded(A)[None])[0]

    def from_a_to_b(metric):
        pairs = g.PairwiseDistance(metric, {"delta": 0 if metric == "bottleneck" else 1e-11})
        return pairs.fit_transform(np.stack([padded(A), padded(B)]))[0, 1]

    grid = f"{A.min()}:{A.max()}:9"
    return {
        "giotto_entropy": of_a(g.PersistenceEntropy()),
        "giotto_amplitude": of_a(g.Amplitude("bottleneck")),
        "giotto_count": of_a(g.NumberOfPoints()),
        "norm:2": 2 * of_a(g.Amplitude("wasserstein")),
        f"betti:{grid}": of_a(g.BettiCurve(n_bins=9)),
        f"landscape:{grid}:3": of_a(g.PersistenceLandscape(n_layers=3, n_bins=9)),
        f"silhouette:{grid}": of_a(g.Silhouette(n_bins=9)),
        "--kind=bottleneck": from_a_to_b("bottleneck"),
        "--kind=wasserstein --order=2": from_a_to_b("wasserstein"),
    }


def main(peer):
    compute, package = {
        "gudhi": (gudhi, "gudhi"),
        "persim": (persim, "persim"),
        "giotto": (giotto, "giotto-tda"),
    }[peer]
    stored = json.loads(FILE.read_text()) if FILE.exists() else {}
    stored |= {"a": A.tolist(), "b": B.tolist(), "series": SERIES.tolist()}
    values = {item: np.ravel(value).tolist() for item, value in compute().items()}
    stored[peer] = {"version": version(package), "values": values}
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in sorted(stored.items())]
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main(sys.argv[1])
