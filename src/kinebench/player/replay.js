// The page of a saved replay.

import { clamp, el, fill, icon } from "./dom.js";
import { Prints } from "./prints.js";
import { SpaceView } from "./space.js";
import { Track } from "./track.js";
import { paceOf, resultList, setPace, speedList, Viewer } from "./viewer.js";

const recording = JSON.parse(document.getElementById("recording").textContent);
const track = await Track.unpack(recording);
// Only the replay of a scene in space holds that view.
const viewer = new Viewer(seek, async () => ({ SpaceView }));
const prints = new Prints(recording.prints, (at) => {
  play(false);
  seek(at);
});
let time = 0;
let isPlaying = false;
let isStale = true;

const playButton = el("button.primary", { onclick: () => play(!isPlaying) });
const pace = paceOf(recording.scene, track.end - track.start);
const speed = setPace(speedList("Speed"), pace);
const redraw = () => (isStale = true);
const wholeTrail = el("input", { type: "checkbox", onchange: redraw });

function seek(to) {
  time = clamp(to, track.start, track.end);
  isStale = true;
}

function play(shouldPlay) {
  if (shouldPlay && time >= track.end) seek(track.start);
  isPlaying = shouldPlay;
  fill(playButton, icon(isPlaying ? "pause" : "play"), isPlaying ? "Pause" : "Play");
}

function stepBy(rows) {
  play(false);
  seek(track.column("time_s")[clamp(track.rowAt(time) + rows, 0, track.length - 1)]);
}

function animate(previous, now) {
  if (isPlaying) seek(time + (Math.min(now - previous, 250) / 1000) * speed.value);
  if (isPlaying && time >= track.end) play(false);
  if (isStale) viewer.draw(track, time, wholeTrail.checked ? { trailSpan: Infinity } : {});
  if (isStale) prints.draw(time);
  isStale = false;
  requestAnimationFrame((next) => animate(now, next));
}

const listing = ([name, text]) =>
  el("details", { ontoggle: redraw }, el("summary", name), el("pre", text));

const KEYS = {
  " ": () => play(!isPlaying),
  ",": () => stepBy(-1),
  ".": () => stepBy(1),
  ArrowLeft: () => seek(time - pace),
  ArrowRight: () => seek(time + pace),
  Home: () => seek(track.start),
  End: () => seek(track.end),
};
addEventListener("keydown", (event) => {
  const isForControl =
    event.key === " " && event.target.matches("button, summary, select, [type=checkbox]");
  if (!KEYS[event.key] || isForControl || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  KEYS[event.key]();
});
addEventListener("resize", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);

viewer.show(recording.scene);
document.body.append(
  el(
    "main.run-view",
    el("header", el("h1", recording.title), viewer.counters),
    recording.error && el("pre.problem", { role: "alert" }, recording.error),
    recording.warnings.map((text) => el("pre.problem", `Warning: ${text}`)),
    el(".stage-box", viewer.stage.canvas, viewer.calls.latest),
    el(".transport", playButton, speed, viewer.timeline.element),
    el("footer", viewer.legend, viewer.switches, el("label", wholeTrail, "Whole path")),
  ),
  el(
    "aside",
    resultList(recording.results),
    !recording.scene.is_plotted_whole && viewer.calls.list, // a mechanism's is among its charts
    recording.prints.length > 0 && prints.list,
    viewer.charts,
    [...Object.entries(recording.sources), ["Scenario", recording.scenario]].map(listing),
  ),
);
play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
requestAnimationFrame((now) => animate(now, now));
