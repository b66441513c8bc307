"""jitrr redact."""

import re
import struct

import pytest

from support import container, nuget, steady
from support.collecting import await_unfinished, env_variables, fetched_runtimes, scripted, started
from support.paths import ROOT, WORKLOADS

PIN = 48151623
NAMES = [
    "classified",
    "Zanzibar",
    "IKeyholder",
    "Whisper",
    "Tumbler",
    "Notches",
    "Grooves",
    "Satchel",
    "Pouch",
    "Trinket",
    "Smuggle",
    "Strongroom",
    "Unbolt",
    "Combination",
    "Tariff",
    "Armed",
    "Fruit",
    "Ledger",
    "Cipher",
    "Motto",
    "Alarm",
    "PrivateImplementationDetails",
]
LITERALS = [
    "hunter2",
    "sw0rd-fish",
    "guards",
    "kiwi",
    "rva-key",
    "open-sesame",
    "rendezvous-mill",
    "rendezvous-pier",
]
CHARACTERS = set("ZQ8X")
NUMBERS = [PIN, PIN / 4, PIN % 100000, 90210417, 2718.28125]
SECRETS = [*NAMES, *LITERALS, *NUMBERS]
NO_TIERING = {"DOTNET_TieredCompilation": 0}
PROFILE_AT_ONCE = {"DOTNET_TC_CallCountingDelayMs": 0, "DOTNET_TieredPGO_InstrumentOnlyHotCode": 0}


def encodings(secret):
    if isinstance(secret, str):
        return [secret.encode(), secret.encode("utf-16-le")]
    return [struct.pack("<i" if isinstance(secret, int) else "<d", secret)]


def found_in(mcs, path, secrets):
    """By `mcs disclose`, or among the bytes."""
    finds = mcs("disclose", *(f"--find={secret}" for secret in secrets), path, status=None).stdout
    data = path.read_bytes()
    return {
        secret
        for secret in secrets
        if re.search(rf"^{re.escape(str(secret))}: as ", finds, re.MULTILINE)
        or any(form in data for form in encodings(secret))
    }


def characters_in(mcs, path):
    return {chr(int(code)) for code in re.findall(r"ldc\.i4\.s +(\d+)", mcs("ildump", path).stdout)} & CHARACTERS


def kept_in(summary):
    return {item["text"]: item["reason"] for item in summary["kept"]}


def instructions(jitrr, path, *options):
    lines = jitrr("disasm", *options, path).stdout.partition("\nRWD")[0].splitlines()
    return [line.split()[0] for line in lines if line.startswith("       ") and line.strip()]


def record_classified(jitrr, csharp, path, runtime=None, env=None):
    command = csharp(WORKLOADS / "classified.cs", runtime=runtime).command
    jitrr(
        "collect", "--all-methods", "--method", "*:Unbolt", "-o", path, "--", *command, env={"PIN": PIN, **(env or {})}
    )
    return path


@pytest.fixture(scope="module")
def classified(jitrr, csharp, tmp_path_factory):
    return record_classified(jitrr, csharp, tmp_path_factory.mktemp("redact") / "in.mch")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.mc"


@pytest.mark.parametrize("version", ["10", "8", "9", "11"])
def test_no_name_literal_or_value_stays(jitrr, mcs, csharp, other_runtime, tmp_path, out, version):
    runtime = None if version == "10" else other_runtime(version)
    # The live JIT's listing makes it ask for names.
    listing = {"DOTNET_JitDisasm": "Unbolt", "DOTNET_JitStdOutFile": tmp_path / "live.txt"}
    original = record_classified(jitrr, csharp, tmp_path / "in.mch", runtime, listing)
    jit = ["--jit", runtime.jit] if runtime else []
    assert set(SECRETS) - found_in(mcs, original, SECRETS) <= {"Notches", "Grooves", "Trinket"}

    result = jitrr.with_json("redact", "-o", out, *jit, original)
    assert found_in(mcs, out, SECRETS) == set()
    assert (characters_in(mcs, original), characters_in(mcs, out)) == (CHARACTERS, set())
    assert instructions(jitrr, out, *jit) == instructions(jitrr, original, *jit) != []
    mcs("integ", out)
    kept = kept_in(result.json)
    assert "it is a flag (Zanzibar.Strongroom:Armed)" in kept["1"]
    assert "mask" in kept["65280"]
    assert "core library" in kept["System.String"]
    assert result.json["replaced"] >= 15
    assert result.json["dropped"] > 0
    assert "65280: it is a limit or a mask" in result.stdout
    assert "The IL's logic remains" in result.stdout


