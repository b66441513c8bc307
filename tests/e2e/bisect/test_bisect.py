"""jitrr bisect on .NET programs, and the two primitives under it."""

import re
import shlex
import shutil
import signal

import pytest

from support.collecting import UNKNOWN_GUID, unknown_runtime
from support.cross import WINDOWS
from support.dotnet import renumbered
from support.paths import ROOT, WORKLOADS

PROGRAMS = WORKLOADS / "bisect"
SERVICE = ROOT / "examples" / "bisect-service"
NO_TIERING = {"DOTNET_TieredCompilation": 0}
STEP_COUNT = 500
BUNDLE = ["bad.asm", "good.asm", "jitlist.txt", "report.md", "repro.mc"]


@pytest.fixture
def bisect(jitrr, tmp_path):
    """Runs in a folder of its own, with the bundle in `bug`, and tries the switches only when asked to."""

    def bisect(*args, switches=False, **options):
        flags = [] if switches else ["--no-switches"]
        return jitrr.with_json("bisect", "-o", "bug", "--no-other-releases", *flags, *args, cwd=tmp_path, **options)

    return bisect


@pytest.fixture
def bug(tmp_path):
    return tmp_path / "bug"


@pytest.fixture(scope="module")
def faults(csharp):
    return csharp(PROGRAMS / "Faults.cs", PROGRAMS / "Probe.cs").command


@pytest.fixture(scope="module")
def steps(csharp):
    """It fails when all the steps whose numbers it is given are optimised."""
    numbers = range(STEP_COUNT)
    methods = [f"[MethodImpl(8)] static bool Step{number}() => Probe.CallerIsOptimized();" for number in numbers]
    calls = [f"optimized[{number}] = Step{number}();" for number in numbers]
    source = f"""
        using System.Runtime.CompilerServices;
        static class Steps {{
            {" ".join(methods)}
            static int Main(string[] guilty) {{
                var optimized = new bool[{STEP_COUNT}];
                {" ".join(calls)}
                foreach (string number in guilty)
                    if (!optimized[int.Parse(number)])
                        return 0;
                return 1;
            }}
        }}"""
    return csharp(source, PROGRAMS / "Probe.cs", name="steps").command


def names(result):
    return sorted(name.split("(")[0] for name in result.json["culprits"])


def test_names_one_method_among_500(bisect, steps, bug, jitrr):
    result = bisect("--", *steps, 317, env=NO_TIERING)
    assert result.json["culprits"] == ["Steps:Step317():bool"]
    assert result.json["runs"] == len(re.findall(r"run \d+:", result.stderr)) <= 17
    left = [int(count) for count in re.findall(r"(\d+) candidates? left", result.stderr)]
    assert left[0] > STEP_COUNT
    assert left == sorted(left, reverse=True)

    assert sorted(path.name for path in bug.iterdir()) == BUNDLE
    assert (bug / "jitlist.txt").read_text() == "Steps:Step317():bool\n"
    assert jitrr.json("replay", "--verify", bug / "repro.mc")["verified"] == 1
    assert "Steps:Step317():bool (FullOpts)" in (bug / "bad.asm").read_text()
    assert "Steps:Step317():bool (MinOpts)" in (bug / "good.asm").read_text()


def test_a_stray_pre_release_is_not_reported_as_one_to_fetch(bisect, steps, bug, stock_jit, tmp_path):
    jit = renumbered(stock_jit, "10.0.25.50307", tmp_path / "copy")
    bisect("--jit", jit, "--", *steps, 317, env=NO_TIERING)
    report = (bug / "report.md").read_text()
    assert "JIT: 10.0.25.50307," in report and "jitrr replay --jit BAD_JIT " in report


def test_names_a_pair_among_500(bisect, steps, bug, jitrr):
    result = bisect("--", *steps, 41, 458, env=NO_TIERING)
    assert names(result) == ["Steps:Step41", "Steps:Step458"]
    assert jitrr.json("replay", bug / "repro.mc")["ok"] == 2


