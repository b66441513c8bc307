"""Recordings that the shims for musl and arm64 make replay here. arm64 is emulated."""

import json

import pytest

from support import container, cross, stacks, tool
from support.cache import locked
from support.collecting import env_variables
from support.cross import ARM64, MUSL
from support.dotnet import Assembly, stock_runtime
from support.nuget import PACKAGES, package
from support.paths import BUILD, SCRIPTS_LOCK, SHIM
from support.paths import WORKLOADS as SOURCES
from support.programs import run

pytestmark = pytest.mark.slow
# The first has every tier. In the second the runtime throws through the shim.
WORKLOADS = ("tiers", "missing_assembly")


def record(jitrr, workload, rid, build, folder, start):
    """Records as in a container, by `jitrr env`. start(program, env) runs the program."""
    recording = folder / "recording"
    recording.mkdir()
    variables = env_variables(jitrr, "-o", recording, "--shim", build / SHIM.relative_to(BUILD))
    env = {"DOTNET_ROOT": cross.foreign_runtime(rid).root, **variables}
    for name in WORKLOADS:
        result = start(cross.executable(workload(name), rid, folder / name), env)
        assert (result.stdout, result.stderr) == (run(*workload(name).command).stdout, "")
    contexts = [context for file in recording.glob("*.mc") for context in container.read(file)]
    assert {"Tier0", "Instrumented Tier0", "Tier1-OSR", "Tier1"} <= {context.tier for context in contexts}
    assert any(context.notes.ending for context in contexts)
    return recording, len(contexts)


def test_a_musl_recording_verifies_on_glibc(jitrr, workload, tmp_path):
    def start(program, env):
        return run(program, env={**env, "LD_LIBRARY_PATH": cross.musl_libraries()})

    recording, count = record(jitrr, workload, MUSL, cross.cross_build(MUSL), tmp_path, start)
    assert jitrr.json("replay", "--verify", recording)["verified"] == count


@pytest.fixture(scope="module")
def arm64_build():
    return cross.cross_build(ARM64)


@pytest.fixture(scope="module")
def arm64_recording(jitrr, workload, arm64_build, tmp_path_factory):
    def start(program, env):
        return run(*cross.emulated(program, env=env))

    return record(jitrr, workload, ARM64, arm64_build, tmp_path_factory.mktemp("arm64"), start)


def test_an_arm64_recording_verifies_on_x64_with_no_jit_named(jitrr, arm64_recording):
    recording, count = arm64_recording
    package("Microsoft.NETCore.App.Crossgen2.linux-x64", stock_runtime().version)
    assert jitrr.json("replay", "--verify", recording, env={"NUGET_PACKAGES": PACKAGES})["verified"] == count


@pytest.mark.parametrize("rid", [MUSL, ARM64])
def test_stacks_are_walked(jitrr, csharp, tmp_path, rid):
    shim = cross.cross_build(rid) / SHIM.relative_to(BUILD)
    recording = tmp_path / "recording"
    recording.mkdir()
    variables = env_variables(jitrr, "--sample=manual", "-o", recording, "--shim", shim)
    env = {"DOTNET_ROOT": cross.foreign_runtime(rid).root, **variables, **stacks.OPTIMIZED}
    program = cross.executable(csharp(*stacks.STACKS), rid, tmp_path / "program")
    if rid == MUSL:
        run(program, 250, env={**env, "LD_LIBRARY_PATH": cross.musl_libraries()})
    else:
        run(*cross.emulated(program, 250, env=env))
    # musl has no unwind tables, so a walk cannot pass through it.
    stacks.check_stacks(jitrr.json("hot", recording), 250, ("CalledBack", "Clock") if rid == MUSL else ())