def test_nothing_stays_that_would_confirm_a_guess(sanitized, jitrr, mcs, csharp, out):
    option = {"DOTNET_JitOptRepeat": "Strongroom:Unbolt"}
    (context,) = container.read(record_classified(jitrr, csharp, out.with_name("in.mch"), env=option))
    notes = context.notes
    for tag in range(20, 24):
        notes.sections[tag] = b"from-a-later-release"
    context.notes = notes
    # A blob that no answer refers to.
    attributes = context.packets[70]
    attributes[8:12] = struct.pack("<I", 16)
    attributes += struct.pack("<I", 12) + b"stray-secret"
    source = container.write(out.with_name("odd.mc"), [context])

    sanitized.jitrr("redact", "-o", out, source)
    own = notes.definitions[0]
    traces = [own.module_id, notes.identity, *(struct.pack("<Q", number) for number in (notes.il_hash, notes.run_id))]
    assert [trace for trace in [*traces, b"later-release", b"stray", b"Unbolt"] if trace in out.read_bytes()] == []
    (redacted,) = container.read(out)
    assert redacted.results == {}
    assert redacted.notes.origin.process_id == 0
    assert "getMethodHash" not in mcs("dump", out).stdout
    jitrr("explain", out)


def test_numbers_can_be_kept_and_are_then_listed(jitrr, mcs, classified, out):
    kept = kept_in(jitrr.json("redact", "--keep-numbers", "-o", out, classified))
    assert found_in(mcs, out, SECRETS) == {90210417, 2718.28125}
    assert {"90210417", "2718.28125", '90 ("Z")'} <= set(kept)


@pytest.mark.parametrize("action", ["segv", "assert", "hang"])
def test_a_fault_repeats_and_the_name_that_it_needs_is_listed(jitrr, mcs, faulty_jit, classified, out, action):
    jit = ["--jit", faulty_jit(action=action, after=30, **({} if action == "hang" else {"method": "Unbolt"}))]
    timeout = ["--timeout", 0.7] if action == "hang" else []
    kept = kept_in(jitrr.json("redact", "-o", out, *jit, *timeout, classified))
    needed = set() if action == "hang" else {"Unbolt"}
    assert found_in(mcs, out, SECRETS) == needed
    assert all(kept[name] == "the fault does not repeat without it" for name in needed)
    symptom = {"segv": "SIGSEGV", "assert": "tree != nullptr", "hang": "timed out"}[action]
    assert symptom in jitrr("replay", *jit, *timeout, out, status=1).stdout
    # Whoever mends the JIT needs the answers that come after the fault.
    jitrr("replay", out)


def test_a_name_has_one_stand_in_throughout_a_file(jitrr, csharp, out):
    command = csharp(WORKLOADS / "classified.cs").command
    jitrr("collect", "--assembly", "classified", "-o", out.with_name("in.mch"), "--", *command, env={"PIN": PIN})
    jitrr("redact", "-o", out, out.with_name("in.mch"))
    before, after = (
        [word for context in container.read(path) for word in re.split(r"[][(),:]", context.name)]
        for path in (out.with_name("in.mch"), out)
    )
    assert len(set(zip(before, after, strict=True))) == len(set(before)) == len(set(after)) > 10


def test_what_a_good_jit_asks_is_kept(jitrr, faulty_jit, classified, out):
    inquisitive = faulty_jit(checked=1)
    jitrr("redact", "-o", out, classified)
    jitrr("replay", "--jit", inquisitive, out, status=3)
    jitrr("redact", "-o", out, "--good-jit", inquisitive, classified)
    jitrr("replay", "--jit", inquisitive, out)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("program", "bad", "good", "method", "names"),
    [
        ("widened_iv", "10.0.0", "10.0.12", "Packets:Checksum", "payload starts cursor TryStart"),
        ("len_minus", "8.0.0", "8", "Frames:TrailerOverlaps", ""),
        ("spread_pgo", "10.0.0", None, "Pipeline:WithCleanup", "Step Cleanup"),
        ("switch_unroll", "10.0.0", None, "Orders:SoldOut", "Stock Shelf Store Depot"),
    ],
)
def test_a_real_miscompile_keeps_its_code(jitrr, mcs, csharp, other_runtime, out, program, bad, good, method, names):
    runtime, original = other_runtime(bad), out.with_name("in.mch")
    command = csharp(WORKLOADS / "miscompiles" / f"{program}.cs", runtime=runtime).command_on(runtime)
    env = NO_TIERING if good else {**PROFILE_AT_ONCE, **steady.exit_after_tiering(runtime)}
    jitrr("collect", "--method", method, "--tier", "optimized", "-o", original, "--", *command, env=env, status=None)
    jit = ["--jit", runtime.jit]
    jitrr("redact", "-o", out, *jit, *(["--good-jit", other_runtime(good).jit] if good else []), original)
    assert found_in(mcs, out, [program, *method.split(":"), *names.split()]) == set()
    assert instructions(jitrr, out, *jit) == instructions(jitrr, original, *jit) != []
    if good:
        jitrr("asmdiffs", "--base", runtime.jit, "--diff", other_runtime(good).jit, out, status=2)


