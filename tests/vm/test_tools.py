"""The JDK's own tools, aimed at VMs that these tests start."""

import fcntl
import getpass
import gzip
import os
import re
import signal
import socket
import stat
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests import dependencies, harness

PROGRAMS = Path(__file__).with_name("tools")
HEAP = ["-Xms20m", "-Xmx20m"]
NOBODY = 65534
ONLY_HOTSPOT_HAS = "CDS archive|Narrow klass"


class Subject:
    def __init__(self, process):
        self.process, self.pid = process, process.pid
        self.counters = Path(f"/tmp/hsperfdata_{getpass.getuser()}/{self.pid}")
        self.socket = Path(f"/tmp/.java_pid{self.pid}")

    def tell(self, word):
        """Gives the numbers of young and full collections and of classes."""
        print(word, file=self.process.stdin, flush=True)
        return [int(count) for count in self.process.stdout.readline().split()]

    def run(self, tool, *words, version=17):
        """`PID` stands for its process id."""
        words = [self.pid if word == "PID" else word for word in words]
        return harness.run_command([dependencies.jdk(version).home / "bin" / tool, *words])

    def ask(self, tool, *words, version=17):
        outcome = self.run(tool, *words, version=version)
        assert (outcome.status, outcome.stderr) == (0, ""), outcome.stdout
        return outcome.stdout

    def jstat(self, option, version=17):
        return dict(zip(*map(str.split, self.ask("jstat", option, "PID", version=version).splitlines()), strict=True))

    def connect(self):
        client = socket.socket(socket.AF_UNIX)
        client.settimeout(harness.TIME_LIMIT)
        client.connect(str(self.socket))
        return client


@contextmanager
def running(*options):
    command = harness.jglass_command(*HEAP, *options, "-cp", harness.compile_folder(PROGRAMS), "Subject", "word")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            subject = Subject(process)
            subject.tell("nothing")
            yield subject
        finally:
            process.kill()  # With no heap left, Java could not handle a gentler signal.
            Subject(process).socket.unlink(missing_ok=True)


@pytest.fixture(scope="module")
def subject():
    with running() as subject:
        subject.tell("churn")
        yield subject


def soon(read, wanted):
    """The counters are written ten times a second."""
    deadline = time.monotonic() + harness.TIME_LIMIT
    while (actual := read()) != wanted:
        assert time.monotonic() < deadline, actual
        time.sleep(0.1)


def test_jps_names_the_program(subject):
    assert f"{subject.pid} Subject word -Xms20m -Xmx20m" in subject.ask("jps", "-mv").splitlines()


@pytest.mark.parametrize("version", [17, 25])
def test_jstat_has_hotspots_capacities_and_the_programs_own_counts(subject, version):
    def counts():
        sizes = subject.jstat("-gc", version)
        return [int(sizes["YGC"]), int(sizes["FGC"]), int(subject.jstat("-class", version)["Loaded"])]

    subject.tell("nothing")
    wanted = subject.tell("nothing")
    assert min(wanted) > 0
    soon(counts, wanted)
    sizes = subject.jstat("-gc", version)
    assert [sizes[name] for name in ("S0C", "S1C", "EC", "OC")] == ["640.0", "640.0", "5504.0", "13696.0"]
    assert 2930 < float(sizes["OU"]) < 5000
    assert float(subject.jstat("-gcutil", version)["O"]) == pytest.approx(float(sizes["OU"]) / 136.96, abs=0.01)


@pytest.mark.parametrize("version", [17, 25])
def test_a_histogram_and_a_thread_dump(subject, version):
    assert re.search(r" 777 +12432  Subject\$Marker\n", subject.ask("jmap", "-histo:live", "PID", version=version))
    threads = subject.ask("jstack", "-l", "PID", version=version)
    assert re.search(r'"main" #1 .*\tat Subject.main\(Subject.java:\d+\)\n\n   Locked ownable', threads, re.DOTALL)


def test_jcmd_and_jinfo(subject):
    assert "eden space 5504K" in subject.ask("jcmd", "PID", "GC.heap_info")
    assert "\nsun.java.command=Subject word\n" in subject.ask("jcmd", "PID", "VM.system_properties")
    assert subject.ask("jinfo", "-flag", "MaxHeapSize", "PID") == "-XX:MaxHeapSize=20971520\n"
    for words, problem in (("Nonsense", "Unknown diagnostic command"), ("GC.heap_dump -gz=10 x", "out of range")):
        refused = subject.run("jcmd", "PID", words)
        assert refused.status == 1 and problem in refused.stderr


def test_heap_dumps(subject, tmp_path):
    plain, packed = tmp_path / "a dump.hprof", tmp_path / "dump.gz"
    assert "Heap dump file created" in subject.ask("jmap", f"-dump:live,file={plain}", "PID")
    assert "Subject$Marker" in harness.run_command([*harness.JGLASS[:-1], "histogram", plain]).stdout
    assert stat.S_IMODE(plain.stat().st_mode) == 0o600
    packed.write_text("precious")
    assert "File exists" in subject.ask("jcmd", "PID", "GC.heap_dump", packed)
    assert packed.read_text() == "precious"
    subject.ask("jcmd", "PID", "GC.heap_dump", "-gz=1", "-overwrite", packed)
    assert gzip.decompress(packed.read_bytes()).startswith(b"JAVA PROFILE 1.0.2\0")


