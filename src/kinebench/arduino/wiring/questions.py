"""What no experiment can show is asked. Until it is answered, the likeliest choice stands."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from kinebench.core.errors import InputError, suggest

Settings = dict[str, object]
NONE = "none"
TURNS = {"counter-clockwise": "counter-clockwise", "clockwise": "clockwise"}


@dataclass(frozen=True)
class Choice:
    key: str
    text: str
    settings: Settings = field(default_factory=dict)  # by dotted key; None removes one


@dataclass(frozen=True)
class Question:
    key: str
    text: str
    choices: tuple[Choice, ...]
    chosen: str
    is_answered: bool
    needs_experiments: bool  # another choice changes more than its settings, so draft again
    takes_lists: bool = False  # whether the user's own pins or numbers are an answer too


@dataclass
class Interview:
    """It keeps each question that is asked, and gives the user's answer if there is one."""

    answers: Mapping[str, str]
    assumed: Mapping[str, str] = field(default_factory=dict)  # what experiments speak for
    is_strict: bool = True  # if not, an answer that is no choice counts as none
    is_in_doubt: bool = False  # the draft has missed the ball, so what seemed known is asked too
    asked: list[Question] = field(default_factory=list)

    def ask(
        self,
        key: str,
        text: str,
        choices: Mapping[str, str],
        likeliest: str = "",
        *,
        needs_experiments: bool = False,
        takes_lists: bool = False,
        is_known: bool = False,
    ) -> str:
        """`choices` has the words for each, and the first is the likeliest unless one is named."""
        answer = self.answers.get(key)
        if answer and takes_lists:
            choices = {**choices, answer: choices.get(answer, "as given")}
        if answer is not None and answer not in choices:
            if self.is_strict:
                raise unknown_choice(key, answer, choices)
            answer = None
        if (assumed := self.assumed.get(key, "")) in choices:
            likeliest = assumed
        chosen = answer or likeliest or next(iter(choices))
        is_open = (len(choices) > 1 or takes_lists) and (self.is_in_doubt or not is_known)
        if is_open or answer:
            options = tuple(Choice(*each) for each in choices.items())
            kinds = bool(answer), needs_experiments, takes_lists
            self.asked.append(Question(key, text, options, chosen, *kinds))
        return chosen


def numbers_in(key: str, answer: str, count: int, mend: str) -> list[float]:
    """An answer that is so many numbers, which may be in degrees."""
    words = re.sub("°|deg", "", answer).replace("−", "-").replace(",", " ").split()
    if len(words) != count or not all(re.fullmatch(r"-?[0-9]{1,5}(\.[0-9]+)?", x) for x in words):
        raise InputError(f"--answer {key}={answer}: that is no choice. {mend}", key=key)
    return [*map(float, words)]


def unknown_choice(key: str, answer: str, choices: Mapping[str, object]) -> InputError:
    fault = f"--answer {key}={answer}: that is no choice."
    return InputError(f"{fault} {suggest(answer, choices)}", key=key)
