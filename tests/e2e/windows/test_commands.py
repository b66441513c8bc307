"""What the commands that start other programs must do on Windows alone."""

import json
import os
import re
import shutil
import signal

import pytest

from support import nuget, tool
from support.collecting import NOT_RECORDED, assert_verifies, method_names, recorded_contexts, started
from support.cross import WINDOWS
from support.dotnet import FRAMEWORK, WEB_FRAMEWORK, compile_csharp
from support.paths import BUILD, ROOT, WORKLOADS
from support.programs import Build, run
from support.projects import Tree, project
from support.wine import PREFIX, WAY_IN, WINE, build_for_tests, windows_path, windows_runtime, wine

pytestmark = pytest.mark.slow

ON_LINUX = Build(BUILD).jitrr
NO_TIERING = {"DOTNET_TieredCompilation": 0}
OLD = "10.0.0"
LONGEST_COMMAND_LINE = 32750  # less a few, for quotes
APP = """
    using System;
    using System.Diagnostics;
    using System.IO;
    using System.Text.Json;
    using System.Threading;
    static class App
    {
        static void Say(string[] words) => Console.WriteLine(JsonSerializer.Serialize(words));
        static int Main(string[] words)
        {
            switch (words[0])
            {
                case "say": Say(words[1..]); break;
                case "variables": Say(Array.ConvertAll(words[1..], Environment.GetEnvironmentVariable)); break;
                case "version": Console.WriteLine(Environment.Version); break;
                case "exit": return int.Parse(words[1]);
                case "hold":
                    using (File.Open(words[1], FileMode.Create, FileAccess.Write, FileShare.None))
                    {
                        Console.WriteLine("ready");
                        Thread.Sleep(Timeout.Infinite);
                    }
                    break;
                case "start":
                    var start = new ProcessStartInfo(Environment.ProcessPath, [typeof(App).Assembly.Location, .. words[2..]]);
                    start.RedirectStandardOutput = true;
                    Console.WriteLine(Process.Start(start).StandardOutput.ReadLine());
                    Thread.Sleep(int.Parse(words[1]));
                    break;
            }
            return 0;
        }
    }
"""  # noqa: E501
WORDS = ["plain", "", "a b", 'say "hi"', "C:\\my folder\\", '\\"', "*.mch", "größe 测试", "a&b|c", "^(x)!"]


@pytest.fixture(scope="module")
def app():
    host, assembly = compile_csharp(APP).command_on(windows_runtime())
    return [windows_path(host), windows_path(assembly)]


@pytest.fixture
def collect(jitrr, tmp_path):
    return lambda *arguments, **options: jitrr("collect", "-o", "out.mch", *arguments, cwd=tmp_path, **options)


def holders_of(path):
    """The processes of Linux that have this word."""
    found = run("pgrep", "--full", f"hold {re.escape(str(path))}", status=None).stdout
    return list(map(int, found.split()))


def await_end_of_holders(path):
    for process in holders_of(path):
        run("tail", f"--pid={process}", "--sleep-interval=0.05", "--follow", "/dev/null", timeout=120)


def test_the_command_gets_its_words_as_they_are(collect, app, tmp_path):
    (tmp_path / "matching.mch").touch()
    assert json.loads(collect("--", *app, "say", *WORDS).stdout) == WORDS


def test_a_script_of_cmd_is_found_without_its_ending_and_does_not_interpret_its_words(collect, app, tmp_path):
    (tmp_path / "run it").write_text("#!/bin/sh")
    (tmp_path / "run it.cmd").write_text(f'@"{app[0]}" "{app[1]}" say %*\r\n')
    words = [*WORDS[:7], "a&echo no", "x>y", "C:\\plain\\"]
    assert json.loads(collect("--", "run it", *words).stdout) == words
    assert "Say" in method_names(tmp_path / "out.mch")
    assert "cannot run run it" in collect("--", "run it", "two\nlines", status=126).stderr


def test_a_program_keeps_the_name_of_the_link_that_it_is_run_by(collect, tmp_path):
    (tmp_path / "real.cmd").write_text("@echo %~n0\r\n")
    (tmp_path / "alias.cmd").symlink_to("real.cmd")
    assert collect("--", "alias", status=NOT_RECORDED).stdout.strip() == "alias"


