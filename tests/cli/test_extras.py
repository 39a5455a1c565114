"""Without an optional part, its feature names the command that installs it."""

import os

import pytest

from tests.support import command

ABSENT = "tree_sitter tree_sitter_cpp wasmtime ziglang distributed gymnasium quickjs"


@pytest.fixture
def bare(folder):
    """The environment of a command, and of its worker, that cannot import the optional parts."""
    (folder / "sitecustomize.py").write_text(
        f"import sys\nsys.modules.update(dict.fromkeys({ABSENT!r}.split()))"
    )
    paths = filter(None, [str(folder), os.environ.get("PYTHONPATH")])
    return os.environ | {"PYTHONPATH": os.pathsep.join(paths)}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("run orbit-sketch", "[arduino]"),
        ("wiring a.ino", "[arduino]"),
        ("match orbit-sketch chaser", "[arduino]"),
        ("run entry --controller a.js", "quickjs-ng"),
    ],
)
def test_a_command_names_what_to_install(folder, bare, line, words):
    (folder / "a.ino").write_text("void setup() {}\nvoid loop() {}")
    (folder / "a.js").write_text("return [0, 0, 0]")
    done = command(*line.split(), env=bare)
    assert done.returncode == 2 and "pip install" in done.stderr and words in done.stderr


def test_a_sketch_can_be_copied_out_without_the_extra(bare):
    assert command("new", "orbit-sketch", "team", env=bare).returncode == 0
