"""Every descriptor is the same number in a row of `features` as from that window's own diagram."""

import math
import random
from xml.etree import ElementTree

import pytest

SUMMARIES = (
    "entropy,amplitude,count,total,mean,norm:3,normalized_entropy,longest_birth,longest,"
    "landscape_l1,landscape_l2,giotto_entropy,giotto_amplitude,giotto_count,"
    "betti:0:1:5,landscape:0:1:5:2,silhouette:0:1:5,image:0:1:0:1:3"
)
DISTANCES = {
    "bottleneck_lag1": (1, "--kind=bottleneck"),
    "wasserstein_lag7_order2": (7, "--kind=wasserstein", "--order=2"),
    "wasserstein_lag1_order1": (1, "--kind=wasserstein"),
    "sliced_lag3": (3, "--kind=sliced"),
}
BLOCKS = {
    "tau3_w60": (["--delays=3", "--max-homology=1"], ["--format=series", "--delay=3"], (0, 1)),
    "sublevel_w60": (["--filtration=sublevel"], ["--filtration=sublevel"], (0,)),
}


@pytest.fixture
def series(write):
    source = random.Random(1)
    return write("x.csv", "".join(f"{math.sin(i / 2) + source.random():.2f}\n" for i in range(120)))


@pytest.mark.parametrize(
    ("block", "threshold"),
    [("tau3_w60", []), ("tau3_w60", ["--threshold=0.6"]), ("sublevel_w60", [])],
)
def test_columns_equal_the_one_shot_commands(tdafeat, series, block, threshold):
    for_features, for_diagram, dimensions = BLOCKS[block]
    listed = f"--descriptors={SUMMARIES},bottleneck,wasserstein:7:2,wasserstein,sliced:3"
    options = "--windows=60", "--stride=5", listed, *for_features, *threshold
    row = tdafeat("features", series, *options).rows[-1]
    for lag in 0, 1, 3, 7:
        window = "--window=60", f"--end={int(row['index']) - lag}"
        tdafeat("diagram", series, *window, *for_diagram, *threshold, "-o", lag)

    expected = {}
    for k in dimensions:
        options = f"--homology={k}", *threshold
        expected |= tdafeat("vectorize", 0, f"--descriptors={SUMMARIES}", *options).rows[0]
        for name, (lag, *kind) in DISTANCES.items():
            expected[f"h{k}_{name}"] = tdafeat("distance", 0, lag, *kind, *options).out.strip()
    assert row == {"index": row["index"]} | {f"{block}_{k}": v for k, v in expected.items()}
    assert all(math.isfinite(float(value)) for value in row.values())


def test_sublevel_diagram_and_its_plot(tdafeat, tmp_path):
    options = "diagram", "-", "--filtration=sublevel"
    result = tdafeat(*options, "--plot=plot.svg", stdin="-103\n-101\n-105\n-102\n-104\n")
    assert result.out == "dimension,birth,death\n0,-105,inf\n0,-104,-102\n0,-103,-101\n"
    assert "104" in "".join(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())
    assert "--delay" in tdafeat(*options, "--delay=2", status=2).err
    assert "one column" in tdafeat(*options, "--column=a,b", stdin="a,b\n1,2\n", status=2).err
