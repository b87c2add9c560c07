"""One module for each area. It defines `cases()`, which yields harness.Case and must be quick and
import no peer; and it may define `sections(results)`, which fills marked places of the page."""

import importlib
import pkgutil
from types import ModuleType

from bench.harness import Case


def modules() -> list[ModuleType]:
    return [importlib.import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__)]


def all_cases() -> dict[str, Case]:
    listed = [case for module in modules() for case in module.cases()]
    by_name = {case.name: case for case in listed}
    if len(by_name) != len(listed):
        raise ValueError("two cases have the same name")
    return by_name
