"""jitrr compile --follow-calls."""

import re
import shutil

import pytest

from support import container
from support.collecting import fetched_runtimes
from support.paths import WORKLOADS
from support.programs import run

NOTE_FOLLOWING = 14
CHOSEN, CALLEE = 1, 2
SOURCES = WORKLOADS / "compile"
VERSIONS = [None, "8.0.34", "9.0.23", "11.0.0"]
STEPS = "Called.Steps:"


@pytest.fixture(scope="module")
def build(csharp, other_runtime):
    def callers(optimize_called=True):
        options = {"library": True, "runtime": other_runtime("8")}
        called = csharp(SOURCES / "Called.cs", optimize=optimize_called, **options)
        return csharp(SOURCES / "Callers.cs", references=[called], **options).path

    return callers


class Recording:
    def __init__(self, jitrr, path, *words, version=None, env=()):
        self.jitrr, self.path = jitrr, path
        self.env = dict(env, **(fetched_runtimes(version) if version else {}))
        runtime = ["--runtime", version] if version else []
        self.result = jitrr.with_json("compile", "-o", path, *runtime, *words, env=self.env, cwd=path.parent)
        self.contexts = container.read(path)
        self.following = {
            context.notes.definitions[0].signature.split("(")[0]: context.notes.sections.get(NOTE_FOLLOWING, [0])[0]
            for context in self.contexts
        }

    def listings(self):
        text = self.jitrr("disasm", "--diffable", self.path, env=self.env).stdout
        return {part.split("\n")[0]: part.strip() for part in text.split("; Assembly listing for method ")[1:]}

    def assert_verifies(self):
        assert self.jitrr.json("replay", "--verify", self.path, env=self.env)["verified"] == len(self.contexts)


@pytest.fixture
def follow(jitrr, tmp_path):
    return lambda *words, **options: Recording(jitrr, tmp_path / "followed.mch", "--follow-calls", *words, **options)


def key(definition):
    return definition.assembly, definition.signature


@pytest.mark.slow
@pytest.mark.parametrize("version", VERSIONS)
def test_every_kind_of_call_is_followed_and_nothing_runs(follow, build, tmp_path, version):
    recording = follow(build(), version=version)
    assert not (tmp_path / "ran").exists()
    assert "warning" not in recording.result.stderr
    recording.assert_verifies()
    expected = {
        "Callers.Entry:Generic": CHOSEN,
        "Callers.Own:Hash[Callers.Point]": CHOSEN,
        "Callers.Own:Hash[System.__Canon]": CHOSEN,
        "Callers.Parcel`1[System.__Canon]:Weight": CHOSEN,
        "Callers.Parcel`1[Callers.Point]:Weight": CHOSEN,
        "System.Collections.Generic.Dictionary`2[Callers.Point,int]:FindValue": CALLEE,
        "System.Runtime.CompilerServices.AsyncMethodBuilderCore:Start[Callers.Entry+<Later>d__5]": CALLEE,
        "System.IO.Path:GetDirectoryName": CALLEE,
        STEPS + "First": CALLEE,
        STEPS + "Third": CALLEE,
    }
    assert {name: recording.following.get(name) for name in expected} == expected
    unwanted = (
        r"Steps:(Inlined|Fail|\.cctor)|Refusal|ThrowHelper:|\.SR:|SharedArrayPool.*:(Rent|Return)$|EventSource:|Jitrr"
    )
    assert [name for name in recording.following if re.search(unwanted, name)] == []

    own = [context.notes.definitions[0] for context in recording.contexts]
    assert len(set(map(key, own))) == len(own)
    called = {key(callee) for context in recording.contexts for callee in context.notes.definitions[1:]}
    callees = [
        it
        for it, context in zip(own, recording.contexts, strict=True)
        if context.notes.sections[NOTE_FOLLOWING][0] == CALLEE
    ]
    assert [callee for callee in callees if key(callee) not in called] == []
    stayed = re.findall(
        r"(?:call|jmp) +\[?(Callers\.\S+\(.*?)\]?$", "\n".join(recording.listings().values()), re.MULTILINE
    )
    assert len(stayed) >= 9
    assert set(stayed) <= {context.name for context in recording.contexts}
    assert any(callee.signature.endswith(":async") for callee in callees) == (version == "11.0.0")
    assert recording.result.json["callees"] == len(callees)
    assert f"and {len(callees)} other methods that they call" in recording.result.stderr


@pytest.mark.parametrize(("version", "optimize"), [*((version, True) for version in VERSIONS), (None, False)])
def test_a_callee_has_the_code_that_the_runtime_would_ask_for(jitrr, follow, build, tmp_path, version, optimize):
    library = build(optimize)
    followed = follow("--method", "*:Chain", "--method", "*:Flagged", library, version=version).listings()
    direct = Recording(jitrr, tmp_path / "direct.mch", library.with_name("Called.dll"), version=version)
    assert set(direct.following.values()) == {0}
    steps = {name: code for name, code in followed.items() if name.startswith(STEPS)}
    assert len(steps) == (5 if optimize else 6)
    assert {name: code for name, code in direct.listings().items() if name in steps} == steps


def test_a_filter_chooses_where_to_begin(follow, build):
    assert follow("--method", "*:Chain", build()).following == {
        "Callers.Entry:Chain": CHOSEN,
        "Callers.Own:Plain": CALLEE,
        **{STEPS + name: CALLEE for name in ("First", "Second", "Third", "Guarded")},
    }