@pytest.mark.slow
def test_the_report_is_ready_to_file(bisect, faults, bug, runtime, jitrr):
    knobs = {"DOTNET_TC_CallCountingDelayMs": 0, "DOTNET_JitAlignLoops": 0, "API_TOKEN": "hunter2"}
    result = bisect("--", *faults, "tier1", "private-argument", env=knobs)
    assert names(result) == ["Faults:Hot"]
    assert re.search(r"Faults:Hot.*\(Tier1\)\n(;.*\n)*; optimized using .*PGO", (bug / "bad.asm").read_text())

    listings = (bug / "bad.asm").read_text()
    assert re.match(r"; Assembly listing for method Faults:Hot.*\(Tier1\)", listings)
    assert "Tier0" not in listings

    report = (bug / "report.md").read_text()
    assert report.startswith("# The program fails when this method is optimised\n")
    assert report.index("A race") < report.index("lifetime") < report.index("Unsafe") < report.index("Versions")
    for fact in (f"JIT: {runtime.version}", "sse2", "CallCountingDelayMs=0", "JitAlignLoops=0", "NoOptimization"):
        assert fact in report
    assert re.search(r"inlinees: (.*\n)*?.*Probe:CallerIsOptimized", report)
    for path in bug.iterdir():
        assert not re.search(b"hunter2|private-argument", path.read_bytes())
    commands = re.findall(r"^    jitrr (.*)", report, re.MULTILINE)
    assert len(commands) == 3
    for command in commands:
        jitrr(*shlex.split(command), cwd=bug)


def test_names_the_switches_that_cure(bisect, faults, bug):
    result = bisect("--", *faults, "osr", switches=True)
    assert names(result) == ["Faults:LongLoop"]
    assert "DOTNET_JitNoInline=1" in result.json["cures"]
    assert "DOTNET_JitAlignLoops=0" not in result.json["cures"]
    assert result.json["runs"] == len(re.findall(r"run \d+:", result.stderr))
    assert "| `DOTNET_JitNoInline=1` | inlining |" in (bug / "report.md").read_text()


@pytest.mark.parametrize(
    ("fault", "env", "culprit"),
    [
        ("stackalloc", {}, "Faults:StackAllocInLoop():bool"),
        ("overload", NO_TIERING, "Faults:Overloaded(long):bool"),
        ("dynamic", {}, r"(dynamicClass):#odd\x0a\x5cx41 <b>`name` \x1b[31mé():bool"),
    ],
)
def test_names_an_awkward_method(bisect, faults, bug, fault, env, culprit):
    result = bisect("--", *faults, fault, env=env)
    assert result.json["culprits"] == [culprit]
    assert "\x1b" not in result.output + (bug / "report.md").read_text() + (bug / "bad.asm").read_text()
    assert ("NoOptimization" in (bug / "report.md").read_text()) == (fault != "dynamic")


def test_the_listings_keep_their_tabs_and_the_report_owns_up_to_folded_values(bisect, csharp, bug):
    source = """class App {
        static readonly long Secret = long.Parse(System.Environment.GetEnvironmentVariable("SECRET"));
        [System.Runtime.CompilerServices.MethodImpl(8)]
        static bool Check(long value) => value switch { 0 => false, 1 => true, 2 => value > Secret, 3 => false,
            4 => value < Secret, _ => value != Secret && Probe.CallerIsOptimized() };
        [System.Runtime.CompilerServices.MethodImpl(8)] static long Touch() => Secret;
        static int Main() => Check(Touch() + 1) ? 1 : 0;
    }"""
    bisect("--", *csharp(source, PROGRAMS / "Probe.cs").command, env={**NO_TIERING, "SECRET": 0x5EC2E7})
    listings, report = (bug / "bad.asm").read_text(), (bug / "report.md").read_text()
    assert "{value of App:Secret}" in listings
    assert (0x5EC2E7).to_bytes(8, "little") in (bug / "repro.mc").read_bytes()
    assert "\t" in listings
    assert r"\x09" not in listings
    assert "any variable" not in report
    assert "a value that the program took from them" in report


@pytest.mark.slow
def test_an_overflow_of_the_jits_stack_is_not_put_down_to_the_program(bisect, csharp, other_runtime, bug):
    command = csharp(WORKLOADS / "miscompiles" / "deep_tree.cs").command_on(other_runtime("10.0.0"))
    assert bisect("--", *command).json["culprits"] == ["(dynamicClass):LongSum(int):int"]
    report = (bug / "report.md").read_text()
    assert report.startswith("# The JIT crashes")
    assert "race" not in report
    assert "NoOptimization" not in report


