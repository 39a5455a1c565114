"""C++ and JavaScript that have been through a web page, a word processor or a chat."""

import re

from kinebench.core.config.typography import TYPOGRAPHY

COMMENT_OR_TEXT = r"""
    //(?:\\\n|[^\n])* | /\*.*?(?:\*/|\Z) | \b(?:u8|[uUL])?R"(?P<tag>\w{0,16})\(.*?(?:\)(?P=tag)"|\Z)
  | "(?:\\.|[^"\\\n])*" | (?<!\w)'(?:\\.|[^'\\\n])*'
"""
PLAIN = {chr(sign): plain or " " for sign, plain in TYPOGRAPHY.items()}
_PIECE = re.compile(
    rf"""
    (?P<fence>^```\w*[ ]*$) | {COMMENT_OR_TEXT} | `[^`]*`
  | (?P<pasted>[“„][^“”"\n]{{0,500}}[“”] | [{"".join(PLAIN)}])
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def straightened(code: str) -> str:
    """The code with plain spaces, quotes and minus signs outside its texts. Nothing moves."""
    return code if code.isascii() and "```" not in code else _PIECE.sub(_plain, code)


def _plain(piece: re.Match[str]) -> str:
    text = piece[0]
    if piece["fence"]:
        return " " * len(text)
    return PLAIN.get(text, f'"{text[1:-1]}"') if piece["pasted"] else text
