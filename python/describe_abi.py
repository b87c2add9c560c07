"""Usage: describe_abi.py OUTPUT DEPFILE HEADER_FOLDER...

Writes the prototypes and enumerations of the headers as a Python module, so that the
bindings never repeat them.
"""

import os
import re
import sys
from pathlib import Path

COMMENT_OR_DIRECTIVE = re.compile(r"/\*.*?\*/|^#[^\n]*", re.DOTALL | re.MULTILINE)
FUNCTION = re.compile(r"TDAFEAT_API ([^;(]+?) ?tdafeat_(\w+)\(([^;]*)\);")
PARAMETER = re.compile(r" ?([^,]*[ *])(\w+)")
ENUMERATION = re.compile(r"typedef enum (\w+) \{([^}]*)\}")
CONSTANT = re.compile(r"^#define TDAFEAT_(\w+) (\d+)$", re.MULTILINE)


def words_of(enumerators: str) -> dict[str, int]:
    """TDAFEAT_FAMILY_TDE_PCA = 4, among other families, becomes {"tde_pca": 4}."""
    values = dict(re.findall(r"(\w+) = (\d+)", enumerators))
    start = os.path.commonprefix(list(values)).rindex("_") + 1  # noqa: RUF071
    return {name[start:].lower(): int(value) for name, value in values.items()}


def main(output: str, depfile: str, *folders: str) -> None:
    headers = [header for folder in folders for header in sorted(Path(folder).glob("*.h"))]
    text = "\n".join(header.read_text(encoding="utf-8") for header in headers)
    code = " ".join(COMMENT_OR_DIRECTIVE.sub("", text).split()).replace("( ", "(")
    tables = {
        "CONSTANTS": {name: int(value) for name, value in CONSTANT.findall(text)},
        "ENUMERATIONS": {name: words_of(body) for name, body in ENUMERATION.findall(code)},
        "FUNCTIONS": {
            name: (result, [(kind.strip(), label) for kind, label in PARAMETER.findall(parameters)])
            for result, name, parameters in FUNCTION.findall(code)
        },
    }
    Path(output).write_text("".join(f"{name} = {table}\n" for name, table in tables.items()))
    Path(depfile).write_text(f"{output}: " + " ".join(str(h).replace(" ", r"\ ") for h in headers))


if __name__ == "__main__":
    main(*sys.argv[1:])
