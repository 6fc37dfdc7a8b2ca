"""What needs a terminal, a peer or a limit that a conformance program cannot arrange for itself."""

import fcntl
import os
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from jglass.natives.java_util.time_zone import machine_zone
from tests import harness

PIPE = subprocess.PIPE


def arguments(*words):
    return ["-cp", harness.compile_folder(Path(__file__).with_name("surroundings")), "Surroundings", *words]


@contextmanager
def running(*words, **streams):
    with subprocess.Popen(harness.jglass_command(*arguments(*words)), text=True, **streams) as process:
        try:
            yield process
            assert process.wait(harness.TIME_LIMIT) == 0
        finally:
            process.kill()


def read_until(fd, end):
    data = b""
    while not data.endswith(end):
        data += os.read(fd, 1)
    return data


def test_other_threads_run_while_one_waits_for_input():
    with running("stdin", stdin=PIPE, stdout=PIPE) as process:
        assert process.stdout.readline() == "waiting\n"
        assert process.communicate("typed\n")[0] == "typed\n"


def test_other_threads_run_while_one_waits_for_another_process_to_unlock(tmp_path):
    with (tmp_path / "lock").open("w") as file:
        fcntl.lockf(file, fcntl.LOCK_EX)
        with running("lock", file.name, stdout=PIPE) as process:
            assert [process.stdout.readline() for _ in range(2)] == ["null\n", "waiting\n"]
            fcntl.lockf(file, fcntl.LOCK_UN)
            assert process.stdout.read() == "true\n"


def test_a_password_is_not_echoed():
    keyboard, terminal = os.openpty()
    with running("password", stdin=terminal, stdout=terminal):
        os.close(terminal)
        read_until(keyboard, b"password:")
        os.write(keyboard, b"secret\n")
        assert read_until(keyboard, b"6\r\n") == b"\r\n6\r\n"
    os.close(keyboard)


def test_a_socket_on_standard_input_is_the_inherited_channel():
    with socket.create_server(("127.0.0.1", 0)) as server, socket.create_connection(server.getsockname()) as client:
        with server.accept()[0] as served, running("inherited", stdin=served):
            pass
        assert int(client.recv(9)) == client.getsockname()[1]


def test_the_soft_limit_on_descriptors_is_lifted():
    command = ["sh", "-c", 'ulimit -Sn 64 && exec "$@"', "sh", *harness.jglass_command(*arguments("descriptors"))]
    assert harness.run_command(command).stdout == "200\n"


@pytest.mark.parametrize("zone", [":Asia/Tokyo", "ABC-5:30"])
def test_the_zone_that_tz_names(zone):
    ours, theirs = (vm(*arguments("zone"), environment={"TZ": zone}) for vm in (harness.jglass, harness.hotspot))
    assert ours == theirs


def test_the_machine_zone_is_found_by_link_then_name_then_content(tmp_path):
    zone, local, name = (tmp_path / path for path in ("usr/share/zoneinfo/Asia/Tokyo", "etc/localtime", "etc/timezone"))
    zone.parent.mkdir(parents=True)
    local.parent.mkdir()
    assert machine_zone(tmp_path) is None
    for file in (zone, local):
        file.write_bytes(b"TZif")
    assert machine_zone(tmp_path) == "Asia/Tokyo"
    name.write_text("Europe/Oslo\n")
    assert machine_zone(tmp_path) == "Europe/Oslo"
    local.unlink()
    local.symlink_to("../usr/share/zoneinfo/Asia/Tokyo")
    assert machine_zone(tmp_path) == "Asia/Tokyo"
