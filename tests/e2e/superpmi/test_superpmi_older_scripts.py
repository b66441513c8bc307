"""The flags that superpmi.py of .NET 8 and 9 sends, and the columns that it reads."""

import pytest

from support import container, five

COUNTS = ("Successful compiles", "Failing compiles", "Missing compiles", "Contexts with diffs")


def totals(path):
    return {row.pop("Name"): {key: int(value) for key, value in row.items()} for row in five.read_csv(path)}


def counts(row):
    return [row[column] for column in COUNTS]


@pytest.mark.parametrize(
    ("action", "status", "expected"), [("", 0, [5, 0, 0, 0]), ("miss", 3, [4, 1, 1, 0]), ("segv", 1, [4, 1, 0, 0])]
)
def test_a_replay_of_8_sums_up_its_compiles(superpmi, faulty_jit, tmp_path, action, status, expected):
    jit = faulty_jit(action=action, method=five.SECOND)
    flags = "-v ewmi -r repro -p -f fail.mcl -metricsSummary metrics.csv"
    superpmi(*flags.split(), jit, five.write(tmp_path), cwd=tmp_path, status=status)
    rows = totals(tmp_path / "metrics.csv")
    assert counts(rows["Overall"]) == expected
    assert {key: value + rows["FullOpts"][key] for key, value in rows["MinOpts"].items()} == rows["Overall"]
    assert rows["FullOpts"]["Successful compiles"] == sum("Tier0" not in each.tier for each in five.contexts()) == 2


def test_diffs_of_8_and_9_give_the_jits_own_sizes(superpmi, jitrr, faulty_jit, stock_jit, tmp_path):
    mch = five.write(tmp_path)

    def code_sizes(*options):
        jitrr("replay", "--details", "sizes.csv", *options, mch, cwd=tmp_path)
        return [int(row["ActualCodeBytes"]) for row in five.read_csv(tmp_path / "sizes.csv")]

    base, diff = code_sizes(), code_sizes("--jit-option", five.CHANGING_OPTION)
    assert base[4] != diff[4]
    jits = (stock_jit, faulty_jit(action="miss", method=five.SECOND))
    command = (*f"-a -v ewi -f fail.mcl -r repro -jit2option {five.CHANGING_OPTION} -p".split(), *jits, mch)

    files = "-diffsInfo diffs.csv -baseMetricsSummary base.csv -diffMetricsSummary diff.csv"
    assert superpmi(*files.split(), *command, cwd=tmp_path, status=2).stderr == ""
    assert (tmp_path / "fail.mcl").read_bytes() == b"2\r\n"
    size = len(container.read(mch)[4].to_bytes())
    assert five.read_csv(tmp_path / "diffs.csv") == [
        {"Context": "5", "Context size": str(size), "Base size": str(base[4]), "Diff size": str(diff[4])}
    ]
    first, second = totals(tmp_path / "base.csv")["Overall"], totals(tmp_path / "diff.csv")["Overall"]
    assert (counts(first), counts(second)) == ([5, 0, 0, 1], [4, 1, 1, 1])
    assert (first["Code bytes"], first["Diffed code bytes"]) == (sum(base), sum(base) - base[1])
    assert second["Code bytes"] == second["Diffed code bytes"] == sum(diff) - diff[1]

    superpmi("-details", "rows.csv", *command, cwd=tmp_path, status=2)
    rows = five.read_csv(tmp_path / "rows.csv")
    assert [int(row["Base size"]) for row in rows] == base
    assert int(rows[4]["Diff size"]) == diff[4]


def test_no_summary_replaces_the_collection(superpmi, stock_jit, tmp_path):
    mch = five.write(tmp_path)
    assert "is an input" in superpmi("-metricsSummary", mch, stock_jit, mch, status=255).stderr
