"""Several tabs, dropped files and a sketch's folder, through the requests that the page makes."""

import base64

import pytest

import kinebench
from tests.web.visitor import Server, Visitor

SKETCH = "const int POWER = 50;\nvoid setup() {}\nvoid loop() {}\n"


class Tab(Visitor):
    def replace(self, old, new, file=0):
        name, seen = (self.state["files"][file][key] for key in ("name", "text"))
        self.ask("edit", name=name, seen=seen, text=seen.replace(old, new))

    def drop(self, files):
        names = self.ask("begin_import", paths=[*files])
        for path, text in files.items():
            self.ask("import_file", path=path, data=base64.b64encode(text.encode()).decode())
        return names


@pytest.fixture
def open_tab(folder, tmp_path_factory):
    server = Server(folder, tmp_path_factory.mktemp("data"))
    return lambda name="": Tab(server, name)


@pytest.fixture
def sketch(open_tab):
    tab = open_tab()
    tab.drop({"bot/bot.ino": SKETCH, "bot/debug.h": "// not included now\n"})
    tab.ask("use_program", name="bot/bot.ino")
    return tab


def test_files_that_are_dropped_again_keep_their_names_together(folder, open_tab):
    tab = open_tab()
    assert tab.drop({"bot.py": "import gears", "gears.py": "1"}) == ["bot.py", "gears.py"]
    assert tab.drop({"bot.py": "import gears", "gears.py": "2"}) == ["bot"]
    assert [(folder / x).read_text() for x in ("gears.py", "bot/gears.py")] == ["1", "2"]
    assert [tab.drop({"v1.2/v1.2.ino": SKETCH}) for _ in "ab"] == [["v1.2"], ["v1.2-2"]]
    assert (folder / "v1.2-2/v1.2-2.ino").read_text() == SKETCH


def test_two_tabs_that_begin_from_one_example_keep_their_work_apart(folder, open_tab):
    one, other = open_tab(), open_tab()
    one.replace("import math", "import math  # one")
    other.replace("import math", "import math  # other")
    one.ask("save", stem="my-entry")
    other.ask("save")
    first, second = ((folder / x.state["files"][0]["name"]).read_text() for x in (one, other))
    assert ("# one" in first, "# other" in first, "# one" in second) == (True, False, False)
    assert one.state["name"] != other.state["name"]


def test_a_duplicated_tab_has_the_edits_under_names_of_its_own(folder, open_tab):
    one = open_tab()
    one.replace("import math", "import math  # both")
    twin = open_tab(one.tab)
    twin.replace("# both", "# both, twin")
    assert one.ask("save") == ["my-entry.toml", "my-orbit.py"]
    assert sorted(twin.ask("save")) == ["my-entry-2.toml", "my-orbit-2.py"]
    for scenario, is_twins in (("my-entry.toml", False), ("my-entry-2.toml", True)):
        program = kinebench.load(scenario).controller.read_text("utf-8")
        assert ("# both" in program, "twin" in program) == (True, is_twins)


def test_a_file_that_is_renamed_elsewhere_is_pointed_out_until_it_is_saved(folder, sketch):
    (folder / "bot/bot.ino").rename(folder / "bot/old.txt")
    sketch.wait_until(lambda: sketch.ask("poll_changes") or sketch.state["warnings"])
    assert sketch.state["warnings"][0]["text"].startswith("bot/bot.ino was renamed or removed")
    sketch.ask("save")
    assert not sketch.state["warnings"] and (folder / "bot/bot.ino").read_text() == SKETCH


def test_a_save_never_changes_a_files_encoding_but_save_as_may(folder, open_tab):
    text = "# наш робот\ndef control(s, memory, api):\n    return [0, 0, 0]\n"
    (folder / "bot.py").write_text(text, "cp1251")
    (tab := open_tab()).ask("use_program", name="bot.py")
    tab.replace("наш", "наш θ")
    with pytest.raises(kinebench.InputError, match="has no θ"):
        tab.ask("save")
    tab.ask("save_as", stem="v2")
    assert (folder / "bot.py").read_text("cp1251") == text
    assert (folder / "v2.py").read_text("utf-8") == text.replace("наш", "наш θ")


def test_the_spare_of_a_clash_is_no_part_of_the_sketch(folder, sketch):
    sketch.replace("50", "60")
    (folder / "bot/bot.ino").write_text(SKETCH.replace("50", "700"))
    sketch.ask("poll_changes")
    assert sketch.ask("settle", name="bot/bot.ino", keep_mine=True) == "bot/bot.ino.other"


def test_a_new_version_of_a_sketch_has_all_its_headers(folder, sketch):
    sketch.ask("save_as", stem="v2")
    assert sorted(x.name for x in (folder / "v2").iterdir()) == ["debug.h", "v2.ino"]


def test_a_number_that_is_typed_under_a_sliders_override_is_pointed_out(sketch):
    sketch.ask("set_constant", name="POWER", typed="55", is_whole=True)
    assert not sketch.state["warnings"]
    sketch.replace("50", "70")
    assert sketch.state["warnings"][0]["text"].startswith("POWER stays 55")


def test_an_unused_file_stays_open_after_revert(open_tab):
    tab = open_tab()
    tab.replace("import math", "import math  # mine")
    tab.ask("use_program", name="example:programs/chase.py")
    tab.ask("revert", name="my-orbit.py")
    assert "my-orbit.py" in [each["name"] for each in tab.state["files"]]


def test_save_as_leaves_an_examples_copy_that_another_scenario_plays(folder, open_tab):
    tab = open_tab()
    tab.ask("open_scenario", name="example:scenarios/orbit-sketch.toml")
    tab.replace("void loop", "// mine\nvoid loop")
    (folder / "b.toml").write_text('controller = "my-orbit/my-orbit.ino"\n')
    tab.ask("save_as", stem="v2")
    assert (folder / "my-orbit/my-orbit.ino").exists()
