#!/usr/bin/env python3
"""Usage: man_page.py COMMAND

Prints the man page of the tdafeat command, made from its own --help.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator

ENTRY = re.compile(r"^  ((?:-\w, )?\S+) +(.*(?:\n {3,}.*)*)", re.MULTILINE)
ENDING = """\
.SH EXIT STATUS
0 on success, 1 for bad data, 2 for bad usage.
.SH SEE ALSO
The manual, in the docs folder of the source."""


def escape(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    return re.sub(r"^\.", r"\\&.", text, flags=re.MULTILINE)


def ask(command: list[str], option: str) -> str:
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    done = subprocess.run([*command, option], env=environment, capture_output=True)
    if b"-Dbaselines=enabled" in done.stderr:
        return "This command is not in this build: it needs GSL, OpenBLAS and LAPACKE."
    done.check_returncode()
    return done.stdout.decode().strip()


def describe(command: list[str]) -> Iterator[str]:
    """The help of a command, and then of each command that it lists."""
    listed = []
    for paragraph in re.split(r"\n\n+", ask(command, "--help")):
        heading, _, body = paragraph.partition("\n")
        if heading == "Help Options:":
            continue
        if heading == "Commands:" or heading.endswith("Options:"):
            for name, meaning in ENTRY.findall(body):
                yield f".TP\n.B {escape(name)}\n{escape(' '.join(meaning.split()))}"
                if heading == "Commands:":
                    listed.append(name)
        elif heading.endswith(":"):
            yield f".PP\n{escape(heading)}\n.EX\n{escape(body)}\n.EE"
        else:
            yield f".PP\n{escape(paragraph)}"
    for name in listed:
        yield f'.SH "{" ".join([*command[1:], name]).upper()}"'
        yield from describe([*command, name])


def main(program: str) -> None:
    command = [os.path.abspath(program)]
    print(f'.TH TDAFEAT 1 "" "{ask(command, "--version")}"')
    print(".SH NAME\ntdafeat \\- topological features of time series\n.SH DESCRIPTION")
    print(*describe(command), ENDING, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
