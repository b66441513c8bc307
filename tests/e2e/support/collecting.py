"""What the tests of collect and env share."""

import contextlib
import os
import shlex
import shutil
import signal
import subprocess
import time
import uuid

import pytest

from support import container, nuget, recordings
from support.cache import cached_folder
from support.dotnet import FRAMEWORK, Runtime, stock_runtime
from support.paths import DOWNLOADS
from support.programs import TIMEOUT_SECONDS, environment, run
from support.workloads import build_workload

NOT_RECORDED = 125
NET_10_GUID = "7a8cbc56-9e19-4321-80b9-a0d2c578c945"
UNKNOWN_GUID = "12345678-9e19-4321-80b9-a0d2c578c945"


def scripted(*steps):
    """The command line of tests/workloads/scripted.cs."""
    return [*build_workload("scripted").command, *steps]


def env_variables(jitrr, *options):
    """What `jitrr env` prints, as a dictionary."""
    return dict(line.split("=", 1) for line in jitrr("env", *options).stdout.splitlines())


def fetched_runtimes(*versions):
    """The environment in which --runtime finds these versions without the network. Skips if they cannot be had."""
    for version in versions:
        for framework in ("NETCore", "AspNetCore"):
            nuget.package(f"Microsoft.{framework}.App.Runtime.{recordings.recorder.rid}", version)
    return {"NUGET_PACKAGES": nuget.PACKAGES, "XDG_CACHE_HOME": os.environ["XDG_CACHE_HOME"]}


def unknown_runtime():
    """The installed runtime with another JIT-EE GUID, as a preview has."""
    stock = stock_runtime()
    runtime = Runtime(DOWNLOADS / f"dotnet-unknown-{stock.version}", stock.version)

    def fill(root):
        shutil.copy(stock.host, root)
        (root / "host").symlink_to(stock.root / "host")
        shutil.copytree(stock.folder, root / "shared" / FRAMEWORK / stock.version)
        for library in (runtime.jit, runtime.folder / "libcoreclr.so"):
            known, unknown = (uuid.UUID(guid).bytes_le for guid in (NET_10_GUID, UNKNOWN_GUID))
            library.write_bytes(library.read_bytes().replace(known, unknown))

    cached_folder(runtime.root, fill)
    return runtime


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
def started(*command, env=None, cwd=None):
    """A process with pipes, in a group of its own that is killed afterwards."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    options = {"text": True, "bufsize": 1, "start_new_session": True, "cwd": cwd}
    with subprocess.Popen(list(map(str, command)), env=environment(env), **pipes, **options) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def await_unfinished(folder, process, number="*"):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not list(folder.rglob(f"*.unfinished-{number}.mc")):
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.02)
