"""Runs the chosen cases, each beside its peers, and prints their figures."""

import argparse
import os
import shutil
import sys
import tempfile
import time
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import numpy as np

from bench import page, results
from bench.cases import all_cases, modules
from bench.harness import BUILD, ROOT, Case, Sample, Tool
from bench.results import Result, Timing
from bench.worker import Workers


def named_arrays(values: Any) -> dict[str, Any]:
    if values is None or isinstance(values, Path):
        return {}
    named = values if isinstance(values, dict) else {"values": values}
    return {name: np.ravel(np.asarray(array, dtype=float)) for name, array in named.items()}


def agree(ours: Any, theirs: Any, tolerance: float) -> bool:
    if ours.shape != theirs.shape:
        return False
    scale = np.abs(theirs[np.isfinite(theirs)]).max(initial=0)
    return bool(np.allclose(ours, theirs, rtol=0, atol=tolerance * scale, equal_nan=True))


def to_timing(case: Case, tool: Tool, outcome: Sample | str, ours: Sample | str = "") -> Timing:
    if isinstance(outcome, str):
        return Timing(tool.name, remark=outcome)
    seconds = float(f"{getattr(outcome, case.clock):.4g}")
    timing = Timing(tool.name, seconds, outcome.peak_bytes, figures=outcome.figures)
    if isinstance(ours, Sample):
        mine, theirs = named_arrays(ours.values), named_arrays(outcome.values)
        common = sorted(mine.keys() & theirs.keys())
        differing = [key for key in common if not agree(mine[key], theirs[key], tool.tolerance)]
        timing.compared = bool(common)
        timing.remark = f"differs in {', '.join(differing)}" if differing else ""
    return timing


def run_case(case: Case, workers: Workers, known_peers: list[Timing] | None) -> Result:
    ours = workers.measure(case.name, 0, case.ours.venv)
    if known_peers is None:
        known_peers = [
            to_timing(case, peer, workers.measure(case.name, position, peer.venv), ours)
            for position, peer in enumerate(case.peers, 1)
        ]
    return Result(case, to_timing(case, case.ours, ours), known_peers, results.describe_machine())


def show(result: Result, elapsed: float) -> None:
    print(f"{result.case.name} [{elapsed:.0f} s]  {page.verdict(result)}")
    for timing in result.ours, *result.peers:
        ratio = "" if timing is result.ours else page.times(result.ratio(timing))
        figures = "".join(f"  {name} {value:.3g}" for name, value in timing.figures.items())
        cells = f"{timing.tool:20}{page.time_of(timing):>10}{page.megabytes(timing):>8} MB"
        print(f"    {cells}{ratio:>8}{figures}", flush=True)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", default=[""], help="starts of case names, with * and ?")
    add("--list", action="store_true", help="only name the cases")
    add("--long", action="store_true", help="include the slow cases")
    add("--missing", action="store_true", help="skip the cases that have a figure")
    add("--alone", action="store_true", help="skip the peers, and show their last figures")
    add("--publish", action="store_true", help="add the figures to docs/benchmarks.md")
    arguments = parser.parse_args()
    if arguments.alone and arguments.publish:
        parser.error("published figures are taken beside their peers")
    return arguments


def publish(known: dict[str, Result]) -> None:
    sections = page.common_sections(known)
    for module in modules():
        sections |= module.sections(known) if hasattr(module, "sections") else {}
    page.write(sections)


def main() -> int:
    arguments, cases = parse_arguments(), all_cases()
    store = ROOT / "bench" / "results.json" if arguments.publish else BUILD / "bench-results.json"
    known = results.load(store, cases)
    named = [c for c in cases.values() if any(fnmatch(c.name, f"{p}*") for p in arguments.patterns)]
    if not named:
        sys.exit("no case matches; see --list")
    if arguments.list:
        print("\n".join(f"{c.name:44}{c.work}{' (long)' * c.long}" for c in named))
        return 0
    workers, sound = Workers(), True
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TDAFEAT_BENCH_SCRATCH"] = folder
        for case in named:
            wanted = arguments.long or not case.long or case.name in arguments.patterns
            last = known.get(case.name)
            if not wanted or (arguments.missing and last and last.is_sound()):
                continue
            start, last_peers = time.monotonic(), last.peers if last else []
            result = run_case(case, workers, last_peers if arguments.alone else None)
            sound &= result.is_sound()
            show(result, time.monotonic() - start)
            results.add(store, result)
            for path in Path(folder).iterdir():
                shutil.rmtree(path) if path.is_dir() else path.unlink()
    if arguments.publish:
        publish(results.load(store, cases))
    return 0 if sound else 1


if __name__ == "__main__":
    sys.exit(main())
