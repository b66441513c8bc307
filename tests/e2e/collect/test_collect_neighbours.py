"""What runs under jitrr collect beside .NET, or after it, fares as it would alone."""

import os
import re
import shutil
import signal
import sys
import time
from pathlib import Path

import pytest

from support import container
from support.collecting import NOT_RECORDED, assert_verifies, method_names, scripted, shell_words, started
from support.programs import run

# Two that are pending would merge, so each is taken as soon as it comes.
COUNT_SIGNALS = """
import os, signal, sys
if sys.argv[1] == "apart":
    os.setsid()
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
print(os.getpid(), flush=True)
for _ in range(3):
    senders = [signal.sigwaitinfo([signal.SIGTERM]).si_pid]
    while info := signal.sigtimedwait([signal.SIGTERM], 0.3):
        senders.append(info.si_pid)
    print(len(senders), flush=True)
"""

# Once `hold` exists, a write of a context says so and waits until it is gone.
SLOW_DISK = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
ssize_t write(int file, const void *bytes, size_t size)
{
    int is_held = size > 500 && memcmp(bytes, "mc", 2) == 0 && access("hold", F_OK) == 0;
    if (is_held)
        close(creat("held", 0666));
    while (is_held && access("hold", F_OK) == 0)
        usleep(1000);
    return ((ssize_t(*)(int, const void *, size_t))dlsym(RTLD_NEXT, "write"))(file, bytes, size);
}
"""

# The second child of collect is the one by which it tells a signal to its group.
LATE_SECOND_FORK = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <unistd.h>
pid_t fork(void)
{
    static int count;
    if (++count == 2)
        usleep(500000);
    return ((pid_t(*)(void))dlsym(RTLD_NEXT, "fork"))();
}
"""


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_signal_pending(process):
    return not re.search(r"^ShdPnd:\s0+$", Path(f"/proc/{process}/status").read_text(), re.MULTILINE)


def to_group(collect, _):
    os.killpg(collect, signal.SIGTERM)


def to_collect(collect, _):
    os.kill(collect, signal.SIGTERM)


def as_timeout_does(collect, program):
    to_collect(collect, program)
    to_group(collect, program)


@pytest.mark.parametrize(
    ("place", "ways"), [("together", [to_group, to_collect, as_timeout_does]), ("apart", [to_group] * 3)]
)
def test_one_sigterm_reaches_the_program_once(jitrr, tmp_path, place, ways):
    (tmp_path / "late.c").write_text(LATE_SECOND_FORK)
    run("gcc", "-shared", "-fPIC", "-o", "late.so", "late.c", cwd=tmp_path)
    script = 'export ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0; LD_PRELOAD=$PWD/late.so exec "$@"'
    command = (jitrr, "collect", sys.executable, "-c", COUNT_SIGNALS, place)
    with started("sh", "-c", script, "sh", *command, cwd=tmp_path) as process:
        program = int(process.stdout.readline())
        assert len(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()) == 2
        for send in ways:
            # Held up, collect passes its copy on only after the program has taken the first.
            os.kill(process.pid, signal.SIGSTOP)
            send(process.pid, program)
            wait_until(lambda: not has_signal_pending(program))
            os.kill(process.pid, signal.SIGCONT)
            assert process.stdout.readline() == "1\n", send.__name__
        assert process.wait() == NOT_RECORDED


@pytest.mark.parametrize("compiler", [["musl-gcc"], ["gcc", "-fsanitize=address"]], ids=["musl", "asan"])
def test_a_native_child_runs_as_it_would_alone(jitrr, tmp_path, compiler):
    if shutil.which(compiler[0]) is None:
        pytest.skip(f"{compiler[0]} is not installed")
    (tmp_path / "child.c").write_text('#include <stdio.h>\nint main(void) { puts("native"); return 7; }')
    run(*compiler, "-o", "child", "child.c", cwd=tmp_path)
    script = f"./child 2>&1; echo $?; {shell_words(scripted('say=managed'))}"
    result = jitrr.with_json("collect", "--", "sh", "-c", script, cwd=tmp_path)
    assert result.stdout == "native\n7\nmanaged\n"
    assert result.json["processes"] == 1


@pytest.fixture
def slow_disk(tmp_path):
    (tmp_path / "slow.c").write_text(SLOW_DISK)
    run("gcc", "-shared", "-fPIC", "-o", "slow.so", "slow.c", cwd=tmp_path)


def test_threads_compile_on_during_a_slow_write_and_a_kill_then_loses_nothing(jitrr, tmp_path, slow_disk):
    def pending_sizes():
        for path in tmp_path.glob("jitrr-*/*.pending"):
            data = path.read_bytes()
            return [int.from_bytes(data[at + 8 : at + 16], "little") for at in (0, len(data) // 2)]
        return [0]

    script = f"LD_PRELOAD=$PWD/slow.so:$LD_PRELOAD exec {shell_words(scripted('pid', 'endless'))} >printed"
    with started(jitrr, "collect", "-o", "out.mch", "--", "sh", "-c", script, cwd=tmp_path) as collect:
        wait_until(lambda: any(pending_sizes()))
        (tmp_path / "hold").touch()
        wait_until(lambda: (tmp_path / "held").exists() and min(pending_sizes()) > 200_000)
        os.kill(int((tmp_path / "printed").read_text().split()[0]), signal.SIGKILL)
        assert collect.wait() == -signal.SIGKILL
    finished = (tmp_path / "printed").read_text().split("\n")[1:-1]
    assert set(finished) <= method_names(tmp_path / "out.mch")
    assert_verifies(jitrr, tmp_path / "out.mch")


def test_a_file_that_a_server_is_still_writing_never_becomes_the_output(jitrr, tmp_path, slow_disk):
    server = shell_words(scripted("shell=touch hold", "compile=Late", "shell=touch done"))
    script = f"LD_PRELOAD=$PWD/slow.so:$LD_PRELOAD {server} >/dev/null 2>&1 & until [ -e held ]; do sleep 0.02; done"
    try:
        contexts = jitrr.json("collect", "-o", "out.mch", "--", "sh", "-c", script, cwd=tmp_path)["contexts"]
    finally:
        (tmp_path / "hold").unlink()
    run("sh", "-c", "until [ -e done ]; do sleep 0.02; done", cwd=tmp_path, timeout=60)
    assert len(container.read(tmp_path / "out.mch")) == contexts == assert_verifies(jitrr, tmp_path / "out.mch")


def test_duplicates_can_be_kept(jitrr, tmp_path):
    twice = "; ".join([shell_words(scripted("compile=Same", "compile=Same"))] * 2)
    words = ("--method", "Same", "--", "sh", "-c", twice)
    assert jitrr.json("collect", *words, cwd=tmp_path)["contexts"] == 1
    kept = jitrr.json("collect", "--keep-duplicates", *words, cwd=tmp_path)
    assert (kept["contexts"], kept["duplicates"]) == (4, 0)
    exports = jitrr("env", "--export", "--keep-duplicates", "--method", "Same", "-o", tmp_path / "folder").stdout
    run("sh", "-c", exports + twice)
    assert assert_verifies(jitrr, tmp_path / "folder") == 4
