"""The settings and readings that the manual lists. `test_manual.py` keeps its pages current."""

import re
from pathlib import Path

PAGES = Path(__file__).parent.parent / "docs" / "reference"


def sections(page):
    """By heading, the rows of its table that start with a name."""
    found = {}
    for section in (PAGES / page).read_text("utf-8").split("\n## ")[1:]:
        heading, *lines = section.split("\n")
        rows = (line.split("|")[1:-1] for line in lines if line.startswith("| `"))
        found[heading] = [[cell.strip(" `") for cell in row] for row in rows]
    return found


def settings(*, arrays=False):
    """By table, what each key allows. The tables are either the `[plain]` or the `[[arrays]]`."""
    return {
        heading.strip("[]").replace("Top level", ""): {row[0]: row[2] for row in rows}
        for heading, rows in sections("settings.md").items()
        if heading.startswith("[[") == arrays
    }


def allowed_values():
    return {
        f"{table}.{key}".lstrip("."): allowed
        for table, keys in settings().items()
        for key, allowed in keys.items()
    }


def readings(heading=""):
    """The readings under headings with these words, each with its first column in the trace."""
    return {
        row[0].removeprefix("s."): re.match(r"\w*", row[4])[0]
        for title, rows in sections("readings.md").items()
        if heading in title
        for row in rows
    }
