"""tdafeat diagram: its formats, options, refusals and plot."""

import math
import os
import re
import resource
import signal
import subprocess
import time
import xml.etree.ElementTree as ET

import numpy as np
import pytest

INF = math.inf
RECTANGLE = "0,0\n3,0\n3,4\n0,4\n"
RECTANGLE_BARS = [(0, 0, 3), (0, 0, 3), (0, 0, 4), (0, 0, INF), (1, 4, 5)]
UNEVEN = "0.5,0\n3,0.25\n3.5,4\n0,4.75\n"


def bars(result):
    return list(zip(*map(result.column, ["dimension", "birth", "death"]), strict=True))


def text_of(rows):
    return "".join(",".join(repr(float(value)) for value in row) + "\n" for row in rows)


def distances(points):
    return np.sqrt(((points[:, None] - points[None]) ** 2).sum(axis=2))


@pytest.fixture
def diagram(tdafeat):
    return lambda text, *options, **more: tdafeat("diagram", "-", *options, stdin=text, **more)


@pytest.fixture
def points():
    return np.random.default_rng(1).normal(size=(40, 3))


def test_output_is_plain_csv(diagram):
    result = diagram(RECTANGLE)
    assert result.out == "dimension,birth,death\n0,0,3\n0,0,3\n0,0,4\n0,0,inf\n1,4,5\n"
    assert result.err == ""


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (RECTANGLE + "0,0\n3,4\n0,0\n", "", RECTANGLE_BARS),
        (RECTANGLE, "--threshold 2", [(0, 0, INF)] * 4),
        (RECTANGLE, "--threshold 3", [(0, 0, 3)] * 2 + [(0, 0, INF)] * 2),
        (RECTANGLE, "--threshold 4.5", [*RECTANGLE_BARS[:4], (1, 4, INF)]),
        (RECTANGLE, "--metric manhattan", [*RECTANGLE_BARS[:4], (1, 4, 7)]),
        (RECTANGLE, "--metric chebyshev", RECTANGLE_BARS[:4]),
        (RECTANGLE, "--max-homology 0", RECTANGLE_BARS[:4]),
        (RECTANGLE, "--noise-floor 3", RECTANGLE_BARS[2:4]),
        ("7,7", "--max-homology 2", [(0, 0, INF)]),
        ("1\n4", "--max-homology 2", [(0, 0, 3), (0, 0, INF)]),
        ("0,0,0,0,0\n1,1,1,1,0\n1,1,1,1,3", "", [(0, 0, 2), (0, 0, 3), (0, 0, INF)]),
        ("0,1\n0.75,1", "", [(0, 0, 0.75), (0, 0, INF)]),
        ("0,inf\ninf,0", "--format distances", [(0, 0, INF)] * 2),
        ("0,1.00001\n1,0", "--format distances", [(0, 0, 1), (0, 0, INF)]),
        ("1\n2,3", "--format lower", [(0, 0, 1), (0, 0, 2), (0, 0, INF)]),
        ("1;2\n1,5", "--format upper", [(0, 0, 1), (0, 0, 1.5), (0, 0, INF)]),
        ("0", "--format lower", [(0, 0, INF)]),
        ("0 1 2", "--format sparse --points 3", [(0, 0, 2), (0, 0, INF), (0, 0, INF)]),
        (
            "0 1 0\n1 2 1\n2 3 2\n3 0 3\n0 2 5",
            "--format sparse",
            [(0, 0, 1), (0, 0, 2), (0, 0, INF), (1, 3, 5)],
        ),
    ],
)
def test_known_diagrams(diagram, text, options, expected):
    assert bars(diagram(text, *options.split())) == expected


def test_a_square_cloud_is_points_with_a_hint(diagram):
    result = diagram("0,3\n3,0\n")
    assert bars(result) == [(0, 0, 4.242640687119285), (0, 0, INF)]
    assert "--format distances" in result.err


