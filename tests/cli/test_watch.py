"""tdafeat watch."""

import os
import random
import select
import shutil
import signal
import subprocess
import time
from datetime import datetime, timedelta
from pathlib import Path

import pytest

GRID = ("--delays", 2, "--windows", 12)
RETURNS = (*GRID, "--prepare", "returns")
STATE = ("--state", "feed.state")
FIRST_ROW = 16  # the index of the first row of RETURNS


def prices(count, seed=0, volatility=lambda _: 0.01):
    generator, price = random.Random(seed), 100.0
    return [
        price := round(price * (1 + generator.gauss(0, volatility(i))), 4) for i in range(count)
    ]


def hour(number):
    return (datetime(2024, 1, 13) + timedelta(hours=number)).isoformat() + "Z"


def timed(values, hours=None):
    lines = [f"{hour(h)},{v}\n" for h, v in zip(hours or range(len(values)), values, strict=True)]
    return ["time,close\n", *lines]


def body(text):
    return text.splitlines()[1:]


@pytest.fixture
def start(binary, tmp_path):
    """Starts a watch on pipes."""
    processes = []

    def start_watch(*arguments):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [binary, "watch", *map(str, arguments)]
        processes.append(subprocess.Popen(command, cwd=tmp_path, bufsize=0, **pipes))
        return processes[-1]

    yield start_watch
    for process in processes:
        with process:
            process.kill()


def send(process, lines, answers):
    """Writes lines, and reads so many lines of output while the input stays open."""
    process.stdin.write("".join(lines).encode())
    received = []
    for _ in range(answers):
        assert select.select([process.stdout], [], [], 30)[0], "no row was flushed"
        received.append(process.stdout.readline().decode().rstrip("\n"))
    return received


@pytest.mark.parametrize(
    "options",
    [
        GRID,
        (*GRID, "--stride", 7, "--missing", "drop", "--calibration", 120),
        (*RETURNS, "--filtration", "both", "--descriptors", "total,bottleneck:3"),
        (*GRID, "--monitor", "--baseline", 100),
    ],
)
def test_rows_are_those_of_features(tdafeat, write, options):
    values = prices(400)
    values[250] = ""
    path = write("prices.csv", "".join(timed(values)))
    expected = tdafeat("features", path, *options).out
    assert len(body(expected)) > 30
    assert tdafeat("watch", path, *options).out == expected
    assert tdafeat("watch", *options, stdin=path.read_text()).out == expected


def test_each_row_is_flushed_as_its_line_arrives(start):
    process, lines = start(*RETURNS), timed(prices(30))
    assert send(process, lines[: FIRST_ROW + 1], 1)[0].startswith("index,time,tau2_w12_h0_entropy")
    for index in range(FIRST_ROW, 30):
        assert send(process, [lines[index + 1]], 1)[0].startswith(f"{index},{hour(index)},")


def test_bad_lines_are_reported_and_the_feed_goes_on(tdafeat):
    good = timed(prices(40))
    bad = [*good[:20], f"{hour(18.2)},oops\n", f"{hour(18.4)},-3\n", "junk\n", *good[20:]]
    result = tdafeat("watch", *RETURNS, stdin="".join(bad))
    assert result.out == tdafeat("watch", *RETURNS, stdin="".join(good)).out
    for number in 21, 22, 23:
        assert f"line {number}" in result.err


