import os
import re

from jglass.areas.log import Log
from jglass.options import LogOutput, LogSelection

LOADS = (LogSelection(frozenset({"class", "load"})),)


def test_a_file_gets_the_selected_lines_and_an_earlier_one_is_kept(tmp_path):
    path = tmp_path / "class.log"
    path.write_text("earlier\n")
    log = Log([LogOutput(str(path), LOADS, decorators=())])
    log.write("class,load", "first\nsecond")
    log.write("class,load", "detail", level="debug")
    log.write("gc", "other")
    assert (path.read_text(), (tmp_path / "class.log.0").read_text()) == ("first\nsecond\n", "earlier\n")
    assert log.wants("class,load") and not log.wants("class")


def test_decorators(capfd):
    decorators = ("utctime", "uptime", "timemillis", "uptimemillis", "uptimenanos", "pid", "level", "tags")
    Log([LogOutput("stdout", LOADS, decorators)], started=1.0).write("class,load", "Hello", at=2.5)
    date = r"\[\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}\+0000\]"
    rest = rf"\[1\.500s\]\[\d+ms\]\[1500ms\]\[1500000000ns\]\[{os.getpid()}\]\[info\]\[class,load\] Hello\n"
    assert re.fullmatch(date + rest, capfd.readouterr().out)
