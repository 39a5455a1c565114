"""While something compiles, the page says so, and can be read and edited."""

import os

from playwright.sync_api import expect

# In the server alone, loading a mechanism compiles for as long as a file is there.
SLOW_COMPILER = """
import sys, time
from pathlib import Path

if "ui" in sys.orig_argv:
    from kinebench.core.progress import compiling
    from kinebench.web.mechanics import MechanicsBench

    def load(*arguments, load=MechanicsBench.load):
        with compiling("the mechanics solver", once=True) as advance:
            advance(0.25)
            while Path(__file__).with_name("busy").exists():
                time.sleep(0.05)
        load(*arguments)

    MechanicsBench.load = load
"""


def test_a_mechanism_is_edited_while_its_solver_compiles(serve, visit, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(SLOW_COMPILER)
    (tmp_path / "busy").touch()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    tab = visit(serve())
    tab.button("Mechanics").click()
    bar = tab.page.get_by_role("progressbar", name="Compiling the mechanics solver")
    expect(bar).to_have_js_property("value", 0.25)
    expect(tab.editor).to_contain_text("[coordinates]")
    tab.write('rig = "mechanics"\nlagrangian = "x\'^2 - k*x^2"\nparameters.k = 7\n')
    tab.append("coordinates.x.start = 1")
    for name in ("Reset", "Step", "Run"):
        tab.button(name).click()
    tab.page.reload()  # as a change of language does
    expect(bar).to_be_visible()
    expect(tab.page.locator("button.file")).to_have_text("my-double-pendulum.toml•")
    (tmp_path / "busy").unlink()
    tab.wait_until(0.1)
    expect(tab.page.get_by_role("textbox", name="k", exact=True)).to_have_value("7")
    expect(tab.page.locator(".waiting")).to_be_hidden()
