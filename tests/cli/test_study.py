"""tdafeat study, on small grids."""

import re
import signal
import subprocess
import time

import numpy as np
import pytest
from markets import bars, closes, read, text

GRID = ("--delays", "1,3", "--windows", "8,15")
SMALL = (*GRID, "--horizons", "2,5", "--baseline-window", 12)
FAMILIES = ["lf", "dtf", "dcf", "stlf", "tde-pca", "pbsf", "fruits", "netf", "tda"]
SCORES = ("ss", "mse", "sm")


@pytest.fixture
def study(tdafeat, tmp_path):
    def run(*arguments, **expected):
        result = tdafeat("study", *SMALL, "-o", "out", *arguments, **expected)
        result.table = lambda name: read(tmp_path / "out" / f"{name}.csv")
        return result

    return run


@pytest.fixture
def assets(write):
    return lambda count: [write(f"m{i}.csv", text(bars(130, seed=i))) for i in range(count)]


def pick(rows, **wanted):
    return [row for row in rows if wanted.items() <= row.items()]


def numbers(rows, suffix="", **wanted):
    (row,) = pick(rows, **wanted)
    return [float(row[score + suffix]) for score in SCORES]


def matrix(result):
    return np.array([[float(cell) for cell in list(row.values())[2:]] for row in result.rows])


def tables_used(result):
    """Computed and reused, for each asset."""
    found = re.findall(r"computed (\d+) tables? and reused (\d+)", result.err)
    return [(int(computed), int(reused)) for computed, reused in found]


