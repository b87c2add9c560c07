"""The series reader, through `inspect`."""

import csv
import gzip
import io
import random
from datetime import datetime, timedelta

import pytest

# Both halves of a day, and days on both sides of the 12th.
TIMES = [datetime(2024, 3, 9) + timedelta(hours=7 * i) for i in range(30)]
CLOSES = [round(1234.5 + 7.25 * (i * i % 17), 2) for i in range(30)]
CLEAN = [(t.isoformat(), c) for t, c in zip(TIMES, CLOSES, strict=True)]
ZONED = [(t + "Z", c) for t, c in CLEAN]


def table(header, row):
    """A file with a line for each of TIMES and CLOSES."""
    lines = [row(t, c) for t, c in zip(TIMES, CLOSES, strict=True)]
    return "\n".join([header] * bool(header) + lines) + "\n"


def european(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,"))


def epoch(time):
    return int((time - datetime(1970, 1, 1)).total_seconds())


def bar(close, separator=","):
    return separator.join(map(str, [close - 0.5, close + 3, close - 2, close]))


@pytest.fixture
def read(tdafeat):
    """The (time, value) rows of a file's content."""

    def rows(content, *options):
        result = tdafeat("inspect", "-", "--rows", *options, stdin=content)
        return [(r["time"], float(r["value"]) if r["value"] else None) for r in result.rows]

    return rows


@pytest.fixture
def refusal(tdafeat):
    def message(content, *options):
        result = tdafeat("inspect", "-", "--rows", *options, stdin=content, status=1)
        assert result.out == ""
        return result.err

    return message


def values(rows):
    return [value for _, value in rows]


def test_real_exports_need_no_options(read, shared):
    folder = shared / "data" / "exports"
    expected = list(csv.DictReader((folder / "expected.tsv").open(), delimiter="\t"))
    assert len(expected) == 14
    for file in expected:
        rows = read((folder / file["file"]).read_bytes())
        assert len(rows) == int(file["rows"]), file
        assert rows[0] == (file["first_time"], float(file["first_close"])), file
        assert rows[-1] == (file["last_time"], float(file["last_close"])), file
        assert values(rows).count(None) == int(file["rows_without_close"]), file
        assert sorted(rows, key=lambda row: row[0]) == rows


PLAIN = table("time,close", lambda t, c: f"{t},{c}")
BODY = table("", lambda t, c: f"{t},{c}")
SPANISH = table("Fecha;Último;Máximo", lambda t, c: f"{t:%d/%m/%Y %H:%M};{european(c)} €;9")

LAYOUTS = {
    "plain": PLAIN,
    "no header": BODY,
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "no last newline": PLAIN.rstrip(),
    "bom": PLAIN.encode("utf-8-sig"),
    "utf-16": SPANISH.encode("utf-16"),
    "utf-16 big end": ("\ufeff" + PLAIN).encode("utf-16-be"),
    "utf-16 with no mark": PLAIN.encode("utf-16-le"),
    "utf-16 big end with no mark": PLAIN.encode("utf-16-be"),
    "windows-1252": SPANISH.encode("cp1252"),
    "windows-1251": table("Дата;Открытие;Закрытие", lambda t, c: f"{t};1;{c}").encode("cp1251"),
    "tabs": PLAIN.replace(",", "\t"),
    "bars": PLAIN.replace(",", " | "),
    "spaces": table("time   close", lambda t, c: f"  {t}   {c:9}"),
    "spaces, two names": table("date time v", lambda t, c: f"{t:%Y-%m-%d %I:%M %p} {c}"),
    "spaces, decimal comma": table("", lambda t, c: f"{t} {c}".replace(".", ",")),
    "quotes": table('"Time", "Close"', lambda t, c: f'"{t}", "{c:,}"'),
    "line break in a cell": table(
        'time,"Close\n(USD)",x,note', lambda t, c: f'{t},{c},1,"a\n""b"""'
    ),
    "inch mark": table("time,note,v", lambda t, c: f'{t},5" pipe,{c}'),
    "titles": "Prices, hourly\nExported,2024-04-01\nRows,30\n\n" + PLAIN,
    "title with a date": "2024-05-01,by me\n2024-03-09,2024-03-17\n" + PLAIN,
    "calendar parts": table("hour,day,month,year,v", lambda t, c: f"{t:%-H,%-d,%-m,%Y},{c}"),
    "calendar and clock": table("Year,Month,Day,Time,v", lambda t, c: f"{t:%Y,%b,%d,%H%M},{c}"),
    "title, no header": "My prices\n" + BODY,
    "sep line": "sep=;\n" + PLAIN.replace(",", ";"),
    "comments": "# one\n# two, three\n" + PLAIN.replace("\n", "\n# more\n", 3),
    "header in a comment": table("# log\n# time open close", lambda t, c: f"{t:%FT%T} 1 {c}"),
    "units": table("time,open,close\nh,USD,USD", lambda t, c: f"{t},1,{c}"),
    "groups": table(",Prices,\ntime,open,close", lambda t, c: f"{t},1,{c}"),
    "tickers first": table("Ticker,X,X\nPrice,Open,Close\nDate,,", lambda t, c: f"{t},1,{c}"),
    "index": table(",when,level", lambda t, c: f"{TIMES.index(t) * 2},{t},{c}"),
    "row names": table('"when" "level"', lambda t, c: f'"{TIMES.index(t) + 1}" "{t}" {c}'),
    "unnamed series": table(",0", lambda t, c: f"{t},{c}"),
    "empty rows": PLAIN.replace("\n", "\n,\n \n"),
    "quoted empty column": table('"time","close","vol",""', lambda t, c: f'"{t}","{c}","1.5M",""'),
    "day numbers": table("Date,v", lambda t, c: f"{epoch(t) / 86400 + 25569:.8f},{c}"),
    "unnamed last column": table("time,close,", lambda t, c: f"{t},{c},5"),
    "trailing separators": PLAIN.replace("\n", ",,\n"),
    "joined files": PLAIN.replace(f"{TIMES[9]}", f"time,close\n{TIMES[9]}"),
    "footer": PLAIN + "Total,99\nDownloaded on 04-01-2024 10:00am\n",
    "fence": f"```csv\n{PLAIN}```\n",
    "newest first": "time,close\n" + "".join(reversed(BODY.splitlines(keepends=True))),
    "one symbol": table("symbol,time,close", lambda t, c: f"BTC,{t},{c}"),
    "bare bars": table("", lambda t, c: f"{t},{bar(c)},77"),
    "letters": table("t,o,h,l,c,v", lambda t, c: f"{t},{bar(c)},77"),
    "prefixed": table(
        "Index,X.Open,X.High,X.Low,X.Close,X.Adjusted", lambda t, c: f"{t},{bar(c)},7"
    ),
    "numbered": table("date,1. open,2. high,3. low,4. close", lambda t, c: f"{t},{bar(c)}"),
    "previous close": table("Date,Prev Close,Last,CLOSE,Adj Close", lambda t, c: f"{t},1,2,{c},3"),
    "dollars": table("Date,Close/Last,Volume", lambda t, c: f"{t},${c},5"),
    "francs": table("Datum;Kurs", lambda t, c: f"{t};CHF {c:,}".replace(",", "'")),
    "narrow spaces": table("Date;Cours", lambda t, c: f"{t};" + european(c).replace(".", "\u202f")),
    "exponents": table("time,v", lambda t, c: f"{t},{c:+.8E}"),
    "clock before date": table("v,time,date", lambda t, c: f"{c},{t:%H:%M},{t:%Y-%m-%d}"),
    "compact columns": table("<DATE>,<TIME>,<CLOSE>", lambda t, c: f"{t:%Y%m%d},{t.hour}0000,{c}"),
    "six-digit dates": table("date;time;close", lambda t, c: f"{t:%y%m%d;%H%M%S};{c}"),
    "year last, packed": table("date,time,close", lambda t, c: f"{t:%-d%m%Y,%H:%M},{c}"),
    "packed second": table("sym,dt8,time,close", lambda t, c: f"X,{t:%Y%m%d,%H%M%S},{c}"),
    "dotted clock": table("Date;Time;v", lambda t, c: f"{t:%d/%m/%Y;%H.%M.%S};{c}"),
    "french clock": table("Date;Heure;v", lambda t, c: f"{t:%d/%m/%Y;%Hh%M};{c}"),
    "day numbers as time": table("time,v", lambda t, c: f"{epoch(t) / 86400 + 25569:.8f},{c}"),
    "numbered columns": table("0,1,2,3,4", lambda t, c: f"{t},{bar(c)}"),
    "numbered columns, index": table(",0,1,2,3,4", lambda t, c: f"{t.day},{t},{bar(c)}"),
    "settings": "Mode\tTime\nRate\t5\nGain\t2\nUnit\tV\nEnd\n" + table("t\tv", "{}\t{}".format),
    "degrees": table("time,temp", lambda t, c: f"{t},{c} °C"),
    "crowns": table("Datum;Kurs", lambda t, c: f"{t};{european(c)} kr"),
    "an expiry first": table("expiry,date,close", lambda t, c: f"2024-12-20,{t},{c}"),
    "a range first": table("start,stop,at,v", lambda t, c: f"2024-03-09,2024-03-18,{t},{c}"),
    "an update last": table("date,v,updated", lambda t, c: f"{t},{c},{t.replace(2025)}Z"),
    "hour column": table("Date,Hour,Load", lambda t, c: f"{t:%Y-%m-%d},{t.hour},{c}"),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(read, name):
    assert read(LAYOUTS[name]) == CLEAN


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%dT%H:%M:%S.000",
        "%Y/%m/%d %H:%M",
        "%Y.%m.%d %H.%M.%S",
        "%Y%m%d %H%M%S",
        "%Y%m%dT%H%M%S",
        "%Y%m%d%H%M",
        "%Y-%m-%d %I-%p",
        "%Y年%m月%d日 %H:%M",
        "%d/%m/%Y %H:%M",
        "%m/%d/%Y %I:%M:%S %p",
        "%-m/%-d/%y %-I:%M%P",
        "%d.%m.%y %H:%M",
        "%y-%m-%d %H:%M",
        "%d-%b-%y %H:%M",
        "%b %d, %Y %H:%M",
        "%A, %d %B %Y at %H:%M",
        "%a %b %e %H:%M:%S %Y",
        "%d. März %Y %H:%M",
        "%H:%M %d/%m/%Y",
        "%Y.%m.%dD%T.000000000",
        "%b %-d, %Y @ %T",
        "%d/%b/%Y:%T",
        "[%F %T]",
        "%Y년 %m월 %d일 %H:%M",
        "%F %T AEST",
        "%Y%m%d %T America/New_York",
        "%d/%m/%Y;%H:%M",
        "%m/%d/%Y;%I:%M;%p",
    ],
)
def test_dates(read, spelling):
    assert read(table("", lambda t, c: f"{t.strftime(spelling)};{c}")) == CLEAN


