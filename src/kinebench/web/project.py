"""One tab's open scenario or mechanism: the files that it uses, changing them and saving them."""

import pkgutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from kinebench.core.config.document import Key, parse_document
from kinebench.core.config.toml_editor import with_key, without_outdated_notes
from kinebench.core.errors import InputError
from kinebench.core.files.inputs import Files
from kinebench.core.files.paths import seen_from
from kinebench.core.rig import constant_key, rig_named
from kinebench.rigs import RIGS
from kinebench.targets import rig_of
from kinebench.web import form
from kinebench.web.bench import Bench
from kinebench.web.files import copies
from kinebench.web.files.open_files import FIRST_EXAMPLE, OpenFile, OpenFiles, is_example
from kinebench.web.requests import request


@dataclass
class Draft:
    """What is stored of a project, so that its unsaved edits outlive the tab and the server."""

    scenario: str
    sheets: dict[str, OpenFile] = field(default_factory=dict)  # the files, as format 1 calls them
    program: list[str] = field(default_factory=list)  # which a syntax error would hide

    @property
    def edited(self) -> list[str]:
        return [name for name, file in self.sheets.items() if file.is_edited]


class Project:
    """A file stays open while the scenario uses it, or while it has unsaved edits."""

    def __init__(self, folder: Path, draft: Draft) -> None:
        own = {name: file for name, file in draft.sheets.items() if not is_example(name)}
        self.files = OpenFiles(folder, own)
        self.name = draft.scenario
        self.program = draft.program  # the names of its files, the main one first
        self.used: list[str] = []  # the program, and then the user's TOML files and devices
        self.bench = self._bench_of(next(iter(RIGS)))
        self.problem: InputError | None = None
        self.reverted = ""  # it stays open though unused, so that Revert can be undone
        self._pending: dict[Key, object] = {}  # changes that wait until the scenario is TOML again
        self.files.follow_disk()
        for name in filter(is_example, draft.edited):  # the first release edited them in place
            self.check()
            self.edit(name, self.files.open(name).text, draft.sheets[name].text)

    def draft(self) -> Draft:
        kept = {name: x for name, x in self.files.by_name.items() if x.is_unsaved or x.origin}
        return Draft(self.name, kept, self.program)

    @property
    def is_there(self) -> bool:
        """Whether its scenario is in the draft or on the disk."""
        return self.name in self.files.by_name or (self.files.folder / self.name).is_file()

    def part_from_twin(self) -> None:
        """A duplicated tab leaves the names of new files to the tab that began them."""
        names = self.files.rename_new_files()
        self.name, *self.program = (names.get(x, x) for x in (self.name, *self.program))

    def rig_in_text(self) -> str:
        with suppress(InputError):  # `check` reports it
            return self._rig_in(self.files.view())
        return self.bench.rig

    def use_bench(self, rig: str) -> None:
        if rig != self.bench.rig:
            self.bench, self.program = self._bench_of(rig), []

    def first_load(self) -> Callable[[], None]:
        """A load of the texts as they are now, which may run while they are being edited."""
        self.used = self._opened([path := self.files.path_of(self.name)])
        view = self.files.view()

        def load() -> None:
            with suppress(InputError):  # `check` will report it
                self.bench.load(path, view)

        return load

    def check(self) -> None:
        """Read the scenario anew from the texts as they are now."""
        if self._pending:
            with suppress(InputError):
                self.files.open(self.name).text = self._changed(self._pending)
                self._pending = {}
        view, path = self.files.view(), self.files.path_of(self.name)
        try:
            self.use_bench(self._rig_in(view))
            self.bench.load(path, view)
            self.problem = None
        except InputError as error:
            self.problem = error
        self._note_used(view.read)

    def require_sound(self) -> None:
        if self.problem:
            raise self.problem

    @request(changes=True)
    def open_scenario(self, name: str) -> None:
        """An example opens as a new file, which is not saved yet."""
        self.reverted = ""
        if is_example(name):
            path = self.files.path_of(name)
            text = rig_named(rig_of(path, Files())).starter_text(path)
            self.used = []
            self._close_unneeded()
            name = self.files.free_name(f"my-{path.name}")
            self.files.by_name[name] = OpenFile(text, text, on_disk=False)
        self.files.open(name)
        self.name, self.used, self.program, self._pending = name, [], [], {}

    @request(changes=True)
    def use_program(self, name: str) -> None:
        """A scenario that has `params` for its program stays as it is, and a copy takes over."""
        self.files.open(name)
        if not self.bench.has_programs:
            self.open_scenario(FIRST_EXAMPLE)
            self.check()
        scenario = self.files.open(self.name)
        for each in filter(None, (self.name, scenario.origin)):
            if self._plays(each, name):
                return self.open_scenario(each) if each != self.name else None
        text = self._changed({("controller",): self._reference_to(name), ("params",): None})
        if parse_document(scenario.text, Path(self.name)).table.get("params"):
            copy = self.files.free_name(str(self._home / f"my-{Path(name).stem}.toml"))
            self.files.by_name[copy] = OpenFile(text, text, on_disk=False, origin=self.name)
            return self.open_scenario(copy)
        is_new = not scenario.on_disk and not scenario.is_edited
        self.rewrite(text)
        if is_new:  # looking at a program is no work that must be kept
            scenario.base = scenario.text
        return None

    @request(changes=True)
    def edit(self, name: str, seen: str, text: str) -> None:
        """The user has changed `seen` into `text`."""
        self.files.edit(self._own(self.files.name_of(self.files.path_of(name))), seen, text)

    @request(changes=True)
    def revert(self, name: str) -> None:
        self.files.revert(name)
        self.reverted = name

    def rewrite_program(self, edit: Callable[[str], str]) -> None:
        for name in list(self.program):
            if (text := edit(before := self.files.open(name).text)) != before:
                self.files.open(self._own(name)).text = text

    @request(changes=True)
    def set_fields(self, typed: dict[str, str | bool]) -> None:
        self.change(dict(form.change_for(self.bench.settings, *each) for each in typed.items()))

    def change(self, values: dict[Key, object]) -> None:
        self.rewrite(without_outdated_notes(self.files.open(self.name).text, self._changed(values)))

    def rewrite(self, text: str) -> None:
        """Replace the scenario's text, unless that would spoil a scenario that was sound."""
        scenario = self.files.open(self.name)
        before, scenario.text = scenario.text, text
        if fault := self._fault():
            scenario.text = before
            if not self._fault():
                raise fault
            scenario.text = text

    @request(changes=True)
    def save(self, stem: str | None = None) -> list[str]:
        """Write every file that is unsaved, and give their names.

        `stem` names a scenario that was never saved, and its program if that began as an example.
        """
        self.reverted = ""
        for name in self.files.by_name:
            self.files.catch_up(name)
        is_new = any(is_example(x) or self.files.open(x).origin for x in self.program[:1])
        named = self.save_as(stem, with_program=is_new) if stem else []
        self.check()
        unsaved = [name for name, file in self.files.by_name.items() if file.is_unsaved]
        # A clash is refused before anything is written.
        for name in sorted(unsaved, key=lambda name: self.files.open(name).theirs is None):
            self.files.save(name)
        for file in self.files.by_name.values():
            file.origin = ""
        return named + unsaved

    @request(changes=True)
    def save_as(self, stem: str, *, with_program: bool = True) -> list[str]:
        """Write the scenario and its program as new files, all or none, and go on in those.

        The old files stay as they were last saved.
        """
        self.check()
        stem, program = copies.stem_for(stem), self.program if with_program else []
        names = copies.names_for(program, stem, self._home) if program else {}
        new = {old: self.files.open(old) for old in (*names, self.name)}
        if names:
            if fault := self._fault():  # then it is not sure which program the scenario has
                raise fault
            text = self._changed(self._link_to([*names.values()]))
            new[self.name] = replace(new[self.name], text=text)
        names[self.name] = str(self._home / f"{stem}.toml")
        copies.require_room(self.files, names, stem)
        copies.write_all(self.files, names, new)
        for old in names.keys() - names.values():
            file = self.files.by_name.pop(old)
            is_copy = (
                file.on_disk and file.origin and file.saved == self.files.open(file.origin).text
            )
            if is_copy and not copies.is_used_elsewhere(self.files, program):
                self.files.delete(old)  # it was only the example's copy
        self.open_scenario(names[self.name])
        self.program = [names.get(name, name) for name in program]
        return [*names.values()]

    def _rig_in(self, view: Files) -> str:
        """A file that has just been emptied, to be typed anew, keeps its rig."""
        path = self.files.path_of(self.name)
        return rig_of(path, view, self.bench.rig) if self.used else rig_of(path, view)

    def _bench_of(self, rig: str) -> Bench:
        bench: Bench = pkgutil.resolve_name(rig_named(rig).bench)(self)
        return bench

    def _own(self, name: str) -> str:
        """The file that takes the edits to `name`. An example's first edit copies its program."""
        if not is_example(name):
            return name
        for each in self.program:
            if self.files.open(each).origin == name:
                return each
        is_in_use = name in self.program
        program = self.program if is_in_use else copies.example_program(self.files, name)
        names = copies.copy_example(self.files, program, self._home)
        if is_in_use:
            self.program = [*names.values()]
            self._pending = self._link_to(self.program)
        return names[name]

    def _link_to(self, program: list[str]) -> dict[Key, object]:
        """The scenario's changes for a copy of its program. Inherited `params` would be dropped."""
        params: dict[Key, object] = {
            constant_key(k): x for k, x in self.bench.inherited_params.items()
        }
        return {("controller",): self._reference_to(copies.controller_among(program)), **params}

    def _note_used(self, read: list[Path]) -> None:
        own = self._opened(path for path in read if path.suffix.lower() == ".toml")
        if not self.problem:
            self.program = self._opened(self.bench.program_files)
            own += self._opened(self.bench.device_files)
        else:
            code = self._opened(path for path in read if path.suffix.lower() != ".toml")
            if not code or code[0] in self.program:  # the fault hides the files after it
                code = self._opened(map(self.files.path_of, self.program + code))
                own += self.used
            self.program = code
        self.used = [*dict.fromkeys([*self.program, *(x for x in own if not is_example(x))])]
        self._close_unneeded()

    def _opened(self, paths: Iterable[Path]) -> list[str]:
        names = []
        for path in paths:
            with suppress(InputError):  # `problem` says why
                self.files.open(name := self.files.name_of(path))
                names.append(name)
        return [*dict.fromkeys(names)]

    def _close_unneeded(self) -> None:
        """An example's copy that is not edited any more may still be another scenario's program."""
        by_name = self.files.by_name
        edited = [file.text for file in by_name.values() if file.is_edited]
        for name, file in list(by_name.items()):
            is_named = file.origin and any(Path(name).name in text for text in edited)
            if not (name in self.used or file.is_edited or is_named or name == self.reverted):
                del by_name[name]

    @property
    def _home(self) -> PurePosixPath:
        return PurePosixPath(self.name).parent

    def _changed(self, values: dict[Key, object]) -> str:
        text = self.files.open(self.name).text
        for key, value in values.items():
            text = with_key(text, key, value)
        return text

    def _plays(self, scenario: str, program: str) -> bool:
        path = self.files.path_of(program)
        with suppress(InputError):
            named = self.bench.validate(self.files.path_of(scenario), self.files.view())
            return named in (path, path.parent)
        return False

    def _reference_to(self, name: str) -> str:
        path = self.files.path_of(name)
        return path.stem if is_example(name) else seen_from(self.files.folder / self._home, path)

    def _fault(self) -> InputError | None:
        try:
            self.bench.validate(self.files.path_of(self.name), self.files.view())
        except InputError as error:
            return error
        return None
