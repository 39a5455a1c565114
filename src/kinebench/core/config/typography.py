"""TOML that has been through a word processor, a chat or a phone."""

import re
import tomllib
from contextlib import suppress

_SPACES = "\u00a0\u202f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
TYPOGRAPHY = str.maketrans(
    {
        **dict.fromkeys("“”„«»", '"'),
        **dict.fromkeys("‘’", "'"),
        **dict.fromkeys("−–", "-"),
        **dict.fromkeys(_SPACES, " "),
        **dict.fromkeys("\u200b\u200e\u200f\u2060", ""),
    }
)
_FENCE = re.compile(r"^(?=[ \t]*```\w*[ \t]*$)", re.MULTILINE)
_QUOTED = re.compile(r'''(""".*?"""|"[^"\n]*")''', re.DOTALL)
# What a line starts with, if that is a [table] or a key with no quotes of its own.
_KEYS = re.compile(r"^[ \t]*(?:\[[\w. -]+\]|[\w][\w. -]*(?==))", re.MULTILINE)


def as_toml(text: str) -> str:
    """The text. If it is not TOML as it is, with its typography put right and θ in quotes.

    Every line keeps its number.
    """
    if (text.isascii() and "```" not in text) or _is_toml(text):
        return text
    text = _FENCE.sub("# ", text)
    # Text in straight quotes keeps its own quotation marks, unless one of those has to close it.
    parts = _QUOTED.split(text)
    parts[::2] = [each.translate(TYPOGRAPHY) for each in parts[::2]]
    gentle = _KEYS.sub(_with_quoted_names, "".join(parts))
    return gentle if _is_toml(gentle) else _KEYS.sub(_with_quoted_names, text.translate(TYPOGRAPHY))


def _is_toml(text: str) -> bool:
    with suppress(tomllib.TOMLDecodeError):
        tomllib.loads(text)
        return True
    return False


def _with_quoted_names(keys: re.Match[str]) -> str:
    return re.sub(r"[\w-]+", lambda name: name[0] if name[0].isascii() else f'"{name[0]}"', keys[0])