@pytest.mark.parametrize(
    "spell",
    [
        lambda t: f"{t:%FT%T}Z",
        lambda t: f"{t} UTC",
        lambda t: f"{t + timedelta(hours=5.5)}+05:30",
        lambda t: f"{t - timedelta(hours=3.5)} -0330",
        lambda t: f"{t + timedelta(hours=1)}+01",
        lambda t: f"{t - timedelta(hours=5)} EST",
        lambda t: f"{t + timedelta(hours=8):%d.%m.%Y %T}.000 GMT+0800",
        lambda t: f"{t + timedelta(hours=8):%a %b %d %Y %T} GMT+0800 (China Standard Time)",
        lambda t: epoch(t),
        lambda t: f"{epoch(t)}.0",
        lambda t: f"{epoch(t):.9e}",
        lambda t: epoch(t) * 10**3,
        lambda t: epoch(t) * 10**6,
        lambda t: epoch(t) * 10**9,
        lambda t: epoch(t) * (10**3 if t.day < 12 else 10**6),
    ],
)
def test_zones_and_epochs(read, spell):
    assert read(table("time,v", lambda t, c: f"{spell(t)},{c}")) == ZONED
    assert read(table("", lambda t, c: f"{spell(t)},{c}")) == ZONED


@pytest.mark.parametrize(
    ("cells", "times"),
    [
        ("1700000000000000001 1700000000100000000", "22:13:20.000000001Z 22:13:20.100000000Z"),
        ("1700000000 1700000000.25", "22:13:20.000Z 22:13:20.250Z"),
        ("-86400000 0 86400000 1700000000000", "31T00:00:00Z 01T00:00:00Z 02T00:00:00Z :20Z"),
        ("-1.5 0 0.0027777777777777779", "-1.5 0 0.002777777777777778"),
        ("23:59:58 23:59:59 00:00:00", "23:59:58 23:59:59 00:00:00"),
        ("1999Q4 2000-Q1", "1999-10-01T00:00:00 2000-01-01T00:00:00"),
        ("1999M12 2000M01", "1999-12-01T00:00:00 2000-01-01T00:00:00"),
        ("41821 41821.5 41822", "41821 41821.5 41822"),
        (
            "2-Jan-62 2-Jan-70 2-Jan-24",
            "1962-01-02T00:00:00 1970-01-02T00:00:00 2024-01-02T00:00:00",
        ),
        ("11:00 12:00 1:00 2:00", "11:00:00 12:00:00 01:00:00 02:00:00"),
        ("1871-01 1871-02", "1871-01-01T00:00:00 1871-02-01T00:00:00"),
    ],
)
def test_times_are_carried_exactly(read, cells, times):
    rows = read("time,v\n" + "".join(f"{cell},{i}\n" for i, cell in enumerate(cells.split())))
    assert values(rows) == list(range(len(rows)))
    for (time, _), expected in zip(rows, times.split(), strict=True):
        assert time.endswith(expected)


