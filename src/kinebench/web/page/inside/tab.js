// The tab for looking inside the program. Nothing of it shows or costs while another is chosen.

import { el, fill } from "../../../player/dom.js";
import { justBefore } from "../../../player/track.js";
import { emit, on } from "../common/events.js";
import { t, tMessage, tRefusal } from "../common/language.js";
import { placeOf } from "../common/notices.js";
import { whenChanged } from "../common/throttle.js";
import { button, named, option, refill } from "../common/widgets.js";
import * as project from "../files/project.js";
import { tab } from "../frame/tabs.js";
import * as output from "../run/output.js";
import * as run from "../run/run-controller.js";
import { withBeliefs } from "./beliefs.js";
import { lineTimes } from "./lines.js";
import { Question } from "./question.js";
import { isCode, nameInRun, placeNow } from "./ran-files.js";
import { stopWhen } from "./stop.js";
import { loopTime, wires } from "./timing.js";
import { nodeAt, summaryOf, valueTree } from "./values.js";
import { watchedValues } from "./watched.js";

const WIRE_SPANS_MS = [20, 100, 1000];
const { playback, viewer } = run;

/** Besides the tab, it gives its `charts`, the editor's `insight`, and `drawOver(scene)`. */
export function insideTab() {
  let isOpen = false;
  let number = null; // of the run that is looked into
  let hadRows = false;
  let moment = null;
  let stop = null; // while the playhead is there: {moment, place, playhead, depth}
  let refusal = "";
  let file = ""; // in the editor
  let isEdited = false; // since the run began

  const watched = watchedValues(() => tree.draw());
  const tree = valueTree(watched);
  const look = new Question("look", show, (why) => show(null, tRefusal(why)));
  const context = () => ({ file, names: [...tree.deep], stoppedAt: stop?.moment.time_s });
  const stopper = stopWhen(stopAt, context);
  const lines = lineTimes(
    (place) => stopper.stopAt({ ...place, file: placeNow(place).file }),
    () => emit("insight"),
  );
  const questions = [stopper, watched, lines].map(({ question }) => question).concat(look);

  const [status, progress] = [el("span.status"), el("progress", named(t("Progress")))];
  const [notes, calls, loops] = [el(".notes"), el(".call-stack"), el(".loops")];
  const spans = WIRE_SPANS_MS.map((n) => option(n / 1000, t("the last {0} ms", n)));
  const [span, transfers] = [el("select", named(t("How long to listen")), spans), el(".transfers")];
  const fold = el("details.wires", el("summary", t("The wires")), span, transfers);
  const details = el("section", stopper.element, lines.element, notes, calls, loops, fold);
  const values = el("section.values", el("header", status, progress, tree.filter), tree.list);
  const content = el(".inside", values, details);
  const self = tab(t("Inside"), content);
  self.button.title = t("Look inside the program: its values, its lines and its wires");
  span.selectedIndex = 1;

  function seekStep(time) {
    playback.play(false);
    playback.seek(playback.rowTimeAfter(time));
  }

  /** At a stop, the step under the playhead is shown only as far as the line. */
  function show(next, refused = "") {
    [moment, refusal] = [next, refused];
    const shown = stop?.moment ?? moment;
    tree.show(shown?.values, playback.isPlaying && playback.hasRows);
    refill(calls, shown && callStack(shown));
    refill(loops, shown && Object.entries(shown.loops).map((each) => loopTime(each, seekStep)));
    fill(transfers, moment && fold.open && wires(moment.transfers, moment.time_s, +span.value));
    emit("insight");
  }

  function stopAt(found, place) {
    playback.play(false);
    playback.seek(found.time_s);
    const [playhead, depth] = [playback.time, tree.deep.size];
    stop = { moment: found, place: place ?? found.cause, playhead, depth };
    show(moment);
    const now = stop.place && placeNow(stop.place);
    if (now) emit("go to", now);
  }

  function forgetRun() {
    [number, hadRows, stop] = [playback.number, playback.hasRows, null];
    look.want(null);
    stopper.cancel();
    watched.forgetRun();
    lines.choose(null);
    show(null);
  }

  function setOpen(isNowOpen) {
    isOpen = isNowOpen;
    watched.element.hidden = !isOpen;
    output.setTimed(isOpen && seekStep);
    if (isOpen && playback.isPlaying && playback.hasRows) playback.play(false);
    forgetRun();
  }

  function words() {
    if (run.recording) return t("A recording keeps no variables.");
    if (!playback.hasRows) return t("Press Run first.");
    if (playback.isPlaying) return t("Pause to see the values.");
    if (stop) return t("Stopped at {0} s", stop.moment.time_s.toFixed(3));
    if (moment) return t("At {0} s", +moment.time_s.toFixed(3));
    return refusal ? "" : t("Replaying…");
  }

  const showStatus = whenChanged((text, share, hasBoard) => {
    status.textContent = text;
    progress.hidden = share === null;
    if (share) progress.value = share;
    else progress.removeAttribute("value"); // a worker is starting, or a sketch is being built
    content.ariaBusy = share !== null;
    fold.hidden = !hasBoard;
  });
  const showNotes = whenChanged((texts) => notes.replaceChildren(...texts.map((x) => el("p", x))));

  on("playhead", () => {
    if (isOpen === self.panel.hidden) setOpen(!isOpen);
    if (!isOpen) return;
    const { track, time, isPlaying, hasRows } = playback;
    if (number !== playback.number || hasRows !== hadRows) forgetRun();
    if (stop && (isPlaying || time !== stop.playhead)) {
      stop = null;
      show(moment);
    }
    if (stop && stop.depth !== tree.deep.size) {
      stop.depth = tree.deep.size;
      stopper.repeat();
    }
    if (hasRows && !isPlaying) {
      const at = justBefore(track.column("time_s")[track.rowAt(time)]);
      const listened = fold.open ? +span.value : 0;
      look.want({ number, at, names: [...tree.deep], wires_s: listened });
      watched.ask();
      lines.ask();
    } else {
      look.want(null);
      if (moment) show(null);
    }
    const shares = questions.map(({ share }) => share).filter((share) => share !== null);
    showStatus(words(), shares.length ? Math.max(...shares) : null, project.state.has_board);
    const edited = isEdited && t("The text has changed since this run began. Run it again.");
    showNotes([refusal, edited, ...(moment?.warnings ?? []).map(tMessage)].filter(Boolean));
  });
  on("opened", () => {
    watched.clear();
    tree.deep.clear();
  });
  viewer.timeline.element.addEventListener("input", () => isOpen && playback.play(false));

  const insight = {
    /** By class, the numbers of the lines to mark in the editor's file. Null while it is off. */
    marks(name) {
      file = name;
      const isOn = isOpen && playback.hasRows && isCode(name);
      const ranAs = isOn && nameInRun(name);
      isEdited = isOn && !ranAs;
      if (!ranAs) return null;
      const shown = stop?.moment ?? moment;
      const lineOf = (place) => (place?.file === ranAs ? [place.line] : []);
      return {
        "ran-line": shown?.ran[ranAs] ?? [],
        "never-line": shown?.never_ran[ranAs] ?? [],
        "chosen-line": lineOf(lines.chosen()),
        "stopped-line": lineOf(stop?.place),
      };
    },
    onMargin(line) {
      playback.play(false);
      lines.choose({ file: nameInRun(file), line });
    },
    describe: (name) => describe(name, file, (stop?.moment ?? moment)?.values),
  };

  const drawOver = (scene) =>
    isOpen ? withBeliefs(scene, watched.draw(playback.time), playback.track, playback.time) : scene;
  return { ...self, charts: watched.element, insight, drawOver };
}

