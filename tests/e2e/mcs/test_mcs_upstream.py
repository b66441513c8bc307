"""mcs against the files that upstream's 3.1 tools wrote."""

import shutil
import struct

import pytest

from support import container


@pytest.fixture
def upstream(shared_inputs):
    return shared_inputs / "upstream-3.1"


@pytest.fixture(autouse=True)
def in_folder_of_inputs(upstream, tmp_path, monkeypatch):
    for name in ("a.mc", "b.mc", "c.mc", "merge.mch", "list.mcl"):
        shutil.copyfile(upstream / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("-merge out.mch *.mc", "merge.mch"),
        ("merge out.mch a.mc b.mc c.mc", "merge.mch"),
        ("-copy 3-8,14,22-25,75 merge.mch out.mch", "copy.mch"),
        ("-copy list.mcl merge.mch out.mch", "copy-mcl.mch"),
        ("-strip 1-13,19,40-45 merge.mch out.mch", "strip.mch"),
        ("-thin -copy 1-75 merge.mch out.mch", "thin.mch"),
        ("strip merge.mch out.mch", "thin.mch"),
        ("-merge out.mch *.mc -thin", "thin.mch"),
        ("repair merge.mch out.mch", "merge.mch"),
    ],
)
def test_output_is_upstreams_to_the_byte(mcs, upstream, tmp_path, command, expected):
    mcs(*command.split())
    assert (tmp_path / "out.mch").read_bytes() == (upstream / expected).read_bytes()


def test_concat_is_upstreams_to_the_byte(mcs, upstream, tmp_path):
    mcs("-concat", "b.mc", "c.mc")
    assert (tmp_path / "b.mc").read_bytes() == (upstream / "concat.mch").read_bytes()


def test_fracture_is_upstreams_to_the_byte(mcs, upstream, tmp_path):
    mcs("-fracture", 30, "merge.mch", "fracture")
    pieces = {path.name: path.read_bytes() for path in tmp_path.glob("fracture*")}
    assert len(pieces) == 3
    assert pieces == {path.name: path.read_bytes() for path in upstream.glob("fracture*")}


def test_toc_has_upstreams_offsets_and_numbers(mcs, upstream, tmp_path):
    def without_hashes(path):
        index = path.read_bytes()
        return index[:8], list(struct.iter_unpack("<QI36x", index[8:-4])), index[-4:]

    mcs("-toc", "merge.mch")
    assert without_hashes(tmp_path / "merge.mch.mct") == without_hashes(upstream / "merge.mch.mct")


def test_dump_toc_is_upstreams_text(mcs, upstream):
    assert mcs("-dumpToc", upstream / "merge.mch.mct").stdout == (upstream / "dumptoc.txt").read_text()


def test_a_collection_with_upstreams_index_beside_it(mcs, upstream, tmp_path):
    result = mcs("-copy", "3-8,14,22-25,75", upstream / "merge.mch", "out.mch")
    assert result.stdout == "Loaded 75, Saved 12\n"
    assert (tmp_path / "out.mch").read_bytes() == (upstream / "copy.mch").read_bytes()
    assert "75 whole" in mcs("-integ", upstream / "merge.mch").stdout


def test_dedup_drops_only_exact_copies_and_says_so(mcs, upstream, tmp_path):
    """Contexts 14 and 15 are two methods with one IL and signature, of which upstream keeps one."""
    result = mcs("-merge", "out.mch", "merge.mch", "a.mc", "-dedup")
    assert "only exact copies" in result.stderr
    assert (tmp_path / "out.mch").read_bytes() == (upstream / "merge.mch").read_bytes()


@pytest.mark.parametrize("option", ["-loose", "-legacy"])
def test_looser_dedup_falls_back_to_exact_copies(mcs, tmp_path, option):
    assert "only exact copies" in mcs("-removeDup", option, "merge.mch", "out.mch").stderr
    assert len(container.read(tmp_path / "out.mch")) == 75


def test_verbs_that_need_only_the_container(mcs):
    lines = [line.split() for line in mcs("hash", "merge.mch").stdout.splitlines()]
    assert [line[0] for line in lines] == [str(number) for number in range(1, 76)]
    assert len({line[1] for line in lines}) == 75
    assert "75 whole, 0 damaged" in mcs("-integ", "merge.mch").stdout
    info = mcs("info", "merge.mch").stdout
    assert "386582 bytes" in info
    assert "75  not recorded; the packets do not fit .NET 8, 9, 10 and 11" in info


@pytest.mark.parametrize("command", ["dump", "ildump", "dumpMap", "jitflags", "stat out.csv", "ASMDump out"])
def test_verbs_that_need_a_layout_say_once_which_they_have(mcs, command):
    verb, *output = command.split()
    result = mcs(verb, "merge.mch", *output, status=255)
    assert "another .NET version than .NET 8, 9, 10 and 11" in result.stderr
    assert len(result.stderr.splitlines()) <= 2


def test_stat_has_upstreams_name_for_every_map(mcs, shared_inputs, tmp_path):
    rows = [line.split("\t") for line in (shared_inputs.parent / "reference" / "packets.tsv").read_text().splitlines()]
    names = {("CR_" if row[2] == "CR" else "") + row[1] for row in rows if row[4] == "10.0"}
    (tmp_path / "empty.mc").touch()
    mcs("-stat", "empty.mc", "out.csv")
    titles = set((tmp_path / "out.csv").read_text().split(",")[2:-1:2])
    assert len(titles) > 150
    assert titles <= names