def test_every_layout_gives_the_same_bits(diagram, points):
    matrix, n = distances(points), len(points)
    lower, upper = matrix[np.tril_indices(n, -1)], matrix[np.triu_indices(n, 1)]
    expected = diagram(text_of(points), "--max-homology", 2, "--edges").out
    assert "\n1," in expected
    for layout, text in [
        ("distances", text_of(matrix)),
        ("lower", text_of(matrix[i, :i] for i in range(n))),
        ("lower", text_of([lower])),
        ("lower", text_of(lower[:, None])),
        ("upper", text_of(matrix[i, i + 1 :] for i in range(n))),
        ("upper", text_of([upper])),
        ("sparse", text_of((i, j, matrix[i, j]) for i in range(n) for j in range(n))),
    ]:
        result = diagram(text, "--max-homology", 2, "--format", layout)
        assert result.out.splitlines() == [row.rsplit(",", 4)[0] for row in expected.splitlines()]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (UNEVEN.replace(",", " "), ""),
        (UNEVEN.replace(",", "\t"), ""),
        (UNEVEN.replace(",", " , "), ""),
        (UNEVEN.replace(",", "|"), ""),
        (UNEVEN.replace(",", ";").replace(".", ","), ""),
        (UNEVEN.replace(",", "\t").replace(".", ","), ""),
        (UNEVEN.replace(",", " ").replace(".", ","), "--separator space"),
        (UNEVEN.replace("\n", ",\r\n\r\n"), ""),
        (re.sub(r"([\d.]+)", r'"\1"', UNEVEN), ""),
        (("x,y\n" + UNEVEN).encode("utf-16"), ""),
        ("Survey of 2024\n\nx,y\n" + UNEVEN + ",\n# the end\n", ""),
        ("0,1\n" + UNEVEN, "--header yes"),
        (",0,1\n0,0.5,0\n1,3,0.25\n2,3.5,4\n3,0,4.75\n", ""),
        ("ID,x,y\n7,0.5,0\n8,3,0.25\n9,3.5,4\n10,0,4.75\n", ""),
        ('"x" "y"\n"1" 0.5 0\n"2" 3 0.25\n"3" 3.5 4\n"4" 0 4.75\n', ""),
        ("town,x,y\nA,0.5,0\nB,3,0.25\nC,3.5,4\nD,0,4.75\n", ""),
        ("x,kind,Y\n0.5,a,0\n3,b,0.25\n3.5,a,4\n0,b,4.75\n", "--column x,y"),
        ("x,kind,y,note\n0.5,a,0,new\n3,b,0.25,\n3.5,a,4,\n0,b,4.75,\n", ""),
        (f"```\n{UNEVEN}```\n", ""),
        ("9,0.5,0\n2,3,0.25\n5,3.5,4\n1,0,4.75\n", "--column 2,3"),
    ],
)
def test_a_file_as_people_save_it(diagram, content, options):
    assert diagram(content, *options.split()).out == diagram(UNEVEN).out


def test_dated_rows_are_points_with_a_hint(diagram):
    result = diagram("date,close\n2024-01-01,1\n2024-01-02,4\n")
    assert result.out == "dimension,birth,death\n0,0,3\n0,0,inf\n"
    assert "--format series" in result.err


def test_a_matrix_with_names(diagram):
    result = diagram(",a,b,c\na,0,1,2\nb,1,0,3\nc,2,3,0\n", "--format", "distances")
    assert bars(result) == [(0, 0, 1), (0, 0, 2), (0, 0, INF)]


