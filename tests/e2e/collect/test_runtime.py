"""--runtime, which runs an app on a .NET that is not installed."""

import re
import shutil

import pytest

from support import container, nuget
from support.collecting import NOT_RECORDED, assert_verifies, fetched_runtimes, namespace, shell_words
from support.dotnet import FRAMEWORK, sdk_folder, stock_runtime
from support.paths import WORKLOADS
from support.programs import run

SAY_VERSION = "class App { static void Main() => System.Console.WriteLine(System.Environment.Version); }"
START = """
var child = System.Diagnostics.Process.Start(args[0], args[1..]);
child.WaitForExit();
return child.ExitCode;
"""
SERVE_ONCE = """
using Microsoft.AspNetCore.Builder;
var builder = WebApplication.CreateEmptyBuilder(new());
Microsoft.AspNetCore.Hosting.WebHostBuilderKestrelExtensions.UseKestrelCore(builder.WebHost);
var app = builder.Build();
app.Urls.Add("http://127.0.0.1:0");
await app.StartAsync();
System.Console.WriteLine(typeof(WebApplication).Assembly.Location);
await app.StopAsync();
"""


@pytest.fixture(scope="module")
def old_app(csharp, other_runtime):
    return csharp(SAY_VERSION, runtime=other_runtime("8"))


def with_launcher(app, folder):
    """The native program that the SDK puts beside an app."""
    template = next((stock_runtime().root / "packs").glob(f"{FRAMEWORK}.Host.*/*/runtimes/*/native/apphost"), None)
    if template is None:
        pytest.skip("this SDK has no apphost")
    placeholder = b"c3ab8ff13720e8ad9047dd39466b3c8974e592c2fa383d4a3960714caef0c4f2"
    program = app.copy_to(folder).path.with_suffix("")
    program.write_bytes(template.read_bytes().replace(placeholder, app.path.name.encode().ljust(64, b"\0")))
    program.chmod(0o755)
    return program


@pytest.mark.parametrize("version", ["8.0.0", "9.0.23", "10.0.0", "11.0.0"])
def test_an_app_runs_on_the_chosen_runtime_however_it_is_started(jitrr, old_app, tmp_path, version):
    env = fetched_runtimes(version)
    script = f"dotnet {old_app.path}; {shell_words(old_app.command)}; {with_launcher(old_app, tmp_path / 'app')}"
    result = jitrr.with_json("collect", "--runtime", version, "--", "sh", "-c", script, cwd=tmp_path, env=env)
    assert result.stdout.split() == [version] * 3
    assert [process["jit"] for process in result.json["by_process"]] == [version] * 3
    replayed = jitrr.json("replay", "--verify", tmp_path / "jitrr.mch", env=env)
    assert replayed["verified"] == replayed["contexts"] > 0


@pytest.mark.slow
def test_a_web_app_gets_that_versions_asp_net(jitrr, csharp, other_runtime, tmp_path):
    app = csharp(SERVE_ONCE, runtime=other_runtime("8"), web=True)
    result = jitrr("collect", "--runtime", "9.0.23", "--", *app.command, cwd=tmp_path, env=fetched_runtimes("9.0.23"))
    assert "/Microsoft.AspNetCore.App/9.0.23/" in result.stdout


@pytest.mark.slow
def test_the_sdk_keeps_its_own_runtime_and_both_versions_are_recorded(jitrr, old_app, dotnet, tmp_path):
    env = fetched_runtimes("9.0.23")
    (tmp_path / "run.proj").write_text(
        f'<Project><Target Name="Run"><Exec Command="{shell_words(old_app.command)}" /></Target></Project>'
    )
    command = (dotnet, "msbuild", "-nologo", "-nodeReuse:false", "-tl:off", "run.proj")
    result = jitrr.with_json("collect", "--runtime", "9.0.23", "--", *command, cwd=tmp_path, env=env)
    assert result.stdout.split() == ["9.0.23"]
    assert {(process["sdk"], process["jit"]) for process in result.json["by_process"]} == {
        (True, stock_runtime().version),
        (False, "9.0.23"),
    }
    replayed = jitrr.json("replay", "--verify", tmp_path / "jitrr.mch", env=env)
    assert replayed["verified"] == len(container.read(tmp_path / "jitrr.mch"))


