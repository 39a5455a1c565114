"""A team's folder, and a tab of the page without the browser.

This is the one module here that holds the server's entry point. A test sends the requests that the
page sends, and gets what the page gets: JSON.
"""

import hashlib
import json
import time
from pathlib import Path

import orjson

import kinebench
from kinebench.web.refusals import refusal_of
from kinebench.web.session import Session
from kinebench.web.workspace import Workspace

CATALOG = Path(kinebench.__file__).resolve().parent / "catalog"
CONTROL = "\n\ndef control(s, memory, api):\n    return [0, 0, 0]\n"
TEAM = {
    "bot.py": "import gears\n\nKP = 1" + CONTROL,
    "gears.py": "RATIO = 2\n",
    "bot.toml": 'controller = "bot.py"\n',
    "robot/robot.ino": '#include "pins.h"\nvoid setup() {}\nvoid loop() {}\n',
    "robot/pins.h": "#define POWER 40\n",
    "robot.toml": 'controller = "robot/robot.ino"\n',
}


class Server:
    """A start of `kinebench ui`. What it stores is where format 1 has it."""

    def __init__(self, folder, data, target=CATALOG / "scenarios" / "entry.toml"):
        self.folder, self.data = folder.resolve(), data
        name = hashlib.sha256(str(self.folder).encode()).hexdigest()[:16]
        self.drafts, self.trials = data / "drafts" / name, data / "trials" / name
        self._workspace = Workspace(self.folder, target, data)

    def store(self, path, value):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"format": 1, "value": value}))

    def store_draft(self, tab, scenario, sheets=None):
        self.store(self.drafts / f"{tab}.json", {"scenario": scenario, "sheets": sheets or {}})

    def draft(self, tab):
        return json.loads((self.drafts / f"{tab}.json").read_bytes())["value"]


class RefusedError(kinebench.InputError):
    def __init__(self, refusal):
        super().__init__(refusal["text"])
        self.refusal = refusal


class Visitor:
    def __init__(self, server, tab=""):
        self.heard = {}  # the last message of each type
        self._session = Session(server._workspace, tab, self._hear)
        self._greet()
        self.tab = self.heard["hello"]["tab"]

    def _greet(self):
        if self._session.send_hello():
            self._session.send_all()

    def _hear(self, kind, /, *_, **message):
        self.heard[kind] = _as_sent(message)

    def ask(self, request, **arguments):
        """It waits for the reply, and raises one that is a refusal."""
        try:
            value = self._session.answer(request, _as_sent(arguments))
            return _as_sent(value(lambda *_, **__: None) if callable(value) else value)
        except kinebench.InputError as error:
            raise RefusedError(_as_sent(refusal_of(error, self._session.project.files))) from error
        finally:
            if self.heard.pop("rig", None):  # the page would reload
                self._greet()

    def close(self):
        self._session.close()

    @property
    def state(self):
        return self.heard["project"]

    @property
    def texts(self):
        return {file["name"]: file["text"] for file in self.state["files"]}

    def type(self, name, change):
        self.ask("edit", name=name, seen=self.texts[name], text=change(self.texts[name]))

    def slide(self, name, value):
        self.ask("set_constant", name=name, typed=str(value), is_whole=True)

    def wait_until(self, condition):
        deadline = time.monotonic() + 300
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    def ended_job(self):
        self.wait_until(lambda: not self.heard["job"]["is_running"])
        return self.heard["job"]

    def finished_job(self):
        assert "refusal" not in self.ended_job()
        return self.heard["job"]


def make_workspace(root):
    for name, text in TEAM.items():
        (root / "team" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "team" / name).write_text(text)
    return Server(root / "team", root / "data")


def visitor_at(folder, scenario, data):
    """A tab that has one of the folder's scenarios open, or an example."""
    visitor = Visitor(Server(folder, data))
    visitor.ask("open_scenario", name=scenario)
    return visitor


def _as_sent(value):
    return orjson.loads(orjson.dumps(value))
