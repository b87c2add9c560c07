"""The features command, and through it the options, output and signals of every command."""

import contextlib
import csv
import io
import math
import os
import pty
import random
import resource
import signal
import subprocess
import time
import xml.etree.ElementTree as ElementTree
from datetime import datetime, timedelta

import pytest

SMALL = ["--delays", "2", "--windows", "20"]
SVG = "{http://www.w3.org/2000/svg}"


def noise(count, seed=0):
    rng = random.Random(seed)
    return [round(rng.gauss(0, 1), 5) for _ in range(count)]


def lines(values):
    return "".join(f"{value}\n" for value in values)


def prices(values):
    start = datetime(2024, 1, 1)
    return "time,close\n" + "".join(
        f"{start + timedelta(hours=i):%FT%T}Z,{value}\n" for i, value in enumerate(values)
    )


def features_of(result):
    return [[cell for name, cell in row.items() if name.startswith("tau")] for row in result.rows]


@pytest.fixture
def features(tdafeat):
    def run(content, *options, **settings):
        return tdafeat("features", "-", *options, stdin=content, **settings)

    return run


def test_a_constant_series(features):
    result = features("7\n" * 6, "--delays", 1, "--windows", 4)
    names = [f"tau1_w4_h{h}_{d}" for h in range(3) for d in ("entropy", "amplitude", "count")]
    assert result.out == f"index,{','.join(names)}\n5,0,0,1,0,0,0,0,0,0\n"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], {"h0_entropy": math.log(3), "h0_count": 4, "h1_amplitude": 3 * math.sqrt(2) - 3}),
        (["--metric", "manhattan"], {"h1_amplitude": 3, "h1_entropy": 0}),
        (["--metric", "Chebyshev"], {"h0_amplitude": 3, "h1_count": 0}),
        (["--threshold", 3.5], {"h1_amplitude": 0.5}),
        (["--noise-floor", 2], {"h0_count": 4, "h1_count": 0}),
        (["--field", 3], {"h1_count": 1}),
        (["--descriptors", "total,giotto_count"], {"h0_total": 9, "h0_giotto_count": 3}),
    ],
)
def test_a_square(features, options, expected):
    square = ["--dimension", 2, "--delays", 1, "--windows", 6]
    result = features(lines([0, 0, 3, 3] * 3), *square, *options)
    assert result.column("index") == list(range(6, 12))
    for name, value in expected.items():
        assert result.column(f"tau1_w6_{name}") == pytest.approx([value] * 6, abs=1e-14)


def test_sublevel_and_several_channels(features):
    result = features(lines([0, 5, 2, 9, 1]), "--filtration", "sublevel", "--windows", 5)
    assert result.column("sublevel_w5_h0_amplitude") == [8]
    rectangle = "x,y\n0,0\n3,0\n3,4\n0,4\n"
    result = features(rectangle, "--column", "x,y", "--dimension", 1, "--delays", 1, "--windows", 4)
    assert result.column("tau1_w4_h1_amplitude") == [1]


def test_the_papers_grid_matches_the_reference(tdafeat, shared):
    reference = list(csv.DictReader((shared / "reference" / "tda_features.csv").open()))
    x = [row["x"] for row in csv.DictReader((shared / "reference" / "preprocess.csv").open())]
    for expected in {row["metric"]: row for row in reference}.values():
        last = int(expected.pop("row"))
        window = lines(x[last - 1415 : last + 1])
        (row,) = tdafeat("features", "-", "--metric", expected.pop("metric"), stdin=window).rows
        assert list(row)[1:] == list(expected)
        for name, value in expected.items():
            assert float(row[name]) == pytest.approx(float(value), rel=1e-9, abs=1e-9), name


def test_strides_and_threads_give_the_same_rows(features):
    series = lines(noise(1500))
    header, *rows = features(series, *SMALL, "--threads", 1).out.splitlines()
    assert rows[0].startswith("23,")
    for stride in (1, 7, 10**18):
        result = features(series, *SMALL, "--stride", stride, "--threads", 3)
        assert result.out.splitlines() == [header, *rows[::stride]]


def test_rows_run_on_from_piece_to_piece(features):
    values = noise(12000)
    wide = ["--delays", 1, "--windows", 5, "--max-homology", 0, "--descriptors", "betti:0:2:200"]
    wide += ["--stride", 2]
    rows = [row.split(",", 1) for row in features(lines(values), *wide).out.splitlines()[1:]]
    assert [int(index) for index, _ in rows] == list(range(6, 12000, 2))
    late = [row.split(",", 1) for row in features(lines(values[4000:]), *wide).out.splitlines()[1:]]
    assert [cells for _, cells in late] == [cells for _, cells in rows[2000:]]


