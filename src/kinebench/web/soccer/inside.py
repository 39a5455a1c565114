"""The page's questions about the inside of the program that is on the field."""

import zlib
from base64 import b64encode
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from kinebench.core.errors import InputError, shorten
from kinebench.core.inspection import Line, Moment, Node, Question, Transfer
from kinebench.soccer.play.live import LiveRun
from kinebench.web.handlers.jobs import JobHandler
from kinebench.web.requests import Progress, request

Answer = Callable[[Progress], dict[str, object]]
Place = tuple[str, int]  # a file's name in the page, and the number of a line

_MOST_LETTERS = 200  # of a value
_MOST_ROWS = 200_000  # the latest, as on the timeline
_MOST_BYTES = 64  # of a transfer
_PATIENCE_S = 0.05


class Inside(JobHandler):
    """Each answer is a replay. A newer question of the same kind ends an older one."""

    @request()
    def look(self, number: int, at: float, names: tuple[str, ...], wires_s: float) -> Answer:
        return self._replay(number, Question(at, names=names, wires_s=wires_s), self._moment)

    @request()
    def find_stop(
        self, number: int, when: Place | str, after: float, names: tuple[str, ...]
    ) -> Answer:
        """It looks further than the run has come, up to the trial's end."""
        stop = when if isinstance(when, str) else self._line(number, when)
        question = Question(stop_when=stop, after=after, names=names)
        return self._replay(number, question, self._moment)

    @request()
    def line_times(self, number: int, at: float, place: Place) -> Answer:
        question = Question(at, times_of=self._line(number, place))
        return self._replay(number, question, lambda moment: {"spans": moment.times})

    @request()
    def history(self, number: int, at: float, names: tuple[str, ...]) -> Answer:
        return self._replay(number, Question(at, history_of=names), _history)

    def _replay(
        self, number: int, question: Question, shown: Callable[[Moment], dict[str, object]]
    ) -> Answer:
        run = self._runs.numbered(number)
        live = run.live
        assert isinstance(live, LiveRun)

        def answer(progress: Progress) -> dict[str, object]:
            # Replays take turns, since another worker would take longer to start than to wait for.
            while not run.replay_lock.acquire(timeout=_PATIENCE_S):
                progress(0.0)
            try:
                progress(0.0)
                return shown(live.inspect(question, progress, looks_ahead=bool(question.stop_when)))
            finally:
                run.replay_lock.release()

        return answer

    def _line(self, number: int, place: Place) -> Line:
        name, line = place
        for path in self._runs.numbered(number).program:
            if self._name_of(path) == name:
                return Line(path, line)
        raise InputError(f"{name} is not a file of the program.")

    def _name_of(self, path: Path) -> str:
        with suppress(InputError):  # an installed library is outside the folder
            return self._files.name_of(path)
        return path.name

    def _moment(self, moment: Moment) -> dict[str, object]:
        name_of = cache(self._name_of)

        def place(line: Line) -> dict[str, object]:
            return {"file": name_of(line.file), "line": line.number}

        def by_file(lines: Iterable[Line]) -> dict[str, list[int]]:
            numbers = defaultdict(list)
            for line in lines:
                numbers[name_of(line.file)].append(line.number)
            return numbers

        opened = {name: x for name, x in moment.named.items() if isinstance(x, Node)}
        return {
            "time_s": moment.time_s,
            "values": [_node(each, opened) for each in moment.values],
            "ran": by_file(moment.ran),
            "never_ran": by_file(moment.never_ran),
            "calls": [
                {"board": board, "name": call.function, **place(call.line)}
                for board, calls in moment.calls.items()
                for call in calls
            ],
            "loops": moment.loops,
            "transfers": [*map(_transfer, moment.transfers)],
            "has_stopped": moment.has_stopped,
            "cause": moment.cause and place(moment.cause),
            "warnings": moment.warnings,
        }


def _node(node: Node, opened: dict[str, Node]) -> dict[str, object]:
    """A branch that was asked for by name takes the place of its shorter self."""
    node = opened.get(node.name, node)
    return {
        "name": node.name,
        "type": node.type,
        "text": shorten(node.text, _MOST_LETTERS),
        "children": [_node(each, opened) for each in node.children],
        "left_out": node.left_out,
        "can_watch": node.can_watch,
    }


def _transfer(transfer: Transfer) -> dict[str, object]:
    data = transfer.data
    shown = None if data is None else [*data[:_MOST_BYTES]]
    return vars(transfer) | {"data": shown, "count": len(data or b"")}


def _history(moment: Moment) -> dict[str, object]:
    """As the player's Track unpacks it, with a series for each name that has had a value."""
    series = {
        name: {"column": each.column, "names": [*each.names.items()]}
        for name, each in moment.watched.items()
    }
    with np.errstate(over="ignore"):
        block = np.array([x[-_MOST_ROWS:] for x in moment.history.values()], "<f4")
    packed = b64encode(zlib.compress(block.tobytes(), 1)).decode()
    track = {"columns": [*moment.history], "packed": packed, "events": []}
    return {"track": track if series else None, "series": series, "warnings": moment.warnings}
