"""A team's folder, and a tab of the page without the browser."""

import time

from kinebench.targets import locate_target
from kinebench.web.session import Session
from kinebench.web.workspace import Workspace

CONTROL = "\n\ndef control(s, memory, api):\n    return [0, 0, 0]\n"
TEAM = {
    "bot.py": "import gears\n\nKP = 1" + CONTROL,
    "gears.py": "RATIO = 2\n",
    "bot.toml": 'controller = "bot.py"\n',
    "robot/robot.ino": '#include "pins.h"\nvoid setup() {}\nvoid loop() {}\n',
    "robot/pins.h": "#define POWER 40\n",
    "robot.toml": 'controller = "robot/robot.ino"\n',
}


class Visitor:
    def __init__(self, workspace, tab=""):
        self.heard = {}
        self.session = Session(
            workspace, tab, lambda kind, /, *_, **x: self.heard.update({kind: x})
        )
        self.session.greet()

    def ask(self, request, **arguments):
        return self.session.answer(request, arguments)

    @property
    def state(self):
        return self.heard["project"]

    @property
    def texts(self):
        return {file["name"]: file["text"] for file in self.state["files"]}

    def type(self, name, change):
        self.ask("edit", name=name, seen=self.texts[name], text=change(self.texts[name]))

    def finished_job(self):
        while self.heard["job"]["is_running"]:
            time.sleep(0.02)
        assert "refusal" not in self.heard["job"]
        return self.heard["job"]

    def slide(self, name, value):
        self.ask("set_constant", name=name, typed=str(value), is_whole=True)


def make_workspace(root):
    for name, text in TEAM.items():
        (root / "team" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "team" / name).write_text(text)
    return Workspace((root / "team").resolve(), locate_target("entry"), root / "data")
