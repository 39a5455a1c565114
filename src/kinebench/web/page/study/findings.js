// What a study found, and what can be done with that.

import { el } from "../../../player/dom.js";
import { t, tMessage } from "../common/language.js";
import { toast } from "../common/notices.js";
import { button, hint, table } from "../common/widgets.js";
import { ask, state } from "../files/project.js";
import { showRecording } from "../run/run-controller.js";

/** An interval's ends are joined by a sign, which needs no translation. */
const neutral = (text) => text.replace(/(?<=[\d∞]) to (?=-?[\d∞])/g, " … ");
const trialName = (name, trial) => t("{0}, trial {1}", t(name), trial);

export function presentFindings(found, isRandom) {
  const stopped = found.was_stopped && hint(t("Stopped. Begin goes on from there."));
  const tables = found.tables.map(titledTable);
  if (!found.sentences) return [stopped, tables];
  const replays = ({ row, name, trials }) => {
    const replay = (trial) =>
      action(isRandom ? t("Trial {0}", trial) : t("Replay"), async () =>
        showRecording(await ask("replay_trial", { row, trial }), trialName(name, trial)),
      );
    return el(".replays", el("span", t(name)), trials.map(replay));
  };
  const failure = ([name, trial, error]) => `${trialName(name, trial)}: ${tMessage(error)}`;
  return [
    stopped,
    el("p.verdict", found.sentences.map((each) => tMessage(neutral(each))).join(" ")),
    found.score && hint(tMessage(found.score)),
    el(
      ".actions",
      found.is_gain && action(t("Apply the tuned values"), apply),
      action(t("Open the report"), () => save(".html", true)),
      action(t("Save the report"), () => save(".html", false)),
      action(t("Export CSV"), () => save(".csv", false)),
    ),
    found.warnings.map((text) => el("p.problem.warning", tMessage(text))),
    found.failures.map((each) => el("pre.problem", failure(each))),
    tables,
    el("h3", isRandom ? t("Replay the worst trials") : t("Replay")),
    found.worst.map(replays),
  ];
}

async function save(suffix, opens) {
  toast(t("Saved {0}", await ask("save_study", { suffix, opens })));
}

async function apply() {
  await ask("apply_tuned");
  const inScenario =
    "The scenario now has the tuned values. Copy them into the sketch before you upload it.";
  toast(t(state.is_compiled ? inScenario : "The program now has the tuned values."));
}

function titledTable({ title, header, rows }) {
  const cell = (text) => t(neutral(text).replace(" (", "\n("));
  const head = header.map((text) => t(text));
  const body = rows.map(([name, ...cells]) => [t(name), ...cells.map(cell)]);
  return [el("h3", tMessage(title)), table(head, body)];
}

/** A button that takes no second click until its work is done. */
const action = (label, work) =>
  button(label, ({ currentTarget: self }) => {
    if (self.ariaBusy) return;
    self.ariaBusy = true;
    work().finally(() => (self.ariaBusy = null));
  });
