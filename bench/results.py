"""Measured figures, kept in a file so that partial runs add up."""

import fcntl
import json
import os
import platform
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path

from bench.harness import BUILD, Case


@dataclass
class Timing:
    tool: str
    seconds: float | None = None
    peak_bytes: int = 0
    remark: str = ""  # why there is no time, or how its values differ from ours
    compared: bool = False
    figures: dict[str, float] = field(default_factory=dict)


@dataclass
class Result:
    case: Case
    ours: Timing
    peers: list[Timing]
    machine: str

    def ratio(self, peer: Timing | None) -> float | None:
        if peer is None or peer.seconds is None or self.ours.seconds is None:
            return None
        return peer.seconds / self.ours.seconds

    def fastest_peer(self) -> Timing | None:
        timed = [peer for peer in self.peers if peer.seconds is not None]
        return min(timed, key=lambda peer: peer.seconds or 0, default=None)

    def meets_target(self) -> bool | None:
        ratio = self.ratio(self.peers[0]) if self.peers else None
        if ratio is None:
            return None
        too_large = self.case.no_more_memory and self.ours.peak_bytes > self.peers[0].peak_bytes
        return ratio >= self.case.target and not too_large

    def is_sound(self) -> bool:
        """Ours ran, and no peer computed something else."""
        differs = any(peer.compared and peer.remark for peer in self.peers)
        return self.ours.seconds is not None and not differs


def describe_machine() -> str:
    info = Path("/proc/cpuinfo").read_text()
    model = next(iter(re.findall(r"model name\s*: (.*)", info)), platform.machine())
    vectors = "AVX-512" if "avx512bw" in info else "AVX2" if "avx2" in info else "no AVX2"
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    log = (BUILD / "meson-logs" / "meson-log.txt").read_text()
    compiler = re.findall(r"C compiler for the host machine: .*?\((\S+ \S+)", log)[0]
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    return (
        f"{model} ({vectors}), {os.cpu_count()} cores, {memory:.0f} GiB; {system}; "
        f"{compiler}; Python {platform.python_version()}"
    )


def load(path: Path, cases: dict[str, Case]) -> dict[str, Result]:
    stored = json.loads(path.read_text()) if path.exists() else {}
    return {
        name: Result(
            cases[name], Timing(**r["ours"]), [Timing(**p) for p in r["peers"]], r["machine"]
        )
        for name, r in stored.items()
        if name in cases
    }


def add(path: Path, result: Result) -> None:
    """Keeps one line for each case, so that two runs merge as text. Runs may overlap."""
    peers = [asdict(peer) for peer in result.peers]
    with path.open("a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        stored = json.loads(file.read() or "{}")
        stored[result.case.name] = {
            "ours": asdict(result.ours),
            "peers": peers,
            "machine": result.machine,
        }
        lines = [f"{json.dumps(name)}: {json.dumps(stored[name])}" for name in sorted(stored)]
        file.truncate(0)
        file.write("{\n" + ",\n".join(lines) + "\n}\n")
