"""What mcs reads and writes: files of every kind, lists, indexes and other versions."""

import csv
import gzip
import re
import shutil
import subprocess
import uuid
import zipfile

import pytest

from support import container
from support.paths import ROOT

OTHER_GUID = uuid.UUID("01234567-89ab-cdef-0123-456789abcdef")
PACKET_GET_METHOD_ATTRIBS = 70
NET10_GUID = "7a8cbc56-9e19-4321-80b9-a0d2c578c945"


@pytest.fixture
def pieces(recording, tmp_path, monkeypatch):
    """The contexts of in.mch, in the current folder."""
    monkeypatch.chdir(tmp_path)
    return container.split(shutil.copyfile(recording("tiers"), tmp_path / "in.mch").read_bytes())


def written(tmp_path):
    return container.split((tmp_path / "out.mch").read_bytes())


def plant(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def test_gzip_both_ways(mcs, pieces, tmp_path):
    mcs("copy", "in.mch", "out.mch.gz")
    assert gzip.decompress((tmp_path / "out.mch.gz").read_bytes()) == b"".join(pieces)
    (tmp_path / "theirs.mc.gz").write_bytes(gzip.compress(pieces[0]) + gzip.compress(pieces[1]))
    mcs("merge", "out.mch", "out.mch.gz", "theirs.mc.gz")
    assert written(tmp_path) == pieces + pieces[:2]


def test_a_zip_as_upstream_publishes_it(mcs, pieces, tmp_path):
    mcs("toc", "in.mch")
    with zipfile.ZipFile(tmp_path / "in.mch.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write("in.mch")
        archive.write("in.mch.mct")
    mcs("copy", "in.mch.zip", "out.mch")
    assert written(tmp_path) == pieces
    assert "cannot be indexed" in mcs("toc", "in.mch.zip", status=255).stderr
    before = (tmp_path / "in.mch.zip").read_bytes()
    assert "zip" in mcs("concat", "in.mch.zip", "in.mch", status=255).stderr
    assert (tmp_path / "in.mch.zip").read_bytes() == before


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("output", ["-", "/dev/stdout"])
def test_pipes_carry_nothing_but_contexts(mcs, pieces, pack, output):
    data = pack(b"".join(pieces[:20] * 2))
    result = subprocess.run([mcs, "removeDup", "-", output], input=data, capture_output=True, check=True)
    assert result.stdout == b"".join(pieces[:20])
    assert result.stderr.decode() == "Loaded 40, Saved 20\n"


def test_a_directory_is_searched_in_sorted_order(mcs, pieces, tmp_path):
    files = {"B.mc": pieces[0], "a10.mch": pieces[1], "a9.mc.gz": gzip.compress(pieces[2]), "sub/a.mc": pieces[3]}
    plant(tmp_path / "runs", {**files, "notes.txt": b"text"})
    mcs("merge", "out.mch", "runs")
    assert written(tmp_path) == pieces[:4]
    assert mcs("hash", "runs").stdout == mcs("hash", "1-4", "in.mch").stdout
    mcs("strip", "runs", "out.mch")
    mcs("copy", "-thin", "1-4", "in.mch", "expected.mch")
    assert (tmp_path / "out.mch").read_bytes() == (tmp_path / "expected.mch").read_bytes()


def test_a_pattern_goes_down_only_with_recursive(mcs, pieces, tmp_path):
    plant(tmp_path / "runs", {"z.mc": pieces[0], "a/x.mc": pieces[1], "y.mch": pieces[2]})
    mcs("-merge", "out.mch", "runs/*.mc")
    assert written(tmp_path) == pieces[:1]
    mcs("-merge", "out.mch", "runs/*.mc", "-recursive")
    assert written(tmp_path) == pieces[:2]


def test_concat_creates_its_first_file(mcs, pieces, tmp_path):
    mcs("concat", "out.mch", "in.mch")
    assert written(tmp_path) == pieces


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("absent.mch", "No such file"),
        ("*.absent", "match"),
        ("folder", "no collection"),
        ("text.mch", "not a collection"),
    ],
)
@pytest.mark.parametrize("command", ["merge out.mch {}", "strip {} out.mch", "hash {}"])
def test_an_input_without_contexts_is_named(mcs, tmp_path, command, name, cause):
    plant(tmp_path, {"folder/notes.txt": b"text", "text.mch": b"This is only some text.\n", "out.mch": b"older"})
    result = mcs(*command.format(name).split(), cwd=tmp_path, status=255)
    assert name in result.stderr
    assert cause in result.stderr
    assert (tmp_path / "out.mch").read_bytes() == b"older"


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("merge out.mch empty.mc", "out.mch"),
        ("strip empty.mc out.mch", "out.mch"),
        ("removeDup empty.mc out.mch", "out.mch"),
        ("fracture 5 empty.mc out", "out-00000.mch"),
        ("toc empty.mc", "empty.mc.mct"),
        ("stat empty.mc out.csv", "out.csv"),
    ],
)
def test_an_empty_file_is_a_collection_that_gets_a_warning(mcs, tmp_path, command, output):
    (tmp_path / "empty.mc").touch()
    assert "warning: empty.mc" in mcs(*command.split(), cwd=tmp_path).stderr
    assert (tmp_path / output).exists()