def test_a_real_overflow_of_the_jits_stack_repeats(jitrr, mcs, csharp, other_runtime, out):
    runtime, original = other_runtime("10.0.0"), out.with_name("in.mch")
    command = csharp(WORKLOADS / "miscompiles" / "deep_tree.cs").command_on(runtime)
    jitrr("collect", "--method", "*:LongSum", "-o", original, "--", *command, status=None, cwd=out.parent)
    assert "the JIT still crashes" in jitrr("redact", "-o", out, "--jit", runtime.jit, original).stdout
    assert found_in(mcs, out, ["deep_tree", "LongSum", "Formula"]) == set()
    assert "SIGSEGV" in jitrr("replay", "--jit", runtime.jit, out, status=1).stdout


@pytest.mark.slow
def test_a_real_endless_compile_repeats(jitrr, mcs, csharp, other_runtime, tmp_path, out):
    runtime, original = other_runtime("8.0.0"), tmp_path / "recording"
    command = csharp(WORKLOADS / "miscompiles" / "jit_hang.cs", runtime=other_runtime("8")).command_on(runtime)
    with started(*command, env=env_variables(jitrr, "-o", original, "--method", "*:Unmask")) as program:
        await_unfinished(tmp_path, program)
    jit = ["--jit", runtime.jit, "--timeout", 0.3]
    assert "the JIT still hangs" in jitrr("redact", "-o", out, *jit, original).stdout
    assert found_in(mcs, out, ["jit_hang", "Veil", "Unmask", 2_000_000_000]) == set()
    jitrr("replay", "--jit", other_runtime("8").jit, out)


@pytest.mark.slow
def test_precompiled_code_is_redacted(jitrr, mcs, csharp, tmp_path, out):
    nuget.package("Microsoft.NETCore.App.Crossgen2.linux-x64", "10.0.12")
    env, original = fetched_runtimes("10.0.12"), tmp_path / "in.mch"
    library = csharp(WORKLOADS / "classified.cs").path
    jitrr("compile", "--r2r", "--runtime", "10.0.12", "-o", original, library, env=env)
    summary = jitrr.json("redact", "-o", out, original, env=env)
    assert found_in(mcs, out, SECRETS) == set()
    assert jitrr.json("replay", out, env=env)["ok"] == summary["contexts"] > 3


@pytest.mark.parametrize("name", ["format-1.mch", "format-2.mch"])
def test_older_formats_are_redacted(jitrr, mcs, other_runtime, out, name):
    original = ROOT / "tests" / "data" / name
    contexts = container.read(original)
    jit = ["--jit", other_runtime(contexts[0].notes.text(container.NOTE_JIT_VERSION)).jit]
    kept = kept_in(jitrr.json("redact", "-o", out, *jit, original))
    classes = {re.split(r"[:\[]", context.name)[0] for context in contexts} - set(kept) - {"(dynamicClass)"}
    assert classes
    assert found_in(mcs, out, sorted(classes)) == set()
    assert jitrr.json("replay", *jit, out)["ok"] == len(contexts)


def test_a_context_that_does_not_replay_is_refused(jitrr, classified, faulty_jit, tmp_path, out):
    def altered(change):
        (good,), (context,) = container.read(classified), container.read(classified)
        return container.write(tmp_path / "bad.mc", [good, change(context) or context])

    def lose_answers(context):
        del context.packets[109]

    def flip_code(context):
        context.packets[115][100] ^= 1

    def refusal(path, status, *options):
        result = jitrr("redact", "-o", out, "--json", tmp_path / "out.json", *options, path, status=status)
        assert out.read_text() == "earlier"
        assert not (tmp_path / "out.json").exists()
        assert f"{out} was not written" in result.stderr
        return result.stderr

    out.write_text("earlier")
    assert "context 2, Zanzibar.Strongroom:Unbolt" in refusal(altered(lose_answers), 3)
    assert "not the recorded code" in refusal(altered(flip_code), 2)
    assert "jitrr did not record it" in refusal(altered(container.Context.without_notes), 255)
    (tmp_path / "torn.mc").write_bytes(classified.read_bytes() + classified.read_bytes()[:-9])
    assert "torn.mc" in refusal(tmp_path / "torn.mc", 255)
    refusal(classified, 255, "--method", "Absent")

    crash = tmp_path / "crash.mch"
    jit = faulty_jit(action="segv", method="Scripted:Divide", after=10**6)
    words = ["--jit", jit, "--method", "Scripted:Divide", "--", *scripted("managed-faults")]
    jitrr("collect", "-o", crash, *words, status=None, cwd=tmp_path)
    assert "name the one with the fault by --jit" in refusal(crash, 2)


def test_the_output_must_be_a_file_and_no_input(jitrr, classified):
    assert "-o" in jitrr("redact", classified, status=64).stderr
    for stream in ("-", "/dev/stdout"):
        refused = jitrr("redact", "-o", stream, classified, status=255)
        assert "ordinary file" in refused.stderr
        assert refused.stdout == ""
    before = classified.read_bytes()
    assert "would be overwritten" in jitrr("redact", "-o", classified, classified, status=255).stderr
    assert classified.read_bytes() == before
