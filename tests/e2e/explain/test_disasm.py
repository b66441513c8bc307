"""jitrr disasm, and listings that a user's own options ask for."""

import re

import pytest

from support import container, five
from support.listings import HEADING, listings
from support.programs import run
from support.steady import fixed_addresses


def methods(text):
    return tuple(listing.split("(")[0] for listing in listings(text))


@pytest.mark.usefixtures("hidden_stack_guard")
def test_diffable_listings_equal_those_of_the_live_jit(jitrr, workload, tmp_path):
    live, path = tmp_path / "live.txt", tmp_path / "recorded.mch"
    command = fixed_addresses(workload("control_flow"), tmp_path)
    env = {"DOTNET_JitDisasm": "*", "DOTNET_JitDisasmDiffable": 1, "DOTNET_JitStdOutFile": live}
    run(*command, env={**env, "DOTNET_TieredCompilation": 0})
    jitrr("collect", "-o", path, "--", *command, env={"DOTNET_TieredCompilation": 0})
    replayed = listings(jitrr("disasm", "--diffable", path).stdout)
    assert len(replayed) > 10
    assert set(replayed) == set(listings(live.read_text()))


def test_listings_come_whole_and_in_order_from_any_number_of_workers(jitrr, recording):
    tiers = recording("tiers")
    (text,) = {jitrr("disasm", "-j", workers, tiers).stdout for workers in (0, 1, 4)}
    for listing, context in zip(listings(text), container.read(tiers.path), strict=True):
        assert listing.startswith(f"{context.name} (")
        assert re.search(r"; Total bytes of code \d+$", listing)


def test_a_selection_and_options_for_the_listing(jitrr, tmp_path):
    path = five.write(tmp_path)
    plain = jitrr("disasm", "--method", five.SECOND, path)
    assert methods(plain.stdout) == (five.SECOND,)
    assert "the build that made the recording" in plain.stderr
    assert ";; offset=" in plain.stdout
    assert ";; offset=" not in jitrr("disasm", "--diffable", "-c", 2, path).stdout
    assert re.search(r"55 +push +rbp", jitrr("disasm", "--jit-option", "JitDisasmWithCodeBytes=1", path).stdout)


def test_a_crash_costs_one_listing(jitrr, faulty_jit, tmp_path):
    jit = faulty_jit(action="segv", method=five.SECOND, after=1000)
    result = jitrr("disasm", "-j", 1, "--jit", jit, five.write(tmp_path), status=1)
    assert methods(result.stdout) == five.METHODS[:1] + five.METHODS[2:]
    assert "crashed with SIGSEGV\n  context 2: " in result.stderr


def test_a_method_that_never_compiled_is_named(jitrr, recording):
    assert "has no code, as when it was recorded" in jitrr("disasm", recording("invalid_il")).stderr


def test_a_name_cannot_drive_the_terminal(jitrr, tmp_path):
    context = five.contexts()[0]
    for payload in context.inputs.values():
        payload[:] = payload.replace(b"RunOnce", b"\x1b[2Jnce")
    text = jitrr("disasm", container.write(tmp_path / "escape.mc", [context])).stdout
    assert "Tiers:\\x1b[2Jnce(" in text
    assert "\x1b" not in text


def test_replay_passes_on_the_listings_that_its_user_asks_for(jitrr, tmp_path):
    options = ("--jit-option", "JitDisasm=LongLoop Summarize", five.write(tmp_path))
    wanted = (five.SECOND, five.METHODS[4])
    for workers in (0, 2):
        assert methods(jitrr("replay", "-j", workers, *options).stdout) == wanted
        file = tmp_path / f"listings{workers}.txt"
        assert HEADING not in jitrr("replay", "-j", workers, "--jit-option", f"JitStdOutFile={file}", *options).stdout
        assert methods(file.read_text()) == wanted


def test_a_full_disk_is_an_error(jitrr, recording):
    with open("/dev/full", "w", encoding="ascii") as full:
        assert "cannot write" in jitrr("disasm", recording("tiers"), stdout=full, status=255).stderr
