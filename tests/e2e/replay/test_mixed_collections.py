"""One collection with several versions and builds: each context gets its own JIT, or is named as left out."""

import pytest

from support import container, five
from support.programs import run

COUNT = 12


@pytest.fixture(scope="module")
def parts(recording, other_runtime):
    """The last contexts of one program on .NET 10, 9 and 11."""
    runtimes = {10: None, 9: other_runtime("9"), 11: other_runtime("11")}
    return {major: container.read(recording("tiers", runtime=on).path)[-COUNT:] for major, on in runtimes.items()}


@pytest.fixture
def mixed(parts, other_runtime, tmp_path, monkeypatch):
    """The versions take turns. Their JITs are installed."""
    for major in (9, 11):
        runtime = other_runtime(str(major))
        (tmp_path / "shared/Microsoft.NETCore.App").mkdir(parents=True, exist_ok=True)
        (tmp_path / "shared/Microsoft.NETCore.App" / runtime.version).symlink_to(runtime.jit.parent)
    monkeypatch.setenv("DOTNET_ROOT", str(tmp_path))
    return container.write(
        tmp_path / "mixed.mch", [each for turn in zip(*parts.values(), strict=True) for each in turn]
    )


def test_each_context_replays_on_its_own_build(jitrr, superpmi, mixed, runtime):
    for workers in (0, 2):
        result = jitrr.json("replay", "--verify", "-j", workers, mixed)
        assert (result["verified"], result["left_out"]) == (3 * COUNT, 0)
        assert [part.split(".")[0] for part in result["jit"].split("; ")] == ["10", "9", "11"]
        assert result["jit"].count("the build that made the recording") == 3
    assert jitrr("disasm", mixed).stdout.count("; Assembly listing for method") == 3 * COUNT
    assert jitrr.json("asmdiffs", mixed)["compared"] == 3 * COUNT
    result = superpmi("-a", "-p", mixed)
    assert f"Jitted {3 * COUNT}  FailedCompile 0 Excluded 0 Missing 0 Diffs 0" in result.stdout
    assert runtime.version in result.stdout
    assert "context 2 and its like take the JIT 9." in result.stderr


def test_a_named_jit_leaves_the_other_versions_out_and_says_so(jitrr, superpmi, mixed, other_runtime, tmp_path):
    jit = other_runtime("9").jit
    result = jitrr.with_json("replay", "--verify", "--jit", jit, mixed)
    assert (result.json["contexts"], result.json["verified"], result.json["left_out"]) == (COUNT, COUNT, 2 * COUNT)
    assert result.json["left_out_versions"] == {".NET 10": COUNT, ".NET 11": COUNT}
    assert f"does not fit them: {COUNT} of .NET 11" in result.stdout
    for other in (jitrr("disasm", "--jit", jit, mixed), jitrr("asmdiffs", "--base", jit, mixed), superpmi(jit, mixed)):
        assert f"left out {COUNT} contexts of .NET 10" in other.stderr


def test_a_shard_that_holds_only_other_versions_is_not_refused(jitrr, parts, stock_jit, tmp_path):
    path = container.write(tmp_path / "mixed.mch", parts[9] * 3 + parts[10][:1])
    files = [tmp_path / f"{index}.json" for index in (1, 2, 3)]
    for index, file in enumerate(files, 1):
        jitrr("replay", "--jit", stock_jit, "--shard", f"{index}/3", "--json", file, path)
    joined = jitrr.json("report", *files)
    assert (joined["ok"], joined["left_out"]) == (1, 3 * COUNT)


@pytest.mark.parametrize("script", ['"$@" "$0"', 'cat "$0" | "$@" -'], ids=["file", "pipe"])
def test_shards_that_start_on_different_jits_join(jitrr, mixed, tmp_path, script):
    files = [tmp_path / f"{index}.json" for index in (1, 2)]
    for index, file in enumerate(files, 1):
        run("sh", "-c", script, mixed, jitrr.path, "replay", "--shard", f"{index}/2", "--json", file)
    assert jitrr.json("report", *files)["ok"] == 3 * COUNT


def test_a_jit_that_fits_no_context_is_refused_with_a_pointer_to_diff(jitrr, other_runtime, stock_jit, tmp_path):
    old, path = other_runtime("9"), five.write(tmp_path)
    for command in (("replay", "--jit"), ("disasm", "--jit"), ("asmdiffs", "--diff", stock_jit, "--base")):
        message = jitrr(*command, old.jit, path, status=254).stderr
        for part in ("five.mch: context 1", "a JIT of .NET 10", f"of .NET {old.version}", "'jitrr diff'"):
            assert part in message


def test_a_file_without_notes_replays_on_the_named_version(jitrr, parts, other_runtime, tmp_path):
    for major in (9, 11):
        path = container.write(tmp_path / "plain.mch", [each.without_notes() for each in parts[major]])
        assert jitrr.json("replay", "--jit", other_runtime(str(major)).jit, path)["ok"] == COUNT


def test_the_metrics_of_net_11_reach_the_details_and_the_json(jitrr, mixed, tmp_path):
    result = jitrr.json("replay", "--verify", "--details", tmp_path / "rows.csv", mixed)
    rows = five.read_csv(tmp_path / "rows.csv")
    assert [row["InlineCount"] != "" for row in rows] == [False, False, True] * COUNT
    assert result["metrics"]["InlineCount"] == sum(int(row["InlineCount"]) for row in rows[2::3]) > 0
    assert "PerfScore" not in {*rows[0], *result["metrics"]}
