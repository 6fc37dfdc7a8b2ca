from pathlib import Path

from tests import harness

RACY = Path(__file__).with_name("programs") / "Racy.java"


def lines_of(*flags, rounds=2000):
    outcome = harness.jglass(*flags, *harness.launch_arguments(RACY), rounds)
    assert outcome.status == 0, outcome.stderr
    return dict(line.split(" ", 1) for line in outcome.stdout.splitlines())


def test_a_run_repeats_with_its_races_times_and_random_numbers_while_the_jit_compiles():
    first = lines_of("--deterministic", rounds=200_000)
    assert first == lines_of("--seed", "0", rounds=200_000)
    assert int(first["counter"]) < 4 * 200_000


def test_twenty_runs_of_a_race_print_the_same():
    outputs = {
        harness.jglass("-Xint", "--seed", "7", *harness.launch_arguments(RACY), 300, "race").stdout for _ in range(20)
    }
    assert len(outputs) == 1
    assert int(outputs.pop().split()[-1]) < 4 * 300


def test_another_seed_finds_another_order():
    one, other = lines_of("-Xint", "--seed", "1"), lines_of("-Xint", "--seed", "2")
    assert all(one[name] != other[name] for name in ("order", "counter", "finished", "random", "hashes"))
    assert one["read"] == other["read"] == "7"


def test_time_and_random_bytes_are_real_unless_a_replay_is_asked_for():
    one, other = lines_of("-Xint"), lines_of("-Xint")
    assert one["time"] < other["time"]
    assert one["random"].split()[1] != other["random"].split()[1]
