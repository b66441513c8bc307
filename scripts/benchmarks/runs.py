"""Running commands and measuring them."""

import os
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

Word = str | Path
MEMORY_POLL_SECONDS = 0.02
CORES = sorted(os.sched_getaffinity(0))


class BenchError(Exception):
    pass


@dataclass
class Run:
    wall: float
    cpu: float  # user and system, with that of the children
    output: str
    worker_megabytes: float  # the peak of private memory in any child, if it was watched
    own_megabytes: float


@dataclass
class Command:
    words: Sequence[Word]
    env: dict[str, str] = field(default_factory=dict)
    statuses: Sequence[int] = (0,)
    watch_memory: bool = False
    keeps_output: bool = True  # or else only its errors
    clean_up: Callable[[], object] = lambda: None  # after each run, off the clock


def say(text: str) -> None:
    print(f"== {text}", file=sys.stderr, flush=True)


def private_megabytes(process: int) -> float:
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{process}/status").read_text().split("RssAnon:")[1].split()[0]) * 1024 / 1e6
    return 0


def children(parent: int) -> list[int]:
    found = []
    for name in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):
            if int(Path(f"/proc/{name}/stat").read_bytes().rpartition(b")")[2].split()[1]) == parent:
                found.append(int(name))
    return found


class MemoryWatcher(threading.Thread):
    """The kernel's own peak counts mapped files too, so private memory has to be polled."""

    def __init__(self, process: int) -> None:
        super().__init__(daemon=True)
        self.process = process
        self.done = threading.Event()
        self.own = self.worker = 0.0

    def run(self) -> None:
        workers: list[int] = []
        listed = 0.0
        while not self.done.wait(MEMORY_POLL_SECONDS):
            if not workers or time.monotonic() - listed > 0.5:
                workers, listed = children(self.process), time.monotonic()
            self.own = max(self.own, private_megabytes(self.process))
            self.worker = max([self.worker, *map(private_megabytes, workers)])


def run(command: Command) -> Run:
    words = [str(word) for word in command.words]
    env = os.environ | command.env
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        stdout = log.fileno() if command.keeps_output else subprocess.DEVNULL
        start = time.perf_counter()
        with subprocess.Popen(words, env=env, stdin=subprocess.DEVNULL, stdout=stdout, stderr=log) as process:
            watcher = MemoryWatcher(process.pid)
            if command.watch_memory:
                watcher.start()
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
            watcher.done.set()
            process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    if process.returncode not in command.statuses:
        raise BenchError(f"exit status {process.returncode} from {shlex.join(words)[:300]}\n{output[-2000:]}")
    command.clean_up()
    return Run(wall, usage.ru_utime + usage.ru_stime, output, watcher.worker, watcher.own)


def call(*words: Word) -> str:
    return run(Command(words)).output


def interleave(rounds: int, *commands: Command) -> list[list[Run]]:
    """The runs of each command. Every round runs them all and starts with another, so that drift hits them alike."""
    runs: list[list[Run]] = [[] for _ in commands]
    for first in range(rounds):
        for turn in range(first, first + len(commands)):
            runs[turn % len(commands)].append(run(commands[turn % len(commands)]))
    return runs


def on_one_core(words: Sequence[Word]) -> list[Word]:
    """.NET is told of every core, and so tiers and starts threads as it otherwise would."""
    return ["taskset", "--cpu-list", str(CORES[-1]), "env", f"DOTNET_PROCESSOR_COUNT={len(CORES)}", *words]


def side_by_side(rounds: int, *commands: Command, clean_up: Callable[[], object]) -> list[list[Run]]:
    """The runs of each command, for their CPU times. A round's commands run at once and take turns on one core.

    A shared machine's speed changes by a third within seconds. Here it does so for all of them alike.
    """
    pinned = [replace(command, words=on_one_core(command.words)) for command in commands]
    results = []
    with ThreadPoolExecutor(len(pinned)) as pool:
        for _ in range(rounds):
            results.append(list(pool.map(run, pinned)))
            clean_up()
    return [list(runs) for runs in zip(*results, strict=True)]


def walls(runs: Sequence[Run]) -> list[float]:
    return [one.wall for one in runs]


def cpus(runs: Sequence[Run]) -> list[float]:
    return [one.cpu for one in runs]