@pytest.mark.parametrize("spelling", ["%F %T.%f", "%d/%m/%Y %I:%M:%S.%f %p", "%T.%f,%Y%m%d"])
def test_times_within_one_hour(read, refusal, spelling):
    times = [datetime(2024, 1, 31, 11) + timedelta(seconds=101.000007 * i) for i in range(1, 500)]
    content = "time,date,v\n" * ("," in spelling) + "".join(f"{t:{spelling}},1\n" for t in times)
    assert [time for time, _ in read(content)] == [t.isoformat() for t in times]
    assert "is not a date or time" in refusal(content.replace("11:05:03", "11:65:03"))


def test_packed_months_are_put_in_order(read):
    months = [(2000 + i // 12, i % 12 + 1) for i in range(30)]
    content = ",v\n" + "".join(f"{year}{month:02},{month}\n" for year, month in reversed(months))
    assert read(content) == [
        (datetime(year, month, 1).isoformat(), month) for year, month in months
    ]


def test_random_dates_and_doubles_read_back(read):
    rng = random.Random(1)
    seconds = sorted(rng.sample(range(580 * 365 * 86400), 3000))
    times = [datetime(1679, 1, 1) + timedelta(seconds=s) for s in seconds]
    rows = [(t.isoformat(), rng.gauss(0, 1) * 10.0 ** rng.randint(-300, 300)) for t in times]
    assert read("".join(f"{t},{x!r}\n" for t, x in rows)) == rows


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("1\n2.5\n\n-3e2\n", [1, 2.5, -300]),
        ("21.375\n21.125\n", [21.375, 21.125]),
        ("level\n12,5\n13,25\n", [12.5, 13.25]),
        ("level\n1,234.5\n999.5\n", [1234.5, 999.5]),
        ('x\n""\n1\n""\n2\n', [None, 1, None, 2]),
        ("NaN\n1\nnull\nNA\n#N/A\ninf\n-\n", [None, 1] + [None] * 5),
        ('v\n(5)\n\u22126\n-$7\n$-8\n9 %\n"1,23,456.5"\n', [-5, -6, -7, -8, 9, 123456.5]),
        ('Report 2024\n""\nspeed\nm/s2\n5-\n6\n', [-5, 6]),
        ("v\n1\n#NV\n#N/A N/A\n\u2014\nn.a.\n", [1] + [None] * 4),
        (",0\n0,1.5\n1,2.5\n", [1.5, 2.5]),
        ("0,1.5\n1,2.5\n2,9.5\n", [1.5, 2.5, 9.5]),
        ("index,time,x\n7,2024-01-01,1.5\n8,2024-01-02,2.5\n", [1.5, 2.5]),
        ("Time (s),Voltage (V)\n0.000,1.5\n0.001,2.5\n", [1.5, 2.5]),
        ("response time\n5\n3\n4\n", [5, 3, 4]),
    ],
)
def test_series_without_dates(read, content, expected):
    assert values(read(content)) == expected


