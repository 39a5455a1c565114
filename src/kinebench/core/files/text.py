"""Reading text as people save it."""

import codecs
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from kinebench.core.errors import InputError, nearest, reason

ENCODINGS = ("utf-8", "utf-16", "cp1251", "cp1252", "cp932")
_UNMARKED_UTF_16 = ("utf-16-le", "utf-16-be")
# A word with a byte that is not printable ASCII.
_FOREIGN_WORD = re.compile(rb"(?<![^\s;])[!-:<-~]*+[^\s!-~][^\s;]*")
_WORDS_TO_JUDGE_BY = 1000


@contextmanager
def refuse_unreadable(path: Path) -> Iterator[None]:
    """The system's error in reading `path` becomes an InputError."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be read: {reason(error)}.") from None


def require_file(path: Path) -> None:
    if "\0" in str(path):
        raise InputError(f"{path} cannot be read: its name has a zero byte.")
    with refuse_unreadable(path):
        if path.is_file():
            return
        if path.exists():
            raise InputError(f"{path} is not a file. Name a file inside it.")
        neighbours = [x.name for x in path.parent.glob("*") if path.suffix in ("", x.suffix)]
    match = nearest(path.name, neighbours)
    mend = f"Did you mean {path.with_name(match)}?" if match else "Check its name and folder."
    raise InputError(f"{path} does not exist. {mend}", kind="missing")


def read_text(path: Path, max_bytes: int) -> str:
    """The file's text in any usual encoding, with plain line ends."""
    require_file(path)
    with refuse_unreadable(path), path.open("rb") as file:
        data = file.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise InputError(
            f"{path} is over the limit of {max_bytes // 1000} kB. Is it the right file?"
        )
    with suppress(UnicodeError):
        if "\0" not in (text := data.decode(encoding_of(data))):
            return plain_lines(text)
    raise InputError(f"{path} is not a text file. Save it as plain text, in UTF-8.")


def plain_lines(text: str) -> str:
    """Without byte-order marks, which files that were joined also have in the middle."""
    return re.sub(r"\r(?:\r*\n)?", "\n", text).replace("\ufeff", "")


def encode_like(text: str, original: bytes) -> bytes:
    """With the encoding and line ends of `original`. Raises UnicodeError if it lacks a letter."""
    encoding = "utf-8-sig" if original.startswith(codecs.BOM_UTF8) else encoding_of(original)
    if "\r\n" in original.decode(encoding, errors="replace"):
        text = text.replace("\n", "\r\n")
    return text.encode(encoding)


def encoding_of(data: bytes, among: Sequence[str] = ENCODINGS + _UNMARKED_UTF_16) -> str:
    """chardet takes 0.2 s to load, so it is not asked about plain UTF-8.

    It sees only the foreign words. Given the English around them too, it would answer for that.
    """
    if b"\0" not in data and _decodes(data, "utf-8"):
        return "utf-8"
    import chardet

    words = b" ".join(x[0] for x in islice(_FOREIGN_WORD.finditer(data), _WORDS_TO_JUDGE_BY))
    # chardet gives this answer unchecked, where it has too little to go by.
    unsure = "cp1252" if _decodes(data, "cp1252") else "cp932"
    found = chardet.detect(words, include_encodings=among, no_match_encoding=unsure)
    return found["encoding"] or "utf-8"


def advice_if_misread(text: str) -> str:
    """A few Cyrillic letters may be taken for the accented ones of Windows-1252."""
    return " If you typed other letters, save the file as UTF-8." * bool(re.search("[À-ÿ]", text))


def _decodes(data: bytes, encoding: str) -> bool:
    with suppress(UnicodeError):
        data.decode(encoding)
        return True
    return False