@pytest.mark.parametrize(
    ("layout", "text", "words"),
    [
        ("points", "", ["no numbers"]),
        ("points", "x,y\n", ["no numbers"]),
        ("points", "1,2\n\n3\n", ["line 3", "ragged"]),
        ("points", "1\n2,3\n4,5,6\n", ["--format lower"]),
        ("points", "1,2\n3,nan\n", ["line 2", "NaN"]),
        ("points", "1,2\n-inf,1\n", ["line 2", "infinite"]),
        ("points", "1,2\n1e999,1\n", ["line 2", "infinite"]),
        ("points", "1,2,3\n4,,6\n", ["line 2", "column 2", "empty"]),
        ("points", "l,2\n3,4\n", ["line 1", '"l"']),
        ("points", "x,y\n1,2\nl,3\n", ["line 3", '"l"']),
        ("points", "N/A,N/A\n1,2\n", ["line 1", '"N/A"']),
        ("points", "1.5x\n2\n", ["line 1", '"1.5x"']),
        ("points", "1,2\n3,4\nthe end\n", ["line 3", '"the end"']),
        ("points", ",7\n3,4\n", ["line 1", "empty"]),
        ("points", "1,2\n3,4x\n", ["line 2", '"4x"']),
        ("points", "1 2\n3-4\n5 6\n", ["line 2", '"3-4"']),
        ("points", "1,250\t2,500\n3,750\t5,000\n", ["--decimal"]),
        ("points", "0,1,2\n0.5,0.25,1.0\n", ["line 1", "--header"]),
        ("distances", "9,1,2\n1,9,3\n2,3,9", ["line 1", "diagonal"]),
        ("distances", "1,-0.5\n-0.5,1", ["line 1", "-0.5", "negative"]),
        ("distances", "0,1,2\n5,0,3\n2,3,0", ["symmetric", "5"]),
        ("distances", "0,1,2\n1,0\n2,3,0", ["line 2", "ragged"]),
        ("distances", "0,nan\nnan,0", ["line 1", "NaN"]),
        ("lower", "1\n2,3,4\n5,6", ["line 2", "ragged"]),
        ("lower", "1,2\n3", ["line 1", "lower triangle"]),
        ("lower", "1,2,3,4", ["4 numbers", "triangle"]),
        ("lower", "0\n1,0\n2,3,0\n4,5,6,0", ["diagonal"]),
        ("sparse", "0 1 1\n1 2", ["line 2", "length"]),
        ("sparse", "0 1.5 1", ["line 1", "whole number"]),
        ("sparse", "0 -1 1", ["line 1", "whole number"]),
        ("sparse", "0 1e30 1", ["line 1", "4294967293"]),
        ("sparse", "0 1 -1", ["line 1", "negative"]),
        ("sparse", "0 1 1\n1 0 2.5", ["2.5"]),
        ("series", "1\n2\n", ["3"]),
    ],
)
def test_bad_data_is_named_and_leaves_no_file(diagram, tmp_path, layout, text, words):
    result = diagram(text, "--format", layout, "-o", "out.csv", "--plot", "out.svg", status=1)
    assert all(word in result.err for word in words), result.err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ("--field 4", "prime"),
        ("--field 1", "prime"),
        ("--field 65537", "65536"),
        ("--threshold -1", "threshold"),
        ("--max-homology 126", "125"),
        ("--delay 5", "--format series"),
        ("--format series --delay 0", "delay"),
        ("--format lower --metric manhattan", "--metric"),
        ("--format sparse --landmarks 1", "landmarks"),
    ],
)
def test_bad_usage(diagram, options, word):
    assert (
        word in diagram("0\n" if "series" in options else "0 1 1\n", *options.split(), status=2).err
    )


def test_large_point_numbers(diagram):
    corners = range(299994, 300000)
    text = "".join(f"{i} {j} {1 + (j - i == 3)}\n" for i in corners for j in corners if i < j)
    out = diagram(text, "--format", "sparse", "--max-homology", 2).out
    assert out == "dimension,birth,death\n" + "0,0,1\n" * 5 + "0,0,inf\n" * 299995 + "2,1,2\n"


def test_edges_have_the_lengths_of_their_bar(diagram, points):
    matrix = distances(points)
    rows = diagram(text_of(points), "--edges").rows
    assert [row["death"] for row in rows if not row["death_from"] + row["death_to"]] == ["inf"]
    for row in rows:
        for end in "birth", "death":
            if row[end] != "inf":
                assert matrix[int(row[f"{end}_from"]), int(row[f"{end}_to"])] == float(row[end])


def test_landmarks_keep_within_their_bound(diagram):
    angles = np.random.default_rng(2).uniform(0, 2 * np.pi, 200)
    circle = text_of(zip(np.cos(angles), np.sin(angles), strict=True))
    result = diagram(circle, "--landmarks", 30)
    bound = float(re.search(r"at most (\S+)", result.err)[1])
    assert 0 < bound < 0.5
    assert result.column("dimension") == [0] * 30 + [1]
    assert np.abs(np.subtract(bars(result)[-1], bars(diagram(circle))[-1])).max() <= bound


def test_a_series_is_embedded_and_its_points_named_by_their_last_sample(diagram):
    x = np.random.default_rng(3).normal(size=120)
    ends = np.arange(100, 0, -2)[:30][::-1]
    options = "--format series --dimension 2 --delay 7 --skip 2 --window 30 --end 100 --edges"
    series = diagram(text_of(x[:, None]), *options.split())
    cloud = diagram(text_of(np.c_[x[ends - 7], x[ends]]), "--edges")
    assert bars(series) == bars(cloud)
    assert series.column("birth_to") == [ends[int(i)] for i in cloud.column("birth_to")]