def daily(cells, header="date;close", separator=";"):
    start = datetime(2024, 1, 1)
    rows = [f"{start + timedelta(days=i):%F}{separator}{cell}" for i, cell in enumerate(cells)]
    return "\n".join([header, *rows]) + "\n"


def test_a_number_in_doubt_is_refused_until_something_settles_it(read, refusal):
    doubtful = ["119.380"] * 5000
    message = refusal(daily(doubtful))
    assert 'line 2, column 2 ("close"): "119.380" could be 119.38 or 119380' in message
    assert "--decimal" in message
    assert values(read(daily(doubtful), "--decimal", "comma")) == [119380] * 5000
    assert values(read(daily(doubtful), "--decimal", "point")) == [119.38] * 5000
    assert values(read(daily([*doubtful, "7,5"]))) == [119380] * 5000 + [7.5]
    assert values(read(daily([*doubtful, "7.5"]))) == [119.38] * 5000 + [7.5]
    assert values(read(daily(["119.380;0,46%"], "date;close;change"))) == [119380]
    assert values(read(daily(["119.380"], "date,close", ","))) == [119.38]
    assert values(read(daily(["119.380\t4500"], "date\tclose\tvolume", "\t"))) == [119.38]
    assert "--decimal" in refusal(daily(['"119.380"'], "date,close", ","))
    assert "--decimal" in refusal(daily(['"119,380"'], "date,close", ","))
    assert "--decimal" in refusal(daily(["119.380"], "date\tclose", "\t"))


