"""The dotnet tool, installed from the folder that scripts/package fills. test_cross_builds.py has arm64's."""

import json
import re
import zipfile

import pytest

from support import cross, five, tool
from support.paths import ROOT, WORKLOADS
from support.programs import Program, run

pytestmark = pytest.mark.slow
# With these, an OpenSSL that reads them has no digests.
OPENSSL_SETTINGS = "openssl_conf = start\n[start]\nproviders = all\n[all]\nbase = base\n[base]\nactivate = 1\n"
FRAGILE = """
return Fragile.IsOptimized() ? 1 : 0;
static class Fragile {
    [System.Runtime.CompilerServices.MethodImpl(8)] public static bool IsOptimized() => Probe.CallerIsOptimized();
}
"""


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    return tool.make_packages("linux-x64", tmp_path_factory.mktemp("packages") / "my packages")


@pytest.fixture(scope="module")
def installed(packages, tmp_path_factory):
    """The link that people run, in a home whose name LD_PRELOAD cannot hold."""
    return Program(tool.install(packages, tool.new_user(tmp_path_factory.mktemp("user") / "my home")) / "jitrr")


def test_one_script_makes_every_package(packages, jitrr):
    version = jitrr("--version").stdout.split()[1]
    names = {path.name.replace(version, "V") for path in packages.iterdir()}
    assert names == {"jitrr.V.nupkg", "jitrr.linux-x64.V.nupkg", "jitrr-V-linux-x86_64.tar.gz", "jitrr_V_amd64.deb"}


def test_it_takes_from_the_system_only_what_dotnet_does(installed):
    tree = installed.path.resolve().parents[1]
    assert tool.libraries_from_outside(tree, run) == set()


def test_it_has_the_licence_of_all_that_it_holds(installed):
    tree = installed.path.resolve().parents[1]
    text = (tree / "LICENSES.txt").read_text()
    libraries = [*tree.glob("lib/jitrr/carried/*"), "xxHash"]
    assert len(re.findall(r"^==== \S+/copyright ", text, re.MULTILINE)) == len(libraries)
    holders = ["Petri Lehtinen", "Dieter Baron", "Mark Adler", "Yann Collet", "OpenSSL Project", "Apache License"]
    assert [part for part in [*holders, (ROOT / "LICENSE").read_text()] if part not in text] == []


def test_it_records_replays_and_reaches_the_other_programs(installed, workload, stock_jit, tmp_path):
    recording = tmp_path / "tiers.mch"
    contexts = installed.json("collect", "-o", recording, "--", *workload("tiers").command)["contexts"]
    with zipfile.ZipFile(tmp_path / "tiers.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(recording, recording.name)
    assert installed.json("replay", "--verify", archive.filename)["verified"] == contexts > 20
    installed("mcs", "copy", "1-3", recording, tmp_path / "three.mch")
    assert "Jitted 3 " in installed("superpmi", stock_jit, tmp_path / "three.mch").output
    assert "absent.mch" in installed("mcs", "info", tmp_path / "absent.mch", status=255).stderr
    assert installed("help", "mcs").stdout.startswith("Usage: mcs")


def test_it_shows_source_whatever_the_systems_openssl_is_set_to(installed, csharp, tmp_path):
    library = csharp(WORKLOADS / "explain" / "Folded.cs", library=True, flags=["-debug:portable"]).path
    (tmp_path / "openssl.cnf").write_text(OPENSSL_SETTINGS)
    installed("compile", "-o", tmp_path / "library.mch", library)
    options = ["--symbols", library, "--method", "Folded:Read", tmp_path / "library.mch"]
    assert "numbers[0]" in installed("explain", *options, env={"OPENSSL_CONF": tmp_path / "openssl.cnf"}).stdout


def test_it_bisects(installed, csharp, tmp_path):
    command = csharp(FRAGILE, WORKLOADS / "bisect" / "Probe.cs").command
    flags = ("--no-switches", "--no-other-releases", "-o", tmp_path / "bug")
    installed("bisect", *flags, "--", *command, env={"DOTNET_TieredCompilation": 0})
    assert "Fragile:IsOptimized" in (tmp_path / "bug" / "jitlist.txt").read_text()


def test_it_starts_itself_under_valgrind(installed, tmp_path):
    cross.need("valgrind")
    assert "valgrind" in installed("tpdiff", "--counter", "valgrind", "-c", 1, five.write(tmp_path)).stdout


@pytest.mark.parametrize("way", ["exec", "manifest"])
def test_it_runs_without_a_global_install(packages, workload, tmp_path, way):
    options = {"env": tool.new_user(tmp_path / "home"), "cwd": tmp_path}
    start = ["dotnet", "tool", "exec", "--yes", "--source", packages, "jitrr", "--"]
    if way == "manifest":
        local = ["--local", "--create-manifest-if-needed"]
        run("dotnet", "tool", "install", *local, "jitrr", "--source", packages, **options)
        start = ["dotnet", "jitrr"]
    run(*start, "collect", "--json", "result.json", "-o", "a.mch", "--", *workload("tiers").command, **options)
    assert json.loads((tmp_path / "result.json").read_text())["contexts"] > 20
    run(*start, "diff", status=64, **options)