@pytest.mark.slow
@pytest.mark.parametrize("child", ["command", "assembly", "launcher"])
def test_the_sdk_that_an_app_starts_fares_as_it_would_alone(jitrr, csharp, other_runtime, tmp_path, child):
    compiler = sdk_folder() / "Roslyn" / "bincore" / "csc"
    if child == "launcher" and not compiler.exists():
        pytest.skip("this SDK's compiler has no launcher")
    words = {
        "command": ("dotnet", "--version"),
        "assembly": ("dotnet", "exec", f"{compiler}.dll", "-version"),
        "launcher": (compiler, "-version"),
    }[child]
    command = (*csharp(START, runtime=other_runtime("8")).command_on(stock_runtime()), *words)
    env = {**fetched_runtimes("9.0.23"), "DOTNET_HOST_PATH": None, "DOTNET_ROOT": stock_runtime().root}
    result = jitrr.with_json("collect", "--runtime", "9.0.23", "--", *command, cwd=tmp_path, env=env)
    assert result.stdout == run(*command, cwd=tmp_path, env={**env, "DOTNET_ROLL_FORWARD": "Major"}).stdout != ""
    assert [process["jit"] for process in result.json["by_process"] if not process["sdk"]] == ["9.0.23"]
    assert {process["jit"] for process in result.json["by_process"] if process["sdk"]} == {stock_runtime().version}


@pytest.mark.slow
def test_dotnet_test_with_coverage_passes_on_the_chosen_runtime(jitrr, dotnet, xunit_project):
    env = fetched_runtimes("9.0.23")
    for project in xunit_project.parent.glob("*/*.csproj"):
        project.write_text(project.read_text().replace("net10.0", "net8.0"))
    nuget.fetch_or_skip("the references of .NET 8", dotnet, "restore", xunit_project, "-p:UseAppHost=false")
    run(dotnet, "build", "--no-restore", "-p:UseAppHost=false", cwd=xunit_project)
    command = (dotnet, "test", "--no-build", "--collect:Code Coverage")
    result = jitrr.with_json("collect", "--runtime", "9.0.23", "--", *command, cwd=xunit_project, env=env)
    assert re.search(r"Passed: +4", result.stdout)
    processes = result.json["by_process"]
    assert {process["jit"] for process in processes if process["name"] == "testhost"} == {"9.0.23"}
    assert {process["jit"] for process in processes if process["sdk"]} == {stock_runtime().version}


def test_an_unwritable_home_is_named_as_the_cause(jitrr, tmp_path):
    (tmp_path / "home").mkdir(0o555)
    env = {"HOME": tmp_path / "home", "XDG_CACHE_HOME": None}
    # In a namespace with no ids, not even root may write there.
    words = (*namespace()[:1], "--user", jitrr, "collect", "--runtime", "10.0.0", "true")
    assert "Permission denied" in run(*words, cwd=tmp_path, env=env, status=NOT_RECORDED).stderr


def test_a_program_whose_folder_is_gone_still_gets_the_shim(jitrr, tmp_path):
    (tmp_path / "gone").mkdir()
    shutil.copy(shutil.which("cat"), tmp_path / "gone")
    script = "exec 5<gone/cat; rm -r gone; /proc/self/fd/5 /proc/self/maps 2>&1"
    output = jitrr("collect", "--", "sh", "-c", script, cwd=tmp_path, status=NOT_RECORDED).stdout
    assert "ld.so:" not in output
    assert "/libjitrr-shim.so\n" in output


@pytest.mark.slow
def test_without_a_feed_a_major_is_the_newest_here_and_an_absent_version_says_what_to_install(
    jitrr, old_app, runtime, tmp_path
):
    (tmp_path / "nuget.config").write_text("<configuration><packageSources><clear/></packageSources></configuration>")
    options = {"cwd": tmp_path, "env": {"NUGET_PACKAGES": tmp_path / "packs", "XDG_CACHE_HOME": tmp_path / "a [cache]"}}
    assert jitrr("collect", "--runtime", "10", "--", *old_app.command, **options).stdout.strip() == runtime.version
    assert_verifies(jitrr, tmp_path / "jitrr.mch")
    shutil.rmtree(tmp_path / "a [cache]")
    result = jitrr("collect", "--runtime", "9.0.777", "--", "echo", "ran", status=NOT_RECORDED, **options)
    assert "Install the .NET runtime 9.0.777" in result.stderr
    assert result.stdout == ""


