"""The page's reference of `s` agrees with the manual's, which follows from the sensors."""

import re
from pathlib import Path

from playwright.sync_api import expect

READINGS = Path(__file__).parents[2] / "docs/reference/readings.md"


def test_the_reference_lists_what_a_program_gets_and_no_more(bench):
    tab = bench()
    tab.show("Reference")
    glossary = tab.page.locator(".glossary:visible")
    expect(glossary).to_contain_text("rising with a positive command. Needs [robot.encoders].")
    listed = {x for x in glossary.locator("dt").all_inner_texts() if x.startswith("s.")}
    for_programs = READINGS.read_text("utf-8").split("\n## ")[1]
    declared = set(re.findall(r"(?m)^\| `(s\.\w+)`", for_programs))
    assert listed == declared | {"s.dt", "s.messages"}
