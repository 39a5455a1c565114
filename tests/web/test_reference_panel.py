"""The page's reference of `s` follows from the sensors' declarations."""

from playwright.sync_api import expect

from kinebench.soccer.sensors.sensor import Use
from kinebench.soccer.world.readings import CHANNELS


def test_the_reference_lists_what_a_program_gets_and_no_more(bench):
    tab = bench()
    tab.show("Reference")
    glossary = tab.page.locator(".glossary:visible")
    expect(glossary).to_contain_text("rising with a positive command. Needs [robot.encoders].")
    listed = {x for x in glossary.locator("dt").all_inner_texts() if x.startswith("s.")}
    declared = {f"s.{name}" for name, each in CHANNELS.items() if Use.PROGRAM in each.use}
    assert listed == declared | {"s.dt", "s.messages"}