def test_the_default_preparation_follows_the_file(features):
    values = [100 + value for value in noise(300)]
    result = features(prices(values), *SMALL)
    assert "prepared as causal" in result.err
    assert result.out == features(prices(values), *SMALL, "--prepare", "causal").out
    assert (result.rows[0]["index"], result.rows[0]["time"]) == ("100", "2024-01-05T04:00:00Z")
    monitored = features(prices(values), *SMALL, "--monitor")
    returns = features(prices(values), *SMALL, "--prepare", "returns")
    assert features_of(monitored) == features_of(returns)
    plain = features(prices(values).replace("close", "level"), *SMALL)
    assert "no preparation" in plain.err
    assert features_of(plain) == features_of(features(lines(values), *SMALL))


def test_later_prices_never_change_a_row(features):
    values = [100 + 7 * i % 13 for i in range(400)]
    changed = [*values[:250], "", *(10 * value for value in values[251:])]
    values[250] = ""
    before, after = (features(prices(v), *SMALL).out.splitlines() for v in (values, changed))
    assert before[151].startswith("250,")
    assert before[:152] == after[:152]
    assert before[152] != after[152]


def test_missing_samples(features):
    values = noise(40)
    holed = lines([*values[:30], "NaN", *values[30:]])
    dropped = features(holed, *SMALL, "--missing", "drop")
    assert dropped.column("index") == [*range(23, 30), *range(31, 41)]
    assert features_of(dropped) == features_of(features(lines(values), *SMALL))
    carried = features(lines([*values[:30], values[29], *values[30:]]), *SMALL)
    assert features(holed, *SMALL, "--missing", "carry").out == carried.out


@pytest.mark.parametrize("threads", [1, 3])
def test_each_symbol_gets_the_rows_of_its_own_series(features, threads):
    lengths = {"long": 900, "short": 5} | {f"S{i}": 60 + i for i in range(12)}
    series = {key: noise(length, length) for key, length in lengths.items()}
    content = "t,symbol,v\n" + "".join(
        f"{i},{key},{values[i]}\n"
        for i in range(900)
        for key, values in series.items()
        if i < len(values)
    )
    result = features(content, *SMALL, "--by", "symbol", "--threads", threads)
    assert list(result.rows[0])[:3] == ["symbol", "index", "time"]
    assert "symbol short" in result.err
    del series["short"]
    alone = [features(lines(values), *SMALL) for values in series.values()]
    assert features_of(result) == [row for one in alone for row in features_of(one)]
    assert list(dict.fromkeys(row["symbol"] for row in result.rows)) == list(series)


def test_the_monitor_raises_an_alarm_at_a_change(features):
    values = noise(900) + [20 * value for value in noise(60, 1)]
    rows = features(lines(values), *SMALL, "--monitor", "--baseline", 600).rows
    assert rows[0]["score"] == ""
    first = next(row for row in rows if row["alarm"] == "1")
    assert 900 <= int(first["index"]) < 925
    assert "amplitude" in first["drivers"]


@pytest.mark.parametrize(
    ("content", "options", "causes"),
    [
        (lines(noise(50)), [], ["1416", "50"]),
        ("v\n" + lines([*noise(30), "nan"]), SMALL, ["line 32", "--missing"]),
        (lines([*noise(30), "-inf", 1]), SMALL, ["line 31", "infinite"]),
        (lines([*noise(30), "1e200"]), SMALL, ["line 31"]),
        (prices([5] * 200 + [0, 5]), SMALL, ["line 202", "positive"]),
        (prices([5] * 200), ["--column", "open"], ['no column "open"', '2 "close"']),
        (lines(noise(50)), ["--windows", 3000000], ["memory"]),
        (lines(noise(50)), ["--memory-limit", "1M"], ["memory"]),
    ],
    ids=range(8),
)
def test_bad_data_names_its_cause_and_leaves_no_file(features, tmp_path, content, options, causes):
    result = features(content, *options, "-o", "out.csv", "--plot", "out.svg", status=1)
    for cause in causes:
        assert cause in result.err.splitlines()[-1]
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize(
    "options",
    [
        "--delays 0",
        "--delays 1,,2",
        "--windows 0",
        "--windows -5",
        "--windows 99999999999999999999999",
        "--dimension 0",
        "--stride 0",
        "--stride 1.5",
        "--metric cosine",
        "--field 4",
        "--threshold nan",
        "--descriptors nonsense",
        "--calibration 1",
        "--memory-limit lots",
        "--baseline 100",
        "--plot plot.png",
        "--unknown",
    ],
)
def test_bad_usage_names_the_option(features, options):
    result = features(lines(noise(50)), *SMALL, *options.split(), status=2)
    assert options.split()[0] in result.err
    assert result.out == ""


def test_usage_and_help(tdafeat):
    assert "features" in tdafeat(status=2).err
    assert "unknown command" in tdafeat("feature", status=2).err
    assert "FILE" in tdafeat("features", status=2).err
    assert "No such file" in tdafeat("features", "absent.csv", status=1).err
    listed = tdafeat("--help").out.split("Commands:\n")[1].split("\n\n")[0]
    for command in [line.split()[0] for line in listed.splitlines()]:
        assert "Example:\n  " in tdafeat(command, "--help").out


