"""Builds programs outside the tree in each way that a host can take the library."""

import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
EXPECTED = {"main": "1.000 1.414\n", "second": "4.000\n"}

each_compiler = pytest.mark.parametrize("cc", ["gcc", "clang"])
each_linkage = pytest.mark.parametrize("static", [False, True], ids=["shared", "static"])


@pytest.fixture
def check(shell, tmp_path):
    shutil.copytree(HERE / "consumer", tmp_path, dirs_exist_ok=True)

    def runs(program, static):
        assert shell(f"out/{program}") == EXPECTED[program]
        assert ("libtdafeat" in shell(f"objdump -p out/{program} | grep NEEDED")) != static

    return runs


@each_compiler
@each_linkage
@pytest.mark.parametrize(("program", "package"), [("main", "rips"), ("second", "study")])
def test_pkg_config(shell, check, cc, static, program, package):
    flags = shell(f"pkg-config --cflags --libs {'--static' * static} tdafeat-{package}").split()
    if static:
        flags = [f"-l:lib{flag[2:]}.a" if flag.startswith("-ltdafeat") else flag for flag in flags]
    shell(f"mkdir out; {cc} {program}.c -o out/{program} {' '.join(flags)}")
    check(program, static)


@each_compiler
@each_linkage
def test_cmake(shell, check, cc, static):
    shell(f"CC={cc} cmake -G Ninja -B out -Dtdafeat_USE_STATIC_LIBS={static}; ninja -C out")
    check("main", static)
    check("second", static)


@each_compiler
@each_linkage
def test_meson(shell, check, cc, static):
    shell(f"CC={cc} meson setup out -Dprefer_static={static}; ninja -C out")
    check("main", static)


@pytest.mark.parametrize(("cc", "static"), [("gcc", False), ("clang", True)])
def test_meson_subproject(shell, check, cc, static):
    shell(
        f"mkdir subprojects; ln -s {ROOT} subprojects/tdafeat;"
        f" CC={cc} meson setup out --force-fallback-for=tdafeat -Dprefer_static={static}"
        f" -Dtdafeat:default_library={'static' if static else 'shared'}; ninja -C out"
    )
    check("main", static)


@pytest.mark.parametrize("compiler", ["g++ -fsanitize=address", "clang++"])
def test_cpp_wrappers(shell, compiler):
    shell(
        f"{compiler} -std=c++17 -Wall -Wextra -Wshadow -pedantic -Werror {HERE}/wrappers.cpp"
        " $(pkg-config --cflags --libs tdafeat) && ./a.out"
    )