def test_calls_are_followed_on_arm64(jitrr, csharp, arm64_build, tmp_path):
    # An emulated jitrr could not start the runtime, so this does what `compile --follow-calls` would.
    called = csharp(SOURCES / "compile" / "Called.cs", library=True)
    library = csharp(SOURCES / "compile" / "Callers.cs", library=True, references=[called]).path
    driver = cross.executable(Assembly(arm64_build / "lib/jitrr/jitrr-driver.dll"), ARM64, tmp_path / "driver")
    recording = tmp_path / "recording"
    recording.mkdir()
    env = {
        **env_variables(jitrr, "-o", recording, "--assembly", "Callers", "--shim", driver.with_name(SHIM.name)),
        "DOTNET_ROOT": cross.foreign_runtime(ARM64).root,
        "DOTNET_ROLL_FORWARD": "LatestMajor",
        "DOTNET_TieredCompilation": 0,
        "JITRR_PRISTINE": 1,
        "JITRR_FOLLOW_BUT": "",
    }
    run("sh", "-c", 'exec "$@" 3>lines', "sh", *cross.emulated(driver, 0, library, env=env), cwd=tmp_path)
    assert not (tmp_path / "ran").exists()
    names = [context.name.split("(")[0] for file in recording.glob("*.mc") for context in container.read(file)]
    assert {"Called.Steps:Guarded", "System.IO.Path:GetDirectoryName"} <= set(names)
    package("Microsoft.NETCore.App.Crossgen2.linux-x64", stock_runtime().version)
    assert jitrr.json("replay", "--verify", recording, env={"NUGET_PACKAGES": PACKAGES})["verified"] == len(names)


def test_arm64_looks_for_its_own_install_and_not_for_x64s(arm64_build, tmp_path):
    root = cross.foreign_runtime(ARM64).root

    def finds_it(variable):
        env = {variable: root, "NUGET_PACKAGES": tmp_path, "XDG_CACHE_HOME": tmp_path}
        return str(root) in run(*cross.emulated(arm64_build / "bin" / "jitrr", "jits", env=env), status=None).stdout

    assert (finds_it("DOTNET_ROOT_ARM64"), finds_it("DOTNET_ROOT_X64")) == (True, False)


def test_the_arm64_tarball_merges_and_verifies_it(arm64_build, arm64_recording, tmp_path):
    recording, count = arm64_recording
    # Each cross-build writes it again.
    with locked(SCRIPTS_LOCK):
        (tarball,) = arm64_build.glob("jitrr-*-linux-aarch64.tar.gz")
        run("tar", "-xf", tarball, "--strip-components=1", "-C", tmp_path)
    merged, jit = tmp_path / "merged.mch", cross.foreign_runtime(ARM64).jit

    def arm64(program, *arguments):
        env = {"DOTNET_ROOT": cross.foreign_runtime(ARM64).root}
        return run(*cross.emulated(tmp_path / "bin" / program, *arguments, env=env))

    arm64("mcs", "merge", merged, recording)
    arm64("jitrr", "replay", "--verify", "--json", tmp_path / "result.json", merged)
    assert json.loads((tmp_path / "result.json").read_text())["verified"] == count
    assert f"Jitted {count} " in arm64("superpmi", jit, merged).output


def test_the_arm64_dotnet_tool_verifies_it_with_the_libraries_that_it_carries(arm64_recording, tmp_path):
    recording, count = arm64_recording
    packages = tool.make_packages(ARM64, tmp_path / "packages")
    # The SDK chooses the package by its own system, whatever --arch says.
    link = tool.install(packages, {**tool.new_user(tmp_path / "home"), "DOTNET_RUNTIME_ID": ARM64}) / "jitrr"
    tree = link.resolve().parents[1]

    def arm64(*command, env):
        return run(*cross.emulated(*command, env=env))

    assert tool.libraries_from_outside(tree, arm64) == set()
    assert "Petri Lehtinen" in (tree / "LICENSES.txt").read_text()
    result = tmp_path / "result.json"
    arm64(
        link, "replay", "--verify", "--json", result, recording, env={"DOTNET_ROOT": cross.foreign_runtime(ARM64).root}
    )
    assert json.loads(result.read_text())["verified"] == count
