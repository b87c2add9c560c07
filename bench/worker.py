"""Takes measurements in one Python environment. It imports each peer once, and forks for each
measurement, so that none sees another's memory and any may crash or be stopped."""

import contextlib
import importlib
import os
import pickle
import resource
import signal
import subprocess
import sys
from pathlib import Path

from bench.cases import all_cases
from bench.harness import BUILD, ROOT, Sample, Tool, scratch

VENVS = Path(os.environ.get("TDAFEAT_BENCH_VENVS", ROOT / ".venv-bench"))
MEMORY_LIMIT = 10 << 30
NOT_INSTALLED = "not installed"
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "NUMBA_NUM_THREADS": "1"}


class Workers:
    """The other end: starts a worker for each environment when it is first needed."""

    def __init__(self) -> None:
        self.running: dict[str, subprocess.Popen[str]] = {}

    def measure(self, case: str, position: int, venv: str) -> Sample | str:
        """The sample of a case's tool (0 is ours), or why there is none."""
        python = Path(sys.executable) if venv == "main" else VENVS / venv / "bin" / "python"
        if not python.exists():
            return NOT_INSTALLED
        if venv not in self.running:
            self.running[venv] = subprocess.Popen(
                [python, "-m", "bench.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                cwd=ROOT,
                env=os.environ | ONE_THREAD,
            )
        worker = self.running[venv]
        assert worker.stdin and worker.stdout
        print(case, position, sep="\t", file=worker.stdin, flush=True)
        answer = worker.stdout.readline().strip() or "the worker ended"
        return pickle.loads(scratch("sample").read_bytes()) if answer == "ok" else answer


def measure_and_exit(tool: Tool, timeout: int) -> None:
    os.setpgid(0, 0)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    allowed = resource.getrlimit(resource.RLIMIT_AS)[1]
    if allowed == resource.RLIM_INFINITY or allowed > MEMORY_LIMIT:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
    signal.alarm(timeout)
    outcome: Sample | str
    try:
        outcome = tool.measure()
    except Exception as error:
        outcome = f"failed: {type(error).__name__} {' '.join(str(error).split())[-200:]}"
    scratch("sample").write_bytes(pickle.dumps(outcome))
    os._exit(0)


def measure(tool: Tool, timeout: int) -> str:
    try:
        for module in tool.imports.split():
            importlib.import_module(module)
    except ImportError:
        return NOT_INSTALLED
    child = os.fork()
    if child == 0:
        measure_and_exit(tool, timeout)
    try:
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)  # a command that it started may still run
    if status == -signal.SIGALRM:
        return f"stopped after {timeout} s"
    return f"crashed with status {status}" if status else "ok"


def serve() -> None:
    sys.path.insert(0, str(BUILD / "site"))
    cases = all_cases()
    for request in sys.stdin:
        name, position = request.split("\t")
        case = cases[name]
        print(measure([case.ours, *case.peers][int(position)], case.timeout), flush=True)


if __name__ == "__main__":
    serve()
