# describe_abi.py writes this module from the public headers.
CONSTANTS: dict[str, int]
ENUMERATIONS: dict[str, dict[str, int]]
FUNCTIONS: dict[str, tuple[str, list[tuple[str, str]]]]
