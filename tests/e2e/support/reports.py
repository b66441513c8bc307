"""Reading what asmdiffs and report write, and making the collections that their tests need."""

import csv
import json
import struct

from support import container

# Under it, a few in every hundred optimised methods grow or shrink.
NO_PROMOTION = ("--diff-option", "JitEnablePhysicalPromotion=0")
STORED_SAMPLES = struct.Struct("<QIQ4Q")


def fault(side, action, method=None):
    """The options that make one side of the faulty JIT misbehave."""
    settings = [f"FaultyJitAction={action}", *([f"FaultyJitMethod={method}"] if method else [])]
    return [word for setting in settings for word in (f"--{side}-option", setting)]


def details(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, strict=True))


def files(folder):
    """The contents of every file, by relative path."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def page_data(folder):
    page = (folder / "index.html").read_text(encoding="utf-8")
    return page.split('<script id="result" type="application/json">')[1].split("</script>")[0]


def openings(result, folder, skip=()):
    """What each report says first, but for the terminal's lines that start with `skip`."""
    [run] = json.loads((folder / "diff.sarif").read_text(encoding="utf-8"))["runs"]
    return [
        next(line for line in result.stdout.splitlines() if line and not line.startswith(skip)),
        (folder / "summary.md").read_text(encoding="utf-8").splitlines()[2].strip("> *").replace("\\", ""),
        result.json["findings"][0],
        json.loads(page_data(folder))["findings"][0],
        run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"],
    ]


def listed(folder, side="base"):
    return {int(path.stem) for path in (folder / side).glob("*.dasm")}


def change(method):
    return method["diff_bytes"] - method["base_bytes"]


def with_samples(source, target, samples, total):
    """Copies a collection, giving contexts the `samples` that are under their numbers, out of `total` in one run."""
    contexts = container.read(source)
    for number, count in samples.items():
        notes = contexts[number - 1].notes
        notes.sections[container.NOTE_SAMPLES] = STORED_SAMPLES.pack(2**64 - 1, number, count, total, 0, 0, 0)
        contexts[number - 1].notes = notes
    return container.write(target, contexts)