def test_retries_a_precompiled_culprit_with_ready_to_run_off(bisect, faults, bug):
    result = bisect("--", *faults, "precompiled")
    (culprit,) = result.json["culprits"]
    assert re.match(r"System.Collections.Concurrent.ConcurrentDictionary.*:TryGetValue", culprit)
    assert "normally precompiled" in result.stdout
    assert "DOTNET_ReadyToRun=0" in (bug / "report.md").read_text()


@pytest.mark.parametrize(
    ("fault", "env", "verdict", "words"),
    [
        ("always", {}, "always-fails", "optimisation is not to blame"),
        ("never", NO_TIERING, "does-not-fail", "does not fail"),
        ("unstable-name", {}, "contradiction", "another name in each run"),
    ],
)
def test_says_why_there_is_no_culprit(bisect, faults, bug, fault, env, verdict, words):
    result = bisect("--", *faults, fault, env=env, status=1)
    assert (result.json["verdict"], result.json["culprits"]) == (verdict, [])
    assert words in result.stdout
    assert not bug.exists()


def test_gives_no_verdict_when_nothing_was_optimised(bisect, csharp):
    debug_build = csharp("class App { static void Main() { } }", optimize=False)
    result = bisect("--", *debug_build.command, status=1)
    assert "Nothing was optimised, so there is no verdict" in result.stdout
    assert "app is a Debug build" in result.stderr


@pytest.mark.parametrize("command", ["false", "true"])
def test_says_that_no_dotnet_ran(bisect, command):
    result = bisect("--", command, status=1)
    assert "No .NET ran" in result.stdout
    assert result.json["runs"] == 1


def test_gives_an_unknown_runtime_as_its_reason(bisect, csharp):
    result = bisect("--", *csharp("class App { static int Main() => 1; }").command_on(unknown_runtime()), status=1)
    assert UNKNOWN_GUID in result.stdout
    assert "container" not in result.output


def test_gives_no_verdict_when_a_process_is_out_of_reach(bisect, faults, csharp):
    failing = csharp("class App { static int Main() => 1; }").command_on(unknown_runtime())
    script = f"{shlex.join(map(str, faults))} never && {shlex.join(map(str, failing))}"
    result = bisect("--", "sh", "-c", script, status=1)
    assert "no verdict" in result.stdout
    assert "outside the allow list" in result.stderr


def test_refuses_a_good_jit_of_another_interface(jitrr, faults, faulty_jit, tmp_path):
    result = jitrr("bisect", "--good-jit", faulty_jit(guid=1), "--", *faults, "osr", status=255, cwd=tmp_path)
    assert "GUID" in result.stderr


@pytest.mark.parametrize("with_good_jit", [False, True])
def test_a_crash_of_the_jit_gets_a_bundle(bisect, faults, faulty_jit, stock_jit, bug, jitrr, with_good_jit):
    crashing = faulty_jit(action="segv", method="LongLoop", after=5)
    good_jit = ["--good-jit", stock_jit] if with_good_jit else []
    crash = ("--match", "Fatal error") if jitrr.rid == WINDOWS else ("--exit-code", 128 + signal.SIGSEGV)
    result = bisect("--jit", crashing, *good_jit, *crash, "--", *faults, "osr")
    assert names(result) == ["Faults:LongLoop"]
    report = (bug / "report.md").read_text()
    assert report.startswith("# The JIT crashes")
    assert "A race" not in report
    assert jitrr.json("replay", "--jit", crashing, bug / "repro.mc", status=1)["failed"] == 1


def test_names_the_method_of_a_compile_that_never_ended(bisect, faults, faulty_jit, stock_jit, bug):
    killing = faulty_jit(action="kill", method="LongLoop")
    result = bisect(
        "--jit", killing, "--good-jit", stock_jit, "--exit-code", 128 + signal.SIGKILL, "--", *faults, "osr"
    )
    assert names(result) == ["Faults:LongLoop"]
    assert "there is no context" in (bug / "report.md").read_text()


@pytest.mark.slow
def test_the_example_script_bisects_a_service(bisect, csharp):
    if shutil.which("curl") is None:
        pytest.skip("curl is not installed")
    service = csharp(SERVICE / "Shop.cs").command
    # Without tiering the outcome does not hang on how soon a background compile ends.
    result = bisect("--exit-code", 1, "--", SERVICE / "try-service.sh", *service, env=NO_TIERING)
    assert result.json["culprits"] == ["Shop:Price():int"]


