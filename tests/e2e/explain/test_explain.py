"""jitrr explain and disasm --source: whether what they say is true."""

import bisect
import collections
import itertools
import re

import pytest

from support import cross, numbered_sites
from support.collecting import env_variables
from support.explaining import SPLIT, by_name, line_of, planted, record_planted, record_split, split
from support.nuget import PACKAGES, package
from support.paths import BUILD, SHIM, WORKLOADS
from support.programs import run
from support.recordings import record_command

HEADING = "; Assembly listing for method "
KINDS = ("inlines", "calls", "allocations", "range_checks")
VERSIONS = ["10", *(pytest.param(major, marks=pytest.mark.slow) for major in ("8", "9", "11"))]


@pytest.fixture(params=VERSIONS)
def version(request, other_runtime):
    """The runtime, or None for the installed one, and the options that name its JIT."""
    runtime = None if request.param == "10" else other_runtime(request.param)
    return runtime, ("--jit", runtime.jit) if runtime else ()


def summary(sites, *keys):
    """The owner's own name, the line, and the values of `keys`."""
    return [(site["method"].split(":")[1].split("(")[0], site.get("line"), *map(site.get, keys)) for site in sites]


def check_planted(methods, allocates_on_stack):
    def allocations(name):
        return summary(methods[name]["allocations"], "form", "type", "only_throws")

    assert allocations("Box") == [("Box", line_of("box"), "box", "System.Int32", False)]
    assert allocations("Array") == [("Array", line_of("array"), "array", "long[]", False)]
    on_heap = [("OnStack", line_of("on stack"), "object", "Planted.Point", False)]
    assert allocations("OnStack") == ([] if allocates_on_stack else on_heap)
    assert allocations("Nested") == [
        ("Make", line_of("allocation in inlinee"), "object", "Planted.Point", False),
        ("Nested", line_of("list after inlinee"), "object", "System.Collections.Generic.List`1[int]", False),
    ]
    thrown = ("Throwing", line_of("only throws"), "object", "System.InvalidOperationException", True)
    assert allocations("Throwing") == [thrown]

    # The compiler gives a closure's allocation no line.
    closure, delegate = allocations("Closure")
    assert closure[:3] == ("Closure", None, "object")
    assert "DisplayClass" in closure[3]
    assert methods["Closure"]["allocations"][0]["near"]["line"] == line_of("after closure")
    assert delegate == ("Closure", line_of("delegate"), "object", "System.Func`1[int]", False)

    assert summary(methods["Checks"]["range_checks"], "in_loop") == [("Checks", line_of("kept check"), False)]
    assert summary(methods["Nested"]["range_checks"]) == [("At", line_of("check in inlinee"))]
    if grid := methods["Grid"]["range_checks"][:-1]:  # precompiled code may call Get
        assert summary(grid) == [("Grid", line_of("two checks"))] * 2
    assert summary(methods["Grid"]["range_checks"][-1:]) == [("Grid", line_of("check after two"))]
    assert methods["Box"]["calls"] == methods["Closure"]["calls"] == []
    indexed = [("Indirect", line_of("string check")), ("Indirect", line_of("span check"))]
    assert summary(methods["Indirect"]["range_checks"]) == indexed

    assert summary(methods["Calls"]["inlines"], "callee") == [
        ("Calls", line_of("inlined"), "Planted.Cases:Small(int):int")
    ]
    assert summary(methods["Calls"]["calls"], "callee", "dispatch", "reason") == [
        ("Calls", line_of(mark), "Planted.Cases:Refused(int):int", "direct", "noinline per IL/cached result")
        for mark in ("refused first", "refused second")
    ]
    assert summary(methods["Indirect"]["calls"], "dispatch", "callee") == [
        ("Indirect", line_of("virtual"), "virtual", "Planted.Animal:Legs():int:this"),
        ("Indirect", line_of("invoke"), "delegate", "System.Func`1[int]:Invoke():int:this"),
    ]
    assert summary(methods["Guarded"]["calls"], "dispatch") == [("Guarded", line_of("guarded"), "interface")]
    tree = [("Nested", line_of("calls At"), 1), ("Nested", line_of("calls Make"), 1)]
    assert summary(methods["Nested"]["inlines"][:3], "depth") == [*tree, ("Make", line_of("allocation in inlinee"), 2)]


