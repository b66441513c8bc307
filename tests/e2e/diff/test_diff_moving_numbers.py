"""jitrr diff ignores the numbers that a run puts into code, and not those of the program. arm64 is emulated."""

import re

import pytest

from support import cross
from support.collecting import env_variables
from support.cross import ARM64
from support.dotnet import stock_runtime
from support.nuget import PACKAGES, package
from support.paths import BUILD, SHIM, WORKLOADS
from support.programs import run

DAY = 24 * 60 * 60 * 1000
# The stack guard is the uptime, which here needs 16, 27, 32 and 33 bits.
UPTIMES = (40_000, DAY, 30 * DAY, 60 * DAY)
ENV = {"NUGET_PACKAGES": PACKAGES}


@pytest.fixture(params=["x64", pytest.param("arm64", marks=pytest.mark.slow)])
def record(request, jitrr, mcs, csharp, tmp_path):
    """record(uptime) is a recording that was made so many milliseconds after the machine started."""
    is_arm64 = request.param == "arm64"
    shim = (cross.cross_build(ARM64) if is_arm64 else BUILD) / SHIM.relative_to(BUILD)
    if is_arm64:
        package("Microsoft.NETCore.App.Crossgen2.linux-x64", stock_runtime().version)
    clock = tmp_path / "uptime.so"
    run("aarch64-linux-gnu-gcc" if is_arm64 else "cc", "-shared", "-fPIC", "-o", clock, WORKLOADS / "diff" / "uptime.c")

    def record(uptime, flags=(), sources=()):
        program = csharp(WORKLOADS / "diff" / "MovingNumbers.cs", *sources, flags=list(flags))
        folder = tmp_path / str(uptime)
        folder.mkdir()
        env = env_variables(jitrr, "-o", folder, "--shim", shim)
        env |= {"LD_PRELOAD": f"{env['LD_PRELOAD']}:{clock}", "UPTIME_MS": uptime, "DOTNET_TieredCompilation": 0}
        if is_arm64:
            executable = cross.executable(program, ARM64, tmp_path / f"program{uptime}")
            run(*cross.emulated(executable, env={**env, "DOTNET_ROOT": cross.foreign_runtime(ARM64).root}))
        else:
            run(*program.command, env=env)
        mcs("merge", folder.with_suffix(".mch"), folder)
        return folder.with_suffix(".mch")

    return record


def test_two_runs_do_not_differ_at_any_uptime(jitrr, record):
    first, *others = runs = [record(uptime) for uptime in UPTIMES]
    guarded = [jitrr("disasm", "--method", "*:Guarded", path, env=ENV).stdout for path in runs]
    assert len({listing.partition("; Total bytes of code")[2] for listing in guarded}) > 1
    for other in others:
        result = jitrr.json("diff", first, other, env=ENV)
        assert result["paired"] >= 5
        assert [method["name"] for method in result["methods"]] == []


def test_a_large_constant_of_the_program_differs(jitrr, record):
    result = jitrr.json("diff", record(DAY), record(2 * DAY, ["-define:LONGER"]), env=ENV, status=2)
    assert [method["name"] for method in result["methods"]] == ["MovingNumbers:Advance(long):long"]


@pytest.mark.slow
@pytest.mark.parametrize("record", ["arm64"], indirect=True)
def test_an_address_with_a_label_between_its_parts_is_named(jitrr, record, tmp_path):
    def filling(count):
        names = ", ".join(f'"name {number}"' for number in range(count))
        return f"""static class Long {{
            static string[] names;
            [System.Runtime.CompilerServices.ModuleInitializer] internal static void Fill() => names = [{names}];
        }}"""

    sides = [record(count * DAY, sources=[filling(count)]) for count in (400, 401)]
    jitrr("diff", *sides, "--method", "Long:Fill", "-o", tmp_path / "report", env=ENV, status=2)
    [listing] = [path.read_text() for path in (tmp_path / "report" / "base").glob("*.dasm")]
    assert re.search(r"_IG\d+:\s+movk", listing)
    assert re.findall(r"mov[zk] +\w+, #(\w+)", listing) == []
    assert set(re.findall(r'{"name (\d+)"}', listing)) == set(map(str, range(400)))