def test_each_named_assembly_is_chosen_once(follow, build):
    filters = ("--method", "*:Chain", "--method", "*:First", "--method", "*:Third")
    recording = follow(*filters, build(), build().with_name("Called.dll"))
    chosen = {name for name, why in recording.following.items() if why == CHOSEN}
    assert chosen == {"Callers.Entry:Chain", STEPS + "First", STEPS + "Third"}
    assert (len(recording.contexts), recording.result.json["callees"]) == (6, 3)


@pytest.mark.parametrize(
    ("action", "words"), [("segv", "crashes the JIT"), pytest.param("hang", "hangs the JIT", marks=pytest.mark.slow)]
)
def test_a_callee_that_fails_the_jit_costs_only_itself(follow, build, faulty_jit, action, words):
    jit = faulty_jit(action=action, method=STEPS + "Second")
    recording = follow("--jit", jit, "--timeout", "3", "--method", "*:Chain", "--method", "*:Flagged", build())
    assert len(re.findall(rf"the callee {STEPS}Second\(int\):int {words}", recording.result.stderr)) == 1
    assert sorted(context.name.split("(")[0].split(":")[1] for context in recording.contexts) == [
        *("Chain", "First", "Flagged", "Guarded", "Plain", "Unoptimized")
    ]
    assert recording.result.json["failed"] == 0
    assert not any("JIT" in method["reason"] for method in recording.result.json["skipped"])


def test_a_callee_that_cannot_be_compiled_is_absent(follow, csharp, tmp_path):
    absent = csharp("public class Absent { }", name="Absent", library=True)
    source = """using System.Runtime.CompilerServices;
        public class Lacking {
            [MethodImpl(MethodImplOptions.NoInlining)] static object Broken() => new Absent();
            [MethodImpl(MethodImplOptions.NoInlining)] static object Whole() => null;
            static object Caller() => Broken() ?? Whole();
        }"""
    library = shutil.copy(csharp(source, name="Lacking", library=True, absent=[absent]).path, tmp_path)
    assert follow("--method", "*:Caller", library).following == {"Lacking:Caller": CHOSEN, "Lacking:Whole": CALLEE}


@pytest.mark.parametrize("version", VERSIONS)
def test_a_native_library_is_not_loaded_for_a_callee(follow, csharp, other_runtime, tmp_path, version):
    native = '#include <fcntl.h>\n__attribute__((constructor)) int fast(void) { return creat("ran", 0666); }'
    run("gcc", "-shared", "-fPIC", "-o", "libnative.so", "-xc", "-", stdin=native, cwd=tmp_path)
    source = """using System.Runtime.CompilerServices; using System.Runtime.InteropServices;
        public class Native {
            [DllImport("native"), SuppressGCTransition] static extern int fast();
            [DllImport("libc"), SuppressGCTransition] static extern int getpid();
            [MethodImpl(MethodImplOptions.NoInlining)] static int Own() => fast();
            [MethodImpl(MethodImplOptions.NoInlining)] static int Known() => getpid();
            static int Caller() => Own() + Known();
        }"""
    library = csharp(source, name="Native", library=True, runtime=other_runtime("8")).path
    recording = follow("--method", "*:Caller", library, version=version, env={"LD_LIBRARY_PATH": tmp_path})
    assert not (tmp_path / "ran").exists()
    assert "warning" not in recording.result.stderr
    assert recording.following == {"Native:Caller": CHOSEN, "Native:Own": CALLEE, "Native:Known": CALLEE}
    recording.assert_verifies()


@pytest.mark.slow
def test_the_drivers_own_use_of_a_named_assembly_stays_out(jitrr, runtime, tmp_path):
    # Without precompiled code, the JIT also compiles the copy that the driver reads assemblies with.
    library = runtime.folder / "System.Reflection.Metadata.dll"
    words = ("--method", "*.PEHeaders:*", "-o", tmp_path / "out.mch", library)
    usual = jitrr.json("compile", *words)["contexts"]
    assert jitrr.json("compile", *words, env={"DOTNET_ReadyToRun": 0})["contexts"] == usual > 10


@pytest.mark.slow
def test_instantiations_without_end_are_cut_short(follow, csharp):
    source = """using System.Runtime.CompilerServices;
        struct Left<T> { } struct Right<T> { } struct Pair<A, B> { }
        class Endless {
            [MethodImpl(MethodImplOptions.NoInlining)] static int Deep<T>() => Deep<Left<T>>() + 1;
            [MethodImpl(MethodImplOptions.NoInlining)] static int Long<T>() => Long<Pair<T, T>>() + 1;
            [MethodImpl(MethodImplOptions.NoInlining)] static int Wide<T>() => Wide<Left<T>>() + Wide<Right<T>>();
        }"""
    recording = follow(csharp(source, name="Endless", library=True).path)
    assert "warning" not in recording.result.stderr
    for method in ("Deep", "Long", "Wide"):
        assert 5 < sum(name.startswith(f"Endless:{method}[") for name in recording.following) <= 1002


def test_it_does_not_go_with_crossgen(jitrr, build):
    assert (
        "--follow-calls needs the runtime's JIT"
        in jitrr("compile", "--r2r", "--follow-calls", build(), status=None).stderr
    )
