"""The HTML replay, in a real browser."""

import re

import pytest
from playwright.sync_api import expect
from pytest import approx

import kinebench
from tests.support import McapFile, at
from tests.web.driver import FIND_BALL


@pytest.fixture
def show(browser, folder):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    trouble, path = [], folder / "run.html"
    page.on("pageerror", lambda error: trouble.append(error))
    page.on(
        "console", lambda message: trouble.append(message.text) if message.type == "error" else 0
    )
    page.on("request", lambda request: trouble.append(request.url) if "http" in request.url else 0)

    def show(result):
        result.save(path)
        page.goto(path.as_uri())
        return page

    yield show
    page.close()
    assert trouble == []


def test_the_replay_plays_by_itself_and_pauses(show):
    page = show(kinebench.run(seconds=30))
    expect(page.locator(".clock")).to_have_text(re.compile(r"^[1-9]"))
    page.get_by_role("button", name="Pause").click()
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    page.keyboard.press(".")
    expect(page.locator(".clock")).to_have_text("1.02 s")


def test_the_ball_and_the_score_are_where_the_trace_says(show):
    result = kinebench.run(seconds=20, set={"ball.y": "25 cm", "ball.vy": "-0.3 m/s"})
    page = show(result)
    page.get_by_role("button", name="Pause").click()
    result.save("run.mcap")
    left, bottom, right, top = McapFile("run.mcap").scene["bounds"]
    for time in (0.5, 7.5, 20):
        page.get_by_role("slider").fill(str(time))
        expect(page.locator(".clock")).to_have_text(f"{time:.2f} s")
        ball = at(result, "ball_x_m", time), at(result, "ball_y_m", time)
        assert page.evaluate(FIND_BALL, [right - left, top - bottom]) == approx(ball, abs=0.005)
    expect(page.locator(".counter strong").first).to_have_text(str(result.summary["goals"]))


def test_what_a_user_wrote_stays_text(show, folder):
    markup = "</script><img src=x onerror=alert(1)>$title"
    (folder / "a&b.py").write_text(
        f"def control(s, memory, api):\n    api.plot({markup!r}, 1)\n"
        f"    print(s.time, {markup!r})\n    memory['mode'] = 'late' if s.time > 0.5 else 'early'\n"
        f"    assert s.time < 1, {markup!r}\n    return [0, 0, 0]\n"
    )
    with pytest.raises(kinebench.RunError) as caught:
        kinebench.run(controller="a&b.py", watch="mode")
    page = show(caught.value.result)
    expect(page.get_by_role("alert")).to_contain_text(markup)
    expect(page.locator(".chart strong").first).to_have_text(markup)
    expect(page).to_have_title("a&b.py on entry · Kinebench")
    assert page.locator("img").count() == 0

    expect(page.locator(".chart .value").nth(1)).to_have_text("late")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    page.get_by_role("button", name="Play").click()
    page.get_by_role("button", name=f"0.300 0.3 {markup}").dispatch_event("click")  # it pauses
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    expect(page.locator(".clock")).to_have_text("0.30 s")
    expect(page.locator(".prints [aria-current] samp")).to_have_text(f"0.3 {markup}")
    expect(page.locator(".chart .value").nth(1)).to_have_text("early")
