"""The page gets each equation in pieces. Only the printer has the whole to compare them with."""

import json
import re

import pytest

import kinebench
from kinebench.mechanics.printers import mathml
from kinebench.mechanics.printers.formula import row
from kinebench.mechanics.printers.steps import lab_steps
from tests.mechanics.derivations import OWN

EVERY_KIND = [
    *("double-pendulum", "cart-and-pole", "kapitza-pendulum", "triple-pendulum"),
    *("four-bar-linkage", "stick-slip", "awkward-names", "functions", "constrained"),
]


def leaves(tree):
    tag, attributes, *children = tree
    assert re.fullmatch("math|mrow|mi|mn|mo|mspace|mfrac|msqrt|msub|msup|msubsup", tag)
    assert all(isinstance(each, str) for each in attributes.values())
    return "".join(each if isinstance(each, str) else leaves(each) for each in children)


@pytest.mark.parametrize("name", EVERY_KIND)
def test_mathml_is_core_and_comes_in_short_pieces(name, folder, monkeypatch):
    (folder / "own.toml").write_text(OWN.get(name, f'extends = "{name}"'), "utf-8")
    mechanism = kinebench.load("own.toml")
    lines = [line for step in lab_steps(mechanism) for line in step.lines]
    in_pieces = json.loads(json.dumps([mathml.as_trees(line) for line in lines]))
    monkeypatch.setattr(
        mathml, "pieces_of", lambda line: [row(line.left, line.relation, line.right)]
    )
    for line, trees in zip(lines, in_pieces, strict=True):
        pieces, [whole] = list(map(leaves, trees)), mathml.as_trees(line)
        assert whole[0] == "math"
        assert max(map(len, pieces)) < 70
        assert re.sub("[()/]", "", "".join(pieces)) == re.sub("[()/]", "", leaves(whole))
