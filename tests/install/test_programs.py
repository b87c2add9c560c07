"""The programs of examples/, built through pkg-config, and a host under a decimal-comma locale."""

from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def build(shell):
    return lambda name: shell(
        f"CFLAGS=-Werror make -f {ROOT}/examples/Makefile VPATH={ROOT}/examples {name}"
    )


def write_prices(path, volatility, seed=0):
    steps = np.random.default_rng(seed).normal(0, volatility)
    np.savetxt(path, 100 * np.exp(np.cumsum(steps)), fmt="%.6f")


def test_live_feed_resumes_with_the_rows_of_the_command(build, shell, tmp_path):
    build("live_feed")
    write_prices(tmp_path / "prices", np.full(900, 0.01))
    resumed = shell(
        "head -n 600 prices | ./live_feed state\n"
        "(echo oops; echo 1,234.5; tail -n 300 prices) | ./live_feed state"
    )
    expected = shell("tdafeat features prices --prepare causal --delays 6 --windows 120")
    assert np.array_equal(
        np.loadtxt(resumed.splitlines(), delimiter=","),
        np.loadtxt(expected.splitlines()[1:], delimiter=","),
    )
    assert "damaged" in shell("echo >>state; ! ./live_feed state 2>&1")


def test_symbol_pool_gives_the_same_on_any_number_of_threads(build, shell, tmp_path):
    build("symbol_pool")
    write_prices(tmp_path / "calm", np.full(1000, 0.01))
    write_prices(tmp_path / "crash", np.repeat([0.01, 0.1], [800, 200]))
    (tmp_path / "broken").write_text("5\n-1\n")
    one, four = (shell(f"! ./symbol_pool {n} calm crash broken calm 2>errors") for n in (1, 4))
    assert one == four
    calm, crash, _ = (int(line.split()[3]) for line in one.splitlines())
    assert calm == 0
    assert crash > 150
    assert "broken: the sample at index 1" in (tmp_path / "errors").read_text()


def test_volatility_finds_what_can_be_forecast_and_no_more(build, shell, tmp_path):
    build("volatility")
    hours = np.arange(6000)
    write_prices(tmp_path / "clustered", 0.01 * np.exp(np.sin(hours / 200)))
    write_prices(tmp_path / "steady", np.full(len(hours), 0.01))
    clustered, steady = (
        np.loadtxt(shell(f"./volatility <{name}").splitlines()[1:], delimiter=",")
        for name in ("clustered", "steady")
    )
    assert min(clustered[1:3]) > 0.8
    assert max(steady[1:3]) < 0.05  # more would mean that the future had leaked


def test_a_decimal_comma_locale_changes_nothing(shell):
    shell(
        "localedef -i de_DE -f ISO-8859-1 ./comma\n"
        f"cc {Path(__file__).with_name('locale_host.c')} -o host"
        " $(pkg-config --cflags --libs tdafeat)"
    )
    plain, comma = (shell(f"LOCPATH=. LC_ALL={name} ./host") for name in ("C", "comma"))
    assert (plain.splitlines()[0], comma.splitlines()[0]) == ("0.5", "0,5")
    assert plain.splitlines()[1:] == comma.splitlines()[1:]
    assert "1.5" in plain