def test_planted_sites_have_their_kind_owner_and_line(jitrr, version):
    runtime, jit = version
    explained = jitrr.json("explain", *jit, "--symbols", planted(runtime).path.parent, record_planted(runtime))
    check_planted(by_name(explained), allocates_on_stack=not runtime or runtime.major != "8")


@pytest.mark.slow
@pytest.mark.parametrize("target", ["linux-arm64", "linux-x64", "win-x64"])
def test_planted_sites_in_precompiled_code(jitrr, runtime, target, tmp_path):
    for name in ("Crossgen2.linux-x64", f"Runtime.{target}"):
        package(f"Microsoft.NETCore.App.{name}", runtime.version)
    path, env = tmp_path / "r2r.mch", {"NUGET_PACKAGES": PACKAGES}
    jitrr("compile", "--r2r", "--target", target, "-o", path, planted().path, env=env)
    methods = by_name(jitrr.json("explain", "--symbols", planted().path, path, env=env))
    check_planted(methods, allocates_on_stack=True)
    assert methods["Box"]["frame_bytes"] >= 16


@pytest.mark.slow
def test_planted_sites_as_the_arm64_runtime_compiles_them(jitrr, runtime, tmp_path):
    shim, folder = cross.cross_build(cross.ARM64) / SHIM.relative_to(BUILD), tmp_path / "recording"
    package("Microsoft.NETCore.App.Crossgen2.linux-x64", runtime.version)
    folder.mkdir()
    variables = env_variables(jitrr, "-o", folder, "--shim", shim, "--assembly", "Planted")
    env = {"DOTNET_ROOT": cross.foreign_runtime(cross.ARM64).root, **variables}
    program = cross.executable(planted(), cross.ARM64, tmp_path / "app")
    for tiered in (0, 1):
        run(*cross.emulated(program, env={**env, "DOTNET_TieredCompilation": tiered}))

    def explain(command, tier, *options):
        return command(*options, "--tier", tier, "--symbols", planted().path, folder, env={"NUGET_PACKAGES": PACKAGES})

    check_planted(by_name(explain(jitrr.json, "FullOpts", "explain")), allocates_on_stack=True)
    guarded = by_name(explain(jitrr.json, "Tier1", "explain"))["Guarded"]
    assert summary(guarded["calls"], "dispatch", "arm") == [("Guarded", line_of("guarded"), "guarded", "interface")]
    assert re.search(r"movk .*; Planted.Square\n", explain(jitrr, "Tier1", "disasm").stdout)


def test_a_guarded_call_shows_its_profile(jitrr, version):
    runtime, jit = version
    options = (*jit, "--tier", "Tier1", "--symbols", planted(runtime).path, record_planted(runtime, tiered=True))
    (method,) = jitrr.json("explain", *options)["methods"]
    site = ("Guarded", line_of("guarded"), "guarded")
    assert summary(method["inlines"], "dispatch", "callee") == [(*site, "Planted.Square:Area():int:this")]
    assert summary(method["calls"], "dispatch", "arm") == [(*site, "interface")]
    seen = {target["name"]: target["percent"] for target in method["calls"][0]["profile"]}
    assert seen.keys() <= {"Planted.Square", "Planted.Circle"}
    assert seen["Planted.Square"] > 60
    assert sum(seen.values()) == pytest.approx(100, abs=1)
    assert f"the profile saw Planted.Square {seen['Planted.Square']}%" in jitrr("explain", *options).stdout
    assert re.search(r"mov +r\w+, 0x[0-9A-F]+ +; Planted.Square\n +cmp", jitrr("disasm", *options).stdout)


def test_the_text_says_it_in_words(jitrr):
    text = jitrr("explain", "--symbols", planted().path, "--method", "Cases:*", record_planted()).stdout
    for words in (
        f"box System.Int32  Planted.cs:{line_of('box')}  Kept = value;",
        f"in Cases:At(int[],int)  Planted.cs:{line_of('check in inlinee')}",
        'not inlined: "noinline per IL/cached result": it is marked NoInlining',
        "InvalidOperationException  [only on the way to a throw]",
        f"\n    inlined Cases:Make(int)  Planted.cs:{line_of('calls Make')}\n      inlined Point:.ctor()",
    ):
        assert words in text


