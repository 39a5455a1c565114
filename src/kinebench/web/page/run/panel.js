// The stage, with the counters and options above it and the controls under it.

import { clamp, el, fill, icon } from "../../../player/dom.js";
import { paceOf, setPace, speedList } from "../../../player/viewer.js";
import { on } from "../common/events.js";
import { t } from "../common/language.js";
import { whenChanged } from "../common/throttle.js";
import { button, iconButton, MODIFIER, named, option } from "../common/widgets.js";
import * as project from "../files/project.js";
import * as run from "./run-controller.js";
import { waitNotice } from "./waiting.js";

const speeds = speedList(t("Speed"));
speeds.append(option(Infinity, t("Max")));
speeds.onchange = () => changeSpeed(0);

export function changeSpeed(steps) {
  speeds.selectedIndex = clamp(speeds.selectedIndex + steps, 0, speeds.length - 1);
  run.playback.speed = Number(speeds.value);
}

export function runPanel(rig) {
  const { viewer, playback } = run;
  const caption = el("span.caption");
  const options = el(".options", rig.options);
  const words = [icon("restart"), t("Run with your changes"), el("kbd", `${MODIFIER}+Enter`)];
  const restart = button(words, () => run.restart(), ".attention");
  const toggle = el("button.primary", { title: t("Space"), onclick: run.toggle });
  const showPlaying = whenChanged((isPlaying) =>
    fill(toggle, icon(isPlaying ? "pause" : "play"), t(isPlaying ? "Pause" : "Run")),
  );
  showPlaying(false);
  restart.hidden = true;
  const showPace = whenChanged((pace) => {
    setPace(speeds, pace);
    changeSpeed(0);
  });
  on("run change", () => {
    caption.textContent = run.recording ? t("Recording: {0}", run.recording) : "";
    options.hidden = Boolean(run.recording);
    restart.hidden = !run.isOutdated();
    showPlaying(playback.isPlaying);
    if (viewer.scene)
      showPace(
        paceOf(viewer.scene, run.recording ? playback.track.end : project.setting("duration")),
      );
  });
  const step = iconButton("step", named(t("Step"), `${t("Step")} (.)`), run.step);
  const reset = iconButton("reset", named(t("Reset"), `${t("Reset")} (R)`), run.reset);
  return el(
    "section.run-view",
    el("header", viewer.counters, caption, viewer.switches, options),
    el(".stage-box", viewer.stage.canvas, viewer.calls.latest, waitNotice, restart),
    el(".transport", toggle, step, reset, speeds, viewer.timeline.element),
    el("footer", viewer.legend),
  );
}
