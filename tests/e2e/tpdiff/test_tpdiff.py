"""tpdiff: instructions under valgrind, and the kernel's counters through an event that every machine has."""

import ctypes
import errno
import os
import shutil
import struct

import pytest

from support import browser, container, five
from support.programs import run

driver, page = browser.driver, browser.page
PAGES = 3000
BURNT = 2_000_000
FAULTS = ("--counter", "page-faults")


def side(name, **settings):
    return [word for key, value in settings.items() for word in (f"--{name}-option", f"FaultyJit{key}={value}")]


def changes(result):
    return [method["diff_instructions"] - method["base_instructions"] for method in result["methods"]]


@pytest.fixture
def valgrind():
    if shutil.which("valgrind") is None:
        pytest.skip("valgrind is not installed")
    return ("--counter", "valgrind", "-j", 1)


@pytest.fixture
def page_faults(jitrr, tmp_path):
    probe = jitrr("tpdiff", *FAULTS, "-c", 1, five.write(tmp_path), status=None)
    if "not permitted" in probe.stderr:
        pytest.skip("perf_event_open is not permitted")
    return FAULTS


@pytest.mark.slow
def test_valgrind_finds_a_known_number_of_instructions_and_the_cache_changes_nothing(
    jitrr, faulty_jit, valgrind, tmp_path
):
    path = container.write(tmp_path / "three.mch", five.contexts()[:3])
    jit = faulty_jit(action="burn", method=five.SECOND)
    sides = ("--jit", jit, *side("base", Amount=2), *side("diff", Amount=BURNT + 2))
    command = ("tpdiff", *valgrind, *sides, "--cache", tmp_path / "cache", path)
    first = jitrr.with_json(*command, "--details", tmp_path / "rows.csv")
    assert (first.json["counter"], first.json["compared"]) == ("valgrind", 3)
    assert changes(first.json) == pytest.approx([0, BURNT, 0], abs=100)
    assert first.json["diff_instructions"] == sum(method["diff_instructions"] for method in first.json["methods"])
    assert first.stderr.index("will take about") < first.stderr.index("counted 3 of 3")
    assert "Counted by: valgrind" in first.stdout
    assert five.SECOND in first.stdout.split("Most added\n")[1].splitlines()[1]
    assert "Most saved" not in first.stdout
    columns = [(row["Base instructions"], row["Diff instructions"]) for row in five.read_csv(tmp_path / "rows.csv")]
    assert columns == [
        (str(each["base_instructions"]), str(each["diff_instructions"])) for each in first.json["methods"]
    ]

    second = jitrr.with_json(*command)
    assert "the cache had 3 of" in second.stderr
    assert second.json["base_instructions"] == first.json["base_instructions"]
    assert second.json["diff_instructions"] == pytest.approx(first.json["diff_instructions"], abs=100)


@pytest.mark.slow
def test_repeating_the_optimiser_is_more_work(jitrr, valgrind, tmp_path):
    result = jitrr.json("tpdiff", *valgrind, "--diff-option", "JitOptRepeat=*", "-c", 4, five.write(tmp_path))
    assert result["diff_instructions"] > 1.05 * result["base_instructions"] > 0
    assert min(result["phase_timings"]["Do value numbering"].values()) > 0


def test_the_kernels_counter_is_read_around_each_compile(jitrr, faulty_jit, page_faults, tmp_path):
    options = ("--jit", faulty_jit(method=five.SECOND), *side("diff", Action="touch", Amount=PAGES))
    result = jitrr.with_json("tpdiff", *page_faults, *options, five.write(tmp_path))
    assert result.json["counter"] == "page-faults"
    assert changes(result.json) == pytest.approx([0, PAGES, 0, 0, 0], abs=PAGES / 20)
    assert " page faults (" in result.stdout.splitlines()[0]
    assert "timings in cycles, which vary" in result.stdout
    tiers = result.json["tiers"]
    assert sum(tier["compared"] for tier in tiers.values()) == 5
    assert tiers["Tier1"]["base_instructions"] == result.json["methods"][4]["base_instructions"]