def textbook_scores(features, target, whole_target=None):
    """With `whole_target`, by the paper's protocol."""
    varying = features[:, np.ptp(features, axis=0) > 0]
    z = (varying - varying.mean(0)) / varying.std(0)
    axis = np.linalg.eigh(z.T @ z)[1][:, -1]
    s = z @ axis
    s *= np.sign(s @ target if whole_target is None else axis[np.abs(axis).argmax()])

    def spectrum(x):
        power = np.abs(np.fft.rfft(x - x.mean())) ** 2
        power[1 : (len(x) + 1) // 2] *= 2
        power = power[1 : len(s) // 2 + 1]
        return power / power.sum()

    def moments(x):
        u = (x - x.mean()) / x.std()
        return np.array([x.mean(), x.std(), np.mean(u**3), np.mean(u**4) - 3])

    p, q = spectrum(s), spectrum(target if whole_target is None else whole_target)
    divergence = sum(np.sum(a * np.log(2 * a / (p + q))) for a in (p, q)) / 2
    y = s / s.std() * target.std() + target.mean()
    errors = np.abs(moments(y) - moments(target)) / (np.abs(moments(target)) + 1e-10)
    mse = np.mean((y - target) ** 2) / (target.var() + 1e-10)
    return pytest.approx([1 / (1 + divergence), mse, 1 / (1 + errors.mean())], abs=1e-8)


@pytest.mark.parametrize("stride", [1, 4])
def test_scores_are_those_of_the_other_commands_features(tdafeat, study, assets, stride):
    (path,) = assets(1)
    result = study(path, "--stride", stride, "--metric-ablation")
    scores, ablations = result.table("scores"), result.table("ablations")
    assert list(scores[0]) == ["asset", "target", "family", *SCORES]
    assert [row["family"] for row in scores] == [*FAMILIES, "tda-shuffled"] * 2

    def rows_of(command, *options):
        return matrix(tdafeat(command, path, "--prepare", "paper", *options))[-109::stride]

    close = np.array(closes(bars(130)))[-109::stride]
    tda = rows_of("features", *GRID)
    assert numbers(scores, target="close", family="tda") == textbook_scores(tda, close)
    working = rows_of("prepare")[:, 0]
    assert numbers(scores, target="working", family="tda") == textbook_scores(tda, working)
    for name in ("dcf", "pbsf", "netf"):
        features = rows_of("baselines", "--family", name, "--horizons", "2,5", "--window", 12)
        assert numbers(scores, target="close", family=name) == textbook_scores(features, close)
    column = np.arange(36)
    for variant, features in {
        "tau3_w8": tda[:, column // 9 != 2],
        "amplitude": tda[:, column % 3 != 1],
        "h0": tda[:, column % 9 >= 3],
        "euclidean": tda,
        "chebyshev": rows_of("features", *GRID, "--metric", "chebyshev"),
    }.items():
        assert numbers(ablations, target="close", variant=variant) == textbook_scores(
            features, close
        )


@pytest.mark.parametrize("stride", [1, 4])
def test_the_papers_protocol_joins_blocks_on_their_start(tdafeat, study, assets, stride):
    (path,) = assets(1)
    scores = study(path, "--protocol", "paper", "--stride", stride).table("scores")
    blocks = [
        matrix(
            tdafeat("features", path, "--prepare", "paper", "--delays", delay, "--windows", size)
        )
        for delay in (1, 3)
        for size in (8, 15)
    ]
    tda = np.hstack([block[:109:stride] for block in blocks])
    close = np.array(closes(bars(130)))[1:]
    expected = textbook_scores(tda, close[:109:stride], close[::stride])
    assert numbers(scores, target="close", family="tda") == expected


def test_ranks_summaries_and_tests_follow_from_the_scores(study, assets, tmp_path):
    result = study(*assets(7), "--group", "few=m0, m1", "--group", "any=m*")
    raw = np.array(
        [
            [
                numbers(result.table("scores"), asset=f"m{i}", target="close", family=name)
                for name in FAMILIES
            ]
            for i in range(7)
        ]
    )
    rescaled = (raw - raw.min(1, keepdims=True)) / np.ptp(raw, axis=1, keepdims=True)
    ranks = (raw * [-1, 1, -1]).argsort(1).argsort(1) + 1
    own = {"target": "close", "family": "tda"}
    assert numbers(result.table("ranks"), "_rank", asset="m3", **own) == list(ranks[3, -1])
    for group, members in {"few": slice(2), "any": slice(7), "all": slice(7)}.items():
        (row,) = pick(result.table("summary"), group=group, score="mse", **own)
        for view, values in {"raw": raw, "rescaled": rescaled, "rank": ranks}.items():
            assert float(row[f"{view}_mean"]) == pytest.approx(values[members, -1, 1].mean())
            assert float(row[f"{view}_sd"]) == pytest.approx(values[members, -1, 1].std(ddof=1))

    tests = [row for row in pick(result.table("wilcoxon"), target="close") if row["p_holm"]]
    assert len(tests) == 24
    for row in tests:
        score, other = SCORES.index(row["score"]), FAMILIES.index(row["family"])
        gains = (rescaled[:, -1, score] - rescaled[:, other, score]) * [1, -1, 1][score]
        assert float(row["median"]) == pytest.approx(np.median(gains))
        assert int(row["tda_wins"]) == sum(gains > 0)
    least = min(tests, key=lambda row: float(row["p"]))
    assert (float(least["p"]), float(least["p_holm"])) == (2 / 2**7, 24 * 2 / 2**7)

    drops = pick(result.table("ablations"), target="close", variant="h1")
    parts = np.array([numbers([row], "_rescaled") for row in drops])
    (mean,) = pick(result.table("ablation_summary"), target="close", variant="h1")
    assert float(mean["composite"]) == pytest.approx(np.mean(parts @ [1, -1, 1] + 1) / 3)
    page = (tmp_path / "out/report.html").read_text()
    assert f"mean rank is {ranks[:, -1, 0].mean():.1f} on SS" in page
    assert page.count("<figure") == 2 * 9


def test_work_is_reused_unless_its_input_or_options_changed(study, assets, write, tmp_path):
    paths = assets(2)
    first = study(*paths)
    scores = first.table("scores")
    assert tables_used(first) == [(9, 0)] * 2
    assert tables_used(study(*paths, "--protocol", "paper")) == [(0, 9)] * 2
    assert tables_used(study(paths[0], "--metric-ablation")) == [(8, 9)]
    assert tables_used(study(paths[0], "--windows", "8,16")) == [(4, 5)]
    assert tables_used(study(paths[0], "--noise-floor", 0.1)) == [(8, 1)]
    assert tables_used(study(paths[0], "--seed", 1, "--baseline-window", 13)) == [(5, 4)]
    for number, cached in enumerate((tmp_path / "out/cache").iterdir()):
        data = cached.read_bytes()
        cached.write_bytes(data[:-9] if number % 2 else bytes([data[0] ^ 1]) + data[1:])
    repaired = study(*paths, "--threads", 3)
    assert tables_used(repaired) == [(9, 0)] * 2
    assert repaired.table("scores") == scores
    lines = bars(130, seed=1)
    write("m1.csv", text([*lines[:-1], lines[-1] + "1"]))
    assert tables_used(study(*paths)) == [(0, 9), (9, 0)]


def test_an_interrupted_study_resumes(binary, study, assets, write, tmp_path):
    (short,) = assets(1)
    long = write("long.csv", text(bars(60_000)))
    command = [binary, "study", *map(str, SMALL), "-o", "out", short, long]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "scored" in line)
        time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["cache"]
    assert tables_used(study(short)) == [(0, 9)]


def test_a_bad_asset_does_not_stop_the_others(study, assets, write, tmp_path):
    bad = [write("flat.csv", text([7] * 130)), write("brief.csv", text(bars(15))), "absent.csv"]
    result = study(*bad, *assets(1), status=1)
    assert {row["asset"] for row in result.table("scores")} == {"m0"}
    reasons = [row["remarks"] for row in pick(result.table("assets"), status="failed")]
    for words, reason in zip(["constant", "too short", "absent.csv"], reasons, strict=True):
        assert words in reason
        assert reason in result.err
    assert "3 of the 4 assets" in (tmp_path / "out/report.html").read_text()
    assert "no asset" in study(*bad, status=1).err


def test_families_without_their_input_are_skipped(study, write, tmp_path):
    result = study(write("bare.csv", text(closes(bars(130)))))
    assert {row["family"] for row in result.table("ranks")} == {*FAMILIES, "tda-shuffled"} - {
        "dtf",
        "pbsf",
    }
    for words in ("skipped dtf", "skipped pbsf"):
        assert words in result.err
        assert words in (tmp_path / "out/report.html").read_text()


def test_a_bar_without_returns_costs_only_its_family(study, write):
    lines = bars(130)
    lines[9] = re.sub(r",[\d.]+", ",0", lines[9], count=1)
    assert re.search("skipped pbsf.*line 10", study(write("a.csv", text(lines))).err)


def test_other_preparations(study, write, tmp_path):
    wave = write("wave.csv", text(np.sin(np.arange(130) ** 1.3)))
    assert "--prepare none" in study(wave, status=1).err
    scores = study(wave, "--prepare", "none").table("scores")
    assert numbers(scores, target="close", family="tda") == numbers(
        scores, target="working", family="tda"
    )
    page = (tmp_path / "out/report.html").read_text()
    assert re.findall("Scores against ([^<]*)", page) == ["the series as read (close)"]
    assert "horizons 2, 5; window 12." in page
    result = study(write("a.csv", text(bars(130))), "--prepare", "causal")
    page = (tmp_path / "out/report.html").read_text()
    assert re.findall("Scores against ([^<]*)", page) == ["the close price", "the working signal"]
    assert "skipped stlf" in result.err
    assert result.table("assets")[0]["rows"] == "30"


@pytest.mark.parametrize("key", ["time", "index", None])
def test_a_users_table_joins_as_a_family(study, write, key):
    lines = bars(130)
    write("m.csv", text(lines))
    keys = [line.split(",")[0] if key == "time" else i for i, line in enumerate(lines[1:])]
    rows = [
        f"{stamp}," * bool(key) + (f"{2 * close},{-close}" if i >= 40 else "nan,nan")
        for i, (stamp, close) in enumerate(zip(keys, closes(lines), strict=True))
    ]
    write("m-own.csv", text([f"{key}," * bool(key) + "a,b", *rows]))
    result = study("m.csv", "--extra", "mine={asset}-own.csv")
    assert numbers(result.table("scores"), target="close", family="mine") == pytest.approx(
        [1, 0, 1], abs=1e-9
    )
    (asset,) = result.table("assets")
    how = f"by {key}" if key else "row for row"
    assert asset["rows"] == "90"
    assert asset["remarks"] == f"mine has 2 features (a, b), joined {how}, at 90 of the 129 samples"


def test_a_users_table_may_lack_only_what_the_series_lacks(study, write):
    lines = bars(130)
    write("m.csv", text(lines[:60] + lines[62:]))
    assert pick(study("m.csv", "--extra", "mine=m.csv").table("scores"), family="mine")
    write("holed.csv", text(lines[:80] + lines[81:]))
    assert "no row for m.csv: line 79" in study("m.csv", "--extra", "mine=holed.csv", status=1).err
    write("inf.csv", text([*lines[:80], lines[80].rsplit(",", 1)[0] + ",inf", *lines[81:]]))
    message = study("m.csv", "--extra", "mine=inf.csv", status=1).err
    assert 'inf.csv: line 81: "close" is missing or infinite' in message
    write("numbered.csv", text(["index,a", *(f"{i},{i % 7}" for i in range(128))]))
    assert "column of times" in study("m.csv", "--extra", "mine=numbered.csv", status=1).err


def test_names_stay_text_and_the_page_needs_no_network(study, write, tmp_path):
    result = study(write("=<b>&.csv", text(bars(130))), "--group", "<script>=*")
    page = (tmp_path / "out/report.html").read_text()
    assert "=&lt;b&gt;&amp;" in page
    assert not re.search(r"<script|<b>|<link|src=|href=|url\(http|\bnan\b", page)
    assert result.table("scores")[0]["asset"] == "'=<b>&"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["m0.csv"], "two assets"),
        (["--group", "a=nothing"], "no asset is called"),
        (["--group", "all=m0"], "already a group"),
        (["--group", "m0"], "takes a name"),
        (["--extra", "TDA=x.csv"], "already a family"),
        (["--extra", "mine=x.csv"], "{asset}"),
        (["--windows", 0], "--windows"),
    ],
)
def test_bad_usage_is_refused_before_any_work(study, assets, tmp_path, options, words):
    assert words in study(*assets(2), *options, status=2).err
    assert not (tmp_path / "out").exists()


def test_reference_scores(tdafeat, shared, tmp_path):
    def run(*options):
        tdafeat("study", shared / "reference/prices.csv", "-o", "out", *GRID, *options)
        return read(tmp_path / "out/scores.csv")

    default, switched = run(), run("--truncated-spectra", "--loading-sign")
    ordinary = run("--ordinary-lags")
    for row in read(shared / "reference/scores.csv"):
        name, _, lags = row["family"].lower().partition("_")
        key = {"target": row["target"].replace("x", "working"), "family": name}
        assert numbers(ordinary if lags else default, **key) == pytest.approx(
            numbers([row]), abs=1e-9
        )
        columns = () if lags else ("ss_truncated", "mse_loading_sign", "sm_loading_sign")
        for value, column in zip(numbers(switched, **key), columns, strict=False):
            assert not row[column] or value == pytest.approx(float(row[column]), abs=1e-9)