MISCOMPILES = [
    pytest.param("widened_iv", NO_TIERING, "Packets:Checksum", id="widened_iv"),
    pytest.param("widened_iv", {**NO_TIERING, "DOTNET_ReadyToRun": 0}, "Packets:Checksum", id="widened_iv-all"),
    pytest.param("spread_pgo", {}, "Pipeline:WithCleanup", id="spread_pgo"),
]


@pytest.mark.parametrize("with_good_jit", [False, True])
@pytest.mark.parametrize(("program", "env", "culprit"), MISCOMPILES)
@pytest.mark.slow
def test_finds_a_real_miscompile(request, bisect, jitrr, bug, program, env, culprit, with_good_jit):
    source = WORKLOADS / "miscompiles" / f"{program}.cs"
    assembly = request.getfixturevalue("csharp")(source)
    bad, good = map(request.getfixturevalue("other_runtime"), ("10.0.0", "10.0.12"))
    good_jit = ["--good-jit", good.jit] if with_good_jit else []
    result = bisect(*good_jit, "--", *assembly.command_on(bad), env=env)
    assert names(result) == [culprit]
    assert result.json["runs"] <= 20
    assert ("A race" in (bug / "report.md").read_text()) != with_good_jit
    assert (bug / "bad.asm").read_text() != (bug / "good.asm").read_text()
    jitrr("replay", "--verify", "--jit", bad.jit, bug / "repro.mc")
    assert jitrr.json("asmdiffs", "--base", bad.jit, "--diff", good.jit, "repro.mc", status=2, cwd=bug)["different"] > 0

    if not with_good_jit:
        assert "does not fail" in bisect("--", *assembly.command_on(good), env=env, status=1).stdout


def collect(jitrr, folder, *args, **options):
    return jitrr("collect", "-o", folder / "app.mch", *args, env=NO_TIERING, **options)


def test_the_log_is_a_list_that_allows_everything(jitrr, steps, tmp_path):
    log = tmp_path / "log.txt"
    log.write_text("left from an earlier run\n")
    twice = f"{shlex.join(map(str, steps))} & {shlex.join(map(str, steps))}; wait"
    collect(jitrr, tmp_path, "--log-compiled", log, "--", "sh", "-c", twice)
    lines = log.read_text().splitlines()
    assert "left from an earlier run" not in lines
    assert sorted(line for line in lines if "Step" in line and "Main" not in line) == sorted(
        [f"Steps:Step{number}():bool" for number in range(STEP_COUNT)] * 2
    )
    collect(jitrr, tmp_path, "--allow", log, "--", *steps, *range(STEP_COUNT), status=1)


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("Steps:Step7():bool\n", True),
        ("Steps:Step7()", True),
        ("\ufeffSteps:Step7\r\n", True),
        ("# a comment\n\n  Steps:Step7\t\r\n\r\n", True),
        ("", False),
        ("#Steps:Step7\nSteps:Step\nSteps:Step70\nSteps:Step7(int)\nSteps\n", False),
    ],
)
def test_reads_a_list_as_people_write_it(jitrr, steps, tmp_path, text, allowed):
    (tmp_path / "list").write_bytes(text.encode())
    collect(jitrr, tmp_path, "--allow", "list", "--", *steps, 7, status=int(allowed), cwd=tmp_path)


def test_an_entry_may_leave_off_type_arguments(jitrr, faults, tmp_path):
    (tmp_path / "list").write_text("System.Collections.Concurrent.ConcurrentDictionary`2:TryGetValue\n")
    collect(jitrr, tmp_path, "--all-methods", "--allow", tmp_path / "list", "--", *faults, "precompiled", status=1)


@pytest.mark.parametrize("content", [None, b"Steps:Step7\0\n"])
def test_a_list_that_cannot_be_read_is_no_pass(jitrr, faults, tmp_path, content):
    if content:
        (tmp_path / "list").write_bytes(content)
    result = collect(jitrr, tmp_path, "--allow", tmp_path / "list", "--", *faults, "never", status=None)
    assert result.returncode != 0
    assert str(tmp_path / "list") in result.stderr


def test_a_list_that_vanishes_during_a_trial_is_an_error(bisect, faults):
    script = 'rm -f "$JITRR_ALLOW"; exec "$@"'
    result = bisect("--", "sh", "-c", script, "sh", *faults, "osr", status=255)
    assert "cannot read the allow list" in result.stderr