def test_ending_up_on_another_runtime_is_an_error_that_says_why(jitrr, csharp, runtime, tmp_path):
    options = {"cwd": tmp_path, "env": fetched_runtimes("10.0.0", "9.0.23")}
    app = csharp(SAY_VERSION)
    command = ("env", f"DOTNET_ROOT={runtime.root}", with_launcher(app, tmp_path / "app"))
    for verb, status in (("collect", NOT_RECORDED), ("bisect", 255)):
        message = jitrr(verb, "--runtime", "10.0.0", "--", *command, status=status, **options).stderr
        assert re.search(f"app did not run on .NET 10.0.0, but on the runtime of {runtime.jit}.*DOTNET_ROOT", message)
    result = jitrr("collect", "--runtime", "9.0.23", "--", *app.command, status=None, **options)
    assert result.returncode != 0
    assert "built for a newer .NET" in result.stderr
    assert "container" not in result.stderr


def test_a_jit_of_another_major_version_is_refused(jitrr, stock_jit, tmp_path):
    options = {"cwd": tmp_path, "env": fetched_runtimes("9.0.23")}
    for verb, flag, status in (("collect", "--jit", NOT_RECORDED), ("bisect", "--good-jit", 255)):
        result = jitrr(verb, "--runtime", "9.0.23", flag, stock_jit, "--", "echo", "ran", status=status, **options)
        assert "jitrr diff" in result.stderr
        assert result.stdout == ""


@pytest.mark.parametrize(
    ("version", "cache", "cause"), [("7.0.20", "cache", "jitrr knows .NET 8"), ("9.0.23", "file", "Set XDG_CACHE_HOME")]
)
def test_a_runtime_that_cannot_serve_is_refused_before_anything_is_fetched(jitrr, tmp_path, version, cache, cause):
    (tmp_path / "file").touch()
    options = {"cwd": tmp_path, "env": {"XDG_CACHE_HOME": tmp_path / cache}, "status": NOT_RECORDED}
    (line,) = jitrr("collect", "--runtime", version, "true", **options).stderr.splitlines()
    assert cause in line


@pytest.mark.parametrize("version", ["net9.0", "9.0", "../9.0.4", ""])
def test_what_is_no_version_is_a_wrong_command_line(jitrr, version):
    assert "such as 9.0.23" in jitrr("collect", "--runtime", version, "true", status=64).stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("version", "program", "culprit", "switch", "foreign"),
    [
        ("8.0.0", "len_minus", "Frames:TrailerOverlaps", "JitDisablePgo=1", "JitNoInline"),
        ("11.0.0", "switch_unroll", "Orders:SoldOut", "JitDisablePGO=1", "JitDisablePgo"),
    ],
)
def test_bisects_with_that_versions_switches(
    jitrr, csharp, other_runtime, tmp_path, version, program, culprit, switch, foreign
):
    app = csharp(WORKLOADS / "miscompiles" / f"{program}.cs", runtime=other_runtime("8"))
    env = {**fetched_runtimes(version), "DOTNET_TieredCompilation": int(program != "len_minus")}
    flags = ("--no-other-releases", "-o", tmp_path)
    result = jitrr.with_json("bisect", "--runtime", version, *flags, "--", *app.command, env=env)
    # Left unoptimised, the inlinee gathers no profile.
    inlinees = ["Stock:At"] if program == "switch_unroll" else []
    assert [name.split("(")[0] for name in result.json["culprits"]] == [culprit, *inlinees]
    assert ("only for the profile" in (tmp_path / "report.md").read_text()) == bool(inlinees)
    assert f"with DOTNET_{switch}" in result.stderr
    assert foreign not in result.stderr
    assert f"JIT: {version}" in (tmp_path / "report.md").read_text()
    assert re.match(f"; Assembly listing for method {culprit}.*(Tier1|FullOpts)", (tmp_path / "bad.asm").read_text())
