"""The installed headers, libraries, pkg-config files and command."""

import re
from pathlib import Path

import pytest

INCLUDE = Path(__file__).resolve().parents[2] / "include" / "tdafeat"
MODULES = sorted(header.stem for header in INCLUDE.glob("*.h") if header.stem != "tdafeat")
FORBIDDEN = re.compile(
    r"abort|_?exit|_Exit|quick_exit|__assert_fail|stderr|stdout|perror|puts|putchar|fwrite"
    r"|(__)?v?f?printf(_chk)?|f?open(64)?|getenv|setlocale|s?rand|gsl_set_error_handler.*"
)


@pytest.mark.parametrize("module", [*MODULES, "tdafeat"])
@pytest.mark.parametrize("compiler", ["gcc -xc -std=c11", "clang++ -xc++ -std=c++11"])
def test_header_compiles_alone(shell, module, compiler):
    package = module if module == "tdafeat" else f"tdafeat-{module}"
    shell(
        f"flags=$(pkg-config --cflags {package}); echo '#include <tdafeat/{module}.h>' |"
        f" {compiler} -Wall -Wextra -pedantic -Werror -fsyntax-only $flags -"
    )


def test_one_header_gives_all_of_the_first_library(shell):
    included = re.findall(r"#include <tdafeat/(\w+)\.h>", (INCLUDE / "tdafeat.h").read_text())
    first = [m for m in MODULES if "baselines" not in shell(f"pkg-config --libs tdafeat-{m}")]
    assert sorted(included) == first


def test_libraries_cannot_abort_print_or_read_files(shell, libdir):
    listing = shell(f"nm -D --undefined-only --format=just-symbols {libdir}/*.so")
    imports = [line.split("@")[0] for line in listing.splitlines()]
    assert "pthread_create" in imports
    assert list(filter(FORBIDDEN.fullmatch, imports)) == []


def test_first_library_needs_only_the_c_library(shell, libdir):
    needed = re.findall(r"NEEDED\s+(\S+?)\.so", shell(f"objdump -p {libdir}/libtdafeat.so"))
    assert "libc" in needed
    assert set(needed) <= {"libc", "libm", "libpthread"}
    assert not re.search("baselines|gsl|blas", shell("pkg-config --libs --static tdafeat"))


def test_command_finds_its_libraries_under_any_prefix(shell):
    version = shell("pkg-config --modversion tdafeat").strip()
    assert version in shell("unset LD_LIBRARY_PATH; tdafeat --version")
