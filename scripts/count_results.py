"""Prints the totals of the JUnit files that it is given. With CI=true it fails on a skip that is not expected."""

import os
import re
import sys
from collections import Counter
from xml.etree import ElementTree

# The folder beside the checkout, which a plain clone lacks.
EXPECTED_SKIP = re.compile(r".*/shared(/.*)? is absent")


def outcome(case: ElementTree.Element) -> str:
    tags = {child.tag for child in case}
    if tags & {"failure", "error"}:
        return "failed"
    return "skipped" if "skipped" in tags else "passed"


def main() -> int:
    cases = [case for path in sys.argv[1:] for case in ElementTree.parse(path).iter("testcase")]
    skips = [(case, skip) for case in cases for skip in case.iter("skipped") if os.environ.get("CI") == "true"]
    unexpected = [(case, skip) for case, skip in skips if not EXPECTED_SKIP.fullmatch(skip.get("message", ""))]
    for case, skip in unexpected:
        print(f"CI does not expect this skip: {case.get('name')}: {skip.text or skip.get('message')}")
    totals = Counter(map(outcome, cases))
    print(", ".join(f"{totals[name]} {name}" for name in ("passed", "failed", "skipped")))
    return 1 if unexpected else 0


if __name__ == "__main__":
    sys.exit(main())
