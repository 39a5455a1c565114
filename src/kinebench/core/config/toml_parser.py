"""TOML text as a table, or a refusal that says how to mend the line at fault."""

import json
import re
import tomllib
from contextlib import suppress
from pathlib import Path

from kinebench.core.config.typography import as_toml
from kinebench.core.errors import InputError, shorten

ASSIGNMENT = re.compile(r"\s*+([^=#\[]++)=(.*)")
# The TOML reader's time and memory grow as the square of a key's depth.
_TOO_DEEP = re.compile(r"""(?:\. *+[\w"'-]++ *+){50}""")


def parse_toml(text: str, path: Path) -> dict[str, object]:
    if _TOO_DEEP.search(text):
        raise InputError("a key is nested too deeply to read.", source=str(path))
    try:
        with suppress(tomllib.TOMLDecodeError):
            return tomllib.loads(text)
        text = as_toml(text)
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        lines = text.rstrip().split("\n")
        problem, _, position = str(error).partition(" (at ")
        stated = re.search(r"line (\d+)", position)
        number = min(int(stated[1]), len(lines)) if stated else len(lines)
        line = lines[number - 1].strip()
        message = f"this is not TOML: {problem.lower()}. {_mend(line, problem)}"
        quoted = f"{message}\n    {shorten(line, 100)}"
        raise InputError(quoted, source=str(path), line=number) from None
    except (ValueError, RecursionError):
        fault = "a value is too long or nested too deeply to read."
        raise InputError(fault, source=str(path)) from None


def _mend(line: str, problem: str) -> str:
    if "overwrite" in problem or "twice" in problem:
        return "Give each key and each [table] once."
    assignment = ASSIGNMENT.match(line)
    if "Unclosed array" in problem and not assignment:
        return "Put a comma after each value of the list above, and a ] after the last."
    if not assignment:
        return "A line is `key = value`, a [table] or a # comment."
    key, value = assignment[1].strip(), re.split(r"#|\s//", assignment[2])[0].strip()
    if not re.fullmatch(r"""[\w-]+(\s*\.\s*[\w-]+)*|.*".*|'.*""", key):
        return "A key is one word of letters, digits and _."
    if value.startswith("{"):
        return 'Keep { … } on one line, with no last comma, and quote values such as "pi/2".'
    if not value or value[0] == "[":
        return 'Give a value, such as 0.5, "50 mm" or ["60 deg", "180 deg", "-60 deg"].'
    if re.fullmatch(r"[-+]?\d*[.,]\d+", value):
        value = str(float(value.replace(",", ".")))
    elif value.lower() in ("true", "false"):
        value = value.lower()
    else:
        value = value.strip(";, ")
        bare = value.strip("'") if value.startswith("'") else value.strip('"')
        value = json.dumps(bare.replace("\\", "/"), ensure_ascii=False)
    return f"Write: {shorten(key)} = {shorten(value)}"
