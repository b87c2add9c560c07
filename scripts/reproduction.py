"""Rewrites the tables of docs/reproduction.md from the studies that the page describes."""

import argparse
import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

PAGE = Path(__file__).resolve().parent.parent / "docs" / "reproduction.md"
LABELS = ["LF", "DTF", "DCF", "STLF", "TDE-PCA", "PBSF", "FRUITS", "NetF", "TDA"]
CONTROL = "tda-shuffled"
PUBLISHED_RANKS = {
    "ss": [5.5, 3.8, 8.3, 4.6, 4.9, 5.1, 7.6, 3.9, 1.3],
    "mse": [5.8, 3.0, 5.6, 6.5, 3.8, 4.7, 4.8, 7.3, 3.5],
    "sm": [3.8, 5.0, 4.8, 5.7, 3.6, 6.6, 9.0, 3.4, 3.1],
}
PUBLISHED_METRICS = {"euclidean": 0.61, "chebyshev": 0.55, "manhattan": 0.38}

Runs = dict[str, Path]


def read(path: Path, **wanted: str) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return [row for row in csv.DictReader(file) if wanted.items() <= row.items()]


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def mean(run: Path, column: str, **wanted: str) -> float:
    (row,) = read(run / "summary.csv", group="all", **wanted)
    return float(row[column])


def rank_cells(ranks: Sequence[float]) -> list[str]:
    return [f"**{rank:.1f}**" if rank == min(ranks) else f"{rank:.1f}" for rank in ranks]


def ranks(runs: Runs, target: str) -> str:
    rows = []
    for score, published in PUBLISHED_RANKS.items():
        if target == "close":
            rows.append([score.upper(), "published", *rank_cells(published), ""])
        for name, run in runs.items():
            *ours, control = (
                mean(run, "rank_mean", target=target, score=score, family=family.lower())
                for family in [*LABELS, CONTROL]
            )
            rows.append([score.upper(), name, *rank_cells(ours), f"{control:.1f}"])
    return table(["Score", "Source", *LABELS, "Shuffled"], rows)


def tests(runs: Runs) -> str:
    def row(name: str, score: str) -> list[str]:
        wanted = {"target": "close", "score": score}
        *families, control = read(runs[name] / "wilcoxon.csv", **wanted)
        significant = [test for test in families if float(test["p_holm"]) < 0.05]
        sides = [
            [test["family"] for test in significant if (float(test["median"]) > 0) == better]
            for better in (True, False)
        ]
        means = [mean(runs[name], "raw_mean", family=f, **wanted) for f in ("tda", CONTROL)]
        return [
            score.upper(),
            name,
            *(", ".join(x for x in LABELS if x.lower() in side) or "none" for side in sides),
            *(f"{value:.3f}" for value in means),
            f"{control['tda_wins']} of {control['assets']}",
            f"{float(control['p']):.2f}",
        ]

    header = ["Score", "Source", "TDA beats", "TDA loses to", "TDA, raw", "Shuffled, raw"]
    rows = [row(name, score) for score in PUBLISHED_RANKS for name in runs]
    return table([*header, "TDA is better in", "p"], rows)


def ablation(runs: Runs, kinds: Sequence[str], published: dict[str, float]) -> str:
    rows = []
    for kind in kinds:
        wanted = {"target": "close", "ablation": kind}
        found = [read(run / "ablation_summary.csv", **wanted) for run in runs.values()]
        for same in zip(*found, strict=True):
            variant = same[0]["variant"]
            cells = [
                f"{float(row['composite']):.2f} ± {float(row['composite_sd']):.2f}" for row in same
            ]
            rows.append([kind, variant, *cells, f"{float(same[0]['ss']):.4f}"])
            rows[-1] += [f"{published[variant]:.2f}"] if published else []
    return table(
        ["Ablation", "Variant", *runs, "Raw SS, default", *["published"] * bool(published)], rows
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the studies `default` and `paper`")
    folder = parser.parse_args().folder
    runs = {"default": folder / "default", "paper protocol": folder / "paper"}
    tables = {
        "close": ranks(runs, "close"),
        "working": ranks(runs, "working"),
        "tests": tests(runs),
        "drops": ablation(runs, ["block", "descriptor", "homology"], {}),
        "metrics": ablation(runs, ["metric"], PUBLISHED_METRICS),
    }
    marked = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
    PAGE.write_text(marked.sub(lambda m: m[1] + tables[m[2]] + m[3], PAGE.read_text()))


if __name__ == "__main__":
    main()
