"""Usage: wheel_smoke.py whole|topological. Run in an environment that has only the package."""

import sys

import tdafeat

assert tdafeat.features([0, 0, 3, 3] * 3, dimension=2, delays=1, windows=6)[0, 2] == 4
try:
    assert tdafeat.study.ranks([5, 3]).tolist() == [2, 1]
    found = "whole"
except ImportError as error:
    assert "libgsl-dev" in str(error)
    found = "topological"
assert found == sys.argv[1], found
print(f"tdafeat {tdafeat.__version__} works: {found}")