LISTS = {
    "empty": (b"", []),
    "blank": (b"\r\n \n", []),
    "unterminated": (b"2\n5", [2, 5]),
    "crlf": (b"2\r\n5\r\n", [2, 5]),
    "unsorted and repeated": (b"5\n2\n5\n", [2, 5]),
    "spaces and blank lines": (b"\n  2\t\n\n 5 \n", [2, 5]),
    "ranges": (b"2-4\n7-7\n3,9\n", [2, 3, 4, 7, 9]),
    "bom": (b"\xef\xbb\xbf2\n5\n", [2, 5]),
    "powershell": (b"\xff\xfe" + "2\r\n5\r\n".encode("utf-16-le"), [2, 5]),
    "out of range": (b"2\n99999\n", [2]),
}


@pytest.mark.parametrize("name", LISTS)
def test_lists_as_people_write_them(sanitized, pieces, tmp_path, name):
    text, numbers = LISTS[name]
    (tmp_path / "list.mcl").write_bytes(text)
    copied = sanitized.mcs("-copy", "list.mcl", "in.mch", "out.mch")
    assert written(tmp_path) == [pieces[number - 1] for number in numbers]
    stripped = sanitized.mcs("-strip", "list.mcl", "in.mch", "out.mch")
    assert written(tmp_path) == [piece for number, piece in enumerate(pieces, 1) if number not in numbers]
    assert ("99999" in copied.stderr) == ("99999" in stripped.stderr) == (name == "out of range")


@pytest.mark.parametrize("text", ["1\n0\n", "1\n9-3\n", "1\n5-\n", "1\n" + "9" * 30])
def test_a_wrong_list_is_refused_by_its_line(sanitized, pieces, tmp_path, text):
    (tmp_path / "list.mcl").write_text(text)
    result = sanitized.mcs("-strip", "list.mcl", "in.mch", "out.mch", status=255)
    assert "list.mcl" in result.stderr
    assert "line 2" in result.stderr
    assert not (tmp_path / "out.mch").exists()


def test_an_inline_list_may_be_unsorted(mcs, pieces, tmp_path):
    mcs("copy", "5-5,2, 2", "in.mch", "out.mch")
    assert written(tmp_path) == [pieces[1], pieces[4]]


def test_the_index_holds_the_identities(mcs, pieces):
    mcs("toc", "in.mch")
    rows = [line.split(maxsplit=2) for line in mcs("dumpToc", "in.mch.mct").stdout.splitlines()]
    assert [int(row[1], 16) for row in rows] == [len(b"".join(pieces[:count])) for count in range(len(pieces))]
    identities = [line.split()[1] for line in mcs("hash", "in.mch").stdout.splitlines()]
    assert [bytes.fromhex(row[2])[:-1].decode() for row in rows] == identities


@pytest.mark.parametrize("change", ["reversed", "shortened", "lengthened"])
def test_a_stale_index_is_noticed(mcs, pieces, tmp_path, change):
    mcs("toc", "in.mch")
    changed = {"reversed": pieces[::-1], "shortened": pieces[1:], "lengthened": pieces[-1:] + pieces}[change]
    (tmp_path / "in.mch").write_bytes(b"".join(changed))
    assert "in.mch.mct" in mcs("copy", "7", "in.mch", "out.mch").stderr
    assert written(tmp_path) == [changed[6]]
    assert "in.mch.mct" in mcs("integ", "in.mch").stderr


@pytest.mark.parametrize("change", ["cut", "flipped", "swapped"])
def test_a_damaged_index_is_noticed(mcs, pieces, tmp_path, change):
    mcs("toc", "in.mch")
    index = bytearray((tmp_path / "in.mch.mct").read_bytes())
    seventh = 8 + 6 * 48
    if change == "cut":
        del index[-30:]
    elif change == "flipped":
        index[seventh] ^= 1
    else:
        index[seventh : seventh + 48] = index[seventh + 48 : seventh + 96]
    (tmp_path / "in.mch.mct").write_bytes(index)
    assert "in.mch.mct" in mcs("copy", "7", "in.mch", "out.mch").stderr
    assert written(tmp_path) == [pieces[6]]
    assert "in.mch.mct" in mcs("integ", "in.mch").stderr


def test_rewriting_a_collection_renews_its_index(mcs, pieces, tmp_path):
    mcs("toc", "in.mch")
    mcs("strip", "1", "in.mch", "in.mch")
    assert mcs("integ", "in.mch").stderr == ""
    assert len(mcs("dumpToc", "in.mch.mct").stdout.splitlines()) == len(pieces) - 1


@pytest.fixture
def other_version(pieces, tmp_path):
    """other.mch has the contexts of in.mch under a GUID whose layout is not known."""
    contexts = container.read(tmp_path / "in.mch")
    for context in contexts:
        notes = context.notes
        notes.interface_guid = OTHER_GUID.bytes_le
        context.notes = notes
    return container.write(tmp_path / "other.mch", contexts).read_bytes()


