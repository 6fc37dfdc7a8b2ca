"""A seeded generator of random Java programs, each of which ends and prints checksums of all that it computed.

`python -m tests.random_programs FIRST_SEED COUNT [MODE ...]` compares that many with HotSpot, by default in every mode.
"""

import random
import re
import shutil
import sys
import tempfile
from itertools import zip_longest
from pathlib import Path

from tests import harness

TYPES = ("int", "long", "float", "double", "byte", "short", "char")
PHASES = 4
ROUNDS = 400
_COMPILED = ["-Xbatch", "-XX:CompileThreshold=50"]
MODES = {
    "interpreted": harness.MODES["interpreted"],
    "compiled": _COMPILED,
    # So young a profile makes nearly every guess wrong, which forces side exits.
    "stressed": ["-Xbatch", "-XX:CompileThreshold=20", "--gc-every", "197"],
    "through-handles": [*_COMPILED, "--object-access", "handle", "--gc-every", "997"],
}

_BATCH_SIZE = 100
_BATCH = "// flags: -Xmx32m\npublic class Batch {{ public static void main(String[] args) {{ {calls} }} }}"

_EDGES = {
    "int": ["0", "1", "-1", "31", "32", "255", "65536", "Integer.MIN_VALUE", "Integer.MAX_VALUE"],
    "long": ["0L", "-1L", "63L", "0x100000000L", "Long.MIN_VALUE", "Long.MAX_VALUE"],
    "float": ["0f", "-0f", "0.5f", "1e10f", "Float.NaN", "Float.MIN_VALUE", "Float.NEGATIVE_INFINITY"],
    "double": ["0d", "-0d", "0.1", "1e19", "Double.NaN", "Double.MAX_VALUE", "Double.POSITIVE_INFINITY"],
}
# Only functions whose every bit the specification fixes.
_FUNCTIONS = {
    "int": ["Integer.bitCount", "Integer.numberOfLeadingZeros", "Integer.reverseBytes", "Math.abs"],
    "long": ["Long.reverse", "Long.lowestOneBit", "Math.abs"],
    "float": ["Math.abs", "Math.signum"],
    "double": ["Math.sqrt", "Math.floor", "Math.rint", "Math.abs"],
}
_SKELETON = """\
// flags: -Xmx32m

public class {name} {{
    static long sum;
    static int phase;
    static Cell kept = new Cell(1, null);
    static final Object LOCK = new Object();
    {statics}

    static final class Failure extends RuntimeException {{
        final int code;
        Failure(int code) {{ super(null, null, false, false); this.code = code; }}
    }}

    static class Cell {{
        {fields}
        Cell next;
        Cell(int value, Cell next) {{ intField = value; longField = value * 77L; this.next = next; }}
        synchronized int bump(int by) {{ return intField += by; }}
    }}

    interface Step {{ int apply(int n); }}
    {steps}

    // Each phase brings a class that no call site has seen, and that is not loaded until then.
    static Step step(int n) {{
        switch ((n & 0xffff) % (phase + 1)) {{
            case 0: return new Step0();
            case 1: return Step1.make();
            case 2: return Step2.make();
            default: return x -> x ^ n;
        }}
    }}

    static void mix(long value) {{ sum = (sum ^ value) * 0x9E3779B97F4A7C15L + (sum >>> 29); }}
    static void mix(double value) {{ mix(Double.doubleToLongBits(value)); }}

{methods}
    static void report() {{
        {summary}
        System.out.println("phase ".concat(Long.toHexString(sum)));
    }}

    public static void main(String[] args) {{
        for (phase = 0; phase < {phases}; phase++) {{
            for (int round = 0; round < {rounds}; round++) {{
                {calls}
            }}
            report();
        }}
    }}
}}
"""


