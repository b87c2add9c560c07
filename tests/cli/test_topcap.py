"""`tdafeat topcap`, and audio as a series."""

import csv
import math
import re
import shutil
import struct
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

ROOT = Path(__file__).resolve().parents[2]
RATE = 16000
# Of tone(): its cloud is a regular 20-gon, whose loop dies at the chord over seven sides.
BIRTH = math.sqrt(50) * math.sin(math.pi / 20)
LIFETIME = math.sqrt(50) * math.sin(7 * math.pi / 20) - BIRTH
INTERVALS = [(0, 0.1, "m"), (0.1, 0.2, 'a "b"\nc'), (0.2, 0.3, "tʃ"), (0.3, 0.31, "NG")]


def tone(seconds=0.4, rate=RATE):
    return 0.5 * np.cos(2 * np.pi * 160 * np.arange(round(seconds * rate)) / rate)


def as_integers(samples, bits=16):
    return np.round(np.asarray(samples) * 2 ** (bits - 1)).astype("<i8")


def save_wav(path, samples, rate=RATE, width=2):
    numbers = as_integers(samples, 8 * width) + 128 * (width == 1)
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as sound:
        sound.setparams((numbers[:1].size or 1, width, rate, 0, "NONE", ""))
        sound.writeframes(numbers.reshape(-1, 1).view("u1")[:, :width].tobytes())
    return path


def float_wav(samples):
    data = np.asarray(samples, "<f8").tobytes()
    layout = struct.pack("<4sIHHIIHH", b"fmt ", 16, 3, 1, RATE, 8 * RATE, 8, 64)
    body = b"WAVE" + layout + struct.pack("<4sI", b"data", len(data)) + data
    return struct.pack("<4sI", b"RIFF", len(body)) + body


