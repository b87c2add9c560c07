"""Runs the examples of every page of the manual, in order, in one scratch folder for each page.

Blocks fenced as sh, python, c or cpp are run; the Python blocks of a page share their variables.
"""

import re
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^```(sh|python|c|cpp)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMPILERS = {"c": "cc -std=c11", "cpp": "c++ -std=c++17"}
ROWS = 2400


def write_inputs(folder):
    random = np.random.default_rng(0)
    walk = 100 * np.exp(np.cumsum(random.normal(0, 0.01, ROWS + 1)))
    lines = ["time,open,high,low,close"]
    for hour, (first, last) in enumerate(pairwise(walk)):
        time = datetime(2024, 1, 1) + timedelta(hours=hour)
        high = max(first, last) * random.uniform(1, 1.004)
        low = min(first, last) / random.uniform(1, 1.004)
        lines.append(f"{time.isoformat()}Z,{first:.4f},{high:.4f},{low:.4f},{last:.4f}")
    (folder / "prices.csv").write_text("\n".join(lines) + "\n")

    signal = np.sin(2 * np.pi * np.arange(ROWS) / 48) + random.normal(0, 0.1, ROWS)
    np.savetxt(folder / "signal.csv", signal, fmt="%.6f", header="value", comments="")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_examples_run(page, shell, tmp_path, monkeypatch):
    write_inputs(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    variables = {"__name__": "__main__"}
    for language, code in BLOCK.findall(page.read_text()):
        if language == "sh":
            shell(code)
        elif language == "python":
            exec(compile(code, str(page), "exec"), variables)
        else:
            (tmp_path / f"example.{language}").write_text(code)
            modules = re.findall(r"<tdafeat/(?!tdafeat)(\w+)\.h>", code)
            packages = " tdafeat-".join(["tdafeat", *modules])
            shell(
                f"{COMPILERS[language]} -Wall -Werror example.{language} -o example"
                f" $(pkg-config --cflags --libs {packages}) -lm && ./example"
            )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
