"""`kinebench.inspect`: a program's inside at one moment of a trial."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from itertools import groupby
from numbers import Real
from pathlib import Path
from typing import Any

from kinebench.core.config.values import shown
from kinebench.core.errors import InputError, RunError, place, suggest
from kinebench.core.inspection import Line, LoopTime, Moment, Node, Question, Transfer
from kinebench.core.rig import rig_for
from kinebench.soccer.match.game import Game
from kinebench.soccer.play.replay import NO_REPLAY, OnProgress
from kinebench.soccer.play.replay import inspect as replay
from kinebench.soccer.programs.languages import read_program
from kinebench.soccer.programs.source import Source, shown_path, source_line
from kinebench.soccer.rig import simulation_of
from kinebench.soccer.spec.scenario import Scenario
from kinebench.studies.trials import Setup
from kinebench.targets import FileName, Target

_LINE = re.compile(r"(?:(.+\.\w+):)?(\d{1,9})")
_LATEST_S = 24 * 3600  # as a trial's longest duration
_MOST_TIMES = 20  # that the text lists


class Inspection:
    """A program's inside at one moment. `summary` is what `--json` prints."""

    def __init__(self, moment: Moment, question: Question, source: Source) -> None:
        self._moment, self._question, self._texts = moment, question, source.all_texts()
        named = [each for each in moment.named.values() if isinstance(each, Node)]
        self._values = named or moment.values

    @property
    def summary(self) -> dict[str, Any]:
        moment = self._moment
        return {
            "time_s": moment.time_s,
            "stopped": moment.has_stopped,
            "cause": moment.cause and _place(moment.cause),
            "calls": {
                board: [{"function": x.function, "at": _place(x.line)} for x in calls]
                for board, calls in moment.calls.items()
            },
            "values": {x.name: _plain(x) for x in _flattened(self._values) if x.text},
            "ran": _by_file(moment.ran),
            "never_ran": _by_file(moment.never_ran),
            "times": [list(span) for span in moment.times],
            "loops": {board: asdict(loop) for board, loop in moment.loops.items()},
            "transfers": [
                asdict(x) | {"data": None if x.data is None else list(x.data)}
                for x in moment.transfers
            ],
        } | ({"error": str(moment.failure)} if moment.failure else {})

    def sections(self) -> Iterator[tuple[str, list[tuple[str, ...]]]]:
        """Each table for a person, with its title."""
        moment, question = self._moment, self._question
        calls = [
            (board, x.function, _place(x.line), self._code(x.line))
            for board, calls in moment.calls.items()
            for x in calls
        ]
        cause = [("", "just after", _place(x), self._code(x)) for x in [moment.cause] if x]
        yield self._title(), _without_empty_columns(cause + calls)
        yield "Values", [row for node in self._values for row in _value_rows(node)]
        for title, lines in (("Ran in this step", moment.ran), ("Never ran", moment.never_ran)):
            if lines:
                yield title, [(file, _ranges(numbers)) for file, numbers in _by_file(lines).items()]
        if question.times_of:
            yield f"When {_place(question.times_of)} ran", _time_rows(moment.times)
        for board, loop in moment.loops.items():
            yield f"loop() on {board}" if board else "loop()", _loop_rows(loop)
        if question.wires_s:
            rows = _without_empty_columns([*map(_transfer_row, moment.transfers)])
            yield f"The wires in the last {question.wires_s:g} s", rows or [("nothing",)]

    def __repr__(self) -> str:
        tables = ([title, *(f"  {'  '.join(x)}" for x in rows)] for title, rows in self.sections())
        return "\n".join(line for table in tables for line in table)

    def _title(self) -> str:
        time = f"{self._moment.time_s:g} s"
        if self._moment.has_stopped:
            return f"Stopped in the step that begins at {time}"
        return f"Nothing stopped it by {time}" if self._question.stop_when else f"At {time}"

    def _code(self, line: Line) -> str:
        return source_line(self._texts.get(line.file, ""), line.number)


def inspect(
    target: Target = "entry",
    *,
    at: float | None = None,
    stop_when: str | int | None = None,
    after: float = 0.0,
    show: str | Iterable[str] = (),
    line: str | int | None = None,
    wires: float = 0.0,
    controller: FileName | None = None,
    seconds: float | None = None,
    seed: int = 0,
    set: Mapping[str, object] | None = None,
    params: Mapping[str, float] | None = None,
    trial: int | None = None,
    draw: Mapping[str, object] | None = None,
    robust: bool = False,
    uncertain: bool = False,
    opponent: object = None,
) -> Inspection:
    """Play a trial to the time `at`, or until a line runs or a condition turns true, and look in.

    `show` names the values to give, in place of all. `line` asks when that line ran, and `wires`
    for the bytes of the last so many seconds. The other arguments are those of `run`.
    """
    setup = Setup.of(
        target, controller, seconds, seed, set, params, draw, robust, opponent, uncertain
    )
    names = [show] if isinstance(show, str) else show
    found = inspection_of(setup, trial, at, stop_when, after, names, line, wires)
    if error := found.summary.get("error"):
        raise RunError(error, found)
    return found


