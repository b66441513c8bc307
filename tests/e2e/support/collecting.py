"""What the tests of collect and env share."""

import contextlib
import os
import shlex
import signal
import subprocess

import pytest

from support import container
from support.programs import environment, run
from support.workloads import build_workload

NOT_RECORDED = 125


def scripted(*steps):
    """The command line of tests/workloads/scripted.cs."""
    return [*build_workload("scripted").command, *steps]


def shell_words(command):
    return shlex.join(map(str, command))


def recorded_contexts(path):
    """Those of a file, or of a directory that the shim wrote into."""
    files = sorted(path.glob("*.mc")) if path.is_dir() else [path]
    return [context for file in files for context in container.read(file)]


def method_names(path):
    """Without class and signature."""
    return {context.name.split("(")[-2].split(":")[-1] for context in recorded_contexts(path)}


def assert_verifies(jitrr, path, *options):
    replayed = jitrr.json("replay", "--verify", *options, path)
    assert replayed["verified"] == replayed["contexts"] > 0
    return replayed["contexts"]


def namespace(*options):
    """The words that run a command as root of new namespaces. Skips where the system forbids that."""
    words = ["unshare", "--map-root-user", *options]
    probe = run(*words, "true", status=None)
    if probe.returncode != 0:
        pytest.skip(f"namespaces are not available: {probe.stderr.strip()}")
    return words


@contextlib.contextmanager
def started(*command, env=None):
    """A process with pipes, in a group of its own that is killed afterwards."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    options = {"text": True, "bufsize": 1, "start_new_session": True}
    with subprocess.Popen(list(map(str, command)), env=environment(env), **pipes, **options) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