def test_a_class_that_was_initialised_earlier_is_named_as_the_cause(jitrr, record):
    source = """using System.Runtime.CompilerServices;
        static class Table { public static int Count; static Table() => Count = 3; }
        static class Reader {
            [MethodImpl(MethodImplOptions.NoInlining)] static int Read() => Table.Count;
            [ModuleInitializer] internal static void Start() {
        #if EARLY
                RuntimeHelpers.RunClassConstructor(typeof(Table).TypeHandle);
        #endif
                Read();
            }
        }"""
    sides = record(DAY, sources=[source]), record(2 * DAY, ["-define:EARLY"], [source])
    [method] = jitrr.json("diff", *sides, "--method", "Reader:Read", env=ENV, status=2)["methods"]
    assert [cause["kind"] for cause in method["causes"]] == ["class_state"]


def test_the_place_of_a_string_among_its_modules_is_hidden(jitrr, record):
    source = """static class Checks {
            #if EARLY
            static string First() => "a string that moves the next one";
            #endif
            [System.Runtime.CompilerServices.MethodImpl(8)]
            static int Positive(int value) => value > 0 ? value : throw new System.Exception("not positive");
            [System.Runtime.CompilerServices.ModuleInitializer] internal static void Start() => Positive(1);
        }"""
    sides = record(DAY, sources=[source]), record(2 * DAY, ["-define:EARLY"], [source])
    listings = [jitrr("disasm", "--method", "Checks:Positive", side, env=ENV).stdout for side in sides]
    offsets = [re.findall(r"mov +(?:edi|w0), #?(\w+)\n", listing)[0] for listing in listings]
    assert offsets[0] != offsets[1]
    result = jitrr.json("diff", *sides, "--method", "Checks:Positive", env=ENV)
    assert (result["paired"], result["methods"]) == (1, [])


def test_a_constant_that_is_loaded_before_the_call_that_finds_statics_differs(jitrr, csharp):
    source = """public class Holder<T> where T : class {
            public static int Flag;
            public static int Scale(int k) {
                int n = NUMBER;
                if (Flag > 0) n = System.Environment.TickCount;
                return n * k;
            }
        }
        static class Program { static void Main() {} }"""
    sides = [csharp(source.replace("NUMBER", number)).path for number in ("55", "77")]
    [method] = jitrr.json("diff", *sides, status=2)["methods"]
    assert ":Scale(" in method["name"]


@pytest.mark.slow
@pytest.mark.parametrize("record", ["arm64"], indirect=True)
def test_addresses_that_lie_close_together_in_one_run_only_are_no_difference(jitrr, record):
    source = f"""using System.Runtime.CompilerServices;
        static class First {{ public static object Value; }}
        static class Second {{ public static object Value; }}
        static class Wide {{ public static object {", ".join(f"F{number}" for number in range(600))}; }}
        static class Words {{
            [MethodImpl(MethodImplOptions.NoInlining)] static void Part() {{ First.Value = null; Wide.F0 = null; }}
            [MethodImpl(MethodImplOptions.NoInlining)] static void Both(object value = null) {{
                First.Value = value;
                Second.Value = value;
            }}
            [ModuleInitializer] internal static void Start() {{
        #if APART
                Part();
        #endif
                Both();
            }}
        }}"""
    sides = record(DAY, sources=[source]), record(2 * DAY, ["-define:APART"], [source])
    near, apart = (jitrr("disasm", "--source", "--method", "Words:Both", side, env=ENV).stdout for side in sides)
    assert re.search(r"add +x14, x\d+, #\w+ +; static Second:Value", near)
    assert near.count("movk") < apart.count("movk")
    result = jitrr.json("diff", *sides, "--method", "Words:Both", env=ENV)
    assert (result["paired"], result["methods"]) == (1, [])


def test_padding_differs_when_an_option_takes_it_away(jitrr, csharp):
    loops = "".join(
        f"public static int Sum{n}(int[] a, int s) {{ {'s = s * s + 1;' * n} foreach (int x in a) s += x; return s; }}"
        for n in range(8)
    )
    library = csharp(f"public static class Loops {{ {loops} }}", library=True)
    assert jitrr.json("diff", "--diff-option", "JitAlignLoops=0", library.path, status=2)["methods"] != []
