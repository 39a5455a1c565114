"""A file that another editor empties and fills as it saves, in every order that the steps can come.

The page waits a second before it believes that a file has shrunk, so these give it a made-up clock.
"""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kinebench.web.files import open_files
from kinebench.web.files.open_files import OpenFiles

OLD = "# ours\nSPEED = 0.2\n\n\ndef control(s, memory, api):\n    return [0, 0, 0]\n"
NEW = OLD.replace("0.2", "0.6")
MINE = "# mine\n"


class Clock:
    now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(open_files, "monotonic", clock.monotonic)
    monkeypatch.setattr(open_files, "sleep", clock.sleep)
    return clock


class Pair:
    def __init__(self, folder, clock):
        self.path, self.clock = folder / "bot.py", clock
        self.path.write_text(OLD)
        self.files = OpenFiles(folder.resolve(), {})
        self.files.open("bot.py")
        self.files.follow_disk()

    @property
    def file(self):
        return self.files.open("bot.py")

    def they_write(self, text, *, pause=0):
        self.path.write_text(text)
        self.files.follow_disk()
        self.clock.sleep(pause)
        self.files.follow_disk()

    def we_type(self, seen, text):
        self.files.edit("bot.py", seen, text)


@pytest.fixture
def pair(folder, clock):
    return Pair(folder, clock)


@pytest.mark.parametrize("pause", [0, 60])
def test_typing_that_arrives_while_the_file_is_emptied_for_saving_is_merged(pair, pause):
    pair.they_write("", pause=pause)
    pair.we_type(OLD, OLD + MINE)
    pair.they_write(NEW)
    assert (pair.file.text, pair.file.theirs) == (NEW + MINE, None)


@settings(max_examples=100)
@given(st.lists(st.integers(0, len(NEW)), max_size=3).map(sorted), st.integers(0, 4))
def test_no_part_of_a_save_shows_and_the_whole_is_merged(folder, clock, lengths, typed_at):
    pair = Pair(folder, clock)
    steps = [lambda n=n: pair.they_write(NEW[:n]) for n in [*lengths, len(NEW)]]
    steps.insert(typed_at, lambda: pair.we_type(OLD, OLD + MINE))
    for step in steps:
        step()
        assert pair.file.text.removesuffix(MINE) in (OLD, NEW)
    assert (pair.file.text, pair.file.theirs) == (NEW + MINE, None)


def test_a_file_that_stays_shorter_is_taken_in(pair):
    pair.they_write(OLD.removeprefix("# ours\n"), pause=2)
    assert pair.file.text.startswith("SPEED")


def test_saving_waits_for_a_shorter_file_and_keeps_its_change(pair):
    pair.we_type(OLD, OLD + MINE)
    pair.they_write(OLD.removeprefix("# ours\n"))
    pair.files.save("bot.py")
    assert pair.path.read_text() == OLD.removeprefix("# ours\n") + MINE
