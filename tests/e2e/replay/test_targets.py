"""Contexts for other machines get a cross JIT by themselves, and the wrong one is refused by name."""

import pytest

from support import container, nuget
from support.programs import run

CROSSGEN = "Microsoft.NETCore.App.Crossgen2.linux-x64"
TARGETS = {"linux-arm64": "universal_arm64", "osx-arm64": "universal_arm64", "win-x64": "win_x64"}
pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def tools(runtime, monkeypatch):
    """The folder of the cross JITs, which jitrr finds in the NuGet cache."""
    monkeypatch.setenv("NUGET_PACKAGES", str(nuget.PACKAGES))
    return nuget.package(CROSSGEN, runtime.version) / "tools"


@pytest.fixture(scope="module")
def compiled(runtime, workload, tmp_path_factory):
    """For each target, a file with one assembly's methods. crossgen2 takes this machine's framework for any."""
    crossgen = nuget.package(CROSSGEN, runtime.version) / "tools" / "crossgen2"
    crossgen.chmod(0o755)
    folder = tmp_path_factory.mktemp("targets")

    def compile_for(jitrr, target):
        path = folder / f"{target}.mch"
        if not path.exists():
            system, architecture = target.replace("win", "windows").split("-")
            options = ("-O", "-o", folder / "out.dll", "--targetos", system, "--targetarch", architecture)
            command = (crossgen, workload("control_flow").path, "-r", runtime.folder / "*.dll", *options)
            run(jitrr, "collect", "--aot", "-o", path, "--", *command)
        return path

    return compile_for


def test_each_target_gets_its_jit_and_its_operating_system(jitrr, compiled):
    paths = [compiled(jitrr, target) for target in TARGETS]
    result = jitrr.json("replay", "--verify", *paths)
    assert result["verified"] == result["contexts"] > 3 * 5
    libraries = [part.split("libclrjit_")[1].split("_x64.so")[0] for part in result["jit"].split("; ")]
    assert libraries == ["universal_arm64", "win_x64"]
    assert "for generic ARM64 on Apple" in jitrr("disasm", "-c", 1, paths[1]).stdout


def test_a_version_or_a_folder_gives_the_cross_jit(jitrr, superpmi, compiled, tools):
    nuget.package(CROSSGEN, "10.0.0")
    path = compiled(jitrr, "linux-arm64")
    result = jitrr.with_json("asmdiffs", "--base", "10.0.0", "--diff", tools, path)
    assert result.json["compared"] == len(container.read(path))
    assert "/10.0.0/tools/libclrjit_universal_arm64_x64.so" in str(result.json["base"])
    assert "FailedCompile 0" in superpmi("-target", "arm64", tools / "libclrjit_universal_arm64_x64.so", path).stdout


def test_a_jit_for_another_target_is_refused_by_name(jitrr, superpmi, compiled, stock_jit, tools, recording):
    for target, library in TARGETS.items():
        message = jitrr("replay", "--jit", stock_jit, compiled(jitrr, target), status=254).stderr
        assert f"needs a JIT for {target}, such as libclrjit_{library}_x64.so" in message
        assert "makes code for unix-x64" in message
    path = compiled(jitrr, "linux-arm64")
    assert "it is for linux-arm64, not for x64" in superpmi("-target", "x64", path, status=254).stderr
    result = jitrr.json("replay", "--jit", tools / "libclrjit_win_x64_x64.so", path, compiled(jitrr, "win-x64"))
    assert result["left_out_versions"] == {".NET 10 for linux-arm64": len(container.read(path))}
    arm = tools / "libclrjit_universal_arm64_x64.so"
    assert "makes code for universal-arm64" in jitrr("replay", "--jit", arm, recording("tiers"), status=254).stderr


def test_a_file_without_notes_gives_its_own_operating_system(superpmi, jitrr, compiled, tools, tmp_path):
    contexts = [context.without_notes() for context in container.read(compiled(jitrr, "osx-arm64"))]
    path = container.write(tmp_path / "plain.mch", contexts)
    listing = superpmi("-target", "arm64", "-jit", tools, "-jitoption", "JitDisasm=*", "-c", 1, path).stdout
    assert "for generic ARM64 on Apple" in listing