@pytest.mark.parametrize(
    "hours",
    [
        list(range(300)),
        [i // 7 for i in range(300)],  # ticks share their times
        [*range(150), *range(140, 290)],  # the clock steps back
    ],
    ids=["ascending", "ticks", "step-back"],
)
@pytest.mark.parametrize("cut", [5, 153])
def test_a_replayed_feed_gives_each_row_once(tdafeat, hours, cut):
    lines, options = timed(prices(300), hours), (*RETURNS, "--monitor", "--baseline", 160)
    expected = tdafeat("watch", *options, stdin="".join(lines)).out
    first = tdafeat("watch", *options, *STATE, stdin="".join(lines[: cut + 1]))
    second = tdafeat("watch", *options, *STATE, stdin="".join(lines))
    assert body(first.out) + body(second.out) == body(expected)
    assert f"skipped {cut} lines" in second.err


@pytest.mark.parametrize("start", [1, 25])
def test_a_stray_time_in_the_future_hides_no_later_line(tdafeat, start):
    lines = timed(prices(60), [*range(20), 90_000, *range(21, 60)])
    first = tdafeat("watch", *RETURNS, *STATE, stdin="".join(lines[:34]))
    second = tdafeat("watch", *STATE, stdin="".join([lines[0], *lines[start:]]))
    expected = tdafeat("watch", *RETURNS, stdin="".join(lines)).out
    assert body(first.out) + body(second.out) == body(expected)


def test_a_feed_may_go_on_from_where_it_was(tdafeat):
    lines = timed(prices(60), [*range(30), *range(20, 50)])
    first = tdafeat("watch", *RETURNS, *STATE, stdin="".join(lines[:34]))
    second = tdafeat("watch", *STATE, stdin="".join([lines[0], *lines[34:]]))
    expected = tdafeat("watch", *RETURNS, stdin="".join(lines)).out
    assert body(first.out) + body(second.out) == body(expected)


def test_input_without_times_is_always_new(tdafeat):
    text = "".join(f"{price}\n" for price in prices(40))
    parts = [body(tdafeat("watch", *GRID, *STATE, stdin=text).out) for _ in range(2)]
    assert parts[0] + parts[1] == body(tdafeat("watch", *GRID, stdin=2 * text).out)


def test_no_row_is_lost_to_a_kill(tdafeat, start):
    lines = timed(prices(200))
    process = start(*RETURNS, *STATE)
    before = send(process, lines[:101], 101 - FIRST_ROW)[1:]
    process.kill()
    process.wait()
    after = body(tdafeat("watch", *RETURNS, *STATE, stdin="".join(lines)).out)
    expected = body(tdafeat("watch", *RETURNS, stdin="".join(lines)).out)
    assert list(dict.fromkeys(before + after)) == expected


def test_the_last_lines_before_a_lull_are_saved(tdafeat, start, tmp_path):
    process = start(*GRID, *STATE, "--save-every", 0.05)
    send(process, [f"{price}\n" for price in prices(40)], 26)
    deadline = time.monotonic() + 30
    while True:
        shutil.copy(tmp_path / "feed.state", tmp_path / "copy.state")
        if tdafeat("watch", "--state", "copy.state", stdin="1\n").column("index") == [40]:
            break
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_saves_the_state(tdafeat, start, number):
    process = start(*GRID, *STATE, "--save-every", 1000)
    send(process, [f"{price}\n" for price in prices(40)], 26)
    process.send_signal(number)
    assert process.wait(30) == -number
    assert tdafeat("watch", *STATE, stdin="1\n").column("index") == [40]


def test_a_closed_pipe_ends_it_cleanly_and_loses_no_row(tdafeat, start):
    process, lines = start(*RETURNS, *STATE, "--save-every", 0), timed(prices(40))
    send(process, lines[:31], 31 - FIRST_ROW)
    process.stdout.close()
    send(process, lines[31:], 0)
    assert process.wait(30) == 0
    assert b"pipe" not in process.stderr.read()
    assert tdafeat("watch", *STATE, stdin="".join(lines)).column("index")[0] == 30


def test_an_output_file_grows_with_the_state_and_is_replaced_without(tdafeat, tmp_path):
    lines = timed(prices(60))
    expected = tdafeat("watch", *RETURNS, stdin="".join(lines)).out
    for state, cut in (STATE, 30), (STATE, 61), ((), 61):
        tdafeat("watch", *RETURNS, *state, "-o", "rows.csv", stdin="".join(lines[:cut]))
        assert cut < 61 or (tmp_path / "rows.csv").read_text() == expected


def test_rows_can_go_to_a_named_pipe(start, tmp_path):
    os.mkfifo(tmp_path / "rows")
    process = start(*RETURNS, "-o", "rows")
    with (tmp_path / "rows").open() as rows:
        time.sleep(0.05)  # a writer that closed the pipe and opened it again would show now
        assert not select.select([rows], [], [], 0)[0]
        send(process, timed(prices(20)), 0)
        process.stdin.close()
        assert len(body(rows.read())) == 20 - FIRST_ROW


def test_symbols_have_their_own_streams_and_bookmarks(tdafeat, write):
    series = {"AAA": prices(60, 1), "=B": prices(60, 2)}
    lines = ["time,symbol,close\n"]
    lines += [f"{hour(i)},{name},{series[name][i]}\n" for i in range(60) for name in series]
    options = (*RETURNS, "--by", "symbol")
    first = tdafeat("watch", *options, *STATE, stdin="".join(lines[:62]))
    second = tdafeat("watch", *options, *STATE, stdin="".join(lines))
    expected = tdafeat("features", write("all.csv", "".join(lines)), *options).out
    assert sorted(body(first.out) + body(second.out)) == sorted(body(expected))
    assert "--by" in tdafeat("watch", *RETURNS, stdin="".join(lines), status=1).err


def test_the_monitor_raises_an_alarm_at_a_change_of_regime(tdafeat):
    values = prices(1500, volatility=lambda i: 0.01 if i < 1200 else 0.06)
    result = tdafeat(
        "watch", "--delays", 2, "--windows", 50, "--monitor", stdin="".join(timed(values))
    )
    assert "log-returns" in result.err
    alarms = [row for row in result.rows if row["alarm"] == "1"]
    assert 1200 <= int(alarms[0]["index"]) < 1230
    assert len(alarms) > 250
    assert all("amplitude" in row["drivers"] for row in alarms[50:])


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (("--delays", 2, "--windows", 13, "--prepare", "returns"), "windows"),
        ((*GRID, "--prepare", "none"), "preparation"),
        ((*RETURNS, "--monitor"), "monitor"),
    ],
)
def test_a_state_of_other_options_is_refused_and_kept(tdafeat, tmp_path, options, named):
    text = "".join(timed(prices(30)))
    tdafeat("watch", *RETURNS, *STATE, stdin=text)
    saved = (tmp_path / "feed.state").read_bytes()
    assert named in tdafeat("watch", *options, *STATE, stdin=text, status=2).err
    assert "times" in tdafeat("watch", *STATE, stdin="5\n6\n", status=2).err
    assert (tmp_path / "feed.state").read_bytes() == saved


