"""tdafeat vectorize."""

import math
import re
from xml.etree import ElementTree

import pytest

HEADER = "dimension,birth,death\n"
LENGTHS = {"betti": 100, "landscape": 500, "silhouette": 100, "image": 400}
WITH_INFINITE = HEADER + "0,0,1\n0,0,2\n0,0,inf\n"


@pytest.fixture
def vectorize(tdafeat):
    return lambda bars, *options, **more: tdafeat("vectorize", "-", *options, stdin=bars, **more)


def test_betti_curve_counts_the_infinite_bar(vectorize):
    result = vectorize(WITH_INFINITE, "--kind=betti", "--range=0.5,2.5", "--size=3")
    assert result.out == "dimension,t,value\n0,0.5,3\n0,1.5,2\n0,2.5,1\n"


@pytest.mark.parametrize("kind", LENGTHS)
def test_infinite_and_empty_diagrams_keep_the_length(vectorize, kind):
    values = vectorize(WITH_INFINITE, "--kind", kind).column("value")
    assert len(values) == LENGTHS[kind]
    assert 0 < sum(values) < math.inf
    assert vectorize(HEADER, "--kind", kind).column("value") == [0] * LENGTHS[kind]


def test_landscape_layers_of_bars_that_share_ends(vectorize):
    grid = "--range=0,7", "--size=8", "--layers=4"
    result = vectorize("0 4\n0 4\n1 7\n", "--kind=landscape", *grid)
    layers = "01223210", "01210000", "00110000", "00000000"
    assert result.column("value") == [int(digit) for digit in "".join(layers)]
    assert result.column("layer") == [layer for layer in (1, 2, 3, 4) for _ in range(8)]


def test_the_image_is_the_right_way_up(vectorize, tmp_path):
    grid = "--range=0,4", "--lifetime-range=0,4", "--size=5", "--sigma=0.5", "--power=0"
    rows = vectorize("1 4\n", "--kind=image", *grid, "--plot=image.svg").rows
    peak = max(rows, key=lambda row: float(row["value"]))
    assert (peak["birth"], peak["lifetime"]) == ("1", "3")
    assert float(peak["value"]) == pytest.approx(2 / math.pi, rel=1e-15)
    assert "lifetime" in "".join(ElementTree.parse(tmp_path / "image.svg").getroot().itertext())


def test_later_diagrams_never_move_the_grid(tdafeat, write):
    early, late = write("early.csv", "1 3\n"), write("late.csv", "0 50\n")
    options = "--kind=betti", "--size=3"
    together = tdafeat("vectorize", early, late, *options)
    assert together.column("t") == [1, 2, 3] * 2
    assert together.column("value") == [1, 1, 0, 1, 1, 1]
    assert [row["diagram"] for row in together.rows[::3]] == [str(early), str(late)]
    assert tdafeat("vectorize", late, "--fit", early, *options).column("t") == [1, 2, 3]


@pytest.mark.parametrize(
    "options",
    [
        ["--kind=betti"],
        ["--kind=landscape", "--layers=2"],
        ["--kind=silhouette", "--power=0.5", "--size=7"],
        ["--kind=image", "--size=3,4", "--sigma=0.3"],
    ],
)
def test_the_announced_grid_is_a_descriptor_with_the_same_values(vectorize, options):
    bars = HEADER + "1,0.1,0.7\n1,0.3,1.9\n"
    fitted = vectorize(bars, *options)
    item = re.search(r"the grid is (\S+),", fitted.err).group(1)
    (row,) = vectorize(bars, "--descriptors", item).rows
    assert list(map(float, row.values())) == fitted.column("value")


def test_descriptors_of_several_diagrams_in_one_file(vectorize):
    bars = "symbol,dimension,birth,death\nA,0,0,3\nB,1,1,2\nA,0,0,inf\nB,1,0,inf\n"
    result = vectorize(bars, "--by=symbol", "--descriptors=amplitude,count", "--threshold=5")
    assert result.out.splitlines() == [
        "diagram,h0_amplitude,h0_count,h1_amplitude,h1_count",
        "standard input:A,3,2,0,0",
        "standard input:B,0,0,5,2",
    ]


def test_names_stay_text(tdafeat, write, tmp_path):
    names = "=1+1", "<b>&.csv"
    for name in names:
        write(name, "0 1\n")
    result = tdafeat("vectorize", *names, "--kind=silhouette", "--plot=plot.svg")
    assert result.rows[0]["diagram"] == "'=1+1"
    assert names[1] in "".join(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], "--kind"),
        (["--kind=betti", "--range=2,1"], "from 2 to 1"),
        (["--kind=betti", "--range=0,1,2"], "two numbers"),
        (["--kind=betti", "--lifetime-range=0,1"], "no lifetime axis"),
        (["--kind=betti", "--size=5,5"], "no lifetime axis"),
        (["--kind=betti", "--size=1"], "from 2"),
        (["--kind=betti", "--range=0,1", "--fit=other.csv"], "two grids"),
        (["--kind=image", "--layers=2"], "no layers"),
        (["--kind=image", "--size=100000"], "limit"),
        (["--descriptors=count", "--size=4"], "--size"),
        (["--descriptors=bottleneck"], "tdafeat distance"),
        (["--descriptors=nonsense"], "unknown descriptor"),
    ],
)
def test_mismatched_grids_and_other_bad_usage(vectorize, options, words):
    assert words in vectorize(WITH_INFINITE, *options, status=2).err
