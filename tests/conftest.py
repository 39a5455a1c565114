import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, settings

import kinebench
from kinebench.arduino.compiler.products import code_of
from kinebench.arduino.compiler.standard_library import usual_archives
from kinebench.core.processors import core_count
from kinebench.soccer.play.trial import warm_up
from tools.browser import launch

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.filter_too_much],
)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers():
    """One more than the cores, since a test in the browser spends much of its time waiting."""
    return core_count() + 1


def pytest_collection_modifyitems(items):
    """The longest tests go first, so that no worker is left with one when the others are done."""
    first = ("tests/web/test_every_button.py", "tests/web/test_nothing_lost.py", "tests/web/")

    def rank(item):
        return next((i for i, x in enumerate(first) if item.nodeid.startswith(x)), len(first))

    items.sort(key=rank)


def pytest_sessionstart(session):
    # The libraries in this computer's own sketchbook play no part.
    os.environ["ARDUINO_DIRECTORIES_USER"] = os.devnull
    # A background job ignores Ctrl-C, and would hand that down to the commands under test.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Once, before any parallel workers start, so that they find the caches filled.
    if not hasattr(session.config, "workerinput"):
        with ThreadPoolExecutor() as pool:
            c_library = pool.submit(code_of, usual_archives())
            warm_up()
            kinebench.run("double-pendulum", seconds=1)
            c_library.result()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield launch(playwright)
