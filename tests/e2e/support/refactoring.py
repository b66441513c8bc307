"""A seeded library with sites of every kind, and refactorings of it that change nothing that it does."""

import random
import re
from dataclasses import dataclass, field

PLANTED = "Sink.Use(new System.Guid[n]);"
PREAMBLE = """using System; using System.Collections.Generic; using System.Runtime.CompilerServices;
using System.Threading.Tasks;
public static class Sink { public static object Kept;
[MethodImpl(MethodImplOptions.NoInlining)] public static void Use(object value) => Kept = value; }"""
PARAMETERS = "int n, int[] a, object o, object[] all"
ARGUMENTS = "n, a, o, all"
# A name between guillemets is looked up when the library is written. # stands for a group of types, and K for a number.
TYPES = {
    "Class#": "public sealed class «Class#» { @ public int «count#»; @ public object «link#»; @ public long «size#»;"
    " @ public int «Get#»(int n) => «count#» * n + K; @ }",
    "Open#": "public class «Open#» : «Face#» { @ public int «weight#»;"
    " @ public virtual int «Weigh#»() => «weight#» + K; @ public int «Ask#»(int n) => K / n; @ }",
    "Face#": "public interface «Face#» { @ int «Ask#»(int n); @ }",
    "Large#": "public struct «Large#» { @ public long «first#»; @ public long «second#»; @ public Guid «id#»;"
    " @ public Guid «other#»; @ }",
    "Kind#": "public enum «Kind#» { @ One = K @ }",
    "State#": "public static class «State#» { @ public static int[] «table#»; @ public static «Large#» «large#»;"
    " @ static «State#»() { «table#» = new int[K]; } @ }",
    "Box#": "public sealed class «Box#»<T> { @ public T «held#»; @ public T[] «Spread#»(int n) => new T[n + K]; @ }",
}
# Each declares a local of its own, and needs no other.
VALUES = [
    "new «.Class#» { «count#» = K, «link#» = o }",
    "new «.Class#»[n + K]",
    "new «.Open#»()",
    "(object)(«.Kind#»)(n + K)",
    "(object)new «.Large#» { «first#» = K }",
    "a[n + K]",
    "K / n",
    "((«.Class#»)o).«Get#»(K)",
    "(all[0] as «.Open#»).«Weigh#»() + K",
    "((«.Face#»)Sink.Kept).«Ask#»(K)",
    "«.State#».«table#».Length + K",
    "(object)«.State#».«large#»",  # a copy that outlives other declarations would really be made twice
    "new «.Box#»<«.Class#»>().«Spread#»(K)",
    "new List<«.Large#»>(K)",
    "(Func<int, int>)(x => x * K + n)",
    "(Func<int, object>)(x => new «.Class#»[x + K])",
    "(n + K).ToString()",
]
STATEMENTS = ["all[n] = o;", "lock (o) { Sink.Kept = a; }", "for (int i = 0; i < n; i++) Sink.Use(i + K);"]
NOT_INLINED = ("object", "[MethodImpl(MethodImplOptions.NoInlining)]", "return {};")
FORMS = [
    ("object", "", "return {};"),
    ("object", "", "return {};"),
    NOT_INLINED,
    ("object", "", "return Inner(); object Inner() => {};"),
    ("IEnumerable<object>", "", "yield return {};"),
    ("async Task<object>", "", "await Task.Yield(); return {};"),
]


@dataclass
class Method:
    key: str
    form: tuple
    declarations: list
    rest: str
    is_planted: bool = False


