"""Reading text as people save it."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kinebench.core.errors import InputError, nearest, reason

# UTF-32 comes first, because its mark begins with that of UTF-16.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Dashes, bullets and curly quotes in Windows-1251 and 1252, where they often come in a row.
_MARKS = rb"[\x84\x85\x91-\x97]"
# In these, the second byte of a letter may be a backslash, which would join two lines of a sketch.
_DOUBLE_BYTE_SIGNS = {
    "cp932": re.compile(  # Japanese
        rb"(?!%b.%b)(?:[\x81-\x98][\x40-\xfc]){2}|[\x81-\x9f]\\\r?\n" % (_MARKS, _MARKS)
    ),
    "cp950": re.compile(rb"[\xa4-\xc6]\\\r?\n"),  # traditional Chinese
}
_CODING_COMMENT = re.compile(rb"(?:.*\n)??[ \t]*#.*coding[:=][ \t]*([-\w.]+)")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """A file that the system cannot read is refused."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be read: {reason(error)}.") from None


def require_file(path: Path) -> None:
    if "\0" in str(path):
        raise InputError(f"{path} cannot be read: its name has a zero byte.")
    with reading(path):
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
    with reading(path), path.open("rb") as file:
        data = file.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise InputError(
            f"{path} is over the limit of {max_bytes // 1000} kB. Is it the right file?"
        )
    text = data.decode(encoding_of(data), errors="replace")
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as plain text, in UTF-8.")
    return plain_lines(text)


def plain_lines(text: str) -> str:
    # Joined files have marks in the middle, and DOS tools end a file with Ctrl-Z.
    return re.sub(r"\r(?:\r*\n)?", "\n", text).replace("\ufeff", "").rstrip("\x1a")


def encode_like(text: str, original: bytes) -> bytes:
    """With the encoding and line ends that the file had, as far as they can hold the text."""
    encoding = "utf-8-sig" if original.startswith(codecs.BOM_UTF8) else encoding_of(original)
    if "\r\n" in original.decode(encoding, errors="replace"):
        text = text.replace("\n", "\r\n")
    try:
        return text.encode(encoding)
    except UnicodeError:
        return text.encode("utf-8", errors="replace")


def encoding_of(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    if data.count(0) > len(data) / 20:  # in UTF-16, each Latin letter, digit and space has one
        return "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    for encoding in _likely_encodings(data):
        try:
            data.decode(encoding)
        except (UnicodeError, LookupError):
            continue
        return encoding
    # Accented letters sit inside Latin words, while Cyrillic ones make words of their own.
    words = re.findall(rb"[A-Za-z\xc0-\xff]+", data)
    foreign = [word for word in words if not word.isascii()]
    cyrillic = sum(min(word) >= 0xC0 for word in foreign)
    return "cp1251" if 2 * cyrillic > len(foreign) else "cp1252"


def _likely_encodings(data: bytes) -> Iterator[str]:
    yield "utf-8"
    if declared := _CODING_COMMENT.match(data):
        yield declared[1].decode()
    yield from (name for name, sign in _DOUBLE_BYTE_SIGNS.items() if sign.search(data))
