"""TopCap: whole corpora beside a pipeline of NumPy and ripser.py, and single clouds."""

import re
import wave
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench import inputs, peers
from bench.cases.diagrams import Cloud
from bench.harness import (
    COMMAND,
    Case,
    Sample,
    Tool,
    scratch,
    time_call,
    time_command,
    time_driver,
)
from bench.inputs import Array
from bench.peers import GIOTTO_PH, GUDHI, RIPSER_PY, Engine, Options

RATE = 16000
CONSONANT = re.compile(
    r'xmin = (\S+)\s+xmax = (\S+)\s+text = "(?:NG|M|N|Y|L|V|ZH|F|K|TH|T|S|CH)"',
)
REJECTED = (np.nan, np.nan)


def made_up_phone(number: int) -> Array:
    """Alternately a buzz and a hiss."""
    random = inputs.generator(f"phone {number}")
    time = np.arange(random.integers(600, 2400))
    pitch = 2 * np.pi / random.uniform(70, 160)
    buzz = np.sin(pitch * time) + 0.4 * np.sin(2 * pitch * time + 1)
    return 0.1 * (number % 2) * buzz + 0.02 * random.standard_normal(len(time))


def made_up_corpus() -> Path:
    phones = [made_up_phone(number) for number in range(400)]
    ends = np.cumsum([len(phone) for phone in phones]) / RATE
    with wave.open(str(scratch("speech.wav")), "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        sound.writeframes((32768 * np.concatenate(phones)).astype("<i2").tobytes())
    lines = [f'"ooTextFile" "TextGrid" 0 {ends[-1]} <exists> 1']
    lines += [f'"IntervalTier" "phones" 0 {ends[-1]} {len(phones)}']
    for number, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
        lines += [f'xmin = {start} xmax = {end} text = "{"SM"[number % 2]}"']
    scratch("speech.TextGrid").write_text("\n".join(lines))
    return scratch("speech.wav").parent


def read_recording(path: Path) -> tuple[Array, NDArray[np.int64]]:
    """The samples, and the start and end of each consonant."""
    with wave.open(str(path)) as sound:
        samples = np.frombuffer(sound.readframes(sound.getnframes()), "<i2") / 32768
        rate = sound.getframerate()
    times = np.array(CONSONANT.findall(path.with_suffix(".TextGrid").read_text()), dtype=float)
    return samples, np.minimum(times * rate, len(samples)).astype(np.int64).reshape(-1, 2)


def find_period(phone: Array) -> int:
    half = len(phone) // 2
    curve = np.empty(half)
    for lag in range(half):
        first, end = (half + lag) // 2, (3 * half - lag) // 2 + 1
        early, late = phone[first:end], phone[first + lag : end + lag]
        curve[lag] = 2 * (early @ late) / (early @ early + late @ late or 1)
    peaks = 1 + np.flatnonzero((curve[1:-1] > curve[:-2]) & (curve[1:-1] > curve[2:]))
    return int(peaks[np.argmax(curve[peaks])]) if len(peaks) else 0


def describe(phone: Array, engine: Engine) -> tuple[float, float]:
    loud = np.flatnonzero(phone > 0.03)
    if len(loud) == 0 or loud[-1] - loud[0] < 500:
        return REJECTED
    phone = phone[loud[0] : loud[-1] + 1]
    delay = max(1, min(round(6 * find_period(phone) / 100), len(phone) // 100))
    cloud = inputs.embed(phone, 100, delay)[::5]
    bars = engine.diagrams([cloud], Options(1))[0][1] if len(cloud) >= 40 else np.empty((0, 2))
    if len(bars) == 0:
        return REJECTED
    birth, death = bars[np.argmax(bars[:, 1] - bars[:, 0])]
    return birth, death - birth


@dataclass(frozen=True)
class Corpus:
    """At its own rate, so that every tool sees the same samples. Times are per accepted phone."""

    name: str

    def folder(self) -> Path:
        return inputs.DATA / "speech" / self.name if inputs.DATA.exists() else made_up_corpus()

    def joined(self) -> tuple[Array, NDArray[np.int64]]:
        recordings = [read_recording(path) for path in sorted(self.folder().glob("*.wav"))]
        offsets = np.cumsum([0] + [len(samples) for samples, _ in recordings])
        spans = [own + offset for (_, own), offset in zip(recordings, offsets, strict=False)]
        return np.concatenate([samples for samples, _ in recordings]), np.concatenate(spans)

    @staticmethod
    def per_accepted(sample: Sample, features: object) -> Sample:
        lifetimes = np.reshape(np.asarray(features), (-1, 2))[:, 1]
        return sample.giving(lifetimes).per(np.isfinite(lifetimes).sum())

    def in_command(self) -> Sample:
        words = [self.folder(), "--rate=0", "--threads=1"]
        sample = time_command(COMMAND, "topcap", "features", *words)
        features = np.genfromtxt(sample.values, delimiter=",", skip_header=1, usecols=(7, 8))
        return self.per_accepted(sample, features)

    def in_c(self) -> Sample:
        samples, spans = self.joined()
        sample = time_driver("topcap", np.r_[len(spans), spans.ravel(), samples])
        return self.per_accepted(sample, sample.values)

    def in_python(self) -> Sample:
        import tdafeat

        samples, spans = self.joined()
        sample = time_call(lambda: tdafeat.topcap.batch(samples, spans, threads=1))
        return self.per_accepted(sample, [(p.birth, p.lifetime) for p in sample.values])

    def in_engine(self, engine: Engine) -> Sample:
        samples, spans = self.joined()
        sample = time_call(lambda: [describe(samples[start:end], engine) for start, end in spans])
        return self.per_accepted(sample, sample.values)

    def case(self, name: str, ours: Tool, target: float) -> Case:
        work = f"an accepted phone of {inputs.source(self.name)}"
        pipelines = [
            Tool(
                f"NumPy and {engine.name}",
                partial(self.in_engine, engine),
                engine.imports,
                tolerance=peers.SINGLE_PRECISION,
            )
            for engine in (RIPSER_PY, GUDHI)
        ]
        return Case(f"topcap/{name}", work, ours, pipelines, target, timeout=300)


def nasal_cloud() -> Array:
    """An [n] of 1,121 samples, with no skip."""
    path = inputs.DATA / "speech" / "librispeech" / "4088-158077-0006.wav"
    if inputs.DATA.exists():
        return inputs.embed(read_recording(path)[0][64381:][:1121], 100, 5)
    return inputs.embed(0.1 * inputs.sine(1121, 0.2, period=81.3), 100, 5)


def cases() -> Iterator[Case]:
    libri, lj = Corpus("librispeech"), Corpus("ljspeech")
    interfaces: list[tuple[str, Callable[[], Sample], str]] = [
        ("command", libri.in_command, ""),
        ("C", libri.in_c, ""),
        ("Python", libri.in_python, "tdafeat"),
    ]
    for name, measure, imports in interfaces:
        yield libri.case(f"librispeech/{name.lower()}", Tool(name, measure, imports), 20)
    yield lj.case("ljspeech", Tool("command", lj.in_command), 2)
    cloud = Cloud(f"626 points in R^100 of {inputs.source('a nasal')}", nasal_cloud, Options(1))
    yield cloud.case("topcap/cloud", [RIPSER_PY, GUDHI, GIOTTO_PH], 10)