def test_shards_join_into_the_reports_of_one_run_with_its_failures(jitrr, faulty_jit, page_faults, tmp_path):
    contexts = five.contexts()
    notes = contexts[0].notes
    notes.set_text(container.NOTE_METHOD_NAME, "A:</script>|`b`\x1b()")
    contexts[0].notes = notes
    path = container.write(tmp_path / "five.mch", contexts)
    sides = (*side("base", Action="touch", Amount=9), *side("diff", Action="segv", Method=five.SECOND))
    shards = [tmp_path / "1.json", tmp_path / "2.json"]
    for index, file in enumerate(shards, 1):
        options = ("--jit", faulty_jit(), *sides, "--shard", f"{index}/2", "--json", file)
        assert "only shard" in jitrr("tpdiff", *page_faults, *options, path, status=None).stdout
    joined = jitrr.with_json("report", "-o", tmp_path / "out", *shards)
    assert [joined.json[key] for key in ("contexts", "compared", "failed")] == [5, 4, 1]
    assert joined.json["base_instructions"] == sum(method["base_instructions"] for method in joined.json["methods"])
    assert sum(tier["base_instructions"] for tier in joined.json["tiers"].values()) == joined.json["base_instructions"]
    assert "leave out 1 failed" in joined.stdout
    assert f"context 2: {five.SECOND}(" in joined.stdout
    assert "FaultyJitAction=segv" in next(line for line in joined.stdout.splitlines() if line.endswith(" -c 2"))
    rows = five.read_csv(tmp_path / "out" / "details.csv")
    assert [row["Diff result"] for row in rows] == ["Success", "Error", "Success", "Success", "Success"]
    summary, page = ((tmp_path / "out" / name).read_text() for name in ("summary.md", "index.html"))
    assert "`` A:</script>\\|`b`\\x1b() (Tier0) ``" in summary
    assert "A:\\u003c/script>" in page
    assert "\x1b" not in summary + page + joined.stdout
    jitrr("tpdiff", *page_faults, "--jit", faulty_jit(), *sides, path, status=1)


def test_with_nothing_to_count_with_it_says_what_to_install(jitrr, stock_jit, tmp_path):
    path = five.write(tmp_path)
    command = ("tpdiff", "--jit", stock_jit, "--json", tmp_path / "result.json", path)
    result = jitrr(*command, "--counter", "valgrind", env={"PATH": tmp_path}, status=255)
    assert "install the package valgrind" in result.stderr
    if jitrr(*command[:3], "--counter", "hardware", path, status=None).returncode != 0:
        result = jitrr(*command, env={"PATH": tmp_path}, status=255)
        assert "hardware counters: " in result.stderr
        assert "install the package valgrind" in result.stderr
    assert result.stdout == ""
    assert not (tmp_path / "result.json").exists()
    assert "not a pipe" in jitrr("tpdiff", "-", status=255).stderr


# A JIT that hands all to the real one. Its own code is only there to have debug information.
WRAPPER = """
#include <dlfcn.h>
static void *real(const char *name) { return dlsym(dlopen(REAL, RTLD_NOW), name); }
void jitStartup(void *host) { ((void (*)(void *))real("jitStartup"))(host); }
void *getJit(void) { return ((void *(*)(void))real("getJit"))(); }
const char *jitBuildString = RECIPE;
"""
PLAIN = "RyuJIT built by Clang 18.1.0 targeting unix-x64 (without native PGO)"


@pytest.fixture
def wrapper(stock_jit, tmp_path):
    def build(name, recipe=PLAIN, compiler="cc", flags=()):
        folder = tmp_path / name
        folder.mkdir()
        real = shutil.copy(stock_jit, folder / "real.so")
        (folder / "main.c").write_text(WRAPPER, encoding="utf-8")
        (folder / "more.c").write_text("int twice(int x) { return 2 * x; }", encoding="utf-8")
        defines = (f'-DREAL="{real}"', f'-DRECIPE="{recipe}"')
        run(compiler, "-shared", "-fPIC", *flags, *defines, "-o", "libclrjit.so", "main.c", "more.c", cwd=folder)
        return folder / "libclrjit.so"

    return build


@pytest.mark.slow
@pytest.mark.parametrize("symbols", ["beside", "inside"])
def test_valgrind_counts_a_jit_that_has_clangs_symbols(jitrr, wrapper, tmp_path, symbols):
    if not (shutil.which("clang") and shutil.which("valgrind")):
        pytest.skip("clang or valgrind is not installed")
    jit = wrapper("clang", compiler="clang", flags=("-O1", "-gdwarf-5"))
    if symbols == "beside":
        run("objcopy", "--only-keep-debug", jit, f"{jit}.dbg")
        run("objcopy", "--strip-debug", f"--add-gnu-debuglink={jit}.dbg", jit)
    other = wrapper("plain")
    result = jitrr.json(
        "tpdiff", "--counter", "valgrind", "-j", 1, "--base", other, "--diff", jit, "-c", 1, five.write(tmp_path)
    )
    assert result["compared"] == 1
    assert result["diff_instructions"] == pytest.approx(result["base_instructions"], rel=0.01)


