"""Only for their values: every benchmark cloud against Ripser and GUDHI, and windows of every real
series against GUDHI, in each metric. `bench/run --long exact/` runs them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bench import inputs, peers
from bench.cases import diagrams, sliding
from bench.harness import Case
from bench.peers import GUDHI, Options
from bench.results import Result

# The highest dimension that both peers reach in seconds.
CLOUDS = {
    "dragon_1000.txt": Options(1),
    "dragon_2000.txt": Options(1),
    "fractal_r.distance_matrix.txt": Options(2, threshold=0.05),
    "klein_400.txt": Options(2),
    "o3_1024.txt": Options(3, threshold=1.8),
    "o3_4096.txt": Options(3, threshold=1.1),
    "projective_plane.lower_distance_matrix": Options(4),
    "random16.lower_distance_matrix": Options(6),
    "random_50_16.txt": Options(5),
    "rp2_600.lower_distance_matrix.csv": Options(2, threshold=0.7),
    "senate104.distance_matrix.txt": Options(3),
    "sphere_3_192.lower_distance_matrix": Options(2),
}


def clouds() -> Iterator[Case]:
    for name, options in CLOUDS.items():
        cloud = diagrams.benchmark_file(name, partial(diagrams.cube, 1), options)
        stem = name.split(".")[0]
        yield cloud.command_case(f"exact/{stem}", [GUDHI])
        odd = replace(cloud, options=replace(cloud.options, field=3))
        yield replace(odd.case(f"exact/{stem}/z3", [GUDHI]), ours=odd.command())


def series() -> Iterator[Case]:
    files = sorted((inputs.DATA / "market").glob("*-1h.csv"))
    markets = [file.name.removesuffix("-1h.csv") for file in files]
    jobs = {name: sliding.market(name, [24], [200], 600) for name in markets}
    jobs |= {name: sliding.recording(name) for name in sliding.SIGNAL_DELAYS}
    for name, job in jobs.items():
        for metric in peers.METRICS:
            other = replace(job, windows=[200], peer_rows=6, options=Options(metric=metric))
            yield other.case(f"exact/{name}/{metric}", [GUDHI])


def cases() -> Iterator[Case]:
    if inputs.DATA.exists():
        yield from (replace(case, table="exact", long=True) for case in [*clouds(), *series()])


def sections(results: dict[str, Result]) -> dict[str, str]:
    pairs = [(name, peer) for name, r in results.items() for peer in r.peers if peer.compared]
    differing = ", ".join(f"`{name}` ({peer.tool})" for name, peer in pairs if peer.remark)
    checks = sum(name.startswith("exact/") for name, _ in pairs)
    text = (
        f"{len(pairs)} comparisons, {checks} of them in `exact/`. Differing: {differing or 'none'}."
    )
    return {"agreement": text}
