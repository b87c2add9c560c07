"""tdafeat distance, and the reader of diagram files that it shares with vectorize."""

import math

import pytest

HEADER = "dimension,birth,death\n"
KINDS = (["--kind=bottleneck"], ["--kind=wasserstein"], ["--kind=wasserstein", "--order=2"])


def table(*bars, dimension=0):
    return HEADER + "".join(f"{dimension},{birth},{death}\n" for birth, death in bars)


@pytest.fixture
def distance(tdafeat, write):
    def measure(a, b, *options):
        return float(tdafeat("distance", write("a.csv", a), write("b.csv", b), *options).out)

    return measure


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ([(0, "inf"), (1, 3)], [(0, 9), (1, 3)], [math.inf] * 3),
        ([(0, "inf"), (1, 3)], [(2, "inf"), (1, 3)], [2, 2, 2]),
        ([(2, 8)] * 3, [(2, 8)], [3, 6, math.sqrt(18)]),
        ([(6, 7)], [], [0.5] * 3),
        ([], [], [0, 0, 0]),
        ([(3, 3), (1, 5)], [(1, 5)], [0, 0, 0]),
    ],
)
def test_known_distances(distance, a, b, expected):
    assert [distance(table(*a), table(*b), *kind, "--homology=0") for kind in KINDS] == expected


def test_sliced(distance):
    # Along the deaths 2 goes to the middle, 1, and along the births 0 does.
    assert distance(table((0, 2)), table(), "--kind=sliced", "--directions=2") == pytest.approx(1)


def test_the_dimension_is_the_only_one_or_is_announced(tdafeat, write, distance):
    assert distance(table((0, 4), dimension=2), table()) == 2
    both = write("both.csv", HEADER + "0,0,8\n1,1,2\n")
    result = tdafeat("distance", both, "-", stdin=HEADER)
    assert result.out == "0.5\n"
    assert "comparing H1" in result.err
    assert distance("1 5\n", HEADER + "0,0,8\n1,1,6\n", "--homology=1") == 1


def test_a_threshold_makes_the_distance_finite(distance):
    a, b = table((0, "inf"), (0, "inf")), table((0, "inf"), (0, 3))
    assert distance(a, b) == math.inf
    assert distance(a, b, "--threshold=4") == 1


@pytest.mark.parametrize(
    "text",
    [
        "Death;Birth;Dim\r\n2,125;1,5;H1\r\n\r\n;;\r\nInf;2;H1\r\n1;0;H0\r\n",
        "\ufeffMy bars\n\ndimension\tbirth\tdeath\n0\t0\t1\n1\t1.5\t2.125\n1\t2\t\u221e\n",
        ",dimension,birth,death,lifetime\n0,0,0,1,1\n1,1,1.5,2.125,0.625\n2,1,2,inf,inf\n",
        '"","dimension","Birth","Death"\n"1",0,0,1\n"2",1,1.5,2.125\n"3",1,2,Inf\n',
        "dimension,birth,death,birth_from,birth_to,death_from,death_to\n"
        "1,1.5,2.125,0,1,2,3\n1,2,inf,0,2,,\n",
        "# from GUDHI\n2  1 1.5 2.125 \n2  1 2 inf \n2  0 0 1 \n",
        "0 0 1\n1 1.5 2.125\n1 2 inf\n",
        "0.0,1.0,0.0\n1.5,2.125,1.0\n2.0,inf,1.0\n0.5,0.5,1.0\n",
        "1.500000000000000000e+00 2.125000000000000000e+00\n2.000000000000000000e+00 inf\n",
        "dimension,birth,death\n1,1.5,2.125\n1,2,Infinity\n".encode("utf-16"),
    ],
)
def test_layouts_give_the_same_bars(distance, text):
    clean = table((1.5, 2.125), (2, "inf"), dimension=1)
    assert distance(text, clean, "--homology=1") == 0


@pytest.mark.parametrize("text", ['"1,100.5","2,000"\n', "1.100,5;2.000\n", "1 100,5;2 000\n"])
def test_thousands_marks(tdafeat, write, text):
    plain = write("plain.csv", "1100.5,2001\n")
    assert tdafeat("distance", "-", plain, "--kind", "bottleneck", stdin=text).out == "1\n"


def test_columns_can_be_named(distance):
    a, b = "x,y,z\n5,1,0\n", "7,1,9\n"
    assert distance(a, b, "--columns=death,birth,_") == 2


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (HEADER + "0,0,1\n0,3,2\n", ["line 3", "before its birth"]),
        (HEADER + "0,0,1\n0,nan,2\n", ["line 3", "birth", "not a number"]),
        (HEADER + "0,nan,nan\n", ["line 2", "not a number"]),
        (HEADER + "0,0,1\n0,1,\n", ["line 3", "inf"]),
        (HEADER + "0,-inf,1\n", ["finite birth"]),
        (HEADER + "1.5,0,1\n", ["homology dimension"]),
        (HEADER + "0,0,1\n0,1\n", ["line 3"]),
        (HEADER + "zero,one,two\n", ["no rows of numbers"]),
        ("birth;death\n0.5;1\n1,234;2000\n", ["line 3", "decimal mark"]),
        ("birth\tdeath\n1,200\t3,400\n", ["thousands"]),
        ("time,close\n1,2\n", ["birth and death"]),
        ("window,birth,death\n1,0,1\n2,0,1\n", ["window", "--by"]),
        ("1,2,3,4,5\n", ["--columns"]),
        ("", ["empty"]),
    ],
)
def test_bad_files_name_the_cause(tdafeat, write, tmp_path, text, words):
    good = write("good.csv", table((0, 1)))
    result = tdafeat("distance", good, write("bad.csv", text), "-o", "out", status=1)
    assert all(word in result.err for word in ["bad.csv", *words]), result.err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "options",
    [
        ["--kind=wasserstein", "--order=0.5"],
        ["--kind=bottleneck", "--order=2"],
        ["--kind=sliced", "--directions=0"],
        ["--homology=500"],
    ],
)
def test_bad_usage(tdafeat, options):
    tdafeat("distance", "absent.csv", "absent.csv", *options, status=2)