def inspection_of(
    setup: Setup,
    trial: int | None,
    at: float | None,
    stop_when: str | int | None,
    after: float,
    names: Iterable[str],
    line: str | int | None,
    wires: float,
    on_progress: OnProgress = lambda share: None,
) -> Inspection:
    for option, value in (("at", 0 if at is None else at), ("after", after), ("wires", wires)):
        if not isinstance(value, Real) or not 0 <= float(value) <= _LATEST_S:
            mend = f"Give seconds from 0 to {_LATEST_S}."
            raise InputError(f"{setup.label(option)} is {shown(value)}. {mend}")
    if at and setup.seconds is None and at > getattr(setup.load(), "duration", at):
        setup = replace(setup, seconds=at)
    spec, seed = setup.play(trial)
    if not isinstance(spec, Scenario | Game):
        raise InputError(f"{spec.name} is {rig_for(spec).noun}, which has no program.")
    if not (source := read_program(spec.blue[0] if isinstance(spec, Game) else spec, setup.files)):
        raise InputError(NO_REPLAY)
    if line is not None and not _line(line, source):
        mend = "Write a line, such as 42 or drive.cpp:42."
        raise InputError(f"{setup.label('line')} is {shown(line)}. {mend}")
    question = Question(
        at=math.inf if at is None else at,
        stop_when=None if stop_when is None else _line(stop_when, source) or str(stop_when),
        after=after,
        names=tuple(map(str, names)),
        times_of=None if line is None else _line(line, source),
        wires_s=wires,
    )
    moment = replay(simulation_of(spec, seed, setup.files), question, setup.files, (), on_progress)
    for fault in moment.named.values():
        if isinstance(fault, str) and not moment.failure:
            raise InputError(f"{setup.label('show')}: {fault}")
    return Inspection(moment, question, source)


def _line(written: str | int, source: Source) -> Line | None:
    """A bare number is in the main file, and a file needs only the end of its path."""
    if not (found := _LINE.fullmatch(str(written).strip())):
        return None
    files, name = [*source.all_texts()], found[1]
    exact = [x for x in files if x == Path(name).absolute()] if name else [source.main]
    fitting = exact or [x for x in files if x.as_posix().endswith(f"/{Path(name).as_posix()}")]
    if len(fitting) > 1:
        choices = " or ".join(str(shown_path(each)) for each in fitting)
        raise InputError(f"The program has several files named {name}. Write {choices}.")
    if not fitting:
        raise InputError(
            f"The program has no file {name}. {suggest(name, (x.name for x in files))}"
        )
    return Line(fitting[0], int(found[2]))


def _place(line: Line) -> str:
    return place(shown_path(line.file), line.number)


def _flattened(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        yield from _flattened(node.children)


def _plain(node: Node) -> float | str:
    """An enum is given by its name, and what JSON has no number for as text."""
    if node.number is None:
        return json.loads(node.text) if node.text.startswith('"') else node.text
    is_plain = abs(node.number) < 1e300 and not node.text.endswith(")")
    return node.number if is_plain else node.text.partition(" ")[0]


def _value_rows(node: Node) -> Iterator[tuple[str, ...]]:
    """An array of plain values takes one row."""
    more = [f"… {node.left_out} more"] * bool(node.left_out)
    if node.children and all(x.text and x.name.endswith("]") for x in node.children):
        yield node.name, ", ".join([*(each.text for each in node.children), *more])
        return
    if not node.children or more:
        yield node.name, "".join(more) if node.children else node.text or _closed(node)
    for child in node.children:
        yield from _value_rows(child)


def _closed(node: Node) -> str:
    """A group that lies too deep, or an object with nothing to show."""
    return f"{node.type} (--show opens it)".lstrip() if node.left_out else node.type


def _by_file(lines: Iterable[Line]) -> dict[str, list[int]]:
    grouped = groupby(lines, lambda line: line.file)
    return {str(shown_path(file)): [x.number for x in group] for file, group in grouped}


def _ranges(numbers: list[int]) -> str:
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda x: x[1] - x[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _time_rows(times: list[tuple[float, float]]) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = [(f"{start:g} to {end:g} s",) for start, end in times]
    more = [(f"… {len(rows) - _MOST_TIMES} more",)] * (len(rows) > _MOST_TIMES)
    return [*rows[:_MOST_TIMES], *more] or [("never",)]


def _loop_rows(loop: LoopTime) -> list[tuple[str, ...]]:
    longest = f"{1e3 * loop.longest_s:.3g} ms, from {loop.longest_at_s:.3f} s"
    spent = sorted(loop.spent_s.items(), key=lambda each: -each[1])
    return [
        ("Mean turn", f"{1e3 * loop.mean_s:.3g} ms, over {loop.turns} turns"),
        ("Longest", longest),
        *((name, f"{1e3 * span:.3g} ms ({span / loop.mean_s:.0%})") for name, span in spent),
    ]


def _transfer_row(transfer: Transfer) -> tuple[str, ...]:
    data = transfer.data
    if data is None:
        content = "no answer"
    elif re.fullmatch(rb"[ -~\t\r\n]{2,}", data) and transfer.link.startswith("S"):
        content = json.dumps(data.decode())
    else:
        content = data.hex(" ")
    way = "out" if transfer.is_outgoing else "in"
    return f"{transfer.time_s:.6f} s", transfer.board, transfer.link, way, content


def _without_empty_columns(rows: Iterable[tuple[str, ...]]) -> list[tuple[str, ...]]:
    return [*zip(*filter(any, zip(*rows, strict=True)), strict=True)]
