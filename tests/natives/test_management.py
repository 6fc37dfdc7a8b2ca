import socket
from pathlib import Path

import pytest

import jglass
from tests import harness

PROGRAMS = Path(__file__).with_name("management")


@pytest.mark.parametrize("version", [17, 21, 25])
@pytest.mark.parametrize("program", harness.programs(PROGRAMS), ids=lambda program: program.stem)
def test_beans_agree_with_hotspot(program, version):
    harness.assert_agrees(program, version=version)


@pytest.mark.parametrize("flags", [harness.MODES["stressed"], ["--object-access", "handle"]], ids=" ".join)
def test_threads_are_described_while_objects_move(flags):
    harness.assert_agrees(PROGRAMS / "Stalls.java", *flags)


def test_dump_heap_writes_the_live_objects_and_replaces_no_file(tmp_path):
    dump = tmp_path / "live.hprof"
    outcome = harness.jglass("-cp", harness.compile_folder(PROGRAMS), "Dumping", dump)
    logged, refusal = outcome.stdout.splitlines()
    assert "Pause Full (Heap Dump Initiated GC)" in logged
    assert refusal == "File exists"
    assert len(jglass.open_dump(dump).instances("Dumping")) == 3


def test_the_jmx_agent_serves_those_who_have_its_private_password(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (passwords := tmp_path / "passwords").write_text("monitorRole right\n")
    settings = {"host": "127.0.0.1", "port": port, "ssl": "false", "password.file": passwords}
    arguments = [f"-Dcom.sun.management.jmxremote.{name}={value}" for name, value in settings.items()]
    arguments += ["-Djava.rmi.server.hostname=127.0.0.1", "-cp", harness.compile_folder(PROGRAMS), "Remotely"]
    passwords.chmod(0o644)
    refused = harness.jglass(*arguments)
    assert refused.status == 1
    assert "Password file read access must be restricted" in refused.stderr
    passwords.chmod(0o600)
    served = harness.jglass(*arguments, "right", "wrong")
    assert served[:2] == ("jglass\nAuthentication failed! Invalid username or password\n", 0), served.stderr