def checksum(data, polynomial, bits):
    value = 0
    for byte in data:
        value ^= byte << (bits - 8)
        for _ in range(8):
            value = (value << 1) ^ (polynomial if value >> (bits - 1) else 0)
    return value.to_bytes(bits // 8, "big")


def flac(samples, block=640):
    """Mono and 16 bits, in frames that hold their samples verbatim."""
    sizes = RATE << 44 | 15 << 36 | len(samples)
    stream = b"fLaC\x80\0\0\x22" + struct.pack(">HH6xQ16x", block, block, sizes)
    for number, part in enumerate(as_integers(samples).reshape(-1, block)):
        header = b"\xff\xf8\x70\x08" + struct.pack(">BH", number, block - 1)
        frame = header + checksum(header, 0x107, 8) + b"\x02" + part.astype(">i2").tobytes()
        stream += frame + checksum(frame, 0x18005, 16)
    return stream


def textgrid(tiers, long=True, start=0, end=0.4):
    """`tiers` maps a name to intervals (start, end, label), or to points (time, mark)."""

    def value(name, item):
        text = '"' + item.replace('"', '""') + '"' if isinstance(item, str) else repr(item)
        return f"    {name} = {text} " if long else text

    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', ""]
    span = [value("xmin", start), value("xmax", end)]
    lines += [*span, "tiers? " * long + "<exists>", value("size", len(tiers)), "item []:" * long]
    for place, (name, items) in enumerate(tiers.items(), 1):
        points = items and len(items[0]) == 2
        kind = value("class", "TextTier" if points else "IntervalTier")
        lines += [f"item [{place}]:" * long, kind, value("name", name), *span]
        lines += [value("intervals: size", len(items))]
        for number, item in enumerate(items, 1):
            names = ["number", "mark"] if points else ["xmin", "xmax", "text"]
            lines += [f"intervals [{number}]:" * long, *map(value, names, item)]
    return "\n".join(lines) + "\n"


def pick(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def read_rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def assert_same(row, expected, names, tolerance=1e-9):
    for name in names:
        actual, wanted = float(row[name] or "nan"), float(expected[name] or "nan")
        assert actual == pytest.approx(wanted, abs=tolerance, nan_ok=True), (name, expected)


def assert_is_tone(row, scale=1, tolerance=1e-3):
    expected = {"birth": scale * BIRTH, "lifetime": scale * LIFETIME}
    assert_same(row, expected, expected, tolerance)


@pytest.fixture
def topcap(tdafeat):
    return lambda *arguments, **options: tdafeat("topcap", *arguments, **options)


@pytest.fixture
def talk(tmp_path, write):
    write("talk.TextGrid", textgrid({"words": [(0, 0.4, "M")], "phones": INTERVALS}))
    return save_wav(tmp_path / "talk.wav", tone()).name


@pytest.fixture
def corpus(tmp_path):
    """Three speakers, whose M is a buzz and whose S is a hiss."""
    random = np.random.default_rng(1)
    for speaker in "ann", "bob", "cy":
        buzz = np.tile(np.repeat([1, 0], 1600), 8) * tone(1.6) * random.uniform(0.3, 0.6)
        hiss = np.tile(random.normal(0, 0.04, (16, 100)), 16).ravel()
        path = save_wav(tmp_path / "corpus" / speaker / "one.WAV", buzz + hiss)
        phones = [(i / 10, (i + 1) / 10, "MS"[i % 2]) for i in range(16)] + [(1.59, 1.6, "S")]
        path.with_suffix(".TextGrid").write_text(textgrid({"phones": phones}, end=1.6))
    return "corpus"


class TestFeatures:
    @pytest.mark.parametrize("long", [True, False])
    @pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
    def test_textgrids_in_each_form(self, topcap, talk, write, long, encoding):
        text = textgrid({"pitch": [(0.1, "m")], "Phone": INTERVALS, "none": []}, long)
        mark = "\ufeff" * (encoding == "utf-16-be")
        write("talk.TextGrid", (mark + text).replace("\n", "\r\n").encode(encoding))
        result = topcap("features", talk)
        assert result.out.startswith("file,speaker,phone,voiced,start,end,status,birth,lifetime\n")
        assert pick(result.rows, "file", "phone", "voiced", "start", "end", "status") == [
            (talk, "m", "1", "0", "0.1", "ok"),
            (talk, "tʃ", "0", "0.2", "0.3", "ok"),
            (talk, "NG", "1", "0.3", "0.31", "short"),
        ]
        assert_is_tone(result.rows[0])

    @pytest.mark.parametrize(
        ("old", "new", "message"),
        [
            ("ooTextFile", "other", "is not a TextGrid"),
            ("size = 4", "size = 5", "cut short"),
            ("size = 4", "size = 3", "more than its sizes announce"),
            ("size = 4", "size = 1e99", "cannot be the size of a tier"),
            ("xmax = 0.31", "xmax = 0.29", "line 40: the interval ends at 0.29"),
            ("xmax = 0.31", "xmax = 0.3.1", 'line 40: "0.3.1" is not an end time'),
            ('"NG"', '"NG', "line 41: the quote is never closed"),
            ('"words"', '"B - phones"', 'choose with --tier from: 1 "B - phones", 2 "phones"'),
        ],
    )
    def test_a_bad_textgrid_is_named(self, topcap, talk, tmp_path, write, old, new, message):
        grid = tmp_path / "talk.TextGrid"
        write(grid.name, grid.read_text().replace(old, new))
        earlier = write("out.csv", "earlier")
        result = topcap("features", talk, "-o", earlier, status=1)
        assert "talk.TextGrid" in result.err
        assert message in result.err
        assert earlier.read_text() == "earlier"

    def test_tier_and_classes_can_be_chosen(self, topcap, talk, write):
        def classes(*options):
            return pick(topcap("features", talk, *options).rows, "phone", "voiced")

        assert classes("--tier", "WORDS") == classes("--tier", 1) == [("M", "1")]
        assert classes("--voiced", "tʃ") == [("tʃ", "1")]
        assert classes("--voiceless", "m") == [("m", "0"), ("NG", "1")]
        write("other.TextGrid", textgrid({"a": [(0, 0.1, "=x")], "b": [(0, 0.1, "s")]}))
        assert classes("other.TextGrid") == [("s", "0")]
        assert classes("--textgrid", "other.TextGrid", "--phones", "=x") == [("'=x", "")]
        assert "no tier" in topcap("features", talk, "--tier", 3, status=1).err
        topcap("features", talk, "--voiced", "m", "--voiceless", "m", status=2)

    def test_an_extracted_part_keeps_its_times(self, topcap, talk, write):
        write("talk.TextGrid", textgrid({"phones": [(7.25, 7.375, "m")]}, start=7, end=7.4))
        (row,) = topcap("features", talk).rows
        assert row["start"] == "7.25"
        assert_is_tone(row)

    @pytest.mark.parametrize("width", [1, 2, 3, 4])
    def test_every_depth_and_a_whole_file(self, topcap, tmp_path, width):
        (row,) = topcap("features", save_wav(tmp_path / "a.wav", tone(0.1), width=width)).rows
        assert pick([row], "phone", "voiced", "start", "end") == [("", "", "0", "0.1")]
        assert_is_tone(row, tolerance=max(8 / 256**width, 1e-9))

    def test_flac_floats_and_a_pipe(self, topcap, talk, tmp_path, write):
        names = "phone", "status", "birth", "lifetime"
        expected = pick(topcap("features", talk).rows, *names)
        assert pick(topcap("features", write("talk.flac", flac(tone()))).rows, *names) == expected
        piped = topcap("features", "-", "talk.TextGrid", stdin=(tmp_path / talk).read_bytes())
        assert pick(piped.rows, *names) == expected
        write(talk, float_wav(np.tile(tone()[:100], 64)))
        assert_is_tone(topcap("features", talk).rows[0], tolerance=1e-12)
        write(talk, float_wav([0.5, math.nan] * 3200))
        assert "sample 1 is not" in topcap("features", talk, status=1).err

    def test_stereo_is_mixed_unless_a_channel_is_chosen(self, topcap, tmp_path):
        path = save_wav(tmp_path / "a.wav", np.c_[tone(0.1), 0 * tone(0.1)])
        assert_is_tone(topcap("features", path).rows[0], scale=0.5)
        assert_is_tone(topcap("features", path, "--channel", 1).rows[0])
        assert topcap("features", path, "--column", "right").rows[0]["status"] == "short"
        assert "it has 2" in topcap("features", path, "--channel", 3, status=1).err

    @pytest.mark.parametrize("rate", [8000, 11025, 44100, 48000])
    def test_resampling_keeps_each_phone_in_place(self, topcap, tmp_path, write, rate):
        """A swelling tone, whose lifetime tells which samples were taken."""
        phones = [(0.05, 0.15, "m"), (0.15, 0.25, "m"), (0.7013, 0.8013, "m")]
        write("a.TextGrid", textgrid({"phones": phones}, end=1))
        results = []
        for own in RATE, rate:
            swell = tone(1, own) * (0.5 + np.arange(own) / own)
            path = save_wav(tmp_path / "a.wav", swell, own, width=3)
            results.append(topcap("features", path, "--peak=first", "--details").rows)
        for direct, resampled in zip(*results, strict=True):
            assert_same(resampled, direct, ["birth", "lifetime", "first", "kept"], 2e-5)
        unchanged = topcap("features", path, "--rate=0", "--peak=first", "--details").rows
        assert int(unchanged[0]["period"]) == round(rate / 160)

    def test_silence_and_damaged_files(self, topcap, talk, tmp_path, write):
        for samples in [], np.zeros(4000):
            (row,) = topcap("features", save_wav(tmp_path / "quiet.wav", samples, 8000)).rows
            assert pick([row], "status", "birth") == [("short", "")]
        for name, whole in (talk, (tmp_path / talk).read_bytes()), ("talk.flac", flac(tone())):
            result = topcap("features", write(name, whole[: len(whole) * 6 // 10]))
            assert [row["status"] for row in result.rows] == ["ok", "truncated", "truncated"]
            assert "is truncated" in result.err
            assert topcap("features", name, "--whole").rows[0]["status"] == "truncated"
            for damaged in whole[:20], b"", b"1\n2\n":
                assert f"{name} as WAV" in topcap("features", write(name, damaged), status=1).err
        save_wav(tmp_path / talk, tone(0.2))
        assert "belong together" in topcap("features", talk).err

    def test_long_recordings_are_cut_into_frames(self, topcap, tmp_path, write):
        path = save_wav(tmp_path / "a.wav", tone(4.05))
        result = topcap("features", path)
        assert (result.rows[0]["status"], "--frame" in result.err) == ("long", True)
        rows = topcap("features", path, "--frame", 1600).rows
        assert (len(rows), rows[3]["start"], rows[-1]["end"]) == (41, "0.3", "4.05")
        series = write("a.csv", "level\n" + "\n".join(map(str, as_integers(tone(0.2)) / 32768)))
        from_text = topcap("features", series, "--frame", 1600).rows
        assert pick(from_text, "end", "birth") == [(e, rows[0]["birth"]) for e in ("1600", "3200")]

    @pytest.mark.parametrize(
        ("options", "expected"),
        [
            ([], {"first": "0", "kept": "1600", "period": "100", "delay": "6", "points": "202"}),
            (["--trim-threshold=0.4995"], {"kept": "1501"}),
            (["--trim-threshold=0.4995", "--trim=absolute"], {"kept": "1551"}),
            (["--trim-threshold=0.6", "--trim=none"], {"kept": "1600"}),
            (["--dimension=50", "--cycles=2", "--skip=10"], {"delay": "4", "points": "141"}),
            (["--cycles=30"], {"delay": "16", "status": "few_points"}),
            (["--cycles=30", "--no-fallback"], {"delay": "30", "points": "0"}),
            (["--delay=2", "--circular"], {"delay": "2", "points": "320"}),
            (["--min-points=203"], {"status": "few_points"}),
            (["--max-points=201"], {"status": "long"}),
            (["--min-samples=1601"], {"status": "short", "period": ""}),
            (["--max-samples=1599"], {"status": "long"}),
        ],
    )
    def test_options_reach_the_method(self, topcap, talk, options, expected):
        row = topcap("features", talk, "--details", *options).rows[0]
        assert {name: row[name] for name in expected} == expected

    def test_folders_on_any_number_of_threads(self, topcap, corpus, tmp_path):
        (tmp_path / corpus / "ann" / "._one.wav").write_text("not audio")
        (tmp_path / corpus / "cy" / "loop").symlink_to("..")
        words = ["features", corpus, "corpus/bob/one.WAV", "--speaker", r"corpus/(\w+)"]
        result = topcap(*words, "--threads", 1)
        assert [row["speaker"] for row in result.rows] == ["ann"] * 17 + ["bob"] * 17 + ["cy"] * 17
        assert topcap(*words, "--threads", 7).out == result.out
        assert "finds no speaker" in topcap("features", corpus, "--speaker", "ann", status=1).err
        for name in "one.WAV", "one.TextGrid":
            before = (tmp_path / corpus / "cy" / name).read_bytes()
            assert topcap("features", corpus, "-o", f"corpus/cy/{name}", status=None).status != 0
            assert (tmp_path / corpus / "cy" / name).read_bytes() == before

    @pytest.mark.parametrize("option", ["--dimension=0", "--speaker=(", "--rate=99999999"])
    def test_bad_usage(self, topcap, talk, option):
        assert topcap("features", talk, option, status=2).out == ""

    @pytest.mark.parametrize("trim", ["signed", "none"])
    def test_the_authors_values(self, topcap, shared, trim):
        reference = read_rows(shared / "reference" / "topcap_speech.csv")
        expected = [row for row in reference if row["trim"] == str(int(trim == "signed"))]
        files = [shared / "reference" / f"{n}.wav" for n in dict(pick(expected, "file", "file"))]
        rows = topcap("features", *files, "--rate=0", "--details", "--trim", trim).rows
        names = "phone", "voiced", "status", "kept", "period", "delay", "points"
        assert pick(rows, *names) == pick(expected, *names)
        for row, wanted in zip(rows, expected, strict=True):
            assert_same(row, wanted, ["birth", "lifetime"])

    def test_real_textgrids(self, topcap, shared, tmp_path):
        speech = shared / "data" / "speech"

        def labels(grid, *options):
            rows = topcap(
                "features", speech / "variants" / "mary.wav", speech / grid, *options
            ).rows
            return [row["phone"] for row in rows]

        for name in "mary-short", "mary-long-utf16be":
            assert labels(f"variants/{name}.TextGrid") == ["m", "l", "θ", "l"]
        for name in "bobby-long", "bobby-elan":
            assert labels(f"variants/{name}.TextGrid") == ["L"]
        phrase = "BOBBY RIPPED THE LEDGER"
        assert labels("variants/bobby-newlines.TextGrid", "--phones", phrase) == [phrase]
        assert labels("topcap/ALL_049_F_ENG_ENG_HT1.TextGrid").count("ŋ") == 15


class TestModels:
    def test_from_recordings_to_predictions(self, topcap, corpus, tmp_path):
        words = ["--speaker", r"corpus/(\w+)", "--dimension", 50, "--peak", "highest"]
        trained = topcap("train", corpus, *words, "--model", "m", "--report", "r.html")
        assert pick(trained.rows, "split", "phones", "accuracy", "majority", "auc") == [
            ("hold-out", "14", "1", "0.5", "1"),
            ("cross-validation", "48", "1", "0.5", "1"),
            ("by-speaker", "48", "1", "0.5", "1"),
        ]
        page = (tmp_path / "r.html").read_text()
        assert page.count("<figure") == 5
        text = " ".join(re.sub(r"<[^>]*>", " ", page).split())
        assert "hold-out 14 100.0% 50.0% 1.000" in text
        assert "voiced 24 0 voiceless 0 24" in text
        assert "ok 24 24 0 48 short 0 3 0 3" in text

        topcap("features", corpus, *words, "-o", "phones.csv")
        assert topcap("train", "phones.csv", *words, "--model", "again").out == trained.out
        assert (tmp_path / "again").read_text() == (tmp_path / "m").read_text()
        predicted = topcap("predict", "--model", "m", corpus, *words[:2])
        assert predicted.out == topcap("predict", "--model", "m", "phones.csv").out
        for row in predicted.rows:
            assert row["predicted"] == (row["voiced"] if row["status"] == "ok" else "")

    @pytest.fixture
    def table(self, tmp_path):
        random = np.random.default_rng(2)
        voiced = (random.random(200) < 0.6).astype(int)
        birth, lifetime = random.gamma(2, 0.1, (2, 200)) * [voiced + 1, 3 * voiced + 1]
        table = pd.DataFrame({"voiced": voiced, "birth": birth, "lifetime": lifetime})
        table.to_csv(tmp_path / "table.csv", index=False)
        return table

    def test_the_fit_is_scikit_learns(self, topcap, table):
        topcap("train", "table.csv", "--penalty", 4, "--model", "m")
        peer = make_pipeline(StandardScaler(), LogisticRegression(C=0.25, tol=1e-12))
        features = table[["birth", "lifetime"]]
        expected = peer.fit(features, table["voiced"]).predict_proba(features)[:, 1]
        result = topcap("predict", "--model", "m", "table.csv", "--report", "r.html")
        assert result.column("probability") == pytest.approx(expected, abs=1e-6)

    def test_a_table_as_others_save_it(self, topcap, table, write):
        expected = topcap("train", "table.csv").out
        assert expected != topcap("train", "table.csv", "--seed", 1).out
        sheet = table.assign(voiced=table["voiced"] == 1).rename(columns=str.title)
        text = "Birth and lifetime\n\n" + sheet.to_csv(sep=";", decimal=",") + ";;;\n"
        assert topcap("train", write("sheet.csv", text.encode("utf-16"))).out == expected
        authors = table[["birth", "lifetime"]].assign(kind=2 - table["voiced"], points=99)
        assert topcap("train", "-", stdin=authors.to_csv(index=False, header=False)).out == expected

    @pytest.mark.parametrize(
        ("text", "message"),
        [
            ("a,b\n1,2\n", "no columns named birth and lifetime"),
            ("voiced,birth,lifetime\n2,0.1,0.2\n", 'line 2: voiced is "2"'),
            ("voiced,birth,lifetime\n1,x,0.2\n", 'line 2: birth is "x"'),
            ("x,0.2,1,50\n0.1,0.2,2,50\n", 'line 1: birth is "x"'),
            ("status,birth,lifetime\nok.,0.1,0.2\n", 'line 2: status is "ok."'),
            ("voiced,birth,lifetime\n1,0.1\n", "line 2: lifetime"),
            ("voiced,birth,lifetime\n1,0,1,0,2\n", "more than 3 cells"),
            ("voiced,birth,lifetime\n" + "1,0.1,0.2\n" * 9, "0 voiceless"),
        ],
    )
    def test_a_bad_table_saves_no_model(self, topcap, tmp_path, text, message):
        assert message in topcap("train", "-", "--model", "m", stdin=text, status=1).err
        assert not (tmp_path / "m").exists()

    def test_a_stored_model_and_a_damaged_one(self, topcap, talk, write):
        stored = (ROOT / "tests" / "topcap" / "version-1.model").read_text()
        (row,) = topcap("predict", "--model", write("m", stored), talk, "--tier", "words").rows
        odds = 0.75 - 3 * (float(row["birth"]) - 0.25) + 2 * (float(row["lifetime"]) - 0.125)
        assert float(row["probability"]) == pytest.approx(1 / (1 + math.exp(-odds)))
        assert (
            "damaged" in topcap("predict", "--model", write("m", stored[:-9]), talk, status=1).err
        )
        topcap("predict", talk, status=2)

    def test_the_nine_families(self, topcap, table, tmp_path):
        topcap("train", "table.csv", "--model", "m")
        topcap("predict", "--model", "m", "table.csv", "-o", "phones.csv")
        script = [sys.executable, ROOT / "examples" / "topcap_classifiers.py"]
        done = subprocess.run(
            [*script, "phones.csv", "roc.svg"], cwd=tmp_path, capture_output=True, check=True
        )
        rows = list(csv.DictReader(done.stdout.decode().splitlines()))
        assert len(rows) == 9
        for row in rows:
            assert float(row["hold_out"]) > float(row["majority"])
            assert f"{row['family']} (AUC" in (tmp_path / "roc.svg").read_text()

    @pytest.mark.parametrize(
        ("name", "phones", "accuracy"),
        [("librispeech", 362, 0.917), ("ljspeech", 169, 0.911), ("topcap/PD_HT1.csv", 5101, 0.937)],
    )
    def test_the_documented_accuracy(self, topcap, shared, name, phones, accuracy):
        row = topcap("train", shared / "data" / "speech" / name).rows[1]
        assert (int(row["phones"]), round(float(row["accuracy"]), 3)) == (phones, accuracy)


class TestStudies:
    def test_sweep_of_a_tone(self, topcap, talk, tmp_path):
        shutil.copy(tmp_path / talk, tmp_path / "<b>.wav")
        grid = ["--dimensions=25,100,1000,2000", "--skips=1,5", "--delay-dimensions=100"]
        words = ["<b>.wav", "--textgrid", "talk.TextGrid", *grid, "--max-cloud=1000"]
        rows = topcap("sweep", *words, "--report", "r.html").rows
        assert pick(rows[:6], "study", "dimension", "delay", "skip", "points") == [
            ("dimension", "25", "24", "5", "205"),
            ("dimension", "100", "6", "5", "202"),
            ("dimension", "1000", "1", "5", "121"),
            ("dimension", "2000", "1", "5", "0"),
            ("skip", "100", "6", "1", "1006"),
            ("skip", "100", "6", "5", "202"),
        ]
        for row in rows[:3]:
            assert float(row["scaled_lifetime"]) == pytest.approx(LIFETIME / 10, abs=1e-4)
            assert float(row["seconds"]) > 0
        assert rows[3]["lifetime"] == rows[4]["lifetime"] == ""
        assert [int(row["delay"]) for row in rows[6:]] == [1, 2, 4, 5, 6, 7, 8, 10, 11, 12]
        page = (tmp_path / "r.html").read_text()
        assert "component 1 (50% of the variance)" in page
        assert "&lt;b&gt;.wav m 0-0.1 s" in page

    def test_a_study_needs_a_usable_stretch(self, topcap, talk):
        assert "too short" in topcap("sweep", talk, "--phones", "NG", status=1).err
        assert "whole of that" in topcap("sweep", talk, "--start=0.3", "--end=9", status=1).err
        assert "wanted phone" in topcap("variations", talk, status=1).err
        assert "160 samples" in topcap("variations", talk, "--phones", "NG", status=1).err
        topcap("sweep", talk, "--start=0.3", "--end=0.2", status=2)
        topcap("sweep", talk, "--delays=0", status=2)
        topcap("variations", talk, talk, "--start=0", status=2)

    def test_sweep_matches_the_reference(self, topcap, shared):
        path = shared / "reference" / "4088-158077-0006.wav"
        rows = topcap("sweep", path, "--start=4.02", "--end=4.1").rows
        key = "study", "dimension", "delay", "skip", "points"
        found = dict(zip(pick(rows, *key), rows, strict=True))
        for expected in read_rows(shared / "reference" / "topcap_studies.csv"):
            assert_same(found[pick([expected], *key)[0]], expected, ["birth", "lifetime"])

    def test_variations_with_two_records(self, topcap, talk, tmp_path):
        words = ["--start=0,0.1", "--prefixes=150,300", "--bars=bars.csv", "--report=r.html"]
        rows = topcap("variations", talk, talk, *words).rows
        steady = [row for row in rows if row["c"] == "4"]
        assert pick(steady, "points", "bars", "low_bars") == [("200", "1", "0")] * 3
        assert pick(rows[12:], "series", "samples", "points", "bars") == [
            ("talk.wav 0-0.4 s", "150", "51", "0"),
            ("talk.wav 0.1-0.4 s", "150", "51", "0"),
            ("talk.wav 0-0.4 s", "300", "201", "1"),
            ("talk.wav 0.1-0.4 s", "300", "201", "1"),
        ]
        assert len(read_rows(tmp_path / "bars.csv")) == sum(int(row["bars"]) for row in rows)
        assert (tmp_path / "r.html").read_text().count("power, dB") == 4

    def test_variations_match_the_reference(self, topcap, shared, tmp_path):
        rows = topcap("variations", "--bars", "bars.csv").rows
        expected = read_rows(shared / "reference" / "topcap_synthetic.csv")
        for row, wanted in zip(rows, expected, strict=True):
            assert row["series"] == wanted["variation"]
            assert_same(row, wanted, ["c", "points", "bars", "birth", "lifetime"])
        ours, theirs = (
            np.sort(pd.read_csv(path)[["birth", "death"]].to_numpy(), axis=0)
            for path in (tmp_path / "bars.csv", shared / "reference" / "topcap_synthetic_bars.csv")
        )
        assert ours == pytest.approx(theirs, abs=1e-9)


class TestAudioAsSeries:
    def test_channels(self, tdafeat, tmp_path):
        path = save_wav(tmp_path / "a.wav", [[0.5, -0.25], [0.125, 0]], 8000)
        assert tdafeat("inspect", path, "--rows").column("value") == [0.125, 0.0625]
        assert tdafeat("inspect", path, "--rows", "--column", 2).column("value") == [-0.25, 0]
        both = tdafeat("inspect", path, "--rows", "--column", "2,1")
        assert both.out == "time,channel 2,channel 1\n0,-0.25,0.5\n1,0,0.125\n"
        assert "audio: 2 channels at 8000 Hz" in tdafeat("inspect", path).out
        assert "it has 2" in tdafeat("inspect", path, "--column", 3, status=1).err

    def test_files_under_any_name_and_damaged(self, tdafeat, tmp_path, write):
        result = tdafeat("inspect", write("sound", flac(tone())), "--rows")
        assert result.column("value") == list(as_integers(tone()) / 32768)
        assert "missing: 1" in tdafeat("inspect", write("a.wav", float_wav([1, math.inf]))).out
        assert "truncated" in tdafeat("inspect", write("a.wav", float_wav(tone())[:999])).err
        assert "no samples" in tdafeat("inspect", save_wav(tmp_path / "a.wav", []), status=1).err

    @pytest.mark.parametrize("command", ["features", "watch"])
    def test_features_are_those_of_the_same_numbers(self, tdafeat, tmp_path, command):
        path = save_wav(tmp_path / "a.wav", tone(0.01))
        numbers = "\n".join(map(str, as_integers(tone(0.01)) / 32768)) + "\n"
        grid = ["--delays=7", "--windows=30"]
        assert tdafeat(command, path, *grid).out == tdafeat(command, "-", *grid, stdin=numbers).out
