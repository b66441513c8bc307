"""mcs disclose."""

import pytest

from support import container
from support.paths import WORKLOADS

PIN = 48151623


@pytest.fixture(scope="module", params=["10", "8", "9", "11"])
def thin(request, jitrr, mcs, csharp, other_runtime, tmp_path_factory):
    """Vault:Check of secrets.cs, without its compile results."""
    runtime = None if request.param == "10" else other_runtime(request.param)
    path = tmp_path_factory.mktemp("disclose") / "thin.mch"
    command = csharp(WORKLOADS / "secrets.cs", runtime=runtime).command
    settings = {"PIN": PIN, "TOKEN": "tok3n", "DOTNET_TC_OnStackReplacement_InitialCounter": "abc"}
    jitrr("collect", "--all-methods", "--method", "Vault:Check", "-o", path, "--", *command, env=settings)
    mcs("strip", path, path)
    return path


def topics(text):
    parts = [part.splitlines() for part in text.split("\n\n")[1:]]
    return {lines[0].split(":")[0]: [line.strip() for line in lines[1:]] for lines in parts}


def test_the_list_has_names_literals_and_values(mcs, thin):
    listed = topics(mcs("disclose", thin).stdout)
    assert listed["Programs"] == ["secrets"]
    assert "secrets" in listed["Assemblies"]
    assert "Vault:Check(System.String,int):double" in listed["Names"]
    assert {'"hunter2"', '"grü\\xe2\\x80\\xaen\\x0a"'} <= set(listed["String literals"])
    assert "TC_OnStackReplacement_InitialCounter=abc" in listed["JIT options that were set"]
    values = listed["Statics and constant data"]
    assert {f"Vault:Pin = {PIN}", "Vault:Small = -1623", f"Vault:Rate = {PIN / 4}"} <= set(values)
    assert 'Vault:Frozen has the characters "kiwi"' in values
    assert any(value.endswith('("rva-key!")') for value in values)


def test_a_find_exits_1_and_says_where(mcs, thin):
    forms = {
        "hunter2": "UTF-16 in getStringLiteral",
        "grü": "UTF-16 in getStringLiteral",
        "kiwi": "UTF-16 in getStringChar",
        "rva-key": "UTF-8 in getStaticFieldContent",
        "secrets": "UTF-8 in notes",
        **dict.fromkeys([PIN, hex(PIN), -1623], "an integer in getStaticFieldContent"),
    }
    for text, form in forms.items():
        assert f"{text}: as {form} of #1 Vault:Check" in mcs("disclose", "--find", text, thin, status=1).stdout
    absent = ["--find", "hunter3", "--find", PIN + 1, "--find", "tok3n", "--find", 1623]
    assert mcs("disclose", *absent, thin).stdout.count("Not found") == 4
    mcs("disclose", *absent, "--find=hunter2", thin, status=1)


@pytest.mark.parametrize("thin", ["10"], indirect=True)
def test_what_cannot_be_read_is_never_clear(mcs, thin, tmp_path):
    (context,) = container.read(thin)
    notes = context.notes
    notes.interface_guid = bytes(range(16))
    context.notes = notes
    unknown = container.write(tmp_path / "unknown.mch", [context])
    assert "not complete" in mcs("disclose", unknown, status=255).stderr
    for text in ("hunter2", PIN):
        mcs("disclose", "--find", text, unknown, status=1)

    (tmp_path / "torn.mch").write_bytes(thin.read_bytes()[:-1])
    assert "was not searched" in mcs("disclose", "--find", "hunter2", tmp_path / "torn.mch", status=255).stderr
    assert "empty" in mcs("disclose", "--find", "", thin, status=255).stderr
