"""Fixtures for the tests that use the library as installed."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """What is now in build/, installed somewhere other than its configured prefix."""
    staging = tmp_path_factory.mktemp("installed")
    install = ["meson", "install", "-C", ROOT / "build", "--no-rebuild", "--quiet"]
    subprocess.run([*install, "--destdir", staging], check=True)
    return next(staging.rglob("include")).parent


@pytest.fixture(scope="session")
def libdir(prefix):
    return next(prefix.rglob("libtdafeat.so")).parent


@pytest.fixture
def shell(prefix, libdir, tmp_path):
    """Runs a script in a scratch folder, with the installation on its paths; gives its output."""
    environment = os.environ | {
        "PATH": f"{prefix / 'bin'}:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": str(libdir / "pkgconfig"),
        "LD_LIBRARY_PATH": str(libdir),
        "CMAKE_PREFIX_PATH": str(prefix),
    }

    def run(script):
        result = subprocess.run(
            ["bash", "-ec", script],
            cwd=tmp_path,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert result.returncode == 0, f"{script}\n{result.stdout}\n{result.stderr}"
        return result.stdout

    return run
