"""Listing, naming, choosing and fetching JITs."""

import re
import shutil

import pytest

from support import container, five
from support.dotnet import FRAMEWORK, renumbered
from support.downloads import RUNTIME_PACK
from support.programs import run

GUID = "7a8cbc56-9e19-4321-80b9-a0d2c578c945"


def install(folder, jit):
    folder.mkdir(parents=True)
    return shutil.copy(jit, folder / "libclrjit.so")


def in_root(root, version):
    return root / "shared" / FRAMEWORK / version


def rows(jitrr, *arguments, **options):
    return [line.split(maxsplit=3) for line in jitrr("jits", *arguments, **options).stdout.splitlines()[1:]]


def test_jits_are_found_on_path_in_dotnet_root_and_in_the_nuget_cache(jitrr, runtime, tmp_path):
    on_path = install(in_root(tmp_path / "on path", "10.0.100"), runtime.jit)
    (tmp_path / "on path" / "dotnet").touch()
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "dotnet").symlink_to(tmp_path / "on path" / "dotnet")
    preview = install(in_root(tmp_path / "root", "10.0.100-rc.1"), runtime.jit)
    pack = install(tmp_path / "cache" / RUNTIME_PACK.lower() / "10.0.99/runtimes/linux-x64/native", runtime.jit)
    env = {"PATH": tmp_path / "bin", "DOTNET_ROOT": tmp_path / "root", "NUGET_PACKAGES": tmp_path / "cache"}
    assert [row for row in rows(jitrr, env=env) if str(tmp_path) in row[-1]] == [
        ["10.0.100", GUID, "yes", str(on_path)],
        ["10.0.100-rc.1", GUID, "yes", str(preview)],
        ["10.0.99", GUID, "yes", str(pack)],
    ]
    assert rows(jitrr, "10.0.100-rc.1", env=env)[0][-1] == str(preview)


def test_a_jit_that_crashes_as_it_starts_is_listed_as_such_and_refused(jitrr, faulty_jit, runtime, tmp_path):
    broken = install(in_root(tmp_path, "10.0.999"), faulty_jit(real=tmp_path / "absent"))
    listed = jitrr("jits", env={"DOTNET_ROOT": tmp_path}, cwd=tmp_path).stdout
    assert re.search(rf"10\.0\.999 +\(does not load\) +no +{re.escape(str(broken))}", listed)
    assert str(runtime.jit) in listed
    assert "as it starts" in jitrr("replay", "--jit", broken, five.write(tmp_path), cwd=tmp_path, status=254).stderr


def test_a_jit_is_named_by_library_folder_link_or_version(jitrr, runtime, tmp_path):
    (tmp_path / "link.so").symlink_to(runtime.jit)
    path = five.write(tmp_path)
    for name in (runtime.jit, runtime.folder, "link.so", runtime.version):
        assert jitrr.json("replay", "--jit", name, path, cwd=tmp_path)["jit"] == f"{runtime.version} ({runtime.jit})"


@pytest.mark.parametrize("suffix", ["", "-rc.2.25502.107"])
def test_only_its_own_folder_makes_a_jit_a_pre_release(jitrr, runtime, tmp_path, suffix):
    jit = install(in_root(tmp_path / f"{runtime.version}-rc.2", runtime.version + suffix), runtime.jit)
    assert jitrr.json("replay", "--jit", jit, five.write(tmp_path))["jit"] == f"{runtime.version}{suffix} ({jit})"


@pytest.mark.parametrize(
    ("numbered", "folder", "name"),
    [
        ("10.0.25.50307", "copy", "10.0.25.50307"),
        ("10.0.25.50307", "10.0.0", "10.0.25.50307"),
        ("10.0.25.50307", "10.0.0-rc.2.25502.107", "10.0.0-rc.2.25502.107"),
        ("10.0.24.60101", "copy", "10.0.24.60101"),
        ("99.0.25.52411", "copy", "99.0.25.52411"),
        ("9.0.24.47305", "copy", "9.0.24.47305"),
        ("9.0.24.52809", "copy", "9.0.0"),
        ("10.0.26.6001", "copy", "10.0.0"),
        ("99.0.125.6001", "copy", "99.0.1"),
    ],
)
def test_what_may_be_a_pre_release_is_not_called_the_release(jitrr, stock_jit, tmp_path, numbered, folder, name):
    assert rows(jitrr, renumbered(stock_jit, numbered, tmp_path / folder))[0][0] == name


@pytest.mark.parametrize("version", ["8.0.0", "10.0.0", "11.0.0"])
def test_a_copy_of_a_first_release_keeps_its_name(jitrr, other_runtime, tmp_path, version):
    assert rows(jitrr, shutil.copy(other_runtime(version).jit, tmp_path))[0][0] == version


def test_a_developers_own_build_is_recognised(jitrr, stock_jit, tmp_path):
    local = renumbered(stock_jit, "42.42.42.424", tmp_path / "own")
    assert jitrr.json("replay", "--verify", "--jit", local, five.write(tmp_path))["jit"] == f"a local build ({local})"


def test_what_is_not_a_jit_is_refused(jitrr, stock_jit, tmp_path):
    path = five.write(tmp_path)
    (tmp_path / "cut.so").write_bytes(stock_jit.read_bytes()[:100_000])
    for name, cause in (
        (tmp_path / "absent.so", "No such file"),
        (tmp_path, "libclrjit.so: No such file"),
        (path, "not a readable library"),
        (tmp_path / "cut.so", "not a readable library"),
        (stock_jit.with_name("libSystem.Native.so"), "does not export jitStartup"),
    ):
        assert cause in jitrr("replay", "--jit", name, path, status=254).stderr


