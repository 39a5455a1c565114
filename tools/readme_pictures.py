"""Films the page for the README: `python -m tools.readme_pictures`."""

import io
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

from tools.browser import launch
from tools.served import Served

FOLDER = Path(__file__).parent.parent / "docs" / "pictures"
_FRAMES, _FRAME_MS = 40, 80
_PATIENCE_MS = 300_000  # it may have to compile
_SHOW_MOMENT = """async (time) => {
  const { playback } = await import(new URL("web/page/run/run-controller.js", document.baseURI));
  playback.play(false);
  await playback.reach(time);
  playback.seek(time);
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
}"""


class Clip(NamedTuple):
    example: str
    first_line: str  # of those that the editor shows
    begin_s: float
    end_s: float


CLIPS = [
    Clip("whole-robot", "void loop()", 0.2, 3.4),
    Clip("double-pendulum", "[coordinates]", 8.0, 16.0),
]


def film(browser: Browser, clip: Clip, root: Path) -> list[Image.Image]:
    new = [sys.executable, "-m", "kinebench", "new", clip.example, str(root / "team")]
    subprocess.run(new, check=True, stdout=subprocess.DEVNULL)
    server = Served(root / "team", root / "data", f"{clip.example}.toml")
    page = browser.new_page(viewport={"width": 1100, "height": 640}, color_scheme="dark")
    try:
        page.set_default_timeout(_PATIENCE_MS)
        page.goto(server.address)
        page.locator(".clock", has_text=re.compile("[1-9]")).wait_for()
        page.evaluate(_SHOW_MOMENT, 0)
        _scroll_editor(page, clip.first_line)
        times = np.linspace(clip.begin_s, clip.end_s, _FRAMES).tolist()
        return [_frame(page, time) for time in times]
    finally:
        page.close()
        server.kill()


def _scroll_editor(page: Page, text: str) -> None:
    """The editor holds only the lines that are near its view."""
    view, line = page.locator(".cm-scroller"), page.locator(".cm-line", has_text=text).first
    while not line.count():
        view.evaluate("(view) => view.scrollBy(0, 200)")
    line.evaluate("(line) => line.scrollIntoView()")
    view.evaluate("(view) => (view.scrollLeft = 0)")


def _frame(page: Page, time: float) -> Image.Image:
    page.evaluate(_SHOW_MOMENT, time)
    return Image.open(io.BytesIO(page.screenshot()))


def main() -> None:
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for clip in CLIPS:
            with TemporaryDirectory(ignore_cleanup_errors=True) as root:
                first, *rest = film(browser, clip, Path(root))
            options = {"duration": _FRAME_MS, "quality": 70, "minimize_size": True}
            first.save(FOLDER / f"{clip.example}.webp", append_images=rest, **options)


if __name__ == "__main__":
    main()
