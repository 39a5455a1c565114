// What decides when a run starts, goes on, or gives way to the start pose or a recording.

import { Track } from "../../../player/track.js";
import { Viewer } from "../../../player/viewer.js";
import { emit, on } from "../common/events.js";
import { t, tMessage, tRefusal } from "../common/language.js";
import { tell } from "../common/link.js";
import { toast } from "../common/notices.js";
import * as project from "../files/project.js";
import * as output from "./output.js";
import { Playback } from "./playback.js";
import { setWaiting } from "./waiting.js";

// This comes before the playback's own handler, which ends the run.
on("lost", () => (wasCutOff ||= playback.phase === "live" && playback.isPlaying));

const loadSpace = () => import("../../../player/space.js");
export const viewer = new Viewer((time) => playback.seek(time), loadSpace, t);
export const playback = new Playback({
  onScene: (scene) => viewer.show(scene),
  onPrint: output.add,
  onEnd: (problem) => problem && fail(problem),
  onChange: announce,
});
/** The name of the recording that is on the stage, if one is. */
export let recording = null;

let rig;
let started = null; // the project's state when the run began
let wasCutOff = false;
let previewed = {};
let drawn = "";

/**
 * A rig has `startOptions()` for the server, and `drawOptions(scene)` for the viewer. If it has
 * games, it also has `isRefereed()` and `steering()`. With `followsConstants`, a run that is over
 * gives way to a new one when a constant changes.
 */
export function attach(chosen) {
  rig = chosen;
  on("change", follow);
  on("theme", redraw);
  new ResizeObserver(redraw).observe(viewer.stage.canvas);
  requestAnimationFrame((now) => animate(now, now));
}

/** New settings make a new run. New code waits until the user asks, as it may be half typed. */
function follow(state, previous) {
  const isRetuned = JSON.stringify(previous?.constants) !== JSON.stringify(state.constants);
  const isStale = rig.followsConstants && isRetuned && playback.phase === "over" && !recording;
  const hasChanged = previous?.settings_key !== state.settings_key || isStale;
  const isSameStart = JSON.stringify(previous?.start) === JSON.stringify(state.start);
  const isWatched = (playback.isPlaying && !recording) || isSpent();
  if (wasCutOff || (hasChanged && isWatched)) restart();
  else if (hasChanged || (playback.phase === "idle" && !isSameStart)) reset();
  if (!previous) restart();
  wasCutOff = false;
  announce();
}

export async function restart(isPlaying = true) {
  await project.ask("poll_changes"); // so that the very latest text is what runs
  [recording, started] = [null, project.state];
  output.clear();
  emit("run start");
  playback.start(rig.startOptions(), isPlaying);
}

/** In a game the referee places everything, so only a run can show the start. */
export const reset = () => (rig.isRefereed?.() ? restart(false) : showStart());

export function toggle() {
  if (playback.isPlaying) playback.play(false);
  else if (playback.phase === "idle" || isSpent() || isOutdated() || project.state.problem)
    restart();
  else playback.play(true);
}

export async function step() {
  if (playback.phase === "idle") await restart(false);
  playback.step(1);
}

export async function showRecording(saved, name) {
  const track = await Track.unpack(saved);
  emit("recording", saved.scene);
  recording = name;
  output.clear();
  for (const line of saved.prints ?? [])
    output.add(`${line.board && `[${line.board}] `}${line.text}\n`, line.time_s, [line]);
  viewer.show(saved.scene);
  playback.show(track, "over");
  if (saved.error) toast(tMessage(saved.error), { isBad: true });
}

export const redraw = () => (drawn = "");
/** Draws these values in place of their columns, while something is dragged. */
export const preview = (columns) => (previewed = columns);
const overrides = () => ({ ...playback.heldBall, ...previewed });

/** A function from a column's name to its value as it is drawn now, if a drag may change it. */
export function sampler() {
  const { track, time, phase } = playback;
  if (recording || !track.length || (rig.isRefereed?.() && phase !== "live")) return null;
  const [moved, recorded] = [overrides(), track.sampler(time, new Set())];
  return (name) => moved[name] ?? recorded(name);
}

export const isOutdated = () =>
  playback.phase !== "idle" && !recording && started.code_key !== project.state.code_key;
const isSpent = () => playback.phase === "over" && playback.isAtEnd && !recording;

function showStart() {
  const { scene, start } = project.state;
  if (!scene) return;
  const track = new Track();
  track.append(Object.keys(start), Float32Array.from(Object.values(start)), []);
  tell("reset");
  recording = null;
  viewer.show(scene);
  playback.show(track, "idle");
}

/** The fault is that of the code which the run began with, and which may have changed since. */
function fail(problem) {
  if (!playback.hasRows) showStart();
  if (started.code_key === project.state.code_key) emit("run problem", problem);
  else toast(`${t("The run of the earlier text failed.")} ${tRefusal(problem)}`, { isBad: true });
}

function announce() {
  emit("run change");
  redraw();
}

function animate(previous, now) {
  requestAnimationFrame((next) => animate(now, next));
  if (!viewer.scene) return;
  // A hidden tab gets no frames, and its run waits.
  playback.tick(Math.min(now - previous, 500) / 1000, rig.steering?.() ?? null);
  const { phase, track, time } = playback;
  output.draw(phase === "idle" ? Infinity : time);
  emit("playhead", phase === "idle" ? -1 : time);
  setWaiting("run", phase === "live" && !playback.hasRows);

  const moved = overrides();
  const key = JSON.stringify([time, track.end, moved]);
  if (key === drawn) return;
  drawn = key;
  const options = { moved, end: project.setting("duration"), ...rig.drawOptions(viewer.scene) };
  viewer.draw(track, time, phase === "over" ? { ...options, end: track.end } : options);
}