@pytest.mark.parametrize("mode", ["causal", "paper"])
def test_a_window_of_prices_is_the_diagram_behind_a_row(tdafeat, write, mode):
    prices = 100 * np.exp(np.cumsum(np.random.default_rng(4).normal(0, 0.01, 300)))
    file = write("prices.csv", "close\n" + text_of(prices[:, None]))
    row = tdafeat("features", file, "--prepare", mode, "--delays=5", "--windows=60").rows[40]
    options = f"--format series --prepare {mode} --delay 5 --window 60 --end {row['index']}"
    loops = [d - b for k, b, d in bars(tdafeat("diagram", file, *options.split())) if k == 1]
    assert len(loops) == int(row["tau5_w60_h1_count"])
    assert max(loops) == float(row["tau5_w60_h1_amplitude"])


def test_each_symbol_has_its_diagram(diagram):
    text = "symbol,x\nA,0\nB,0\nA,2\nB,5\n"
    result = diagram(text, "--format", "series", "--by", "symbol", "--dimension", 1)
    assert result.out == "symbol,dimension,birth,death\nA,0,0,2\nA,0,0,inf\nB,0,0,5\nB,0,0,inf\n"


def test_a_window_longer_than_the_series_says_what_it_needs(diagram):
    assert "14 are needed" in diagram("1\n2\n3\n", "--format=series", "--window=12", status=1).err


@pytest.mark.parametrize("text", [RECTANGLE, "7,7\n"])
def test_the_plot_is_svg_and_its_title_stays_text(tdafeat, write, tmp_path, text):
    tdafeat("diagram", write("<b>&.csv", text), "--plot", "plot.svg")
    words = set(ET.parse(tmp_path / "plot.svg").getroot().itertext())
    assert {"<b>&.csv", "Barcode", "H0"} <= words
    assert ("H1" in words) == (text == RECTANGLE)


def test_the_memory_limit_suggests_what_to_do(diagram, tmp_path):
    text = text_of(np.random.default_rng(5).random((3000, 9)))
    result = diagram(text, "--max-homology", 2, "--memory-limit", "5M", "-o", "out.csv", status=1)
    assert "--threshold" in result.err
    assert "--landmarks" in result.err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="ASan needs all of the address space")
def test_a_refusing_system_gives_the_same_message(diagram, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (500_000 << 10, 500_000 << 10))

    text = text_of(np.random.default_rng(5).random((20_000, 9)))
    result = diagram(text, "--max-homology", 2, "-o", "out.csv", status=1, preexec_fn=limit)
    assert "--threshold" in result.err
    assert list(tmp_path.iterdir()) == []


def test_ctrl_c_stops_inside_a_diagram(binary, write, tmp_path):
    lower = write("lower.txt", text_of([np.random.default_rng(6).random(300 * 299 // 2)]))
    earlier = write("out.csv", "earlier")
    command = [binary, "diagram", lower, "--format=lower", "--max-homology=6", "-o", earlier]
    with subprocess.Popen(command) as process:
        time.sleep(0.7)
        process.send_signal(signal.SIGINT)
        try:
            assert process.wait(timeout=10) == -signal.SIGINT
        finally:
            process.kill()
    assert earlier.read_text() == "earlier"
    assert set(tmp_path.iterdir()) == {lower, earlier}


@pytest.mark.parametrize(("field", "expected"), [(2, [(1, 1, 2), (2, 1, 2)]), (3, []), (257, [])])
def test_the_projective_plane_depends_on_the_field(tdafeat, shared, field, expected):
    file = shared / "data/clouds/projective_plane.lower_distance_matrix"
    result = tdafeat("diagram", file, "--format=lower", "--max-homology=2", "--field", field)
    assert [bar for bar in bars(result) if bar[0] > 0] == expected


def test_every_benchmark_cloud_opens(tdafeat, shared):
    for file in (shared / "data/clouds").iterdir():
        layout = (
            "lower" if "lower" in file.name else "distances" if "matrix" in file.name else "points"
        )
        result = tdafeat("diagram", file, "--format", layout, "--max-homology=0")
        assert result.column("death").count(INF) == 1
        assert result.err == ""