def test_references_need_no_room_in_the_drivers_command_line(jitrr, csharp, tmp_path):
    """A project may have any number. These fill jitrr's own line, and the driver's has other words too."""
    last = csharp("public class Last { public static int Get() => 1; }", name="Last", library=True)
    user = csharp("public class User { public int Ask() => Last.Get(); }", library=True, references=[last])
    shutil.copy(user.path, tmp_path / "user.dll")
    words = ["compile", "--json", "out.json", "user.dll", "-r", str(last.path)]
    room = LONGEST_COMMAND_LINE - len(f'"Z:{jitrr.path}" {" ".join(words)}')
    folder = "./" * ((room // 10 - len(" -r ")) // 2)
    jitrr(*words[:-2], *["-r", folder] * 10, *words[-2:], cwd=tmp_path)
    assert json.loads((tmp_path / "out.json").read_text())["skipped"] == []


def test_the_status_is_the_commands(collect, app):
    collect("--", *app, "exit", 7, status=7)
    assert "cannot run absent" in collect("--", "absent", status=127).stderr


@pytest.mark.parametrize("name", ["DOTNET_EnableDiagnostics", "DOTNET_EnableDiagnostics_Profiler"])
def test_collect_says_what_keeps_the_shim_out(collect, app, name):
    assert f"{name}=0 keeps jitrr out" in collect("--", *app, "say", env={name: 0}, status=NOT_RECORDED).stderr
    inside = collect("--", "cmd", "/c", f"set {name}=0&& {' '.join(app)} say", status=NOT_RECORDED)
    assert "DOTNET_EnableDiagnostics=0" in inside.stderr


def test_compile_needs_no_diagnostics_of_the_users(jitrr, app, tmp_path):
    jitrr("compile", "-o", tmp_path / "app.mch", app[1], env={"DOTNET_EnableDiagnostics": 0})
    assert method_names(tmp_path / "app.mch") >= {"Main", "Say"}


@pytest.mark.parametrize("name", ["CORECLR_NOTIFICATION_PROFILERS", "CORECLR_NOTIFICATION_PROFILERS_64"])
def test_the_users_own_profilers_stay(collect, app, name):
    other = "C:\\other.dll={00000000-0000-0000-0000-000000000002}"
    env = {"CORECLR_ENABLE_NOTIFICATION_PROFILERS": 1, name: other}
    [value] = json.loads(collect("--", *app, "variables", name, env=env).stdout)
    assert re.fullmatch(f"{re.escape(other)};.*jitrr-shim.dll={WAY_IN};", value)


def test_env_sets_up_cmd(jitrr, app, tmp_path):
    folder = tmp_path / "100% a&b"
    commands = jitrr("env", "--export=cmd", "-o", folder, "--method", "App:Say").stdout
    (tmp_path / "run.cmd").write_text(f"{commands}@{' '.join(app)} say\n", newline="\r\n")
    wine("cmd", "/c", "run.cmd", cwd=tmp_path)
    assert method_names(folder) == {"Say"}


def test_env_speaks_powershell_by_default(jitrr):
    lines = jitrr("env", "--export", "-o", 'C:\\$ö"', "--shim", "C:\\shim.dll").stdout.splitlines()
    assert '$env:JITRR_DIRECTORY = "C:\\`$$([char]0x00F6)`""' in lines
    assert f'$env:CORECLR_NOTIFICATION_PROFILERS = "C:\\shim.dll={WAY_IN};$env:CORECLR_NOTIFICATION_PROFILERS"' in lines


def test_ctrl_c_ends_the_command_and_the_recording_is_saved(jitrr, app, tmp_path):
    command = (WINE, jitrr, "collect", "-o", "out.mch", "--", *app, "hold", "held")
    with started(*command, env=PREFIX, cwd=tmp_path) as process:
        assert process.stdout.readline() == "ready\n"
        os.killpg(process.pid, signal.SIGINT)
        process.wait()
    assert "Main" in method_names(tmp_path / "out.mch")
    assert not list(tmp_path.glob("jitrr-*"))


def test_a_killed_collect_takes_its_command_along_and_leaves_what_was_recorded(jitrr, app, tmp_path):
    command = (WINE, jitrr, "collect", "-o", "out.mch", "--", *app, "start", -1, "hold", tmp_path / "held")
    with started(*command, env=PREFIX, cwd=tmp_path) as process:
        assert process.stdout.readline() == "ready\n"
        process.kill()
        await_end_of_holders(tmp_path / "held")
    [folder] = tmp_path.glob("jitrr-*")
    assert not (tmp_path / "out.mch").exists()
    assert "App:Main" in jitrr("disasm", "--method", "App:Main", folder).stdout
    assert_verifies(jitrr, folder)


def test_what_the_command_leaves_running_stays(jitrr, app, tmp_path):
    command = (WINE, jitrr, "collect", "-o", "out.mch", "--", *app, "start", 0, "hold", tmp_path / "held")
    with started(*command, env=PREFIX, cwd=tmp_path) as process:
        assert process.wait() == 0
        # Windows removes no file that is open.
        wine("cmd", "/c", "del held", cwd=tmp_path, status=None)
        assert (tmp_path / "held").exists()
    assert sum(context.name.startswith("App:Main") for context in recorded_contexts(tmp_path / "out.mch")) > 0


def test_nothing_outlives_a_run_of_bisect(jitrr, app, tmp_path):
    result = jitrr("bisect", "--", *app, "start", 0, "hold", tmp_path / "held", cwd=tmp_path, status=1)
    assert "The command passed" in result.stdout
    await_end_of_holders(tmp_path / "held")
    assert (tmp_path / "held").exists()


def test_bisect_takes_the_code_of_an_exception(jitrr, app, tmp_path):
    command = ("--", *app, "exit", 0xC0000005 - 2**32)
    other = jitrr("bisect", "--exit-code", 5, *command, cwd=tmp_path, status=1)
    assert "fails in another way (exception 0xC0000005)" in other.stderr
    same = jitrr("bisect", "--no-other-releases", "--exit-code", "0xC0000005", *command, cwd=tmp_path, status=1)
    assert "everything allowed: fails (exception 0xC0000005)" in same.stderr


@pytest.fixture(scope="module")
def old_runtime():
    for framework in (FRAMEWORK, WEB_FRAMEWORK):
        nuget.package(f"{framework}.Runtime.{WINDOWS}", OLD)


def test_collect_runs_an_app_on_another_runtime(collect, app, old_runtime):
    assert collect("--runtime", OLD, "--", *app, "version").stdout == f"{OLD}\n"


def test_bisect_finds_a_real_miscompile(jitrr, old_runtime, tmp_path):
    command = compile_csharp(WORKLOADS / "miscompiles" / "widened_iv.cs").command
    options = ("--runtime", OLD, "--no-other-releases", "--no-switches", "-o", "bug", "--", *command)
    found = jitrr.json("bisect", *options, env=NO_TIERING, cwd=tmp_path)
    assert len(found["culprits"]) == 1
    assert found["culprits"][0].split("(")[0] in (tmp_path / "bug" / "bad.asm").read_text()
    assert "Wine as Windows" in (tmp_path / "bug" / "report.md").read_text()
    assert_verifies(jitrr, tmp_path / "bug" / "repro.mc", "--jit", OLD)


def test_the_demos_project_has_the_same_findings_as_on_linux(jitrr, tmp_path):
    """In a folder with a space and other letters."""
    files = {name: (ROOT / "examples" / "demo" / name).read_text() for name in ("Words.cs", "Words.csproj")}
    tree = Tree.make(tmp_path, {f"src/{name}": text for name, text in files.items()}, name="größe 测试")
    tree.commit()
    tree.git("apply", "--directory", "src", ROOT / "examples" / "demo" / "change.patch")
    options = {**tree.options, "status": 2}
    options["env"] |= {"WINEPATH": windows_path(build_for_tests("git")), "GIT_OUTPUT_FOLDER": tree.temporary}

    def findings(program, path):
        compared = program("diff", "--against", "main", path, "--fail-on-new", "allocation", **options).stdout
        checked = program("check", path, **options).stdout
        for folder in ("bin", "obj"):
            shutil.rmtree(tree.root / "src" / folder)
        return [re.findall(r"Words\.cs[:(]\d+.*", text) for text in (checked, compared)]

    on_windows = findings(jitrr, "src\\Words.csproj")
    assert all(on_windows)
    assert on_windows == findings(ON_LINUX, "src/Words.csproj")


def test_the_dotnet_tool_installs_records_and_fails_a_release_build(app, tmp_path):
    packages = tool.make_packages(WINDOWS, tmp_path / "my packages")
    assert len(list(packages.glob("jitrr-*-win-x64.zip"))) == 1
    options = {"cwd": tmp_path, "env": {**nuget.SDK_ENVIRONMENT, "NUGET_PACKAGES": windows_path(tmp_path / "cache")}}
    wine("dotnet", "tool", "install", "jitrr", "--source", "my packages", "--tool-path", "my tools", **options)
    [licences] = (tmp_path / "my tools").rglob("LICENSES.txt")
    holders = ["Petri Lehtinen", "Dieter Baron", "Mark Adler", "Yann Collet", "Ville Laurikari", "Lockless Inc."]
    titles = ["GNU LESSER GENERAL PUBLIC LICENSE", "GNU GENERAL PUBLIC LICENSE"]
    text = licences.read_text(encoding="utf-8")
    assert [part for part in [*holders, *titles] if part not in text] == []
    wine("cmd", "/c", "my tools\\jitrr", "collect", "-o", "app.mch", "--", *app, "say", **options)
    assert "App:Say" in wine("cmd", "/c", "my tools\\jitrr", "mcs", "dumpMap", "app.mch", **options).stdout

    library = tmp_path / "100% a&b"
    library.mkdir()
    shutil.copy(ROOT / "examples/msbuild-check/Jitrr.targets", library)
    (library / "Lib.csproj").write_text(project(more='<Import Project="Jitrr.targets" />'))
    (library / "Lib.cs").write_text("class Lib {\n// jitrr: forbid allocation\nstatic object Make() => new object(); }")
    options["env"]["WINEPATH"] = windows_path(tmp_path / "my tools")
    built = wine("dotnet", "build", "-c", "Release", "--disable-build-servers", library.name, status=1, **options)
    assert re.search(r"Lib\.cs\(3,\d+\): error JITRR001", built.stdout)
