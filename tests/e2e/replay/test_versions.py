""".NET 8, 9 and 11: recordings replay to the byte, list as they did live, and show what a later release changed."""

import json
import re
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import container
from support.collecting import started
from support.dotnet import RELEASES, csc_command
from support.listings import listings
from support.paths import WORKLOADS
from support.programs import run
from support.steady import exit_after_tiering, fixed_addresses
from support.workloads import NAMES

NO_TIERING = {"DOTNET_TieredCompilation": 0}
MODES = pytest.mark.parametrize(
    "mode", [[], pytest.param(["--all-methods"], marks=pytest.mark.slow)], ids=["default", "all-methods"]
)
RUNTIME_ASYNC = ["-features:runtime-async=on"]


@pytest.fixture(params=RELEASES)
def version(request, other_runtime):
    return other_runtime(request.param)


@pytest.fixture
def collection(tmp_path):
    yield tmp_path / "recorded.mch"
    (tmp_path / "recorded.mch").unlink(missing_ok=True)


def assert_exact(jitrr, collection, runtime):
    """Names no JIT: jitrr finds the build that made the recording."""
    replay = jitrr.json("replay", "--verify", collection, env={"DOTNET_ROOT": runtime.root})
    assert [replay[key] for key in ("missing", "failed", "damaged", "mismatched")] == [0] * 4
    assert replay["verified"] == replay["contexts"] > 0
    return replay["contexts"]


def record_exactly(jitrr, collection, runtime, mode, command):
    """Returns collect's Result."""
    summary = collection.with_suffix(".txt")
    env = {"DOTNET_JitDisasmSummary": 1, "DOTNET_JitStdOutFile": summary, **exit_after_tiering(runtime)}
    collect = jitrr.with_json("collect", "-o", collection, *mode, "--", *command, env=env)
    assert collect.json["succeeded"] == summary.read_bytes().count(b"JIT compiled ")
    assert assert_exact(jitrr, collection, runtime) == collect.json["contexts"]
    return collect


@MODES
@pytest.mark.parametrize("name", NAMES)
def test_workloads_replay_exactly(jitrr, workload, collection, version, name, mode):
    command = workload(name, runtime=version).command
    collect = record_exactly(jitrr, collection, version, mode, command)
    assert collect.stdout == run(*command, env=NO_TIERING if mode else None).stdout


@pytest.mark.slow
def test_a_csharp_compiler_replays_exactly(jitrr, collection, version, tmp_path):
    assert record_exactly(jitrr, collection, version, [], csc_command(tmp_path, version)).json["contexts"] > 1_000


@MODES
def test_runtime_async_methods_replay_exactly(jitrr, csharp, other_runtime, collection, mode):
    runtime = other_runtime("11")
    program = csharp(WORKLOADS / "versions" / "RuntimeAsync.cs", runtime=runtime, flags=RUNTIME_ASYNC)
    assert record_exactly(jitrr, collection, runtime, mode, program.command).stdout == "(abab, 42) caught 19999900004\n"
    names = [context.name for context in container.read(collection)]
    assert any("IL_STUB_AsyncResume" in name for name in names)
    assert not any(re.match(r"RuntimeAsync\+.*:MoveNext", name) for name in names)


@pytest.mark.slow
def test_a_web_service_under_load_replays_exactly(jitrr, csharp, other_runtime, collection):
    runtime = other_runtime("11", web=True)
    program = csharp(WORKLOADS / "web" / "Service.cs", runtime=runtime, web=True, flags=RUNTIME_ASYNC)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with started(jitrr, "collect", "-o", collection, "--", *program.command) as service:
        _, address = service.stdout.readline().split()

        def order(number):
            with opener.open(f"{address}/orders/{number}", timeout=60) as response:
                return json.load(response)["id"]

        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(order, range(3000))) == list(range(3000))
        errors = service.communicate()[1]
        assert service.returncode == 0, errors
    assert assert_exact(jitrr, collection, runtime) > 500


@pytest.mark.parametrize("name", ["control_flow", "generics", "pinvoke", "simd"])
@pytest.mark.usefixtures("hidden_stack_guard")
def test_diffable_listings_equal_the_live_ones(jitrr, workload, collection, version, name, tmp_path):
    live, command = tmp_path / "live.txt", fixed_addresses(workload(name, runtime=version), tmp_path)
    env = {**NO_TIERING, "DOTNET_JitDisasm": "*", "DOTNET_JitDisasmDiffable": 1, "DOTNET_JitStdOutFile": live}
    run(*command, env=env)
    jitrr("collect", "-o", collection, "--", *command, env=NO_TIERING)
    replayed = set(listings(jitrr("disasm", "--diffable", "--jit", version.jit, collection).stdout))
    assert len(replayed) > 10
    assert replayed == set(listings(live.read_text()))


@pytest.mark.parametrize(
    ("release", "source", "method"),
    [
        ("8.0.0", "miscompiles/len_minus.cs", "Frames:TrailerOverlaps"),
        ("9.0.4", "versions/CountsDown.cs", "CountsDown:Sum"),
    ],
)
def test_a_later_release_mends_one_method(jitrr, csharp, other_runtime, collection, release, source, method):
    first = other_runtime(release)
    last = other_runtime(first.major)
    jitrr("collect", "-o", collection, "--", *csharp(WORKLOADS / source, runtime=last).command, env=NO_TIERING)
    result = jitrr.json("asmdiffs", "--base", first.jit, "--diff", last.jit, "--listings", "all", collection, status=2)
    assert [each["name"].split("(")[0] for each in result["methods"]] == [method]
    assert result["listings"][0]["base"] != result["listings"][0]["diff"]
    assert result["base_missing"] == result["diff_missing"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("release", ["8.0.0", "9.0.4"])
def test_an_early_release_misses_little(jitrr, recording, other_runtime, release):
    first = other_runtime(release)
    compiler = recording("csc", all_methods=True, runtime=other_runtime(first.major))
    replay = jitrr.json("replay", "--jit", first.jit, compiler, status=None)
    assert replay["contexts"] > 10_000
    assert replay["missing"] <= 0.001 * replay["contexts"]
    assert replay["failed"] == 0