def test_container_verbs_work_on_another_version(mcs, other_version, tmp_path):
    mcs("merge", "out.mch", "other.mch", "other.mch", "-dedup")
    assert (tmp_path / "out.mch").read_bytes() == other_version
    assert mcs("hash", "other.mch").stdout == mcs("hash", "in.mch").stdout
    assert f"{OTHER_GUID} (a layout that this build lacks)" in mcs("info", "other.mch").stdout
    assert "0 damaged" in mcs("integ", "other.mch").stdout


@pytest.mark.parametrize("verb", ["dump", "ildump", "dumpMap", "jitflags"])
@pytest.mark.usefixtures("other_version")
def test_layout_verbs_name_the_version_that_they_lack(mcs, verb):
    assert str(OTHER_GUID) in mcs(verb, "other.mch", status=255).stderr


def test_versions_are_joined_and_each_is_read_by_its_own_layout(mcs, recording, other_runtime, tmp_path):
    parts = [recording("tiers", runtime=other_runtime(major)).path for major in ("8", "11")]
    parts.append(recording("tiers").path)
    mixed = tmp_path / "mixed.mch"
    mcs("merge", mixed, *parts, "-dedup")
    assert mixed.read_bytes() == b"".join(part.read_bytes() for part in parts)
    info = mcs("info", mixed).stdout
    assert all(version in info for version in ("(.NET 8)", "(.NET 11)", f"{NET10_GUID} (.NET 10)"))
    assert "0 damaged" in mcs("integ", mixed).stdout
    for verb in ("dump", "ildump", "jitflags", "disclose"):
        mcs(verb, mixed)

    def flags(path):
        return [line.split(",", 1)[1] for line in mcs("dumpMap", path).stdout.splitlines()[1:]]

    def sizes(path):
        rows = csv.DictReader(mcs("stat", path, "-").stdout.splitlines())
        return [{title: cell for title, cell in row.items() if cell and title != "MC#"} for row in rows]

    assert flags(mixed) == [row for part in parts for row in flags(part)]
    assert sizes(mixed) == [row for part in parts for row in sizes(part)]


@pytest.mark.parametrize("major", ["8", "9", "10", "11"])
def test_a_file_without_notes_has_one_version(mcs, recording, other_runtime, tmp_path, major):
    """Its first context is cut down until it fits any version."""
    contexts = container.read(recording("tiers", runtime=None if major == "10" else other_runtime(major)).path)
    vague = container.Context({PACKET_GET_METHOD_ATTRIBS: contexts[0].packets[PACKET_GET_METHOD_ATTRIBS]})
    path = container.write(tmp_path / "bare.mch", [vague, *(context.without_notes() for context in contexts)])
    assert f"{len(contexts) + 1}  not recorded; the packets fit .NET {major}\n" in mcs("info", path).stdout
    # The signature comes from the JIT's own questions.
    rows = csv.reader(mcs("dumpMap", f"2-{len(contexts) + 1}", path).stdout.splitlines()[1:])
    spelled = {row[2][row[2].rindex("(") :] for row in rows}
    recorded = {context.name[context.name.rindex("(") :] for context in contexts}
    plain = {
        signature for signature in recorded if re.fullmatch(r"\((int,?|long,?)+\)(:int|:long)?(:this)?", signature)
    }
    assert plain
    assert plain <= spelled


def test_dedup_keeps_the_different_code_that_format_1_gave_one_identity(mcs, tmp_path):
    """The file has same_identity_call.cs, its other build, the first again, and same_identity_bits.cs at 0 and 8."""
    path = ROOT / "tests" / "data" / "format-1-pairs.mch"
    contexts = container.read(path)
    assert len({context.notes.identity for context in contexts}) == 2
    mcs("strip", path, tmp_path / "thin.mch")
    for source in (path, tmp_path / "thin.mch"):
        mcs("merge", tmp_path / "out.mch", source, source, "-dedup")
        kept = [context.notes.run_id for context in container.read(tmp_path / "out.mch")]
        assert kept == [contexts[i].notes.run_id for i in (0, 1, 3, 4)]


def test_the_first_file_format_still_opens_whole(mcs, tmp_path):
    """The file stands for those that users keep. If this fails, change the reader and not the file."""
    path = ROOT / "tests" / "data" / "format-1.mch"
    contexts = container.read(path)
    assert f"{len(contexts)} whole, 0 damaged" in mcs("integ", path).stdout
    assert [line.split(maxsplit=2)[2] for line in mcs("hash", path).stdout.splitlines()] == [c.name for c in contexts]
    dump = mcs("dump", path).stdout
    assert dump.count("method context #") == len(contexts) > 0
    for part in ("Later answers", "PartialTypeLayout", "samples: ", "the runtime threw", "Compile results"):
        assert part in dump
    mcs("copy", path, tmp_path / "out.mch")
    assert (tmp_path / "out.mch").read_bytes() == path.read_bytes()
