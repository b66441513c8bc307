"""jitrr report, which joins shards."""

import gzip
import json
import random
import shlex
import shutil

import pytest

from support import container
from support.programs import run
from support.recordings import record_command
from support.reports import NO_PROMOTION, fault, files, with_samples
from support.workloads import build_workload

OPTIONS = (*NO_PROMOTION, "--listings", "3")


@pytest.fixture(scope="module")
def collection(recording, mcs, tmp_path_factory):
    path = tmp_path_factory.mktemp("collection") / "sampled.mch"
    with_samples(recording("dynamic_methods", all_methods=True), path, {n: n % 7 for n in range(1, 600)}, total=5000)
    mcs("toc", path)
    return path


def run_shards(jitrr, folder, count, command, *options):
    paths = [folder / f"{index}.json" for index in range(1, count + 1)]
    for index, path in enumerate(paths, 1):
        assert jitrr(command, "--shard", f"{index}/{count}", "--json", path, *options, status=None).returncode <= 3
    return paths


def everything_of(jitrr, folder, command, *arguments, status=0):
    """What a command prints and writes. It runs in `folder`, so that the paths that it prints are always the same."""
    folder.mkdir()
    result = jitrr(command, "-o", "report", "--json", "result.json", *arguments, cwd=folder, status=status)
    return {"stdout": result.stdout, "stderr": result.stderr, **files(folder)}


@pytest.fixture(scope="module")
def single_run(jitrr, collection, tmp_path_factory):
    return everything_of(jitrr, tmp_path_factory.mktemp("single") / "run", "asmdiffs", *OPTIONS, collection, status=2)


@pytest.fixture(scope="module")
def shards(jitrr, collection, tmp_path_factory):
    return run_shards(jitrr, tmp_path_factory.mktemp("shards"), 3, "asmdiffs", *OPTIONS, collection)


def test_shards_in_any_order_give_every_byte_of_a_single_run(jitrr, shards, single_run, tmp_path):
    assert any(name.endswith(".dasm") for name in single_run)
    assert everything_of(jitrr, tmp_path / "forwards", "report", *shards) == single_run
    assert (
        everything_of(jitrr, tmp_path / "backwards", "report", "--exit-status", *shards[::-1], status=2) == single_run
    )


def test_a_result_may_be_compressed_reformatted_or_piped(jitrr, shards, single_run, tmp_path):
    (tmp_path / "1.json.gz").write_bytes(gzip.compress(shards[0].read_bytes()))
    (tmp_path / "2.json").write_text(json.dumps(json.loads(shards[1].read_bytes()), sort_keys=True, indent=1))
    joined = jitrr.json("report", tmp_path / "1.json.gz", tmp_path / "2.json", "-", stdin=shards[2].read_text())
    assert joined == json.loads(single_run["result.json"])


def test_failures_misses_and_metrics_are_joined(jitrr, faulty_jit, collection, tmp_path):
    faults = (*fault("base", "miss", "get_*"), *fault("diff", "assert", "*e"))
    options = ("--jit", faulty_jit(checked=1), *faults, "-c", "1-200", collection)
    single = everything_of(jitrr, tmp_path / "single", "asmdiffs", *options, status=1)
    result = json.loads(single["result.json"])
    assert result["base_missing"] > 1 and result["diff_failed"] > 1
    paths = run_shards(jitrr, tmp_path, 3, "asmdiffs", *options)
    assert everything_of(jitrr, tmp_path / "joined", "report", *paths[::-1]) == single


def test_an_alert_of_a_later_shard_fails_the_joined_gate(jitrr, recording, tmp_path):
    lean = record_command("lean-tiers", lambda _: build_workload("tiers").command, "--lean")
    contexts = container.read(recording("tiers").path)[:9] + container.read(lean.path)[:1]
    options = ("--fail-on-new", "allocation", container.write(tmp_path / "mixed.mch", contexts))
    single = jitrr.json("asmdiffs", *options, status=2)
    paths = run_shards(jitrr, tmp_path, 2, "asmdiffs", *options)
    assert ["A recording is lean" in path.read_text() for path in paths] == [False, True]
    for order in (paths, paths[::-1]):
        assert jitrr.json("report", "--exit-status", *order, status=2) == single


@pytest.mark.parametrize("option", ["--json", "--details"])
def test_a_report_does_not_replace_a_shard(jitrr, shards, tmp_path, option):
    first = shutil.copy(shards[0], tmp_path)
    assert "is an input" in jitrr("report", option, first, first, *shards[1:], status=255).stderr
    assert (tmp_path / shards[0].name).read_bytes() == shards[0].read_bytes()


def test_there_may_be_more_shards_than_contexts(jitrr, collection, tmp_path):
    options = ("-c", "1-2", collection)
    paths = run_shards(jitrr, tmp_path, 4, "asmdiffs", *options)
    assert jitrr.json("report", *paths) == jitrr.json("asmdiffs", *options)


