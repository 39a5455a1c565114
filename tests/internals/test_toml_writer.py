"""The writer's commented form. `kinebench new` uses it, but on no entry that has a wired board."""

from kinebench.core.config.toml_writer import to_toml
from tests.arduino.test_board_table import WIRED, load


def test_a_board_with_comments_reads_back_as_it_was_written(folder):
    scenario = load(WIRED)
    assert load(to_toml(scenario, "soccer", commented=True)).board == scenario.board
