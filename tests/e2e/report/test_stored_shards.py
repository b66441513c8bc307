"""The shards that each release wrote still join, to all that the release itself made of them."""

import gzip
import json

import pytest

from support.paths import ROOT

# Their wording may change.
SENTENCES = {"headline", "findings"}


def stored(version, command):
    path = ROOT / "tests" / "data" / f"shards-format-{version}.json.gz"
    return json.loads(gzip.decompress(path.read_bytes()))[command]


def with_keys_of(old, new):
    """`new` without the keys that were added since `old`."""
    if isinstance(old, dict):
        return {key: with_keys_of(value, new[key]) for key, value in old.items()}
    if isinstance(old, list):
        return [with_keys_of(*pair) for pair in zip(old, new, strict=True)]
    return new


def write_shards(folder, shards):
    for index, shard in enumerate(shards):
        (folder / f"{index}.json").write_text(json.dumps(shard), encoding="utf-8")
    return sorted(folder.glob("*.json"))


@pytest.mark.parametrize(
    ("version", "command"), [(1, "replay"), (1, "asmdiffs"), (2, "replay"), (2, "asmdiffs"), (2, "tpdiff")]
)
def test_stored_shards_join_whole(jitrr, tmp_path, version, command):
    run = stored(version, command)
    joined = jitrr.json("report", "--exit-status", *write_shards(tmp_path, run["shards"]), status=run["status"])
    expected = {key: value for key, value in run["joined"].items() if key not in SENTENCES}
    if "costliest" in expected:
        expected["costliest"].sort(key=lambda entry: -entry["cpu_microseconds"])
    if "listings" in expected:
        # The first methods of findings now keep theirs too.
        kept = {listing["context"] for listing in expected["listings"]}
        joined["listings"] = [listing for listing in joined["listings"] if listing["context"] in kept]
    assert with_keys_of(expected, joined) == expected


@pytest.mark.parametrize(
    ("command", "key", "value", "cause"),
    [
        ("replay", "ok", -1, "'ok' is out of range"),
        ("replay", "ok", 99, "it has details of"),
        ("replay", "misses", 3, "it has no array 'misses'"),
        ("tpdiff", "methods", [{"context": 1, "name": "A:B()", "tier": "Tier9"}], "'Tier9' is not a tier"),
        (
            "tpdiff",
            "failures",
            [{"context": 9, "name": "A:B()", "tier": "Tier0", "side": "Base", "context_bytes": 1, "message": ""}],
            "'Base' is not a side",
        ),
        ("asmdiffs", "details", [], "it has details of 0 contexts"),
    ],
)
def test_a_shard_that_was_edited_is_refused_by_name(jitrr, tmp_path, command, key, value, cause):
    shards = stored(2, command)["shards"]
    shards[0][key] = value
    paths = write_shards(tmp_path, shards)
    assert f"{paths[0]}: {cause}" in jitrr("report", *paths, status=255).stderr


def test_a_site_keeps_its_keys_and_one_without_how_often_runs_on_every_call(jitrr, tmp_path):
    shards = stored(2, "asmdiffs")["shards"]
    methods = [method for shard in shards for method in shard["methods"]]
    for method in methods:
        method["new"] = []
    plain = {"kind": "range_check", "text": "range check", "method": "A:B()"}
    copy = {
        **plain,
        "kind": "struct_copy",
        "text": "copy",
        "bytes": 80,
        "helper": "MEMCPY",
        "through": ["A:C()", "<b>"],
    }
    methods[0] |= {"new": [{**copy, "how_often": "sometimes"}, plain], "new_helpers": ["MEMCPY"]}
    joined = jitrr.with_json("report", *write_shards(tmp_path, shards))
    [method] = [method for method in joined.json["methods"] if method["new"]]
    assert method["new"] == [{**copy, "how_often": "sometimes"}, {**plain, "how_often": "every_call"}]
    assert method["new_helpers"] == ["MEMCPY"]
    assert {kind for kind, count in joined.json["new_sites"].items() if count} == {"range_check"}
    assert joined.stdout.index("  range check\n") < joined.stdout.index("  copy (runs sometimes)\n")