def test_replay_shards_give_a_single_run(jitrr, collection, tmp_path):
    options = ("--verify", "--jit-option", NO_PROMOTION[1], collection)
    single = jitrr.with_json("replay", *options, status=2)
    paths = run_shards(jitrr, tmp_path, 3, "replay", *options)
    joined = jitrr.with_json("report", "--exit-status", *paths[::-1], status=2)
    assert single.json["mismatched"] > 0
    assert (joined.json, joined.stdout) == (single.json, single.stdout)
    assert "shard 2 of 3 is missing" in jitrr("report", paths[0], paths[2], status=255).stderr


def refusal(jitrr, folder, *paths):
    message = jitrr("report", "-o", folder / "report", *paths, status=255).stderr
    assert not (folder / "report").exists()
    return message


def test_a_missing_or_repeated_shard_is_noticed(jitrr, shards, tmp_path):
    assert "shards 1, 3 of 3 are missing" in refusal(jitrr, tmp_path, shards[1])
    copy = shutil.copy(shards[1], tmp_path / "copy.json")
    assert f"{copy}: shard 2 of 3 is repeated: {shards[1]}" in refusal(jitrr, tmp_path, *shards, copy)


def test_a_shard_of_another_run_is_noticed(jitrr, faulty_jit, collection, shards, tmp_path):
    contexts = container.read(collection)
    other = container.write(tmp_path / collection.name, contexts[:30])
    strangers = {
        "other inputs": ("asmdiffs", *OPTIONS, other),
        "another selection": ("asmdiffs", *OPTIONS, "-c", "1-30", collection),
        "another JIT": ("asmdiffs", *OPTIONS, "--diff", faulty_jit(), collection),
        "other options than": ("asmdiffs", *OPTIONS, "--base-option", "JitNoInline=1", collection),
        "'align_loops' is true, not false": ("asmdiffs", *OPTIONS, "--align-loops", collection),
        "it is shard 3 of 40": ("asmdiffs", *OPTIONS, "--shard", "3/40", collection),
        "it is a result of replay": ("replay", other),
    }
    stranger = tmp_path / "stranger.json"
    for cause, (command, *options) in strangers.items():
        jitrr(command, "--shard", "3/3", "--json", stranger, *options, status=None)
        message = refusal(jitrr, tmp_path, *shards[:2], stranger)
        assert f"{stranger}: " in message and cause in message


def test_a_file_that_is_no_whole_result_is_named(jitrr, collection, shards, tmp_path):
    text = shards[2].read_bytes()
    result = json.loads(text)
    bad = {
        "it is empty": b"",
        "not a result that --json wrote": collection.read_bytes(),
        "not a result that asmdiffs or replay wrote": b'{"runs": 3}',
        "JSON is damaged or cut short": text[:-100],
        "gzip data is damaged or cut short": gzip.compress(text)[:-100],
        "it has details of 1 contexts": json.dumps({**result, "details": result["details"][:1]}).encode(),
        "it has format 2": json.dumps({**result, "format": 2}).encode(),
    }
    for cause, contents in bad.items():
        (tmp_path / "bad.json").write_bytes(contents)
        message = refusal(jitrr, tmp_path, *shards[:2], tmp_path / "bad.json")
        assert "bad.json: " in message and cause in message
    assert "No such file" in refusal(jitrr, tmp_path, tmp_path / "absent.json")


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], (dict, list)):
            yield from places_in(value[key])


def test_no_edited_result_crashes_report(jitrr, sanitized, faulty_jit, collection, tmp_path):
    options = ("--jit", faulty_jit(checked=1), *fault("diff", "flip-code"), "-c", "1-2", collection)
    original = json.dumps(jitrr.json("asmdiffs", *options, status=2))
    chance, statuses = random.Random(1), set()
    for _ in range(80):
        result = json.loads(original)
        parent, key = chance.choice(list(places_in(result)))
        parent[key] = chance.choice([None, -1, 0, 2**32 - 1, 2**63 - 1, 1e308, "", "`<\x1b", [], [[]], {}])
        report = sanitized.jitrr("report", "-o", tmp_path, "-", stdin=json.dumps(result), status=None)
        statuses.add(report.returncode)
    assert statuses == {0, 255}


@pytest.mark.skipif(not shutil.which("parallel"), reason="GNU parallel is not installed")
def test_gnu_parallel_retries_a_killed_shard(jitrr, collection, single_run, tmp_path):
    """The first attempt at shard 3 is killed once it prints a listing, so in the middle of its work."""
    shard = shlex.join([str(jitrr), "asmdiffs", *OPTIONS, str(collection)]) + " --shard $1/4 --json $1.json"
    (tmp_path / "shard.sh").write_text(
        f"""
        echo $1 >> attempts
        if [ $1 = 3 ] && mkfifo listings 2>/dev/null; then
            {shard} --base-option 'JitDisasm=*' > listings &
            {{ read -r line; kill -KILL $!; }} < listings
            wait $!
        else
            {shard}
        fi
        """
    )
    engine = ("parallel", "--will-cite", "--sshlogin", "2/:", "--retries", 3)
    run(*engine, "sh shard.sh {}; [ $? -le 3 ]", ":::", 1, 2, 3, 4, cwd=tmp_path, env={"PARALLEL_HOME": tmp_path})
    assert sorted((tmp_path / "attempts").read_text().split()) == ["1", "2", "3", "3", "4"]
    assert everything_of(jitrr, tmp_path / "joined", "report", *tmp_path.glob("*.json")) == single_run