def test_a_state_that_cannot_be_read_is_refused_and_kept(tdafeat, write, tmp_path):
    tdafeat("watch", *GRID, *STATE, stdin="1\n2\n")
    good = (tmp_path / "feed.state").read_bytes()
    for content, complaint in [
        (b"", "cut short"),
        (good[:-1], "cut short"),
        (good[:99] + bytes([good[99] ^ 1]) + good[100:], "damaged"),
        (good.replace(b"state 1", b"state 2"), "later release"),
        (b"time,close\n" * 20, "not a state"),
    ]:
        path = write("feed.state", content)
        assert complaint in tdafeat("watch", *STATE, stdin="3\n", status=1).err
        assert path.read_bytes() == content


def test_the_state_of_release_0_1_still_resumes(tdafeat, tmp_path):
    """It was saved after the first 100 of these lines, with these options."""
    text = "".join(timed([100 + i * i % 37 for i in range(130)]))
    expected = tdafeat("watch", *RETURNS, "--monitor", "--baseline", 60, stdin=text)
    shutil.copy(Path(__file__).with_name("watch-0.1.0.state"), tmp_path / "feed.state")
    resumed = tdafeat("watch", *STATE, stdin=text)
    assert resumed.column("index") == list(range(100, 130))
    scores = [float(row["score"]) for row in expected.rows[-30:]]
    assert resumed.column("score") == pytest.approx(scores)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        (("--prepare", "paper"), 2),
        (("--gaps", "fill"), 2),
        (("--save-every", 1), 2),
        (("--state", "rows", "-o", "rows"), 2),
        (("--state", "no/such/folder"), 1),
        (("--windows", 10**6), 1),
    ],
)
def test_what_cannot_work_is_refused_before_any_row(tdafeat, options, status):
    assert tdafeat("watch", *options, stdin="1\n2\n", status=status).out == ""


def test_a_doubtful_date_needs_its_option(tdafeat):
    text = "date,close\n" + "".join(f"0{day}/02/2024,{day}\n" for day in range(1, 10))
    options = ("--dimension", 1, "--windows", 3, "--prepare", "none")
    assert "--date-order" in tdafeat("watch", *options, stdin=text, status=1).err
    result = tdafeat("watch", *options, "--date-order", "dmy", stdin=text)
    assert result.rows[0]["time"].startswith("2024-02-03")


def test_a_file_that_is_newest_first_is_refused(tdafeat, write, tmp_path):
    path = write("reversed.csv", "".join(timed(prices(40), range(40, 0, -1))))
    result = tdafeat("watch", path, *RETURNS, *STATE, status=1)
    assert not (tmp_path / "feed.state").exists()
    assert "backwards" in result.err
    assert result.rows == []


def test_noise_and_a_stray_quote_spoil_only_their_lines(binary):
    command = [binary, "watch", "--dimension", "1", "--delays", "1", "--windows", "1"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdin.write(b"1\n")
        process.stdin.flush()
        process.stdout.readline()
        process.stdin.write(b'"2\n3\x00\n\x81\xff\n4\n')
        process.stdin.close()
        rows, said = process.stdout.read().decode(), process.stderr.read().decode()
    assert process.returncode == 0
    assert [row.split(",")[0] for row in rows.splitlines()] == ["0", "1"]
    assert all(f"line {number}" in said for number in (2, 3, 4))
