"""The page and another editor at one file."""

import os

import pytest

from kinebench import InputError
from tests.web.visitor import Visitor, make_workspace

OLD = "# ours\nSPEED = 0.2\n\n\ndef control(s, memory, api):\n    return [0, 0, 0]\n"
NEW = OLD.replace("0.2", "0.6")
MINE = "# mine\n"


class Pair:
    def __init__(self, root):
        self.server = make_workspace(root)
        self.path = self.server.folder / "bot.py"
        self.path.write_text(OLD)
        self.visitor = Visitor(self.server)
        self.visitor.ask("open_scenario", name="bot.toml")
        self.visitor.ask("poll_changes")

    @property
    def versions(self):
        """The editor's text, and the other version that its draft keeps while the two clash."""
        [shown] = (x for x in self.visitor.state["files"] if x["name"] == "bot.py")
        kept = self.server.draft(self.visitor.tab)["sheets"]["bot.py"]
        assert shown["clashes"] == (kept["theirs"] is not None)
        return shown["text"], kept["theirs"]

    def they_write(self, text):
        self.path.write_text(text)
        self.visitor.ask("poll_changes")

    def we_type(self, seen, text):
        self.visitor.ask("edit", name="bot.py", seen=seen, text=text)


@pytest.fixture
def pair(tmp_path):
    return Pair(tmp_path)


def test_a_clash_with_crossing_typing_outlasts_their_next_save(pair):
    pair.they_write(NEW)
    pair.we_type(OLD, OLD.replace("0.2", "0.3"))
    pair.they_write(NEW + "# more\n")
    assert pair.versions == (OLD.replace("0.2", "0.3"), NEW + "# more\n")
    with pytest.raises(InputError, match="changed elsewhere"):
        pair.visitor.ask("save")


def test_a_clash_ends_when_they_undo_and_earlier_edits_stay(pair):
    pair.we_type(OLD, OLD + MINE)
    pair.they_write(NEW)
    pair.we_type(OLD + MINE, OLD.replace("0.2", "0.3") + MINE)
    assert pair.versions[1] == NEW
    pair.they_write(OLD)
    assert pair.versions == (OLD.replace("0.2", "0.3") + MINE, None)


def test_a_save_within_one_tick_of_the_disks_clock_is_noticed(pair):
    before = pair.path.stat()
    pair.path.write_text(NEW)
    os.utime(pair.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    pair.visitor.ask("poll_changes")
    assert pair.visitor.texts["bot.py"] == NEW
