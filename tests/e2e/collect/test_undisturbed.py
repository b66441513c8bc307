"""Recording changes neither the code that the JIT makes nor what the program loads."""

import re
import shutil

import pytest

from support import container
from support.paths import BUILD, ROOT, SHIM, WORKLOADS
from support.programs import run
from support.steady import fixed_addresses
from support.workloads import NAMES

NO_TIERING = {"DOTNET_TieredCompilation": "0"}
# The listings of threads that compile at once are mixed in the file.
SINGLE_THREADED = [name for name in NAMES if name not in ("threads", "tiers", "collectible")]


@pytest.fixture
def with_and_without(jitrr, tmp_path):
    """Runs a command plainly and recorded, with a variable that names a file, and returns both files' texts."""

    def run_both(command, variable, settings):
        plain, recorded = tmp_path / "plain.txt", tmp_path / "recorded.txt"
        run(*command, env={**NO_TIERING, **settings, variable: plain})
        jitrr("collect", "-o", tmp_path / "out.mch", "--", *command, env={**NO_TIERING, **settings, variable: recorded})
        return plain.read_text(errors="replace"), recorded.read_text(errors="replace")

    return run_both


@pytest.fixture
def load_watcher(csharp):
    return {"DOTNET_STARTUP_HOOKS": csharp(WORKLOADS / "libraries" / "LoadWatcher.cs", library=True).path}


@pytest.mark.parametrize("name", SINGLE_THREADED)
@pytest.mark.usefixtures("hidden_stack_guard")
def test_live_listings_are_the_same(with_and_without, workload, name, tmp_path):
    settings = {"DOTNET_JitDisasm": "*", "DOTNET_JitDisasmDiffable": "1"}
    plain, recorded = with_and_without(fixed_addresses(workload(name), tmp_path), "DOTNET_JitStdOutFile", settings)
    assert len(re.findall("^; Assembly listing for method", plain, re.MULTILINE)) > 3
    assert recorded == plain


def test_the_shim_is_too_small_to_be_aligned_as_a_huge_page():
    # That would move what the kernel maps after it, and with that how far the JIT's code is from an assembly's data.
    segments = re.findall(r"LOAD +\S+ +(\S+) +\S+ +\S+ +(\S+)", run("readelf", "--segments", "--wide", SHIM).stdout)
    assert max(int(start, 16) + int(size, 16) for start, size in segments) < 2 << 20


@pytest.mark.parametrize("name", NAMES)
def test_workloads_load_and_resolve_the_same(with_and_without, workload, load_watcher, name):
    plain, recorded = with_and_without(workload(name).command, "LOAD_LOG", load_watcher)
    assert ("resolve Absent" in plain) == (name == "missing_assembly")
    assert sorted(recorded.splitlines()) == sorted(plain.splitlines())


@pytest.mark.slow
def test_the_csharp_compiler_loads_the_same(with_and_without, csc_command, load_watcher):
    plain, recorded = with_and_without([*csc_command, "-parallel-"], "LOAD_LOG", load_watcher)
    assert plain.count("load ") > 20
    assert recorded == plain


@pytest.mark.parametrize("version", ["8", "10", "11"])
def test_no_emitted_type_is_loaded_to_be_named(jitrr, csharp, runtime, other_runtime, tmp_path, version):
    target = None if version == runtime.major else other_runtime(version)
    unfinished = csharp(WORKLOADS / "faults" / "unfinished_type.cs", runtime=target)
    assert jitrr("collect", "-o", tmp_path / "out.mch", "--", *unfinished.command).stdout == "2\ndone\n"

    command = csharp(WORKLOADS / "guest" / "UnloadableTypes.cs", runtime=target).command
    alone = run(*command).stdout
    assert "TakesItsAddress ran" in alone
    assert "resolve Never\nCallsIt threw" in alone
    assert jitrr("collect", "-o", tmp_path / "out.mch", "--", *command).stdout == alone
    [caller] = [context for context in container.read(tmp_path / "out.mch") if ":TakesItsAddress" in context.name]
    assert caller.notes.definitions[1].signature == "Made:Takes(class,int[])"


def test_a_child_that_was_forked_while_another_thread_named_a_method_compiles(jitrr, csharp, tmp_path):
    program = csharp(WORKLOADS / "guest" / "ForkWhileNaming.cs").copy_to(tmp_path)
    stopper = tmp_path / "libstopper.so"
    run("cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", stopper, WORKLOADS / "guest" / "stopper.c")
    env = {**NO_TIERING, "LD_PRELOAD": stopper, "DOTNET_EnableWriteXorExecute": 0}
    assert jitrr("collect", "-o", tmp_path / "out.mch", "--", *program.command, env=env).stdout == "child 0\n"
    assert any(":Fresh(" in context.name for context in container.read(tmp_path / "out.mch"))


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_hook_keeps_a_callers_runpath_even_when_it_is_not_optimised(tmp_path, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    (tmp_path / "plugin.c").write_text("int plugin;")
    (tmp_path / "host.c").write_text('#include <dlfcn.h>\nint main(void) { return dlopen("libp.so", 1) ? 3 : 4; }')
    called = ("single_file_detect", "compiles_finish", "sampler_finish")
    (tmp_path / "rest.c").write_text("".join(f"int {name}(void) {{ return 0; }}" for name in called))
    interpose = ROOT / "record/guest/shim/linux/interpose.c"
    hook = ["-D_GNU_SOURCE", f"-I{ROOT}", f"-I{BUILD}/generated/all", interpose, "rest.c"]
    (tmp_path / "plugins").mkdir()
    run(compiler, "-O0", "-shared", "-fPIC", "-o", "hook.so", *hook, cwd=tmp_path)
    run("cc", "-shared", "-o", "plugins/libp.so", "plugin.c", cwd=tmp_path)
    run("cc", "-o", "host", "host.c", "-Wl,--enable-new-dtags,-rpath,$ORIGIN/plugins", cwd=tmp_path)
    run(tmp_path / "host", env={"LD_PRELOAD": tmp_path / "hook.so"}, status=3)