def test_source_lines_stand_among_the_instructions(jitrr):
    text = jitrr("disasm", "--source", "--symbols", planted().path, "--method", "Nested", record_planted()).stdout
    inlinee = rf"; Planted.cs:{line_of('check in inlinee')}  return values\[index\];.*inlined Cases:At"
    assert re.search(rf"{inlinee}.*\n(?: +\w.*\n)*? +jae .*; range check", text)
    assert re.search(r"call +CORINFO_HELP_NEWSFAST +; allocates Planted.Point\n", text)


def instructions(text):
    return [line.split(" ; ")[0].strip() for line in text.splitlines() if re.match(r" {7}[a-z]", line)]


@pytest.mark.parametrize("optimize", [True, False])
def test_watching_a_compile_leaves_its_code_alone(jitrr, workload, optimize):
    recorded = record_command("watched", lambda _: workload("control_flow", optimize=optimize).command, "--all-methods")
    plain = instructions(jitrr("disasm", recorded).stdout)
    assert len(plain) > 10_000
    assert instructions(jitrr("disasm", "--source", recorded).stdout) == plain


@pytest.fixture(scope="module")
def numbered(jitrr, csharp):
    program = numbered_sites.Program(seed=7, methods=60)
    assembly = csharp(program.text, name="Numbered", flags=["-debug:portable"])
    recorded = record_command("numbered", lambda _: assembly.command, "--all-methods", "--method", "Outer*")
    program.path, program.methods = (
        assembly.path,
        jitrr.json("explain", "--symbols", assembly.path, recorded)["methods"],
    )
    program.listings = jitrr("disasm", recorded).stdout.split(HEADING)[1:]
    return program


def test_among_many_like_sites_it_is_right_or_silent(numbered):
    outcomes = collections.Counter()
    for method, listing in zip(numbered.methods, numbered.listings, strict=True):
        for kind, numbers in numbered_sites.numbered_sites(listing).items():
            sites = [site for site in method[kind] if kind != "calls" or "Numbered:Call(" in site["callee"]]
            for site, number in zip(sites, numbers, strict=True):
                if number in numbered.truth:
                    owner, line = numbered.truth[number]
                    is_wrong = (site["method"] or owner).split("(")[0] != owner or site.get("line", line) != line
                    outcomes["wrong" if is_wrong else "right" if "line" in site else "silent"] += 1
    assert outcomes["right"] > 500
    assert outcomes["wrong"] <= outcomes.total() // 200


def test_lines_agree_with_the_frameworks_reader(numbered, csharp):
    points = collections.defaultdict(list)
    reader = csharp(WORKLOADS / "explain" / "SequencePoints.cs")
    for name, offset, line in map(str.split, run(*reader.command, numbered.path).stdout.splitlines()):
        points[name].append((int(offset), int(line)))
    sites = [site for method in numbered.methods for kind in KINDS for site in method[kind] if "il_offset" in site]
    assert len(sites) > 1000
    for site in sites:
        own = points[site["method"].split("(")[0]]
        assert site.get("line", 0) == own[bisect.bisect(own, site["il_offset"], key=lambda point: point[0]) - 1][1]


def count_in_listing(listing):
    lines = [line.split() for line in listing.splitlines() if line.strip()]
    failing = {label[0][:-1] for label, words in itertools.pairwise(lines) if words[-1].endswith("_RNGCHKFAIL")}
    throwing = re.compile(r"System\.ThrowHelper:Throw(ArgumentOutOfRange(Exception\(|_Index)|Index|StartIndex)")
    for block in re.split(r"\n(?=G_M)", listing)[1:]:
        first_run = re.split(r"\n +j", block)[0]
        if throwing.search("".join(re.findall(r"\n +call .*", first_run)[:1])):
            failing.add(block.split(":")[0])
    allocating = re.compile(r"(call|tail.jmp) +\[?(CORINFO_HELP_(NEW|BOX)|System.String:FastAllocateString)")
    code = [
        words
        for words in lines
        if re.fullmatch(r"[a-z][a-z0-9.]*", words[0]) and words[0] not in {"align", "dd", "dq", "db", "dw"}
    ]
    checks = sum(words[0].startswith("j") and words[-1] in failing for words in code)
    return listing.split("(")[0], len(allocating.findall(listing)), checks, len(code)


