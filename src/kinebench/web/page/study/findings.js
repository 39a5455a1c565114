// What a study found, and what can be done with that.

import { el } from "../../../player/dom.js";
import { t, tMessage } from "../common/language.js";
import { toast } from "../common/notices.js";
import { table } from "../common/widgets.js";

/** An interval's ends are joined by a sign, which needs no translation. */
const neutral = (text) => text.replace(/(?<=[\d∞]) to (?=-?[\d∞])/g, " … ");

export function presentFindings(found, project, controller) {
  const stopped = found.was_stopped && el("p.hint", {}, t("Stopped. Begin goes on from there."));
  if (!found.sentences) return [stopped, ...found.tables.flatMap(titledTable)];
  const save = (suffix, opens) => async () =>
    toast(t("Saved {0}", await project.ask("save_study", { suffix, opens })));
  const apply = async () => {
    await project.ask("apply_tuned");
    toast(
      project.state.is_compiled
        ? t(
            "The scenario now has the tuned values. Copy them into the sketch before you upload it.",
          )
        : t("The program now has the tuned values."),
    );
  };
  const replay = (row, name, trial) => async () => {
    const recording = await project.ask("replay_trial", { row, trial });
    await controller.showRecording(recording, t("{0}, trial {1}", t(name), trial));
    controller.playback.seek(0);
    controller.playback.play(true);
  };
  const isExact = project.state.rig !== "soccer";
  const replays = found.worst.map(({ row, name, trials }) =>
    el(
      ".replays",
      {},
      el("span", {}, t(name)),
      trials.map((trial) =>
        action(isExact ? t("Replay") : t("Trial {0}", trial), replay(row, name, trial)),
      ),
    ),
  );
  const verdict = found.sentences.map((each) => tMessage(neutral(each))).join(" ");
  const failures = found.failures.map(([name, trial, error]) =>
    el("pre.problem", {}, `${t("{0}, trial {1}", t(name), trial)}: ${tMessage(error)}`),
  );
  return [
    stopped,
    el("p.verdict", {}, verdict),
    found.score && el("p.hint", {}, tMessage(found.score)),
    el(
      ".actions",
      {},
      found.is_gain && action(t("Apply the tuned values"), apply),
      action(t("Open the report"), save(".html", true)),
      action(t("Save the report"), save(".html", false)),
      action(t("Export CSV"), save(".csv", false)),
    ),
    ...found.warnings.map((text) => el("p.problem.warning", {}, tMessage(text))),
    ...failures,
    ...found.tables.flatMap(titledTable),
    el("h3", {}, isExact ? t("Replay") : t("Replay the worst trials")),
    ...replays,
  ];
}

function titledTable({ title, header, rows }) {
  const cell = (text) => t(neutral(text).replace(" (", "\n("));
  const body = rows.map(([name, ...cells]) => [t(name), ...cells.map(cell)]);
  return [
    el("h3", {}, tMessage(title)),
    table(
      header.map((text) => t(text)),
      body,
    ),
  ];
}

/** A button that takes no second click until its work is done. */
function action(label, work) {
  const onclick = async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = true;
    try {
      await work();
    } finally {
      button.ariaBusy = null;
    }
  };
  const button = el("button", { onclick }, label);
  return button;
}
