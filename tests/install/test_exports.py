"""The shared objects export what the headers declare, and nothing else."""

import re
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include" / "tdafeat"


def test_exports_are_the_declared_functions_each_with_a_version(shell, libdir):
    headers = "".join(header.read_text() for header in INCLUDE.glob("*.h"))
    declared = re.findall(r"^TDAFEAT_API [^(]*?(\w+)\(", headers, re.MULTILINE)
    listing = shell(f"nm -D --defined-only --format=just-symbols {libdir}/*.so").split()
    symbols = [word for word in listing if not re.fullmatch(r".*:|TDAFEAT_\w+\.\d+", word)]
    assert [name for name in symbols if not re.fullmatch(r"tdafeat_\w+@@TDAFEAT_.+", name)] == []
    assert sorted(name.split("@")[0] for name in symbols) == sorted(declared)


def test_static_libraries_keep_to_their_prefixes(shell, libdir):
    listing = shell(f"nm --extern-only --defined-only --format=just-symbols {libdir}/*.a").split()
    assert "tdafeat_stream_push" in listing
    assert [word for word in listing if not re.fullmatch(r".*:|(tdafeat|tdf)_\w+", word)] == []
