import itertools
import shutil

import pytest
from playwright.sync_api import expect

from kinebench.targets import locate_target
from kinebench.web.project import Draft, Project
from kinebench.web.workspace import Workspace
from tests.web.driver import Tab
from tools.served import Served

# A first run may have to compile, and on a slow machine. A check that holds never waits this long.
PATIENCE_MS = 120_000
expect.set_options(timeout=PATIENCE_MS)

# Without a graphics card, drawing at the screen's rate is most of a test's work.
FEWER_FRAMES = """
window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 50);
window.cancelAnimationFrame = (number) => clearTimeout(number);
"""


_tabs = itertools.count()


def is_a_fault(line):
    """A test that ends the server leaves the page trying to reach it."""
    return line.type == "error" and not line.text.startswith("WebSocket connection to")


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """The user's folder and the data folder of the server that tests share."""
    root = tmp_path_factory.mktemp("page").resolve()
    (root / "наша команда").mkdir()
    return Workspace(root / "наша команда", locate_target("entry"), root / "data")


@pytest.fixture
def team(home):
    """The user's folder, empty."""
    for path in home.folder.iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    return home.folder


@pytest.fixture(scope="session")
def shared_server(home):
    server = Served(home.folder, home.data)
    yield server
    assert "Traceback" not in server.kill()


@pytest.fixture
def serve(team, tmp_path):
    """Starts a server of the test's own, which takes some seconds."""
    servers = []

    def serve(*arguments, **options):
        servers.append(Served(team, tmp_path / "data", *arguments, **options))
        return servers[-1]

    yield serve
    assert not any(["Traceback" in server.kill() for server in servers])  # noqa: C419


@pytest.fixture
def visit(browser):
    """Opens a page in a browser of its own. It must raise no error and ask no other host."""
    contexts, trouble = [], []

    def visit(server, tab="", **options):
        options.setdefault("viewport", {"width": 1366, "height": 768})
        contexts.append(browser.new_context(**options))
        page, home = contexts[-1].new_page(), f"http://127.0.0.1:{server.port}/"
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda line: is_a_fault(line) and trouble.append(line.text))
        page.on("request", lambda asked: asked.url.startswith(home) or trouble.append(asked.url))
        page.set_default_timeout(PATIENCE_MS)
        page.add_init_script(FEWER_FRAMES)
        page.add_init_script(f"sessionStorage.tab ??= '{tab}'")
        page.goto(server.address)
        return Tab(page)

    yield visit
    for context in contexts:
        context.close()
    assert trouble == []


@pytest.fixture
def bench(home, team, shared_server, visit):
    """Opens a new tab of the shared server on a target, and waits for its first run."""
    for name in home.trials.rows.names():
        home.trials.rows.remove(name)
    for name in home.drafts.names():
        home.drafts.remove(name)

    def bench(target="entry", *, waits=True, **options):
        name, project = f"test{next(_tabs)}", Project(team, Draft(""))
        path = team / target if target.endswith(".toml") else locate_target(target)
        project.open_scenario(project.files.name_of(path))
        home.drafts.put(name, project.draft())
        tab = visit(shared_server, name, **options)
        if waits:
            tab.wait_until(0.1)
        return tab

    return bench


@pytest.fixture
def tab(bench):
    return bench()