class _Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0
        self.counters = []  # the loop variables in scope, which nothing assigns
        self.callable = 0  # a method calls only earlier ones, so that every program ends
        self.in_method = False

    def pick(self, *choices):
        return self.random.choice(choices)

    def fresh(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def literal(self, kind):
        if kind in _EDGES and self.random.random() < 0.3:
            return f"({self.pick(*_EDGES[kind])})"
        return f"(({kind}) ({self.random.randint(-40, 300)}))"

    def index(self):
        if self.counters and self.random.random() < 0.6:
            return self.pick(*self.counters)
        # The wider mask leaves the array only in late phases.
        return f"{self.expression('int', 0)} & {self.pick('15', '15', '15', '(phase < 2 ? 15 : 31)')}"

    def place(self, kind):
        if not self.in_method:
            return f"{kind}Static"
        if self.random.random() < 0.2:
            return f"{kind}Array[{self.index()}]"
        local = f"{kind}Local"
        return self.pick(local, local, local, f"{kind}Static", f"cell.{kind}Field", f"kept.{kind}Field")

    def expression(self, kind, depth):
        if depth == 0:
            if self.random.random() < 0.3:
                return f"(({kind}) {self.pick('n', *self.counters)})"
            return self.literal(kind) if self.random.random() < 0.3 else self.place(kind)
        if kind not in _EDGES or self.random.random() < 0.15:
            return f"(({kind}) {self.expression(self.pick(*_EDGES), depth - 1)})"
        left, right = self.expression(kind, depth - 1), self.expression(kind, self.random.randrange(depth))
        forms = [f"({left} {operator} {right})" for operator in "+-*+-*"]
        forms += [f"(-{left})", f"{self.pick(*_FUNCTIONS[kind])}({left})"]
        forms += [
            f"Math.{self.pick('min', 'max')}({left}, {right})",
            f"({self.condition(depth - 1)} ? {left} : {right})",
        ]
        if kind in ("int", "long"):
            forms += [f"({left} {operator} {right})" for operator in ("&", "|", "^", "<<", ">>", ">>>")]
            forms.append(f"({left} {self.pick('/', '%')} ({right} | {self.pick('1', '1', '(phase < 3 ? 1 : 0)')}))")
        else:
            forms.append(f"({left} {self.pick('/', '%')} {right})")
        if kind == "int" and self.in_method:
            forms += [f"step({left}).apply({right})", f"cell.bump({left})", f"new Cell({left}, cell).bump({right})"]
        return self.pick(*forms)

    def condition(self, depth):
        kind = self.pick("int", *_EDGES)
        operator = self.pick("<", "<=", ">", ">=", "==", "!=")
        test = f"({self.expression(kind, depth)} {operator} {self.expression(kind, 0)})"
        return f"({test} {self.pick('&&', '||')} {self.condition(depth - 1)})" if depth > 1 else test

    def rarely(self):
        late = self.random.randrange(1, PHASES)
        return self.pick(f"phase >= {late}", f"n % 211 == {late}", f"phase == {late} && (n & 3) == 0")

    def block(self, depth):
        return "{\n" + "\n".join(self.statement(depth) for _ in range(self.random.randint(1, 3))) + "\n}"

    def statement(self, depth):
        if depth == 0 or self.random.random() < 0.25:
            return self.pick(self.assignment, self.assignment, self.assignment, self.effect)()
        return self.pick(self.branch, self.loop, self.loop, self.switch, self.guarded, self.locked, self.temporary)(
            depth - 1
        )

    def assignment(self):
        kind = self.pick("int", "long", *TYPES)
        operator = self.pick("=", "=", "+=", "-=", "*=", "+=" if kind in ("float", "double") else "^=")
        return f"{self.place(kind)} {operator} {self.expression(kind, self.random.randint(1, 3))};"

    def effect(self):
        kind = self.pick(*TYPES)
        forms = [
            f"mix({self.place(kind)}{self.pick('++', '--')});",
            f"mix({self.expression(kind, 2)});",
            f"if ({self.rarely()}) throw new Failure({self.expression('int', 1)});",
            f"if ({self.rarely()}) kept = cell;",
            f"if ({self.rarely()}) mix(cell.next.intField);",
            f"if ({self.rarely()}) return {self.expression('long', 1)};",
            f"cell = new Cell({self.expression('int', 1)}, {self.pick('null', 'new Cell(n, null)')});",
            f"System.arraycopy({kind}Array, n & 7, {kind}Array, {self.index()}, {self.random.randint(0, 4)});",
            f"{kind}Array = {kind}Array.clone();",
            "{ Object any = step(n); mix(any instanceof Step1 ? 1 : ((Step0) any).apply(n)); }",
        ]
        if self.callable and not self.counters:
            forms += [f"longLocal += method{self.random.randrange(self.callable)}(n + 1, longLocal, cell);"] * 2
        return self.pick(*forms)

    def branch(self, depth):
        return f"if ({self.pick(self.condition(2), self.rarely())}) {self.block(depth)} else {self.block(depth)}"

    def loop(self, depth):
        i = self.fresh("i")
        bound = self.pick("3", "(n & 3)") if self.counters else self.pick("16", "(n & 15)", "(14 + phase)")
        header = self.pick(f"int {i} = 0; {i} < {bound}; {i}++", f"int {i} = {bound} - 1; {i} >= 0; {i} -= 2")
        self.counters.append(i)
        leave = self.pick("", "", f"if ({self.condition(0)}) {self.pick('break', 'continue')};")
        body = self.block(depth)
        self.counters.pop()
        return f"for ({header}) {{ {leave} {body} }}"

    def switch(self, depth):
        labels = self.pick((0, 1, 2), (1, 40, 200))
        cases = "\n".join(f"case {label}: {self.statement(depth)} {self.pick('break;', '')}" for label in labels)
        return f"switch ({self.expression('int', 1)} & {self.pick(3, 255)}) {{\n{cases}\ndefault: mix(n); }}"

    def guarded(self, depth):
        error = self.fresh("e")
        caught = self.pick("Failure", "RuntimeException", "ArithmeticException | IndexOutOfBoundsException")
        ending = self.pick("", f"finally {{ {self.assignment()} }}")
        handler = f"mix({error}.getClass().getName().length()); {self.assignment()}"
        return f"try {self.block(depth)} catch ({caught} {error}) {{ {handler} }} {ending}"

    def locked(self, depth):
        return f"synchronized ({self.pick('LOCK', 'cell', 'new Object()')}) {self.block(depth)}"

    def temporary(self, depth):
        """An object that escapes only on a rare path, and is live across whatever else happens."""
        name = self.fresh("t")
        return (
            f"{{ Cell {name} = new Cell({self.expression('int', 1)}, null); synchronized ({name}) {self.block(depth)}"
            f" {name}.doubleField = {self.expression('double', 1)}; if ({self.rarely()}) kept = {name};"
            f" mix({name}.bump(1) + {name}.longField); mix({name}.doubleField); }}"
        )

    def method(self, number):
        self.callable, self.in_method = number, True
        declared = " ".join(f"{kind} {kind}Local = ({kind}) (seed + n);" for kind in TYPES)
        body = "\n".join(self.statement(depth) for depth in self.pick((1, 1), (2,), (2,), (2, 0), (3,)))
        results = "mix(longLocal + intLocal + byteLocal + shortLocal + charLocal); mix(floatLocal); mix(doubleLocal);"
        return (
            f"static long method{number}(int n, long seed, Cell cell) {{\n{declared}\n{body}\n"
            f"{results} return longLocal + cell.intField;\n}}\n"
        )

    def step(self, number):
        parent = "implements Step" if number == 0 else f"extends Step{number - 1}"
        make = f"static Step make() {{ return new Step{number}(); }}"
        apply = f"public int apply(int n) {{ return {self.expression('int', 2)}; }}"
        return f"static class Step{number} {parent} {{ {make} {apply} }}"


def generate(seed):
    """Small, since compiling is nearly all that a program costs."""
    generator = _Generator(seed)
    methods = range(generator.pick(1, 1, 1, 2))
    call = (
        "try {{ mix(method{}(round, sum >> (round & 63), new Cell(round, kept))); }}"
        " catch (Failure e) {{ mix(e.code); }} catch (RuntimeException e) {{ mix(e.getClass().getName().length()); }}"
        " kept.next = null;"
    )
    return _SKELETON.format(
        name=f"Random{seed}",
        statics=" ".join(
            f"static {kind} {kind}Static; static {kind}[] {kind}Array = new {kind}[16];" for kind in TYPES
        ),
        fields=" ".join(f"{kind} {kind}Field;" for kind in TYPES),
        steps="\n    ".join(map(generator.step, range(3))),
        methods="\n".join(map(generator.method, methods)),
        calls="\n".join(map(call.format, methods)),
        summary=" ".join(f"mix({kind}Static); mix(java.util.Arrays.hashCode({kind}Array));" for kind in TYPES),
        phases=PHASES,
        rounds=ROUNDS,
    )


def differences(seeds, folder, modes):
    """Runs these programs in one VM for each mode, which saves starting it, and describes what went wrong."""
    for seed in seeds:
        (folder / f"Random{seed}.java").write_text(generate(seed))
    calls = " ".join(f'System.out.println("phase of seed {seed}"); Random{seed}.main(args);' for seed in seeds)
    (batch := folder / "Batch.java").write_text(_BATCH.format(calls=calls))
    wanted = harness.expected(batch).stdout.splitlines()
    assert len(wanted) == len(seeds) * (PHASES + 1)
    for mode in modes:
        command = harness.jglass_command("-XX:+PrintCompilation", *MODES[mode], *harness.launch_arguments(batch))
        outcome = harness.run_command(command, time_limit=harness.TIME_LIMIT * len(seeds))
        actual = [line for line in outcome.stdout.splitlines() if line.startswith("phase")]
        if actual != wanted or outcome.status:
            line = next((n for n, lines in enumerate(zip_longest(actual, wanted)) if len(set(lines)) > 1), 0)
            seed = seeds[min(line // (PHASES + 1), len(seeds) - 1)]
            yield f"{folder}/Random{seed}.java differs when {mode}, with exit status {outcome.status}\n{outcome.stderr}"
        if fault := re.search(r".*(COMPILER FAULT|process ended)(?s:.{0,4000})", outcome.stdout):
            yield f"{folder}, when {mode}: {fault[0]}"


def main(first_seed, count, modes):
    failures, seeds = 0, range(first_seed, first_seed + count)
    for start in range(0, count, _BATCH_SIZE):
        folder = Path(tempfile.mkdtemp(prefix="jglass-random-"))
        found = list(differences(seeds[start : start + _BATCH_SIZE], folder, modes))
        failures += len(found)
        print(*found, f"{min(start + _BATCH_SIZE, count)} programs, {failures} failures", sep="\n", flush=True)
        if not found:
            shutil.rmtree(folder)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:] or MODES))
