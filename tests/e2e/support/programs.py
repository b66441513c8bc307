"""Running programs."""

import json
import os
import re
import shlex
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

# Only there to end a hang.
TIMEOUT_SECONDS = 900
SANITIZER_STATUS = 99
SANITIZER_SETTINGS = {
    # A JIT that crashes must die of its signal, and some tests preload a library for the programs that jitrr starts.
    # GCC 12's leak check misreads a loaded library's thread-local block that lies 16 bytes into a page, and crashes.
    "ASAN_OPTIONS": f"exitcode={SANITIZER_STATUS}:handle_segv=0:handle_sigbus=0:verify_asan_link_order=0"
    ":intercept_tls_get_addr=0",
    "UBSAN_OPTIONS": f"exitcode={SANITIZER_STATUS}:print_stacktrace=1",
}


@dataclass
class Result:
    args: list
    returncode: int  # negative for a signal
    stdout: str
    stderr: str
    json: dict = None

    @property
    def output(self):
        return self.stdout + self.stderr

    def __str__(self):
        return f"{shlex.join(self.args)}\nexit status {self.returncode}\n{self.stdout[-4000:]}{self.stderr[-4000:]}"


def environment(changes=None):
    """This process's environment with `changes`, in which None removes a variable."""
    merged = {**os.environ, **(changes or {})}
    return {name: str(value) for name, value in merged.items() if value is not None}


def run(*args, status=0, env=None, stdin="", timeout=TIMEOUT_SECONDS, **options):
    """Runs a command and asserts its exit status, unless `status` is None. `env` adds to the environment.

    `stdin` is text. Other options, such as cwd, stdout or preexec_fn, go to Popen.
    """
    args = [str(arg) for arg in args]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "start_new_session": True, **options}
    with subprocess.Popen(
        args, env=environment(env), stdin=subprocess.PIPE, encoding="utf-8", errors="replace", **options
    ) as process:
        try:
            stdout, stderr = process.communicate(stdin, timeout)
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            if options["start_new_session"]:
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            raise
    result = Result(args, process.returncode, stdout or "", stderr or "")
    assert status is None or result.returncode == status, f"expected exit status {status} from\n{result}"
    return result


@dataclass(frozen=True)
class Program:
    """One of the project's programs. Calling it is run() with its path first."""

    path: Path
    rid = "linux-x64"

    def __call__(self, *args, **options):
        return run(self.path, *args, **options)

    def json(self, command, *args, **options):
        """Runs `command` with --json and returns the object."""
        return self.with_json(command, *args, **options).json

    def with_json(self, command, *args, **options):
        """The same, but returns the Result, which has the object as .json."""
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "result.json")
            result = self(command, "--json", file, *args, **options)
            assert file.exists(), f"no JSON file from\n{result}"
            result.json = json.loads(self.as_on_linux(file.read_text(encoding="utf-8")))
        return result

    def as_on_linux(self, text):
        return text

    def __fspath__(self):
        return str(self.path)

    def __str__(self):
        return str(self.path)


class SanitizedProgram(Program):
    """A program of the sanitized build. A sanitizer's report fails the test, whatever status was expected."""

    def __call__(self, *args, env=None, **options):
        result = run(self.path, *args, env={**SANITIZER_SETTINGS, **(env or {})}, **options)
        assert result.returncode not in (SANITIZER_STATUS, -signal.SIGSEGV), str(result)
        # A worker's report does not set the status.
        assert not re.search(r"Sanitizer:|: runtime error: ", result.stderr), str(result)
        return result


class Build:
    """The programs of one build folder."""

    def __init__(self, folder, kind=Program):
        self.jitrr = kind(folder / "bin" / "jitrr")
        self.mcs = kind(folder / "bin" / "mcs")
        self.superpmi = kind(folder / "bin" / "superpmi")
