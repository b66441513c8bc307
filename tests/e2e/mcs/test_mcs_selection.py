"""A selection picks the contexts that were meant, or says why not."""

import re

import pytest

from support import container


@pytest.fixture
def whole(recording):
    return recording("tiers").path


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r"), ("utf-16", "\r\n")])
def test_a_list_may_have_numbers_as_reports_print_them(mcs, whole, tmp_path, encoding, end):
    (tmp_path / "list.mcl").write_bytes(end.join(["# failed", "#3", "", "#15 Class:Method()"]).encode(encoding))
    assert mcs("hash", tmp_path / "list.mcl", whole).stdout == mcs("hash", "3,15", whole).stdout != ""


@pytest.mark.parametrize("indexed", [False, True])
def test_a_flipped_bit_in_gzip_tells_its_cost_and_moves_no_number(mcs, whole, tmp_path, indexed):
    path = tmp_path / "in.mch.gz"
    mcs("copy", whole, path)
    if indexed:
        mcs("toc", path)
    packed = bytearray(path.read_bytes())
    # The type of the first member's first block becomes invalid, so all of that member is lost.
    packed[28] ^= 2
    path.write_bytes(packed)

    message = mcs("repair", path, tmp_path / "out.mch", status=255).stderr
    kept = container.split((tmp_path / "out.mch").read_bytes())
    lost = len(container.read(whole)) - len(kept)
    assert lost > 1
    assert f"{whole.stat().st_size - sum(map(len, kept))} bytes" in message
    assert re.search(rf"lacks {lost} damaged" if indexed else "unknown number of contexts", message)

    result = mcs("hash", lost + 2, path, status=0 if indexed else 255)
    assert result.stdout == (mcs("hash", lost + 2, whole).stdout if indexed else "")
    assert mcs("hash", 2, path, status=255).stdout == ""


def test_hot_does_not_advise_sampling_a_sampled_run(jitrr, mcs, csharp, tmp_path):
    program = csharp("class Idle { static int Main() => 0; static Idle() {} }", name="idle")
    jitrr("collect", "--sample=manual", "-o", tmp_path / "in.mch", "--", *program.command)
    message = mcs("hash", "--hot", 1, tmp_path / "in.mch", status=255).stderr
    assert "the run was sampled" in message
    assert "--sample" not in message
