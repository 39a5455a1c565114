"""The manual's examples run, and its generated pages are current."""

import re
import shlex
from pathlib import Path

import pytest

import kinebench
from tests.support import command_here
from tools import readings_page, settings_page

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("tool", [settings_page, readings_page], ids=["settings", "readings"])
def test_a_generated_page_is_current(tool):
    assert tool.PAGE.read_text("utf-8") == tool.page()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_the_links_lead_somewhere(page, folder):
    text = page.read_text("utf-8")
    for link, anchor in re.findall(r"\]\(([^)#:]*)#?([^)#:]*)\)", text):
        target = page.parent / (link or page.name)
        assert target.exists(), link
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else []
        anchors = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
        assert not anchor or anchor in anchors, (link, anchor)
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        # An example that is a file names itself in its first line.
        if named := re.match(r"# ([\w.]+\.(?:py|toml))\n", code):
            (folder / named[1]).write_text(code, "utf-8")
            if language == "toml":
                kinebench.load(named[1])
        elif language == "python":
            exec(code, {})
        elif language == "sh":
            for line in re.findall(r"^kinebench ((?!ui)\w.*)", code, re.MULTILINE):
                assert command_here(*shlex.split(line, comments=True)).returncode == 0, line


def test_the_architecture_names_only_files_that_exist():
    text = (ROOT / "docs/architecture.md").read_text("utf-8")
    files = [*(ROOT / "src").rglob("*"), *ROOT.glob("[bt]*/**/*")]
    for name in re.findall(r"`([\w/]+(?:/|\.py|\.js))`", text):
        assert any(each.match(name) for each in files), name
