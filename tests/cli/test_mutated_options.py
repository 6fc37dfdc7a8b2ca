"""Any command line gives options or a message, never a traceback."""

import random

from jglass.cli.java_command import parse
from jglass.cli.refusals import Refusal
from jglass.errors import JglassError
from tests import dependencies

WORDS = (
    "-Xmx20m -Xms8M -Xmn2m -Xss256k -XX:NewRatio=2 -XX:SurvivorRatio=8 -XX:MaxMetaspaceSize=16m -XX:PermSize=10M "
    "-XX:MaxRAMPercentage=12.5 -XX:MinHeapFreeRatio=40 -XX:+UseG1GC -XX:CompileThreshold=100 "
    "-verbose:gc -ea:a.b... -Da=b --add-opens=java.base/java.lang=ALL-UNNAMED --era=jdk6 --process-memory=1g --seed=1 "
    "--gc-every=5 --fail-allocation=A.java:3 --object-access=handle --lang=zh -cp a/*:b -m -jar @missing "
    "-Xlog:gc*=info:stdout:uptime"
)
ODD = [
    "",
    "0",
    "-1",
    "9" * 30,
    "9" * 5000,
    "=",
    ":",
    ",",
    "*",
    " ",
    "k",
    "0x",
    ".",
    "nan",
    "1e999",
    "²",
    "世",
    "\udcff",
    "%",
]


def mutated(word, generator):
    start = generator.randrange(len(word) + 1)
    return word[:start] + generator.choice(ODD) + word[start + generator.choice([0, 1, 2, 99]) :]


def test_mutated_command_lines(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    generator, accepted, refused = random.Random(1), 0, 0
    for _ in range(3000):
        words = generator.sample(WORDS.split(), 2)
        line = ["--jdk", str(dependencies.jdk(17).home), words[0], mutated(words[1], generator), "Main"]
        try:
            parse(line, {})
            accepted += 1
        except (Refusal, JglassError):
            refused += 1
        except Exception as error:
            raise AssertionError(str(line)[:300]) from error
    assert min(accepted, refused) > 300
