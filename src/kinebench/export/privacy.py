"""What of a game may go into a file: nothing of either side's source."""

from dataclasses import replace

from kinebench.core.recording import Recording


def without_code(message: str) -> str:
    """A program's error or warning quotes its code on the lines after the first."""
    return message.partition("\n")[0]


def shareable(recording: Recording) -> Recording:
    """A lone trial is the user's own, and stays whole."""
    summary = recording.summary
    if "yellow" not in summary:
        return recording
    calls = [each | {"text": without_code(each["text"])} for each in summary.get("events", ())]
    warnings = list(map(without_code, summary.get("warnings", ())))
    return replace(
        recording,
        sources={},
        events=[replace(each, text=without_code(each.text)) for each in recording.events],
        summary=summary | {"events": calls, "warnings": warnings},
    )
