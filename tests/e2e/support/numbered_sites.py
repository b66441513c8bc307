"""A random program in which each check, call and allocation has a number of its own, which shows in the code.

So the true owner and line of every site can be read from the listing, without asking the JIT.
"""

import itertools
import random
import re

HEADER = """using System; using System.Runtime.CompilerServices;
static class Numbered {
static int Total; static object Kept;
[MethodImpl(MethodImplOptions.NoInlining)] static int Call(int number, int x) => number + x;
[MethodImpl(MethodImplOptions.NoInlining)] static int Keep(object it) { Kept = it; return 1; }"""
PARAMETERS = "(int[] a, int[] b, string s, int x)"


class Program:
    def __init__(self, seed, methods):
        self.random = random.Random(seed)
        self.numbers = iter(self.random.sample(range(1000, 30000), 29000))
        self.variables = itertools.count()
        self.lines = HEADER.splitlines()
        self.truth = {}  # by number: the method and the line
        self.inlinees = []
        self.method = None
        calls = []
        for index in range(methods):
            self.inlinees = []
            for inner in range(3):
                self.add_method(f"Inner{index}_{inner}", "AggressiveInlining", self.random.choice((0, 0, 1, 2)))
                self.inlinees.append(self.method)
            self.add_method(f"Outer{index}", "NoInlining", 4)
            calls.append(f"{self.method}(a, a, s, 1);")
        self.lines.append(
            f"static void Main() {{ var a = new int[30000]; var s = new string('s', 30000); {' '.join(calls)} }} }}"
        )
        self.text = "\n".join(self.lines)

    def number(self):
        number = next(self.numbers)
        self.truth[number] = (f"Numbered:{self.method}", len(self.lines) + 1)
        return number

    def expression(self, depth=0):
        pick = self.random.random()
        if depth < 2 and pick < 0.25:
            return f"({self.expression(depth + 1)} {self.random.choice('+^*')} {self.expression(depth + 1)})"
        if depth < 1 and pick < 0.32:
            return f"(x > 5 ? {self.expression(1)} : {self.expression(1)})"
        if depth < 2 and pick < 0.52 and self.inlinees:
            return f"{self.random.choice(self.inlinees)}(b, a, s, {self.expression(depth + 1)})"
        if depth < 2 and pick < 0.64:
            return f"Call({self.number()}, {self.expression(depth + 1)})"
        if pick < 0.72:
            return f"Keep(new byte[{self.number()}])"
        return f"{self.random.choice('abs')}[{self.number()}]" if pick < 0.92 else "x"

    def statement(self, nests=True):
        pick = self.random.random()
        if nests and pick < 0.25:
            loop = f"i{next(self.variables)}"
            self.lines.append(
                f"if ({self.expression(1)} > x) {{"
                if pick < 0.15
                else f"for (int {loop} = 0; {loop} < (x & 3); {loop}++) {{"
            )
            self.statement(nests=False)
            self.lines.append("}")
        elif pick < 0.5:
            once = f"t{next(self.variables)}"
            self.lines.append(f"int {once} = {self.expression()};")
            self.lines.append(f"x += {once} + {self.expression(1)};")
        else:
            target = self.random.choice(("x +=", "x =", "Total +=", None)) or f"a[{self.number()}] ="
            self.lines.append(f"{target} {self.expression()};")

    def add_method(self, name, inlining, statements):
        self.method = name
        self.lines.append(f"[MethodImpl(MethodImplOptions.{inlining})] static int {name}{PARAMETERS} {{")
        for _ in range(statements):
            self.statement()
        self.lines.append(f"return {self.expression()};")
        self.lines.append("}")


def number_before(instructions, index, pattern):
    """The constant in the nearest instruction before a site that fits, on its straight path; or None."""
    for text in reversed(instructions[:index]):
        if found := re.fullmatch(pattern + r" (0x[0-9A-F]+|\d+)", text):
            return int(found[1], 0)
        if re.match(r"G_M|call|j", text):
            return None
    return None


def numbered_sites(listing):
    """The numbers of an x64 listing's sites by kind, each in the order of the code. None where it does not show."""
    lines = [" ".join(line.split()) for line in listing.splitlines() if line.strip()]
    failures = [label.split(":")[0] for label, text in itertools.pairwise(lines) if "RNGCHKFAIL" in text]
    found = {"range_checks": [], "calls": [], "allocations": []}
    for index, text in enumerate(lines):
        if text.startswith("j") and text.split()[-1] in failures:
            found["range_checks"].append(number_before(lines, index, "cmp .*,"))
        elif "CORINFO_HELP_NEWARR" in text:
            found["allocations"].append(number_before(lines, index, "mov esi,"))
        elif "Numbered:Call(" in text:
            found["calls"].append(number_before(lines, index, "mov edi,"))
    return found