def test_valgrinds_own_reason_is_shown(jitrr, tmp_path):
    stand_in = tmp_path / "bin" / "valgrind"
    stand_in.parent.mkdir()
    stand_in.write_text(
        '#!/bin/sh\n[ "$1" != --version ] || exit 0\n'
        "for word; do case $word in --log-file=*) log=${word#*=} ;; esac; done\n"
        'echo "==7== Valgrind: I cannot read this" >"${log%/*}/7.log"\nexit 1\n',
        encoding="utf-8",
    )
    stand_in.chmod(0o755)
    path = five.write(tmp_path)
    result = jitrr(
        "tpdiff",
        "--counter",
        "valgrind",
        "-c",
        1,
        path,
        env={"PATH": f"{stand_in.parent}:{os.environ['PATH']}"},
        status=255,
    )
    assert "ended with status 1\n  Valgrind: I cannot read this" in result.stderr


@pytest.mark.parametrize(
    ("recipe", "alert"),
    [
        (PLAIN, None),
        (PLAIN.replace("without", "with"), "The diff JIT was built with native PGO."),
        (PLAIN.replace("Clang 18.1.0", "GCC 12.2.0"), "built by Clang 18.1.0, and the diff JIT by GCC 12.2.0."),
    ],
)
def test_every_report_starts_with_how_the_builds_differ(jitrr, wrapper, page_faults, tmp_path, recipe, alert):
    sides = ("--base", wrapper("base"), "--diff", wrapper("diff", recipe))
    result = jitrr.with_json("tpdiff", *page_faults, *sides, "-o", tmp_path / "report", five.write(tmp_path))
    summary = (tmp_path / "report" / "summary.md").read_text(encoding="utf-8")
    assert ("were not built alike" in result.stdout) == (alert is not None) == bool(result.json["alerts"])
    if alert:
        page = (tmp_path / "report" / "index.html").read_text(encoding="utf-8")
        for text in (result.stdout.splitlines()[0], summary.splitlines()[2], result.json["alerts"][0], page):
            assert alert in text


def test_two_releases_are_not_built_alike_and_a_copy_is(jitrr, stock_jit, other_runtime, page_faults, tmp_path):
    path = five.write(tmp_path)
    [alert] = jitrr.json("tpdiff", *page_faults, "--base", other_runtime("10.0.0").jit, path)["alerts"]
    assert alert.startswith("Each JIT was built with native PGO")
    assert jitrr.json("tpdiff", *page_faults, "--base", shutil.copy(stock_jit, tmp_path), path)["alerts"] == []


def forbid_perf_events():
    """A seccomp filter under which perf_event_open fails as it does when the kernel is paranoid."""
    load_number, jump_if_equal, answer, perf_event_open = 0x20, 0x15, 0x06, 298
    steps = [
        (load_number, 0, 0, 0),
        (jump_if_equal, 0, 1, perf_event_open),
        (answer, 0, 0, 0x50000 | errno.EACCES),
        (answer, 0, 0, 0x7FFF0000),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    no_new_privileges, set_seccomp, mode_filter = 38, 22, 2
    prctl = ctypes.CDLL(None).prctl
    prctl(no_new_privileges, 1, 0, 0, 0)
    prctl(set_seccomp, mode_filter, struct.pack("HP", len(steps), ctypes.addressof(code)))


def test_the_advice_on_permission_holds_for_debians_kernel(jitrr, tmp_path):
    result = jitrr("tpdiff", "--counter", "hardware", five.write(tmp_path), preexec_fn=forbid_perf_events, status=255)
    assert "perf_event_paranoid to 2 or less, or give the container CAP_SYS_ADMIN" in result.stderr


def test_the_page_has_the_summary_and_filters_its_rows(jitrr, faulty_jit, page_faults, page, tmp_path):
    options = ("--jit", faulty_jit(method=five.SECOND), *side("diff", Action="touch", Amount=PAGES), "-o", tmp_path)
    result = jitrr("tpdiff", *page_faults, *options, five.write(tmp_path))
    page.open(tmp_path)
    assert page.find("h1").text == result.stdout.splitlines()[0]
    assert page.texts("h2")[:2] == ["By tier", "Most added"]
    page.find("#search").send_keys("Tiers.LongLoop")
    assert page.texts("tbody tr:not([hidden]) b") == ["LongLoop"]


def test_equal_sides_are_said_however_the_jit_was_chosen(jitrr, recording, stock_jit, page_faults):
    def are_equal(*options):
        result = jitrr("tpdiff", *page_faults, *options, "-c", 1, recording("tiers").path)
        return "Both sides are the same JIT" in result.stdout

    assert are_equal("--diff", stock_jit)
    both = ("--jit-option", "JitEnableNoWayAssert=0", "--jit-option", "JitEnableNoWayAssert=1")
    assert are_equal(*both)
    assert not are_equal(*both, "--diff-option", "JitEnableNoWayAssert=0")
