"""A Chromium for the tests."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import Browser, Error, Playwright, sync_playwright

# The headless shell comes first, as it opens a page with half of the CPU time.
_SHELL = "chromium-headless-shell"
_NAMES = (_SHELL, "chromium", "chromium-browser", "google-chrome", "msedge")


def launch(playwright: Playwright) -> Browser:
    """The system's browser, or else Playwright's own."""
    installed = next(filter(None, map(shutil.which, _NAMES)), None)
    return playwright.chromium.launch(executable_path=installed)


def _works() -> bool:
    with sync_playwright() as playwright:
        try:
            launch(playwright).close()
        except Error:
            return False
    return True


def install_if_missing() -> None:
    ways = [[[sys.executable, "-m", "playwright", "install", "chromium"]]]
    if shutil.which("apt-get") and os.geteuid() == 0:
        ways.insert(0, [["apt-get", "update", "-qq"], ["apt-get", "install", "-qqy", _SHELL]])
    while not _works():
        if not ways:
            sys.exit("The tests need Chromium. Install it, and put it on the PATH.")
        for command in ways.pop(0):
            subprocess.run(command, check=False)
