// The line whose margin was clicked: when it ran, on the timeline, and jumps between those times.

import { el, fill } from "../../../player/dom.js";
import { justBefore } from "../../../player/track.js";
import { t, tRefusal } from "../common/language.js";
import { placeOf } from "../common/notices.js";
import { button, hint, named } from "../common/widgets.js";
import { playback, redraw, viewer } from "../run/run-controller.js";
import { Question } from "./question.js";

const MOST_SPANS = 10_000; // the server keeps the latest

/** `onStop(place)` is asked to stop at the line. `onChange()` hears that another is chosen. */
export function lineTimes(onStop, onChange) {
  const element = el(".line-times");
  const question = new Question(
    "line_times",
    (answer) => show(answer.spans),
    (why) => {
      choose(null);
      fill(element, el("p.error", { role: "alert" }, tRefusal(why)));
    },
  );
  let place = null;

  /** The place has the file's name in the run. The same one again is let go. */
  function choose(next) {
    place = JSON.stringify(next) === JSON.stringify(place) ? null : next;
    question.want(null);
    show(null);
    onChange();
  }

  function show(spans) {
    viewer.timeline.spans = spans ?? [];
    redraw();
    if (!place) return fill(element, hint(t("Click a line's number to see when it ran.")));
    // A line is marked in the step that ends at the playhead.
    const starts = (spans ?? []).map(([start]) => playback.rowTimeAfter(start));
    const jump = (sign, label, find) =>
      el("button", { ...named(label), disabled: !starts.length, onclick: () => go(find()) }, sign);
    const earlier = () => starts.findLast((at) => at < playback.time) ?? starts.at(-1);
    const later = () => starts.find((at) => at > playback.time) ?? starts[0];
    fill(
      element,
      el("code", { title: placeOf(place) }, placeOf(place).split("/").pop()),
      el("span.hint", spans && countOf(spans)),
      jump("◀", t("The time before"), earlier),
      jump("▶", t("The next time"), later),
      button(t("Stop here"), () => onStop(place)),
    );
  }

  function go(time) {
    playback.play(false);
    playback.seek(time);
  }

  function ask() {
    const { number, track } = playback;
    question.want(place && { number, at: justBefore(track.end), place: [place.file, place.line] });
  }

  show(null);
  return { element, question, choose, ask, chosen: () => place };
}

function countOf({ length }) {
  if (!length) return t("has not run");
  return t("spans: {0}", length < MOST_SPANS ? length : `${length}+`);
}
