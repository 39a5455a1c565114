// The stage, and what decides when a run starts, goes on, or gives way to the start pose.

import { el } from "../../../player/dom.js";
import { Track } from "../../../player/track.js";
import { Viewer } from "../../../player/viewer.js";
import { t, tMessage, tRefusal } from "../common/language.js";
import { toast } from "../common/notices.js";
import { Output } from "../editor/output.js";
import { Playback } from "./playback.js";
import { Transport } from "./transport.js";

export class RunController {
  output = new Output();
  #rig;
  #drawOptions = {};
  #link;
  #listener;
  #viewer = new Viewer((time) => this.playback.seek(time), t);
  #hands;
  #caption = el("span.caption");
  #options = el(".options");
  #waiting = el(".waiting", { role: "status", hidden: true });
  #started = null; // the project's state when the run began
  #startedAt = 0;
  #recording = null;
  #resumesAfterDrag = false;
  #wasCutOff = false;
  #drawn = "";

  /** The listener has onStart(), onRecording(scene) and onProblem(problem). */
  constructor(link, project, rig, listener) {
    this.#rig = rig;
    this.#link = link;
    this.#listener = listener;
    this.project = project;
    link.on(
      "lost",
      () => (this.#wasCutOff ||= this.playback.phase === "live" && this.playback.isPlaying),
    );
    this.playback = new Playback(link, {
      onScene: (scene) => this.#viewer.show(scene),
      onPrint: (text, since) => this.output.add(text, since),
      onEnd: (problem) => problem && this.#fail(problem),
      onChange: () => this.#render(),
    });
    this.actions = {
      toggle: () => this.#toggle(),
      restart: () => this.restart(),
      reset: () => this.reset(),
      step: () => this.#step(),
    };
    const viewer = this.#viewer;
    this.transport = new Transport(this.playback, this.actions, viewer.timeline.element);
    this.#hands = new rig.Hands(viewer.stage, this);
    this.charts = viewer.charts;
    this.#options.append(...rig.options);
    rig.showCalls?.(viewer.calls.list);
    this.element = el(
      "section.theatre",
      {},
      el("header", {}, viewer.counters, viewer.calls.latest, this.#caption, this.#options),
      el(".pit", {}, viewer.stage.canvas, this.#waiting, this.transport.restartButton),
      this.transport.bar,
      el("footer", {}, viewer.legend),
    );
    new ResizeObserver(() => this.redraw()).observe(viewer.stage.canvas);
    requestAnimationFrame((now) => this.#animate(now, now));
  }

  /** New settings make a new run. New code waits until the user asks, as it may be half typed. */
  followProject(previous) {
    const hasChanged = previous?.settings_key !== this.project.state.settings_key;
    const isSameStart =
      JSON.stringify(previous?.start) === JSON.stringify(this.project.state.start);
    const isWatched = (this.playback.isPlaying && !this.#recording) || this.#isSpent;
    this.output.follow(this.project.state);
    if (this.#wasCutOff || (hasChanged && isWatched)) this.restart();
    else if (hasChanged || (this.playback.phase === "idle" && !isSameStart)) this.reset();
    this.#wasCutOff = false;
    this.#render();
  }

  async restart(isPlaying = true) {
    await this.project.ask("look_around"); // so that the very latest text is what runs
    this.#recording = null;
    this.#started = this.project.state;
    this.#startedAt = performance.now();
    this.#waiting.textContent = this.#started.is_compiled
      ? t("Building the sketch. The very first build takes a minute or two.")
      : t("Getting the physics ready. The very first start takes a little while.");
    this.output.clear();
    this.#listener.onStart();
    this.playback.start(this.#rig.startOptions, isPlaying);
  }

  reset() {
    if (this.#rig.isRefereed) return this.restart(false);
    this.#showStart();
  }

  async openRecording(name) {
    await this.showRecording(await this.project.ask("open_recording", { name }), name);
  }

  async showRecording(recording, name) {
    const track = await Track.unpack(recording);
    this.#listener.onRecording(recording.scene);
    this.#recording = name;
    this.output.clear();
    this.#viewer.show(recording.scene);
    this.playback.show(track, "over");
    if (recording.error) toast(tMessage(recording.error), { isBad: true });
  }

  redraw(drawOptions = this.#drawOptions) {
    this.#drawOptions = drawOptions;
    this.#drawn = "";
  }

  /** A function from a column's name to its value as it is drawn now, if a hand may change it. */
  sampler() {
    const { track, time, phase } = this.playback;
    if (this.#recording || !track.length || (this.#rig.isRefereed && phase !== "live")) return null;
    const recorded = track.sampler(time, new Set());
    return (name) => this.#hands.moved[name] ?? recorded(name);
  }

  onLift() {
    this.#resumesAfterDrag = this.playback.isPlaying;
    this.reset();
  }

  async onPlace(request, values) {
    await this.project.ask(request, values);
    if (this.#resumesAfterDrag) await this.restart();
  }

  #showStart() {
    const { scene, start } = this.project.state;
    const track = new Track();
    track.append(Object.keys(start), Float32Array.from(Object.values(start)), []);
    this.#link.tell("reset");
    this.#recording = null;
    this.#viewer.show(scene);
    this.playback.show(track, "idle");
  }

  /** The fault is that of the code which the run began with, and which may have changed since. */
  #fail(problem) {
    if (!this.playback.hasRows) this.#showStart();
    if (this.#started.code_key === this.project.state.code_key) this.#listener.onProblem(problem);
    else toast(`${t("The run of the earlier text failed.")} ${tRefusal(problem)}`, { isBad: true });
  }

  get #isOutdated() {
    const isOwnRun = this.playback.phase !== "idle" && !this.#recording;
    return isOwnRun && this.#started.code_key !== this.project.state.code_key;
  }

  get #isSpent() {
    const { phase, time, track } = this.playback;
    return phase === "over" && time >= track.end && !this.#recording;
  }

  #toggle() {
    const { phase, isPlaying } = this.playback;
    if (isPlaying) this.playback.play(false);
    else if (phase === "idle" || this.#isSpent || this.#isOutdated || this.project.state.problem)
      this.restart();
    else this.playback.play(true);
  }

  async #step() {
    if (this.playback.phase === "idle") await this.restart(false);
    this.playback.step(1);
  }

  #render() {
    if (!this.project.state) return;
    this.#caption.textContent = this.#recording ? t("Recording: {0}", this.#recording) : "";
    this.#options.hidden = Boolean(this.#recording);
    this.transport.render(this.#isOutdated);
    this.redraw();
  }

  #animate(previous, now) {
    requestAnimationFrame((next) => this.#animate(now, next));
    const { playback } = this;
    if (!this.#viewer.scene) return;
    playback.steering = this.#rig.steering ?? null;
    // A hidden tab gets no frames, and its run waits.
    playback.tick(Math.min(now - previous, 500) / 1000);
    this.output.draw(playback.phase === "idle" ? Infinity : playback.time);
    this.#waiting.hidden =
      playback.phase !== "live" || playback.hasRows || now - this.#startedAt < 1500;

    const { moved } = this.#hands;
    const key = JSON.stringify([playback.time, playback.track.end, moved]);
    if (key === this.#drawn) return;
    this.#drawn = key;
    const duration = this.#rig.duration ?? this.project.setting("duration");
    const end = playback.phase === "over" ? playback.track.end : duration;
    const scene = this.#hands.withHandle(this.#viewer.scene);
    this.#viewer.draw(playback.track, playback.time, {
      scene,
      end,
      moved,
      ...this.#drawOptions,
    });
  }
}
