"""Every command runs under ASan and UBSan in a thorough run, whatever the tests in its own folder use."""

import shutil

import pytest

from support import five, paths
from support.collecting import scripted
from support.explaining import record_split
from support.help_text import EVERY_HELP
from support.programs import run
from support.shop import build_shop

CHANGE = f"--diff-option {five.CHANGING_OPTION}"
# Each run is the status to expect and the arguments. A command's runs share a folder.
RUNS = {
    "jitrr collect": ["0 --sample --json out.json -o out.mch -- PROGRAM"],
    "jitrr compile": ["0 --json out.json -o out.mch BEFORE"],
    "jitrr replay": ["0 --verify --details out.csv --json out.json in.mch"],
    "jitrr diff": ["2 --fail-on-new allocation -o out --json out.json BEFORE AFTER"],
    "jitrr asmdiffs": [f"2 {CHANGE} --cache cache -o out --json out.json in.mch"] * 2,
    "jitrr check": ["2 --forbid allocation -o out --json out.json AFTER"],
    "jitrr redact": ["0 --json out.json -o out.mch in.mch"],
    "jitrr explain": ["0 -o out --json out.json in.mch"],
    "jitrr tpdiff": [f"0 --counter page-faults {CHANGE} -o out --details out.csv --json out.json in.mch"],
    "jitrr disasm": ["0 in.mch", "0 --diffable -j 0 in.mch"],
    "jitrr bisect": ["1 --no-other-releases -o out -- PROGRAM"],
    "jitrr hot": ["0 --json out.json SAMPLED"],
    "jitrr report": ["2 --exit-status -o out SHARDS"],
    "jitrr jits": ["0"],
    "jitrr env": ["0 --sample --method Main -o out", "0 --export -o out"],
    "mcs merge": ["0 out.mch.gz in.mch in.mch -dedup"],
    "mcs concat": ["0 other.mch in.mch"],
    "mcs copy": ["0 2-4 in.mch out.mch", "0 --tier optimized in.mch out.mch"],
    "mcs strip": ["0 in.mch out.mch", "0 2-4 in.mch out.mch"],
    "mcs removeDup": ["0 in.mch out.mch", "0 -legacy -thin in.mch out.mch"],
    "mcs fracture": ["0 2 in.mch out"],
    "mcs repair": ["0 in.mch out.mch"],
    "mcs toc": ["0 in.mch"],
    "mcs info": ["0 in.mch"],
    "mcs hash": ["0 in.mch"],
    "mcs integ": ["0 in.mch"],
    "mcs disclose": ["0 in.mch", "1 --find Tiers in.mch"],
    "mcs dump": ["0 in.mch"],
    "mcs ildump": ["0 in.mch"],
    "mcs ASMDump": ["0 in.mch out"],
    "mcs dumpMap": ["0 in.mch"],
    "mcs jitflags": ["0 in.mch"],
    "mcs stat": ["0 in.mch out.csv"],
    "mcs dumpToc": ["0 INDEX"],
    "mcs printJITEEVersion": ["0"],
    "superpmi": ["0 -details out.csv in.mch", f"2 -p -a -jit2option {five.CHANGING_OPTION} -f out.mcl in.mch"],
}


def test_every_command_in_the_help_has_a_run():
    assert set(RUNS) == {" ".join(words) for words in EVERY_HELP} - {"jitrr", "mcs"}


def test_only_a_thorough_run_has_both_sanitizers(sanitized):
    for program in (sanitized.jitrr, sanitized.mcs, sanitized.superpmi):
        symbols = run("nm", program).stdout
        assert ("__asan_report_" in symbols, "__ubsan_handle_" in symbols) == (paths.THOROUGH, paths.THOROUGH)


@pytest.fixture
def inputs(jitrr, recording, tmp_path):
    """What makes the arguments that each word in capitals stands for."""

    def shard(number):
        path = tmp_path / f"shard{number}.json"
        jitrr("asmdiffs", *CHANGE.split(), "--shard", f"{number}/2", "--json", path, tmp_path / "in.mch", status=None)
        return path

    shutil.copy(five.write(tmp_path, "in.mch"), tmp_path / "other.mch")
    return {
        "PROGRAM": lambda: scripted("compile=One"),
        "BEFORE": lambda: [build_shop()],
        "AFTER": lambda: [build_shop(after=True)],
        "SAMPLED": lambda: [record_split(0.4, 0.2)],
        "SHARDS": lambda: [shard(1), shard(2)],
        "INDEX": lambda: [f"{recording('tiers')}.mct"],
    }


@pytest.mark.slow
@pytest.mark.parametrize("command", RUNS)
def test_no_sanitizer_finds_anything(sanitized, inputs, tmp_path, command):
    program, *verb = command.split()
    for status, *words in map(str.split, RUNS[command]):
        arguments = [argument for word in words for argument in (inputs[word]() if word in inputs else [word])]
        getattr(sanitized, program)(*verb, *arguments, cwd=tmp_path, status=int(status))
