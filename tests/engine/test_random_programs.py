"""A few generated programs. `python -m tests.random_programs` runs as many as there is time for."""

from tests import random_programs


def test_generated_programs_agree_with_hotspot_in_every_mode(tmp_path):
    assert not list(random_programs.differences(range(6), tmp_path, random_programs.MODES))
