"""Fixtures for tests of the command. TDAFEAT names the binary; by default, the one in build/."""

import csv
import io
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Result:
    """What a run gave: `status`, `out` and `err`, and the output as CSV."""

    def __init__(self, process):
        self.status = process.returncode
        self.out = process.stdout.decode()
        self.err = process.stderr.decode(errors="replace")

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out)))

    def column(self, name):
        return [float(row[name]) for row in self.rows]


@pytest.fixture(scope="session")
def binary():
    path = Path(os.environ.get("TDAFEAT", ROOT / "build" / "cli" / "tdafeat")).resolve()
    if not path.is_file():
        pytest.fail(f"{path} is not built; set TDAFEAT to the command")
    return str(path)


@pytest.fixture
def tdafeat(binary, tmp_path):
    """Runs the command in the test's folder and checks its exit status (None accepts any)."""

    def run(*arguments, stdin="", status=0, env=None, **options):
        process = subprocess.run(
            [binary, *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
            timeout=300,
            check=False,
            **options,
        )
        result = Result(process)
        assert status is None or result.status == status, result.err
        return result

    return run


@pytest.fixture
def write(tmp_path):
    """Writes text or bytes to a file in the test's folder, and returns its path."""

    def write_file(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and reference values beside the checkout."""
    path = ROOT.parent / "shared"
    if not (path / "data").is_dir():
        pytest.skip("no real data beside the checkout, in ../shared")
    return path
