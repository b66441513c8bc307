"""What recording costs a web service once it is warm."""

import ctypes
import re
import subprocess
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median

from benchmarks.data import JITRR, Bench
from benchmarks.runs import CORES, BenchError, Word, call, on_one_core
from benchmarks.table import Row, ratios
from support.paths import WORKLOADS

# An idle thread that spins would count as work.
NO_SPINNING = "DOTNET_ThreadPool_UnfairSemaphoreSpinLimit=0"
# Methods that a timer calls go on tiering up for minutes.
STRAGGLERS = 20


@dataclass
class Server:
    process: int
    address: str
    pipes: "subprocess.Popen[str]"

    def compiled_methods(self) -> int:
        assert self.pipes.stdin is not None and self.pipes.stdout is not None
        print(file=self.pipes.stdin, flush=True)
        return int(self.pipes.stdout.readline())

    def cpu_seconds(self) -> float:
        clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self.process, ctypes.byref(clock))
        return time.clock_gettime(clock.value)

    def requests_a_cpu_second(self, seconds: int) -> float:
        before = self.cpu_seconds()
        load = ("wrk", "-t1", "-c16", f"-d{seconds}s", f"{self.address}/orders/42")
        report = call("taskset", "--cpu-list", str(CORES[0]), *load)
        count = re.search(r"(\d+) requests in", report)
        if count is None or "Non-2xx" in report:
            raise BenchError(f"the service does not answer as it should:\n{report}")
        return int(count[1]) / (self.cpu_seconds() - before)


def speeds(servers: Sequence[Server], seconds: int) -> list[float]:
    with ThreadPoolExecutor() as pool:
        return list(pool.map(Server.requests_a_cpu_second, servers, [seconds] * len(servers)))


def warm_up(servers: Sequence[Server]) -> None:
    """Until the JIT is all but done. It gets little of a core that is under load, so the load has pauses."""
    before = 0
    while True:
        speeds(servers, 1)
        time.sleep(1)
        now = sum(server.compiled_methods() for server in servers)
        if now - before <= STRAGGLERS:
            return
        before = now


@contextmanager
def started(*words: Word) -> Iterator[Server]:
    command = on_one_core(["env", NO_SPINNING, *words])
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as process:
        assert process.stdout is not None
        greeting = process.stdout.readline().split()
        if not greeting:
            raise BenchError(f"the service does not start:\n{process.communicate()[1]}")
        try:
            yield Server(int(greeting[0]), greeting[1], process)
        finally:
            errors = process.communicate()[1]
        if process.returncode != 0:
            raise BenchError(f"exit status {process.returncode} from the service\n{errors}")


def service(bench: Bench) -> Iterator[Row]:
    """Requests that a warm ASP.NET service answers while it is recorded and sampled, by wrk on loopback."""
    program = bench.program(WORKLOADS / "web" / "Service.cs", web=True)
    collect = (JITRR, "collect", "--tier", "optimized", "--sample", "-o", bench.scratch / "service.mch", "--")
    rounds = []
    # Two processes differ by more than two spans of one do, so each round starts a new pair. The one that starts first
    # tiers more of its start-up code, so they take turns.
    for number in range(bench.rounds * (1 if bench.small else 2)):
        order = -1 if number % 2 else 1
        commands = ((*collect, *program), program)[::order]
        with started(*commands[0]) as first, started(*commands[1]) as second:
            warm_up((first, second))
            rounds.append(speeds((first, second), 1 if bench.small else 6)[::order])
        bench.empty_scratch()
    with_jitrr, without = zip(*rounds, strict=True)
    measure = "Requests a CPU second of a warm service under `collect --tier optimized --sample`, over plain"
    yield Row(measure, ratios(with_jitrr, without), "{:.3f}x", f"{median(with_jitrr):,.0f} over {median(without):,.0f}")