def test_a_jit_with_another_guid_is_refused_naming_both(jitrr, faulty_jit, tmp_path):
    message = jitrr("replay", "--jit", faulty_jit(guid=1), five.write(tmp_path), status=254).stderr
    guids = set(re.findall(r"[0-9a-f]{8}-[0-9a-f-]{27}", message))
    assert len(guids) == 2
    assert GUID in guids


def test_the_jit_of_net_9_is_refused_naming_both_versions(jitrr, other_runtime, tmp_path):
    old = other_runtime("9")
    message = jitrr("replay", "--jit", old.jit, five.write(tmp_path), status=254).stderr
    assert f"of .NET 10 (JIT-EE GUID {GUID})" in message
    assert f"of .NET {old.version} (JIT-EE GUID " in message


def recorded_by(contexts, build_id):
    for context in contexts:
        notes = context.notes
        notes.set_text(container.NOTE_JIT_BUILD_ID, build_id)
        context.notes = notes
    return contexts


def test_the_default_is_the_recording_build_and_else_the_newest(jitrr, runtime, other_runtime, tmp_path):
    older = other_runtime("10.0.0")
    env = {"DOTNET_ROOT": older.root}
    build_id = jitrr.json("replay", "--jit", older.jit, five.write(tmp_path))["run"]["jit"]
    assert build_id in run("readelf", "-n", older.jit).stdout.split()
    mixed = container.write(tmp_path / "mixed.mch", recorded_by(five.contexts(), build_id) + five.contexts() * 3)
    for selection in ((), ("--shard", "2/2")):
        chosen = jitrr.json("replay", *selection, mixed, env=env)["jit"]
        assert re.fullmatch(r"10\.0\.0 \(.*\), the build that made the recording", chosen)
    assert jitrr.json("replay", "-c", 6, mixed, env=env)["jit"].startswith(f"{runtime.version} (")

    install(in_root(tmp_path, "10.0.999"), runtime.jit)
    install(in_root(tmp_path, "11.0.0"), other_runtime("9").jit)
    gone = container.write(tmp_path / "gone.mch", recorded_by(five.contexts(), "0123"))
    chosen = jitrr.json("replay", gone, env={"DOTNET_ROOT": tmp_path})["jit"]
    assert "/10.0.999/libclrjit.so), the newest with the recording's GUID" in chosen


@pytest.fixture
def local_feed(tmp_path):
    """The environment, and the folder to run in, of a user whose only feed is the empty folder `feed`."""
    (tmp_path / "feed").mkdir()
    (tmp_path / "temporary").mkdir()
    sources = '<packageSources><clear/><add key="local" value="feed"/></packageSources>'
    (tmp_path / "nuget.config").write_text(f"<configuration>{sources}</configuration>")
    return {"cwd": tmp_path, "env": {"NUGET_PACKAGES": tmp_path / "the cache", "TMPDIR": tmp_path / "temporary"}}


def publish_pack(folder, jit):
    install(folder / "pack" / "runtimes/linux-x64/native", jit)
    metadata = f"<id>{RUNTIME_PACK}</id><version>10.0.777</version><authors>a</authors><description>d</description>"
    (folder / "pack" / f"{RUNTIME_PACK}.nuspec").write_text(f"<package><metadata>{metadata}</metadata></package>")
    archive = shutil.make_archive(folder / "archive", "zip", folder / "pack")
    shutil.move(archive, folder / "feed" / f"{RUNTIME_PACK}.10.0.777.nupkg")


@pytest.mark.slow
def test_the_folders_that_nuget_config_names_are_used(jitrr, stock_jit, local_feed, tmp_path):
    publish_pack(tmp_path, stock_jit)
    config = tmp_path / "nuget.config"
    plain = config.read_text()
    settings = [
        '<config><add key="globalPackagesFolder" value="chosen"/></config>',
        '<fallbackPackageFolders><add key="old" value="chosen"/></fallbackPackageFolders>',
    ]
    for number, setting in enumerate(settings):
        config.write_text(plain.replace("</configuration>", f"{setting}</configuration>"))
        home = tmp_path / f"home{number}"
        home.mkdir()
        env = {"HOME": home, "NUGET_PACKAGES": None, "XDG_CACHE_HOME": None}
        assert rows(jitrr, "10.0.777", env=env, cwd=tmp_path)[0][-1].startswith(f"{tmp_path}/chosen/")
        assert not list(home.glob(".nuget/packages/*"))
        assert jitrr("jits", "10.0.777", env=env).stderr == ""


def test_a_version_that_is_not_installed_is_fetched_once(jitrr, stock_jit, local_feed, tmp_path):
    publish_pack(tmp_path, stock_jit)
    command = ("replay", "--verify", "--jit", "10.0.777", five.write(tmp_path))
    first = jitrr(*command, **local_feed)
    assert "10.0.777 is not installed: fetching" in first.stderr
    assert "/the cache/" in first.stdout
    assert not list((tmp_path / "temporary").glob("jitrr-*"))
    assert jitrr(*command, **local_feed).stderr == ""


def test_a_version_that_cannot_be_fetched_says_what_to_install(jitrr, local_feed, tmp_path):
    message = jitrr("replay", "--jit", "10.0.777", five.write(tmp_path), status=254, **local_feed).stderr
    assert "NU1101" in message
    assert "Install the .NET runtime 10.0.777" in message
