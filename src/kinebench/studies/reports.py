"""A study as a report in one HTML file, and as one picture."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from kinebench.core.plot_style import INK, png_of
from kinebench.export import report
from kinebench.export.privacy import without_code
from kinebench.export.report import Block
from kinebench.studies import plots
from kinebench.studies.compare.comparison import Comparison
from kinebench.studies.findings import Findings, failures_of
from kinebench.studies.samples import SCORE, Sample
from kinebench.studies.statistics.score import Score
from kinebench.studies.tune.result import Tuning
from kinebench.studies.verdicts import KEPT

MAX_MAPS = 6
MAX_REPLAYS, REPLAYS_FOR_EACH = 12, 3
MAX_REPLAY_BYTES = 20_000_000
_FAILURES_FOR_EACH = 10
_NO_COMMAND = (
    "No command can replay these trials, since the study played unsaved texts or objects that "
    "have no file. Save them and repeat the study to get commands."
)


def comparison_page(comparison: Comparison, _: Path) -> bytes:
    blocks = [*_opening(comparison)]
    if comparison.shown_names:
        figure = plots.results_plot(comparison)
        blocks += [report.heading("Plots"), report.plot(figure, "The results, as in the table")]
    if any(found[0][1].mean is not None for found in comparison.sensitivities.values()):
        figure = plots.sensitivity_plot(comparison)
        blocks += [report.heading("Sensitivity"), report.plot(figure, "Each condition's effect")]
    blocks += [*_maps(comparison.ranked), *_failures(comparison)]
    blocks += _replays(comparison, comparison.ranked)
    return report.report_page(comparison.title, blocks)


def tuning_page(tuning: Tuning, _: Path) -> bytes:
    blocks = [
        *_opening(tuning),
        report.heading("The search"),
        report.plot(plots.search_plot(tuning), "Each candidate's score"),
        report.note("The diamond is the best candidate. The check played it on other trials."),
        *_maps(tuning.samples),
        *_failures(tuning),
        *_replays(tuning, [tuning.after if tuning.is_gain else tuning.before]),
    ]
    return report.report_page(tuning.title, blocks)


def comparison_picture(comparison: Comparison, _: Path) -> bytes:
    return _picture(plots.results_plot(comparison), comparison.title)


def tuning_picture(tuning: Tuning, _: Path) -> bytes:
    title = tuning.title if tuning.is_gain else f"{tuning.title}. {KEPT}"
    return _picture(plots.search_plot(tuning), title)


def _picture(figure: Figure, title: str) -> bytes:
    figure.suptitle(title, color=INK, weight="bold")
    return png_of(figure)


def _opening(findings: Findings) -> Iterator[Block]:
    if findings.failure:
        yield report.problem(str(findings.failure))
    if findings.verdict:
        yield report.verdict(findings.verdict)
    if findings.score:
        yield report.note(f"The score is {findings.score}.")
    yield from (report.note(f"Warning: {without_code(text)}") for text in findings.warnings)
    for table in findings.tables():
        # An interval goes under its mean, so that a wide table fits the page.
        rows = [[name, *(x.replace(" (", "\n(") for x in rest)] for name, *rest in table.rows]
        yield from (report.heading(table.title), report.table(table.header, rows))


def _maps(samples: Sequence[Sample]) -> Iterator[Block]:
    if len(samples[0].balls):
        yield report.heading("From which ball positions it scores")
        yield report.plot(plots.field_map(samples[:MAX_MAPS]), "The ball's starts on the field")
        yield report.note("The robot attacks the marked goal. Only a trial's first goal counts.")


def _failures(findings: Findings) -> Iterator[Block]:
    rows = [
        [sample.name, str(each["trial"]), str(each["seed"]), each["error"]]
        for sample in findings.samples
        for each in failures_of(sample)[:_FAILURES_FOR_EACH]
    ]
    if rows:
        yield report.heading("The first failures")
        yield report.table(["", "Trial", "Seed", "Error"], rows)


def _replays(findings: Findings, samples: Sequence[Sample]) -> Iterator[Block]:
    samples, room = samples[:MAX_REPLAYS], MAX_REPLAY_BYTES
    count = min(REPLAYS_FOR_EACH, MAX_REPLAYS // len(samples))
    yield report.heading("Replays" if samples[0].trials.is_exact else "The worst trials")
    if not samples[0].trials.setup.command(0):
        yield report.note(_NO_COMMAND)
    for sample in samples:
        for trial in sample.worst(count):
            if room <= 0:
                return
            label = _trial_label(sample, trial, findings.score)
            yield (block := report.replay(label, findings.replay(*sample.trials.play(trial))))
            room -= len(block.markup)
            if command := sample.trials.setup.command(trial):
                yield report.note(command)


def _trial_label(sample: Sample, trial: int, score: Score | None) -> str:
    label = sample.name if sample.trials.is_exact else f"{sample.name}, trial {trial}"
    if trial in sample.errors:
        return f"{label}: failed"
    if score is None:
        return label
    if trial in sample.unscored:
        return f"{label}: no score"
    if sample.estimate and score.is_ratio and not sample.trials.is_exact:
        results = (f"{name} {sample.estimate.results[name][trial]:.4g}" for name in score.names)
        return f"{label}: {', '.join(results)}"
    return f"{label}: score {sample.column(SCORE)[trial]:.4g}"