@pytest.mark.slow
def test_counts_agree_with_the_live_jits_listings_of_a_library(jitrr, csharp, tmp_path):
    library = package("Newtonsoft.Json", "13.0.3") / "lib" / "net6.0" / "Newtonsoft.Json.dll"
    live, path = tmp_path / "live.txt", tmp_path / "library.mch"
    env = {"DOTNET_TieredCompilation": 0, "DOTNET_JitDisasm": "Newtonsoft.*:*", "DOTNET_JitStdOutFile": live}
    options = ("--thin", "--keep-duplicates", "--method", "Newtonsoft.*:*", "-o", path)
    jitrr("collect", *options, "--", *csharp(WORKLOADS / "explain" / "PrepareAll.cs").command, library, env=env)
    expected = sorted(map(count_in_listing, live.read_text().split(HEADING)[1:]))
    explained = sorted(
        (method["name"].split("(")[0], len(method["allocations"]), len(method["range_checks"]), method["instructions"])
        for method in jitrr.json("explain", path)["methods"]
    )
    assert len(expected) > 3000
    assert min(sum(row[1] for row in expected), sum(row[2] for row in expected)) > 300
    assert explained == expected


@pytest.mark.slow
def test_time_is_split_between_inlinees_lines_and_instructions(jitrr):
    options = ("--symbols", split().path, "--hot", 1, record_split(13, 0))
    (method,) = jitrr.json("explain", *options)["methods"]
    heavy, light = (inline["samples"] for inline in method["inlines"])
    assert heavy / light == pytest.approx(3, rel=0.15)
    assert heavy + light > 0.95 * method["samples"]
    assert sum(entry["samples"] for entry in method["sampled_instructions"]) == method["samples"]
    assert [entry["line"] for entry in method["sampled_lines"][:2]] == [
        line_of("heavy", SPLIT),
        line_of("light", SPLIT),
    ]
    share = f"{100 * heavy / method['samples']:.1f}%"
    assert re.search(rf"inlined Split:Heavy\(ulong\)  Split.cs:\d+ +{share}", jitrr("explain", *options).stdout)
    assert f"[inlinee: {share}]" in jitrr("disasm", "--source", *options).stdout


def test_samples_are_not_laid_over_other_code(jitrr):
    other = jitrr.with_json("explain", "--hot", 1, "--jit-option", "JitAlignLoops=0", record_split(0.4, 0.2))
    assert other.json["methods"][0]["samples"] > 0
    assert "sampled_instructions" not in other.json["methods"][0]
    assert "only for the JIT build and options that were sampled" in other.stderr


def test_an_overview_ranks_what_is_hot(jitrr, tmp_path):
    text = jitrr("explain", "-o", tmp_path, record_split(0.4, 0.2)).stdout
    assert re.search(r"Hottest methods:\n +\d+\.\d%  Split:Loops\(ulong\)", text)


def test_without_samples_a_cache_in_a_loop_follows_what_runs_each_time(jitrr, csharp, tmp_path):
    source = """public static class Loops { static object cache, kept;
        public static void Cached(int n) { for (int i = 0; i < n; i++) kept = cache ??= new int[n]; }
        public static void Fresh(int n) { for (int i = 0; i < n; i++) kept = new long[n]; } }"""
    jitrr("compile", "-o", tmp_path / "loops.mch", csharp(source, library=True).path)
    overview = jitrr("explain", "-o", tmp_path, tmp_path / "loops.mch").stdout
    assert re.search(r"Allocations, in loops:\n  Loops:Fresh.*\n  Loops:Cached", overview)


def test_without_samples_the_overview_ranks_loops(jitrr, recording):
    text = jitrr("explain", recording("control_flow", all_methods=True)).stdout
    for title in ("Calls that were not inlined", "Allocations", "Range checks"):
        assert re.search(rf"\n{title}, in loops:\n.*\[in a loop\]", text)
    calls = text.partition("Calls that were not inlined, in loops:\n")[2].partition("\n\n")[0]
    assert re.search(r'^ +not inlined: "[^"]+": \w+ \w+', calls, re.MULTILINE)
    assert text.count("  Inlines and calls:") == 10
    assert "more: choose with --method" in text
