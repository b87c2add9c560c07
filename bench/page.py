"""Writes the results into docs/benchmarks.md, between <!-- NAME --> and <!-- end -->."""

import math
import re
from collections.abc import Iterable, Sequence

from bench.harness import ROOT
from bench.results import Result, Timing

PAGE = ROOT / "docs" / "benchmarks.md"


def digits(value: float) -> str:
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def duration(seconds: float) -> str:
    units = [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")]
    size, unit = next((pair for pair in units if seconds >= pair[0]), units[-1])
    return f"{digits(seconds / size)} {unit}"


def time_of(timing: Timing) -> str:
    if timing.seconds is None:
        return timing.remark
    return duration(timing.seconds) + (f" ({timing.remark})" if timing.remark else "")


def megabytes(timing: Timing | None) -> str:
    return digits(round(timing.peak_bytes / 1e6, 1)) if timing and timing.seconds else "-"


def times(ratio: float | None) -> str:
    return "-" if ratio is None else digits(ratio)


def verdict(result: Result) -> str:
    if not result.peers:
        return ""
    case, yardstick = result.case, result.peers[0]
    outcome = {True: "met", False: "**missed**", None: "not measured"}[result.meets_target()]
    memory = " in no more memory" if case.no_more_memory else ""
    measured = times(result.ratio(yardstick))
    return f"{digits(case.target)} × {yardstick.tool}{memory}: {measured}, {outcome}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(c.replace("|", "/") for c in row) + " |" for row in lines)


def by_ratio(results: Iterable[Result], name: str) -> list[Result]:
    chosen = [result for result in results if result.case.table == name]
    return sorted(chosen, key=lambda result: result.ratio(result.fastest_peer()) or math.inf)


def ratio_table(results: Iterable[Result], against: str) -> str:
    def row(result: Result) -> list[str]:
        fastest = result.fastest_peer()
        peers = sorted(result.peers, key=lambda peer: peer.seconds or float("inf"))
        unchecked = "" if any(peer.compared for peer in peers) else " †"
        return [
            times(result.ratio(fastest)),
            f"`{result.case.name}`{unchecked}",
            result.case.work,
            f"{result.ours.tool} {time_of(result.ours)}",
            "; ".join(f"{peer.tool} {time_of(peer)}" for peer in peers),
            f"{megabytes(result.ours)} / {megabytes(fastest)}",
            verdict(result),
        ]

    return table(["ratio", "case", "work", "tdafeat", against, "MB", "target"], map(row, results))


def weakest(results: dict[str, Result]) -> str:
    """Every case under twice its fastest peer, and at least five."""
    ranked = [
        (result.case.name, ratio, peer.tool)
        for result in by_ratio(results.values(), "peers")
        if (peer := result.fastest_peer()) and (ratio := result.ratio(peer))
    ]
    lines = [
        f"- `{name}` runs at {digits(ratio)} times the speed of {tool}."
        for place, (name, ratio, tool) in enumerate(ranked)
        if place < 5 or ratio < 2
    ]
    timed = by_ratio(results.values(), "peers") + by_ratio(results.values(), "itself")
    missed = [f"`{r.case.name}`" for r in timed if r.meets_target() is False]
    return "\n".join([*lines, "", f"Targets missed: {', '.join(missed) or 'none'}."])


def common_sections(results: dict[str, Result]) -> dict[str, str]:
    return {
        "hardware": "\n".join(f"- {m}" for m in sorted({r.machine for r in results.values()})),
        "weakest": weakest(results),
        "peers": ratio_table(by_ratio(results.values(), "peers"), "peers, fastest first"),
        "itself": ratio_table(by_ratio(results.values(), "itself"), "against"),
    }


def write(sections: dict[str, str]) -> None:
    text = PAGE.read_text()
    for name, content in sections.items():
        place = re.search(rf"<!-- {name} -->\n(.*?)<!-- end -->", text, re.DOTALL)
        if not place:
            raise ValueError(f"{PAGE} has no place marked {name}")
        text = f"{text[: place.start(1)]}{content}\n{text[place.end(1) :]}"
    PAGE.write_text(text)
