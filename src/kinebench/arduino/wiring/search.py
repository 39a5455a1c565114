"""The search for the links, switches and views with which a robot goes for the ball."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from kinebench.arduino.wiring.basics import PIXY_BALL, PIXY_VIEW, basic_draft
from kinebench.arduino.wiring.cameras import LENSES, MIRRORS, PIXY_VIEWS, VIEWS, Script
from kinebench.arduino.wiring.experiments import ALL_ROUND, LENS, SEEKER, Experiments
from kinebench.arduino.wiring.findings import Findings
from kinebench.arduino.wiring.helpers import Helpers
from kinebench.arduino.wiring.layout import GOOD_FIT, TIE
from kinebench.arduino.wiring.links import Plan, all_offers, plans
from kinebench.arduino.wiring.pin_lists import BALL_PINS
from kinebench.arduino.wiring.questions import NONE, Settings
from kinebench.arduino.wiring.start_up import all_banks, explore, other_switches, set_switches, wake
from kinebench.arduino.wiring.survey import FEWEST_IN_RING, Bank, Survey
from kinebench.arduino.wiring.switches import Switch
from kinebench.arduino.wiring.wires import WIRES, Wires, guess_wires, listed_wires, spelled_wires
from kinebench.arduino.wiring.workshop import Workshop

Progress = Callable[[float, str], None]
_EARLY_VARIANTS, _MAX_SWITCH_CHANGES = 2, 10


class _Camera(NamedTuple):
    script: Script
    link: Settings
    host: str


class Search:
    def __init__(
        self, main: Survey, helpers: Helpers, scripts: list[Script], workshop: Workshop
    ) -> None:
        self._main, self._helpers, self._workshop = main, helpers.built, workshop
        self._offers = all_offers(main, helpers.built, scripts, helpers.spare)

    def findings(self, progress: Progress, failed: Collection[str]) -> Iterator[Findings]:
        """The likeliest, and then each that fits better, for as long as the caller asks.

        `failed` names the helpers and the scripts to do without.
        """
        tried: list[tuple[Findings, Iterator[Findings]]] = []
        answers, played = self._workshop.answers, list[Findings]()
        helpers = [x for x in self._helpers if x.name not in failed]
        asked = [x for x in helpers if x.key(WIRES) not in answers]
        stated = {x.name: listed_wires(self._main, x, answers) for x in helpers if x not in asked}
        taken = frozenset(pin for wires in stated.values() for pin, _ in wires)
        guessed = guess_wires(replace(self._main, joined=taken), asked)
        all_plans = plans({end.key: own for end, own in self._offers}, answers, failed)
        ways = [(x, stated | guessed) for x in all_plans]
        ways += [(x, stated) for x in all_plans if guessed]
        for n, (plan, wires) in enumerate(ways):
            progress(0.4 + 0.2 * n / len(ways), "Lighting each sensor, and watching the motors")
            found = self._try_plan(plan, wires)
            variants = self._variants(found)
            # The likeliest of them come before the next plan, which may fit by chance.
            for _ in range(_EARLY_VARIANTS):
                if not _is_promising(found) and not self._workshop.is_late:
                    found = _better(found, next(variants, found))
            tried.append((found, variants))
            if _is_promising(found) and (_likeness(plan) or guessed):
                played.append(found)
                yield self._completed(found)
            if self._workshop.is_late or (_fits(found) and _likeness(plan) and not guessed):
                break
        best, variants = min(tried, key=lambda x: _rank(x[0]))
        if not any(best is x for x in played):
            yield self._completed(best)
        if _fits(best) or self._workshop.is_late:
            return
        progress(0.8, "Trying again, with other switches and more time")
        for other in variants:
            if _better(best, other) is other:
                yield self._completed(best := other)
            if self._workshop.is_late or _fits(best):
                return

    def _try_plan(self, plan: Plan, wires: Mapping[str, Wires]) -> Findings:
        boards, cameras = self._joined(plan, wires), _cameras(plan)
        pins = [(x, spelled_wires(self._main, x, wires.get(x.name, []))) for x in self._helpers]
        offers = [x for x in self._offers if x[0].host in {y.name for y in boards}]
        # A camera that looks the wrong way turns the robot, and so hides how its wheels are wired.
        banks = [x for x in all_banks(boards) if x.role != "floor"]
        has_ring = any(x.role or not any(y.script.sees_ball for y in cameras) for x in banks)
        tried = []
        for own in [[], cameras] if has_ring and cameras else [cameras]:
            boards = _copies(boards)
            for camera in own:
                _attach(camera, boards)
            blank = Findings(boards, wake(boards, self._workshop), plan, offers, {}, pins)
            tried.append(self._with_chase(blank))
            if tried[-1].chase or self._workshop.is_late:
                break
        return tried[-1]

    def _joined(self, plan: Plan, wires: Mapping[str, Wires]) -> list[Survey]:
        links = {x.name: x.link for x in plan.values() if x.helper}
        links |= {name: {} for name, own in wires.items() if own and name not in links}
        by_name = {x.name: x for x in self._helpers}
        main, *helpers = boards = _copies([self._main, *(by_name[x] for x in links)])
        for helper in helpers:
            helper.link = dict(links[helper.name])
            if own := wires.get(helper.name):
                pins, its_pins = zip(*own, strict=True)
                helper.link["pins"] = [*map(main.label, pins)]
                helper.link["its_pins"] = [*map(helper.label, its_pins)]
                main.joined, helper.joined = main.joined | {*pins}, frozenset(its_pins)
        for board in boards:
            board.switches = {x: y for x, y in board.switches.items() if x not in board.joined}
        return boards

    def _variants(self, first: Findings) -> Iterator[Findings]:
        """A robot may drive and yet ignore the ball: it waits, or has the ball, or sees a line."""
        changes = []
        if first.start.drives:
            changes = other_switches(first.boards, first.start, self._workshop)
            yield from (self._switched(first, x) for x in changes[:2])
            yield self._with_chase(replace(first, is_thorough=True))
        saved = [x.key("eeprom") for x in first.boards if x.usage.eeprom]
        for kind in ("middle", "zeros") if saved else ():
            boards, assumed = _copies(first.boards), dict.fromkeys(saved, kind)
            start = wake(boards, self._workshop.assuming(assumed))
            yield self._with_chase(replace(first, boards=boards, start=start, assumed=assumed))
        yield from (self._switched(first, x) for x in changes[2:_MAX_SWITCH_CHANGES])

    def _switched(self, first: Findings, switches: list[dict[int, Switch]]) -> Findings:
        set_switches(boards := _copies(first.boards), switches)
        start = explore(boards, self._workshop.assuming(first.assumed), patience=3.5)
        return self._with_chase(replace(first, boards=boards, start=start))

    def _with_chase(self, found: Findings) -> Findings:
        found = replace(found, chase=None, floors={})
        if not found.start.drives:
            return found
        draft = basic_draft(found.boards, self._workshop.interview())
        parts = [part for board in draft.boards for part in board.parts]
        tables = {part.table for part in parts}
        has_sight = bool(tables & {"camera", "ir_seeker"})
        rings = self._possible_rings(found, has_sight=has_sight)
        # Line sensors are seldom many and digital.
        has_ring = any(x.role == "ball" or (not x.is_analog and len(x.inputs) > 5) for x in rings)
        if "camera" in tables and (has_ring or "ir_seeker" in tables):
            found = _assuming(found, {PIXY_BALL: NONE})
        if "ir_seeker" in tables:
            seekers = [x.settings for x in parts if x.table == "ir_seeker"]
            sees_all_round = any(x["device"] == "bbr" or "channels" in x for x in seekers)
            sight = ALL_ROUND if sees_all_round else SEEKER
            found.chase = self._experiments(found).chase_by_sight(sight)
        elif not has_ring:
            found = self._by_camera(found, has_pixy="camera" in tables)
        if rings and not _fits(found):
            chase = self._experiments(found).chase_by_ring(rings)
            # A robot that is still in its menu may flee a line, and that can pass for a chase.
            is_vague = chase and chase.misfit > GOOD_FIT and has_sight and not has_ring
            if chase and chase.cost < _cost(found) - GOOD_FIT and not is_vague:
                return _assuming(replace(found, chase=chase), {PIXY_BALL: NONE})
        if has_ring and not found.chase:
            return self._by_camera(found, has_pixy=False)
        return found

    def _possible_rings(self, found: Findings, *, has_sight: bool) -> list[Bank]:
        """Line sensors can pass for a ring, so those are left out if the ball may be elsewhere."""
        banks = [x for x in all_banks(found.boards) if len(x.inputs) >= FEWEST_IN_RING]
        if BALL_PINS in self._workshop.answers:
            return [x for x in banks if x.pins[0] in found.boards[x.board].ball_pins]
        if named := [x for x in banks if x.role == "ball" and len(x.inputs) >= 8]:
            return named
        others = [x for x in banks if x.role != "floor"]
        is_told = any(not end.port or end.port.read for end, _ in self._offers)
        return others if others or has_sight or is_told else banks

    def _by_camera(self, found: Findings, *, has_pixy: bool) -> Findings:
        """Each view is tried, until the robot drives at the ball with no cause to turn."""
        cameras = [camera for board in found.boards for camera in board.cameras]
        if cameras:
            # With a Pixy that looks ahead too, a lens would fit before the right mirror does.
            script = cameras[0][0]
            lens = script.view if script.view in LENSES else "forward"
            key, views = f"{script.name}.view", [script.view, *MIRRORS, lens]
        elif has_pixy:
            key, views = PIXY_VIEW, [*PIXY_VIEWS]
        else:
            return found
        best, answer = found, self._workshop.answers.get(key)
        for n, view in enumerate([answer] if answer else dict.fromkeys(views)):
            # A mirror that shows nothing one way round shows nothing another way round.
            if n > 2 and not best.chase and view not in LENSES:
                continue
            tried = _assuming(found, {key: view})
            sight = LENS if view in LENSES else ALL_ROUND
            tried.chase = self._experiments(tried).chase_by_sight(sight)
            best = tried if _cost(tried) < _cost(best) - 1 else best
            if _cost(best) < GOOD_FIT or self._workshop.is_late:
                break
        return best

    def _completed(self, found: Findings) -> Findings:
        """With the line sensors' answers, and with the cameras that look only for the goal."""
        found = replace(found, boards=_copies(found.boards), floors={})
        if chase := found.chase:
            experiments = self._experiments(found)
            found.chase = chase = experiments.with_ball_near(chase)
            for bank in (x for x in experiments.banks if x != chase.ring):
                if response := experiments.floor_response(bank, chase):
                    found.floors[bank] = response
        for camera in [] if any(x.cameras for x in found.boards) else _cameras(found.plan):
            _attach(camera, found.boards)
            found = self._aimed(found, camera.script)
        return found

    def _aimed(self, found: Findings, script: Script) -> Findings:
        """The camera gets the view with which the robot holds its heading best."""
        key, misfits = f"{script.name}.view", {}
        if not found.chase or not found.chase.has_heading or key in self._workshop.answers:
            return found
        for view in dict.fromkeys([script.view, *VIEWS]):
            experiments = self._experiments(_assuming(found, {key: view}))
            misfits[view] = round(experiments.heading_misfit(found.chase), 1)
            if not misfits[view] or self._workshop.is_late:
                break
        return _assuming(found, {key: min(misfits, key=misfits.__getitem__)})

    def _experiments(self, found: Findings) -> Experiments:
        workshop = self._workshop.assuming(found.assumed)
        return Experiments(found.boards, found.start, workshop, is_thorough=found.is_thorough)