@dataclass
class Library:
    types: dict = field(default_factory=dict)  # by key: the opening, the members and the closing
    methods: list = field(default_factory=list)
    names: dict = field(default_factory=dict)  # of the keys that are not their own names
    homes: dict = field(default_factory=dict)  # a method's class, and a type's namespace

    def name(self, key):
        if key[0] != ".":
            return self.names.get(key, key)
        home = self.homes[key[1:]]
        return f"{self.name('.' + home if home in self.types else home)}.{self.name(key[1:])}"

    def write_method(self, method):
        result, attribute, _ = method.form
        lines = [*method.declarations, *([PLANTED] if method.is_planted else []), method.rest]
        return f"{attribute} public static {result} «{method.key}»({PARAMETERS}) {{\n" + "\n".join(lines) + "\n}"

    def source(self):
        parts = [PREAMBLE]
        for key, (opening, *members, closing) in self.types.items():
            members += [self.write_method(method) for method in self.methods if self.homes[method.key] == key]
            parts.append("\n".join([f"namespace «{self.homes[key]}» {{", opening, *members, closing, "}"]))
        return re.sub("«(.*?)»", lambda match: self.name(match[1]), "\n".join(parts))


def generate(seed, method_count=60, groups=4, holders=6):
    chance = random.Random(seed)
    library = Library()

    def fill(text, group):
        return re.sub(r"\bK\b", lambda _: str(chance.randrange(9, 5000)), text.replace("#", str(group)))

    for group in range(groups):
        for key, text in TYPES.items():
            text = text.replace(": «Face#»", ": «.Face#»").replace("static «Large#»", "static «.Large#»")
            library.types[fill(key, group)] = fill(text, group).split(" @ ")
    library.types |= {f"Holder{i}": [f"public static class «Holder{i}» {{", "}"] for i in range(holders)}
    library.homes = {key: f"Space{chance.randrange(3)}" for key in library.types}
    for number in range(method_count):
        values = [fill(value, chance.randrange(groups)) for value in chance.sample(VALUES, chance.randint(2, 4))]
        if library.methods and chance.random() < 0.5:
            values.append(f"«.{chance.choice(library.methods).key}»({ARGUMENTS})")
        form = chance.choice(FORMS)
        uses = [f"Sink.Use(v{i});" for i in range(1, len(values))] + chance.sample(STATEMENTS, chance.randint(0, 1))
        declarations = [f"var v{i} = {value};" for i, value in enumerate(values)]
        rest = fill(" ".join([*uses, form[2].format("v0")]), 0)
        library.methods.append(Method(f"Method{number}", form, declarations, rest))
        library.homes[f"Method{number}"] = f"Holder{chance.randrange(holders)}"
    return library


def extract(library, seed, share=0.25):
    """Moves about `share` of the values into new methods. From this to a library without them is inlining by hand."""
    chance = random.Random(seed)
    for method in list(library.methods):
        # The first value is returned, so that its box would really move. An iterator stores each argument that it uses.
        for place, declaration in list(enumerate(method.declarations))[1:]:
            if chance.random() < share:
                key = f"Part{seed}_{len(library.methods)}"
                local, value = declaration.split(" = ", 1)
                used = [name if re.search(rf"\b{name}\b", value) else "default" for name in ARGUMENTS.split(", ")]
                method.declarations[place] = f"{local} = «.{key}»({', '.join(used)});"
                library.methods.append(Method(key, NOT_INLINED, [], f"return {value}"))
                library.homes[key] = library.homes[method.key]
    return library


def refactor(library, seed, share=0.3):
    """Renames, moves and reorders about `share` of everything, each without regard to the rest."""
    chance = random.Random(seed)
    keys = sorted(set(re.findall(r"«\.?(.*?)»", str(library))) | set(library.homes) | {"Space0", "Space1", "Space2"})
    library.names = {key: f"N{chance.getrandbits(40):x}" for key in keys if chance.random() < share}
    holders = [key for key in library.types if key.startswith("Holder")]
    for key in library.homes:
        if chance.random() < share:
            library.homes[key] = f"Space{chance.randrange(5)}" if key in library.types else chance.choice(holders)
    for method in library.methods:
        if chance.random() < share:
            chance.shuffle(method.declarations)
    chance.shuffle(library.methods)
    types = chance.sample(list(library.types.items()), len(library.types))
    library.types = {key: [parts[0], *chance.sample(parts[1:-1], len(parts) - 2), parts[-1]] for key, parts in types}
    return library