def test_a_stalled_or_garbled_request_holds_nothing_up(subject):
    subject.ask("jcmd", "PID", "VM.uptime")
    with subject.connect() as stalled:
        stalled.send(b"1\0jcmd\0")
        for request, answer in ((b"9\0\0\0\0\0", b"101\n"), (b"1\0\xff\0\0\0\0", b"-1\njglass does not support")):
            with subject.connect() as client:
                client.send(request)
                assert client.recv(100).startswith(answer)
        stalled.send(b"VM.version\0\0\0")
        assert stalled.recv(100).startswith(b"0\njglass")


def test_only_the_same_user_is_served(subject):
    subject.ask("jcmd", "PID", "VM.uptime")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (subject.socket, subject.counters)] == [0o600, 0o600]
    if os.geteuid() == 0:  # Only root can be someone else.
        subject.socket.chmod(0o666)
        os.seteuid(NOBODY)
        try:
            client = subject.connect()
        finally:
            os.seteuid(0)
            subject.socket.chmod(0o600)
        with client:
            assert client.recv(100) == b""


def test_sigquit_prints_threads_and_the_program_goes_on(subject):
    subject.process.send_signal(signal.SIGQUIT)
    text = ""
    while not re.search(r"Metaspace .*\n(.+\n)*\n", text):
        text += subject.process.stdout.readline() or pytest.fail(text)
    assert "Full thread dump" in text and "\tat Subject.main(" in text and "eden space 5504K" in text
    assert len(subject.tell("nothing")) == 3


def test_a_busy_vm_with_no_heap_and_no_stacks_left_still_answers(tmp_path):
    with running("--process-memory", "64m", "--no-diagnosis") as subject:
        subject.tell("exhaust")
        assert subject.ask("jstack", "PID").count('"parked"') > 10
        assert "Subject$Marker" in "".join(subject.ask("jmap", "-histo:live", "PID").splitlines()[2:4])
        assert "Heap dump file created" in subject.ask("jcmd", "PID", "GC.heap_dump", tmp_path / "full.hprof")
        assert "OutOfMemoryError" in subject.run("jcmd", "PID", "VM.system_properties").stderr
        assert subject.process.poll() is None


@pytest.mark.parametrize("ending", ["return", "halt", "signal"])
def test_no_file_is_left(ending):
    with running("-Xrs" if ending == "halt" else "-Xint") as subject:
        subject.ask("jcmd", "PID", "VM.uptime")
        assert subject.counters.exists() and subject.socket.exists()
        if ending == "signal":
            subject.process.terminate()
            subject.process.wait(harness.TIME_LIMIT)
        subject.process.communicate("halt\n" if ending == "halt" else None, harness.TIME_LIMIT)
        assert subject.process.returncode == {"return": 0, "halt": 7, "signal": 143}[ending]
        assert not subject.counters.exists() and not subject.socket.exists()


def test_the_next_vm_removes_the_file_of_a_killed_one_but_not_a_locked_one(subject):
    with running() as killed, killed.counters.open() as file:
        with pytest.raises(BlockingIOError):
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        killed.process.kill()
        fcntl.flock(file, fcntl.LOCK_EX)
        killed.process.wait()
        with running():
            assert killed.counters.exists()
    with running():
        assert not killed.counters.exists() and subject.counters.exists()


def test_the_flags_that_shut_tools_out():
    with running("-XX:+DisableAttachMechanism") as subject:
        assert "does not support the attach mechanism" in subject.run("jstack", "PID").stderr
    with running("-XX:-UsePerfData") as subject:
        assert not subject.counters.exists()


@pytest.mark.parametrize("option", ["-verbose:gc", "-XX:+PrintGCDetails"])
def test_a_gc_log_has_hotspots_lines(option):
    def shape(outcome):
        lines = [line for line in outcome.stdout.splitlines() if not re.search(ONLY_HOTSPOT_HAS, line)]
        return [re.sub(r"(Version|Oops): .*| *(0x\w+|\d[\d.]*)", "#", line) for line in lines]

    launch = [option, *HEAP, "-cp", harness.compile_folder(PROGRAMS), "Churn"]
    actual = harness.jglass(*launch)
    assert shape(actual) == shape(harness.hotspot(*launch))
    assert re.search(r"GC\(2\) Pause Full \(System.gc\(\)\) \dM->3M\(19M\)", actual.stdout)


@pytest.mark.parametrize("way", ["interpreted", "compiled"])
def test_an_allocation_profile_tells_callers_apart(tmp_path, way):
    path = tmp_path / "allocations.collapsed"
    launch = ["--allocation-profile", path, *HEAP, "-cp", harness.compile_folder(PROGRAMS), "Allocating"]
    assert harness.jglass(*harness.MODES[way], *launch) == ("", 0, "")
    sizes = {stack: int(size) for stack, size in map(str.split, path.read_text().splitlines())}
    for stack, size in {
        "Allocating.main:11;Allocating.small:6;Allocating.make:5;byte[]": 16e6,
        "Allocating.main:12;Allocating.large:7;Allocating.make:5;byte[]": 32e6,
    }.items():
        assert sizes[stack] == pytest.approx(size, rel=0.15)
    assert [size for stack, size in sizes.items() if stack.endswith(";Allocating.lambda$main$0:14;long[]")] == [8000016]
