"""A report never takes the place of a collection, even when its own name was forgotten before a list of them."""

import shutil

import pytest

REFUSAL = "which is the name of a collection"


@pytest.fixture
def precious(recording, tmp_path):
    path = tmp_path / "precious.mch"
    shutil.copy(recording("tiers").path, path)
    before = path.read_bytes()
    yield path
    assert path.read_bytes() == before


@pytest.mark.parametrize("command", ["replay --json", "replay --details", "asmdiffs --json", "asmdiffs --details"])
def test_a_report_spares_a_collection_that_is_no_input(jitrr, recording, precious, command):
    assert REFUSAL in jitrr(*command.split(), precious, recording("tiers").path, status=255).stderr


def test_a_table_spares_a_collection_that_is_no_input(mcs, recording, precious):
    assert REFUSAL in mcs("stat", recording("tiers").path, precious, status=255).stderr


@pytest.mark.parametrize("option", ["--json", "--log-compiled"])
def test_collect_writes_nothing_else_to_its_output(jitrr, precious, option):
    assert REFUSAL in jitrr("collect", "-o", precious, option, precious, "--", "true", status=125).stderr


def test_hot_spares_an_input_of_any_name(jitrr, precious, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(precious)
    assert "is an input" in jitrr("hot", "--json", link, link, status=255).stderr