function callStack({ calls, cause }) {
  const row = (place, label) => {
    const whole = placeOf(place);
    const words = [el("code", label), el("span", { title: whole }, whole.split("/").pop())];
    const go = () => placeNow(place) && emit("go to", placeNow(place));
    return el("li", button(words, go, ".link"));
  };
  const rows = calls.map((call) => row(call, [call.board, call.name].filter(Boolean).join(": ")));
  if (cause) rows.unshift(row(cause, t("just after")));
  return rows.length > 0 && [el("strong", t("Call stack")), el("ol", rows)];
}

/** The name and the value of what the pointer is on in the editor, if that is known. */
function describe({ keys, localTo }, file, values) {
  if (!values) return null;
  const board = [project.state.owners[file]].filter(Boolean);
  const isInMemory = keys[0] === "memory" && keys.length > 1;
  // A function's static stands under the function's name, and a module's global under its own.
  const scopes = localTo ? [[localTo]] : [[project.stemOf(file)], []];
  const paths = isInMemory ? [keys.slice(1), keys] : scopes.map((scope) => [...scope, ...keys]);
  const node = paths.map((path) => nodeAt(values, [...board, ...path])).find(Boolean);
  if (node) return [node.name, summaryOf(node)];
  const isOurs = ["s", "api", "memory"].includes(keys[0]);
  return localTo && !isOurs ? [keys[0], t("is local, so its value is not kept")] : null;
}