def test_a_date_in_doubt_is_refused_until_something_settles_it(read, refusal):
    times = [datetime(2024, 2, 1) + timedelta(minutes=i) for i in range(12 * 1440 + 1)]
    lines = [f"{t:%d/%m/%Y %H:%M},1\n" for t in times]
    doubtful = "".join(lines[:-1])
    assert "--date-order dmy or mdy" in refusal(doubtful)
    assert read(doubtful, "--date-order", "mdy")[0][0] == "2024-01-02T00:00:00"
    assert [time for time, _ in read("".join(lines))] == [t.isoformat() for t in times]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("time,close\n", "no rows of numbers"),
        (gzip.compress(PLAIN.encode(), mtime=0), "not text"),
        (daily(["", ""]), 'missing its value in "close"'),
        (daily([1, "abc", 3]), 'line 3, column 2 ("close"): "abc" is not a number'),
        (daily(["abc", 2, 3]), "line 2, column 2"),
        (daily([1, 2, "#DIV/0!"]), "line 4, column 2"),
        ("1\n2\n3x\n4\n", "line 3, column 1"),
        ("v\n1\n2\n#VALUE!\n4\n", "line 4, column 1"),
        ("v\nabout 1\n2\n3\n", "line 2, column 1"),
        ("v\n#DIV/0!\n2\n3\n", "line 2, column 1"),
        ("t v\n1 5\n2 6\n3 7\n4 1 8\n5 9\n", "line 5 has 3 cells"),
        (BODY + "2024-05-01 00:00:00,1,234.5\n", "line 31 has 3 cells"),
        ("T,RH\n20.1,50\n20.2,51\n", "--column"),
        (daily(["a;1", "a;2", "b;3"], "date;entity_id;state"), "--by entity_id"),
        (daily([1, "1.2.3"]), "line 3"),
        (daily([1.5, "2,5"]), "another decimal mark than line 2"),
        ("13/01/2024,1\n01/14/2024,2\n", "another order of day and month than line 1"),
        ("time,v\n2023-02-29,1\n2023-03-01,2\n", "line 2, column 1"),
        ("time,v\nsoon,1\n2023-03-01,2\n2023-03-02,2\n", "line 2, column 1"),
        ("time,v\n2023-03-01,1\n,2\n2023-03-03,2\n", "line 3, column 1"),
        ("date,v\nweek one,1\nweek two,2\n", "--time-column"),
        ("period,v\n2024-W02,1\n2024-W01,2\n", '"2024-W02" is not a date'),
        ("date,v\n30-Dec-49,1\n3-Jan-50,2\n", "either century"),
        (daily(["1.2K", "1.3K"]), 'line 2, column 2 ("close"): "1.2K" is not a number'),
        ("Month,v\nFeb-15,1\nJan-15,2\n", "--time-column"),
        ("time,v\n2024-01-02 9:00 sharp,1.5\n", "line 2, column 1"),
        ('{"t": 1700000000, "v": 1.5}\n{"t": 1700000001, "v": 2.5}\n', "is JSON"),
        ("day,v\n" + "".join(f"{(15 + i) % 30},1.5\n" for i in range(25)), "--column"),
        ("time,v\n" + "".join(f"{i % 40 + i / 1000},{i}\n" for i in range(80)), "more than once"),
        ("2024-01-01T00:00Z,1\n2024-01-01T01:00,2\n", "only some have a zone"),
        (daily(["12,5", "13,5"], "date,close", ","), "line 2 has 3 cells"),
        (daily(["1;2;3", "1;2", "1;2;3"], "date;open;close;volume"), "line 3 has 3 cells"),
        ('a\n1\n"2\n3\n', "line 3: a quote is never closed"),
        (daily(["1;2"], "date;a;b"), 'choose with --column: 1 "date", 2 "a", 3 "b"'),
        (daily(["1200.10 m;2"], "date;height;flag"), "--column"),
        (daily(["1.5 kg;2"], "date;mass;flag"), "--column"),
        (daily(["1;2;3"], "date;open;high;low"), "no column is clearly the close"),
        (daily(["1;2"], "Price;Close;Close\nTicker;A;B"), '2 "Close A", 3 "Close B"'),
        (table("", lambda t, c: f"{t},{c},{c + 9},{c + 1},{c + 2}"), "--column"),
        ("12,5\n13,5\n", "--separator none"),
        ("1," * 20000 + "1\n", "limit of 16384 columns"),
        ("1\n" + "2" * 1100000, "line 2 is longer than the limit"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_bad_files_are_refused_with_their_cause(refusal, content, cause):
    assert cause in refusal(content)


def test_endless_input_that_is_not_text_is_refused(tdafeat):
    assert "not text" in tdafeat("inspect", "/dev/zero", status=1).err


def test_columns_by_name_or_number(tdafeat, read, refusal):
    content = daily(["1;2;3", "4;5;6"], "date;Último;Adj Close;a,b")
    for name, expected in [("2", 1), ("ÚLTIMO", 1), ("adj_close", 2), ("a,b", 3)]:
        assert read(content, "--column", name)[0][1] == expected
    result = tdafeat("inspect", "-", "--rows", "--column", "3,ultimo", stdin=content)
    assert result.out.splitlines()[:2] == ["time,Adj Close,Último", "2024-01-01T00:00:00,2,1"]
    assert 'no column "nope"' in refusal(content, "--column", "nope")
    assert 'no column "5"' in refusal(content, "--column", "5")
    assert "several columns" in refusal(daily(["1;2"], "date;x;x"), "--column", "x")


def test_options_override_the_layout(read):
    assert values(read("0\n1\n2\n", "--header", "yes")) == [1, 2]
    assert values(read("12,5\n13,5\n", "--separator", "none")) == [12.5, 13.5]
    assert read("date,v\nb,1\na,2\n", "--time-column", "none") == [("0", 1), ("1", 2)]
    assert read("a,b\n9,1\n7,2\n", "--time-column", "a") == [("7", 2), ("9", 1)]


def minutes(*rows):
    start = datetime(2024, 1, 1)
    return "time,v\n" + "".join(f"{start + timedelta(minutes=m)},{v}\n" for m, v in rows)


@pytest.mark.parametrize(
    ("rows", "expected", "said"),
    [
        ([(0, 1), (60, 3), (30, 2), (90, 4), (120, 5)], [1, 2, 3, 4, 5], "out of order sorted"),
        ([(0, 1), (30, 2), (60, 3), (30, 4), (60, 5)], [1, 2, 3, 4, 5], "1 step back of the clock"),
        ([(0, 1), (30, 2), (60, 3), (30, 2), (60, 3)], [1, 2, 3], "2 repeated rows dropped"),
        ([(0, 1), (0, 1), (1, 2), (1, 3)], [1, 1, 2, 3], "2 repeated times, kept"),
        ([(2, 4), (1, 3), (1, 2), (0, 1)], [1, 2, 3, 4], "newest first"),
        ([(0, 1), (1, ""), (2, 3)], [1, None, 3], "1 missing value"),
        ([(0, 1), (1, 2), (4, 3)], [1, 2, 3], "1 gap (2 absent steps, longest 3 min), kept"),
    ],
)
def test_irregular_times_follow_their_rule_and_are_counted(tdafeat, read, rows, expected, said):
    assert values(read(minutes(*rows))) == expected
    assert said in tdafeat("inspect", "-", stdin=minutes(*rows)).err


def test_shuffled_rows_are_sorted(read):
    lines = BODY.splitlines(keepends=True)
    for seed in range(20):
        random.Random(seed).shuffle(lines)
        assert read("".join(lines)) == CLEAN


def test_skipped_lines_are_counted(tdafeat):
    content = "A title\n" + PLAIN.replace(f"{TIMES[5]}", f"\n# note\n{TIMES[5]}") + "Total,9\n"
    said = tdafeat("inspect", "-", stdin=content).err
    for count in ["1 line skipped above", "2 lines skipped as empty", "1 line with no time"]:
        assert count in said


def test_gaps_are_filled_on_request(read, refusal):
    rows = read(minutes((0, 1), (1, 2), (4, 3)), "--gaps", "fill")
    assert [(time[-5:-3], value) for time, value in rows] == [
        ("00", 1),
        ("01", 2),
        ("02", None),
        ("03", None),
        ("04", 3),
    ]
    assert "would add" in refusal(minutes((0, 1), (1, 2), (10**8, 3)), "--gaps", "fill")


def test_a_real_clock_that_steps_back_loses_no_row(tdafeat, shared):
    path = shared / "data" / "signals" / "nab-machine-temperature.csv"
    result = tdafeat("inspect", path, "--rows")
    assert result.column("value") == [float(row["value"]) for row in csv.DictReader(path.open())]
    assert "1 step back of the clock" in result.err


@pytest.mark.parametrize("column", ["symbol", "whatever"])
@pytest.mark.parametrize("keys", [("A", "B"), ("7", "9")])
@pytest.mark.parametrize("interleaved", [True, False])
def test_several_series_are_never_read_as_one(tdafeat, refusal, column, keys, interleaved):
    rows = [(i, key) for key in keys for i in range(400)]
    rows = sorted(rows) if interleaved else rows
    content = f"time,{column},close\n" + "".join(
        f"{1700000000 + 60 * i},{key},{i + keys.index(key) / 2}\n" for i, key in rows
    )
    assert "--by" in refusal(content)
    result = tdafeat("inspect", "-", "--rows", "--by", column, stdin=content)
    assert list(result.rows[0]) == [column, "time", "value"]
    assert [(row[column], float(row["value"])) for row in result.rows] == [
        (key, i + keys.index(key) / 2) for key in keys for i in range(400)
    ]


def test_symbols_that_share_no_time_are_still_several(read, refusal):
    content = daily(["A;1", "A;2", "B;3"], "date;Ticker;close")
    assert "--by Ticker" in refusal(content)
    assert values(read(content, "--by", "none")) == [1, 2, 3]


def test_trades_in_one_minute_are_one_series(read):
    rng = random.Random(2)
    rows = [(i // 4, f"{rng.choice(['buy', 'sell'])},{i}") for i in range(200)]
    assert values(read(minutes(*rows).replace("time,v", "time,side,price"))) == list(range(200))


def test_locale_and_time_zone_change_nothing(tdafeat):
    elsewhere = {"TZ": "America/New_York", "LC_ALL": "de_DE.UTF-8"}
    for content in [PLAIN, SPANISH, table("", lambda t, c: f"{epoch(t)},{c}")]:
        here = tdafeat("inspect", "-", "--rows", stdin=content, env={"TZ": "UTC", "LC_ALL": "C"})
        assert tdafeat("inspect", "-", "--rows", stdin=content, env=elsewhere).out == here.out


def test_characters_and_line_ends_survive_block_boundaries(read):
    content = "time,note,v\r\n" + "".join(f"{i},{'é€' * (i % 7)},{i}\r\n" for i in range(30000))
    for encoding in ["utf-8", "utf-16"]:
        assert values(read(content.encode(encoding))) == list(range(30000))


def test_summary(tdafeat, write):
    write("p.csv", minutes((5, 3), (1, "NA"), (0, 1)))
    assert tdafeat("inspect", "p.csv").out.splitlines() == [
        "file: p.csv",
        "separator: comma",
        "header: line 1",
        'columns: 1 "time", 2 "v"',
        'values: column 2 ("v")',
        'times: column 1 ("time"), with no zone',
        "samples: 3",
        "missing: 1",
        "span: 2024-01-01T00:00:00 to 2024-01-01T00:05:00",
        "order: newest first, turned round",
        "step: 1 min",
        "repeated times: 0",
        "gaps: 1 (3 absent steps, longest 4 min)",
    ]


def test_output_opens_in_pandas(tdafeat):
    pandas = pytest.importorskip("pandas")
    out = tdafeat("inspect", "-", "--rows", stdin="time,v\n1700000000,1\n1700000000.5,\n").out
    frame = pandas.read_csv(io.StringIO(out), parse_dates=["time"])
    assert frame["time"][1] == pandas.Timestamp("2023-11-14 22:13:20.5", tz="UTC")
    assert frame["value"].isna().tolist() == [False, True]