def _assuming(found: Findings, choices: Mapping[str, str]) -> Findings:
    return replace(found, assumed={**found.assumed, **choices})


def _cost(found: Findings) -> float:
    return found.chase.cost if found.chase else 999.0


def _better(found: Findings, other: Findings) -> Findings:
    return other if _cost(other) < _cost(found) - 2 * TIE else found


def _rank(found: Findings) -> tuple[bool, int]:
    return not found.start.drives, round(_cost(found) - TIE * _likeness(found.plan))


def _likeness(plan: Plan) -> int:
    return sum(offer.likeness for offer in plan.values())


def _fits(found: Findings) -> bool:
    return bool(found.chase and found.chase.misfit < GOOD_FIT)


def _is_promising(found: Findings) -> bool:
    """A robot that drives in only eight directions fits no better."""
    return bool(found.chase and found.chase.misfit < 1.5 * GOOD_FIT)


def _cameras(plan: Plan) -> list[_Camera]:
    return [_Camera(x.script, x.link, x.host) for x in plan.values() if x.script]


def _attach(camera: _Camera, boards: Sequence[Survey]) -> None:
    [host] = (x for x in boards if x.name == camera.host)
    host.cameras = [*host.cameras, (camera.script, camera.link)]


def _copies(boards: Sequence[Survey]) -> list[Survey]:
    copies = [*map(copy, boards)]
    for board in copies:
        board.switches = dict(board.switches)
    return copies
