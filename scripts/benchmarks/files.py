"""What handling big collections costs."""

from collections.abc import Iterator

from benchmarks.data import JITRR, MCS, Bench, count_contexts
from benchmarks.runs import Command, call, interleave, run, walls
from benchmarks.table import Row, ratio_row


def mcs(bench: Bench) -> Iterator[Row]:
    """The wall time of strip, merge and removeDup over that of cp."""
    megabytes = 20 if bench.small else 500
    source, output = bench.of_size(megabytes), bench.scratch / "output.mch"
    verbs = {"strip": [source, output], "merge": [output, source], "removeDup": [source, output]}
    # This also warms the page cache.
    written = {}
    for verb, paths in verbs.items():
        call(MCS, verb, *paths)
        written[verb] = output.stat().st_size
        bench.empty_scratch()
    copies, *others = interleave(
        2 * bench.rounds,
        Command(["cp", source, output], clean_up=bench.empty_scratch),
        *(Command([MCS, verb, *paths], clean_up=bench.empty_scratch) for verb, paths in verbs.items()),
    )
    for verb, runs in zip(verbs, others, strict=True):
        note = f"it writes {written[verb] / 1e6:.0f} MB"
        yield ratio_row(f"`mcs {verb}` of {megabytes} MB over `cp`", walls(runs), walls(copies), note)


def index(bench: Bench) -> Iterator[Row]:
    """Replaying one context of a huge indexed collection over replaying it from a file of its own."""
    megabytes = 50 if bench.small else 5000
    huge, single = bench.of_size(megabytes), bench.scratch / "single.mc"
    number = str(count_contexts(huge))
    call(MCS, "copy", number, huge, single)
    commands = Command([JITRR, "replay", "-c", number, huge]), Command([JITRR, "replay", single])
    run(commands[0])
    picked, alone = interleave(4 * bench.rounds, *commands)
    measure = f"One context by number from {megabytes:,} MB, over the same from a file of its own"
    yield ratio_row(measure, walls(picked), walls(alone), f"context {int(number):,}, the last")
