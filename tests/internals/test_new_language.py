"""A new language needs only its line. To show that, this adds one to the package's own list."""

import pytest

import kinebench
from kinebench.core.files.inputs import Files
from kinebench.soccer.match.team_folder import TeamFolder
from kinebench.soccer.programs import languages
from tests.arduino.projects import write
from tests.web.visitor import Visitor, make_workspace


@pytest.fixture
def visitor(folder):
    return Visitor(make_workspace(folder))


def test_a_new_language_needs_only_its_line(visitor, folder, monkeypatch):
    listed = [*languages.LANGUAGES, "tests.internals.recipe_language:Recipe"]
    monkeypatch.setattr(languages, "LANGUAGES", listed)
    text = "GO = 0.5\nNONE = 0\ndrive GO NONE NONE\n"
    write(folder / "team", {"a.recipe": text, "notes.recipe": "GO = 1", "a.txt": ""})

    teams = TeamFolder(folder / "team", None, Files())
    assert teams.sides()["a"].name == "a.recipe"
    assert "starts with drive" in teams.skipped()["notes.recipe"]
    with pytest.raises(kinebench.InputError, match=r"Name a \.py, \.js, \.ino or \.recipe file"):
        kinebench.run(controller="team/a.txt")

    # With a function on one side, a game stays in this process, which alone has the line.
    game = kinebench.run(
        controller="team/a.recipe", params={"GO": 0.3}, opponent=lambda *_: [0, 0, 0], seconds=0.1
    )
    assert game.trace["blue1_forward"][-1] == 0.3

    assert "a.recipe" in visitor.ask("list_files")["programs"]
    visitor.ask("use_program", name="a.recipe")
    visitor.slide("GO", 0.25)
    assert visitor.texts["a.recipe"] == text.replace("0.5", "0.25")