def test_text_stays_text(tdafeat, write, tmp_path):
    keys = ["=1+1", "@x", '<script>"&', "-2"]
    rows = [[key, value] for key in keys for value in noise(30)]
    text = io.StringIO()
    csv.writer(text).writerows([["=by", "<b>\x01"], *rows])
    write("<i>.csv", text.getvalue())
    result = tdafeat("features", "<i>.csv", *SMALL, "--by", 1, "--plot", "p.svg")
    assert {row["'=by"] for row in result.rows} == {"'=1+1", "'@x", '<script>"&', "-2"}
    assert "\x01" not in result.err
    root = ElementTree.parse(tmp_path / "p.svg").getroot()
    assert {element.tag.removeprefix(SVG) for element in root.iter()} == {
        "svg",
        "rect",
        "path",
        "text",
    }
    assert {"<i>", '<script>"&', "<b> "} <= {text.text for text in root.iter(f"{SVG}text")}


def test_the_plot_of_a_long_series_is_small_and_keeps_its_peak(features, tmp_path):
    values = noise(30000)
    values[12345] = 1000
    features(lines(values), "--filtration", "sublevel", "--windows", 9, "--plot", "p.svg")
    assert (tmp_path / "p.svg").stat().st_size < 300000
    texts = [text.text for text in ElementTree.parse(tmp_path / "p.svg").iter(f"{SVG}text")]
    assert "1000" in texts[: texts.index("sublevel h0 entropy")]


def test_the_input_is_never_overwritten(tdafeat, write, tmp_path):
    content = lines(noise(50))
    write("in.csv", content)
    (tmp_path / "link.svg").symlink_to("in.csv")
    for options in (["-o", "./in.csv"], ["--plot", "link.svg"], ["-o", "a.svg", "--plot", "a.svg"]):
        tdafeat("features", "in.csv", *SMALL, *options, status=2)
    assert (tmp_path / "in.csv").read_text() == content
    assert sorted(os.listdir(tmp_path)) == ["in.csv", "link.svg"]


def test_links_modes_and_devices(features, binary, write, tmp_path):
    series = lines(noise(50))
    expected = features(series, *SMALL).out
    write("private.csv", "old").chmod(0o600)
    (tmp_path / "link.csv").symlink_to("private.csv")
    features(series, *SMALL, "-o", "link.csv")
    assert (tmp_path / "link.csv").is_symlink()
    assert (tmp_path / "private.csv").read_text() == expected
    assert (tmp_path / "private.csv").stat().st_mode & 0o777 == 0o600
    assert features(series, *SMALL, "-o", "/dev/stdout").out == expected
    with write("log", "before\n").open("a") as log:
        command = [binary, "features", write("in.csv", series), *SMALL, "-o", "/dev/stdout"]
        subprocess.run(command, stdout=log, check=True)
    assert (tmp_path / "log").read_text() == "before\n" + expected
    assert "No such file" in features(series, *SMALL, "-o", "absent/out.csv", status=1).err


def test_a_full_disk_leaves_the_earlier_file(features, write, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    series = lines(noise(300))
    write("out.csv", "old")
    outputs = ["-o", "out.csv", "--plot", "p.svg"]
    result = features(series, *SMALL, *outputs, status=1, preexec_fn=limit_files)
    assert "cannot write out.csv" in result.err
    assert os.listdir(tmp_path) == ["out.csv"]
    assert (tmp_path / "out.csv").read_text() == "old"
    assert "No space left" in features(series, *SMALL, "-o", "/dev/full", status=1).err


def test_a_closed_pipe_ends_quietly_and_still_plots(binary, write, tmp_path):
    command = [binary, "features", write("in.csv", lines(noise(3000))), *SMALL, "--plot", "p.svg"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as process:
        process.stdout.close()
        assert len(process.stderr.readlines()) == 1
    assert process.returncode == 0
    assert (tmp_path / "p.svg").read_text().endswith("</svg>\n")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_run_that_shows_its_progress(binary, write, tmp_path, number):
    write("out.csv", "old")
    command = [binary, "features", write("in.csv", lines(noise(200000))), "-o", "out.csv"]
    terminal, its_end = pty.openpty()
    with subprocess.Popen([*command, "--windows", "200"], cwd=tmp_path, stderr=its_end) as process:
        os.close(its_end)
        shown = b""
        with contextlib.suppress(OSError):
            while b"left" not in shown:
                shown += os.read(terminal, 4096)
        process.send_signal(number)
    os.close(terminal)
    assert b"features [" in shown
    assert process.returncode == -number
    assert sorted(os.listdir(tmp_path)) == ["in.csv", "out.csv"]
    assert (tmp_path / "out.csv").read_text() == "old"


def test_a_signal_stops_a_wait_for_input(binary, tmp_path):
    command = [binary, "features", "-", "-o", "out.csv"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE) as process:
        while not os.listdir(tmp_path) and process.poll() is None:
            time.sleep(0.01)
        process.terminate()
        assert process.wait(timeout=30) == -signal.SIGTERM
    assert os.listdir(tmp_path) == []
