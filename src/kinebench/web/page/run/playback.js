// The playhead, which follows the clock, and the run that is simulated just ahead of it.

import { clamp } from "../../../player/dom.js";
import { justAfter, Track } from "../../../player/track.js";
import { emit, on } from "../common/events.js";
import { tell } from "../common/link.js";

const LEAD_S = 0.07; // of real time: enough to hide the trip to the worker, too little to feel
const MOST_BEHIND_S = 0.5; // a program that falls further behind the clock is not made to catch up
const FLAT_OUT_S = 0.05; // of real time for each request at the top speed
const MAX_ROWS = 200_000;

export class Playback {
  /** "idle" before a run, "live" while it can go on, and "over" after it. */
  phase = "idle";
  track = new Track();
  time = 0;
  speed = 1;
  isPlaying = false;
  #hand = null; // how the user is dragging the ball: {at, holds, since, until}
  #steering = null; // how the user is driving a robot: {x, y, turn, kicks}
  #typed = []; // lines for boards' serial ports that have not been sent yet
  #listener;
  #number = 0;
  #columns = [];
  #clock = 0;
  #simulated = 0;
  #isWaiting = false;
  #flatOutSpan = 0.1;
  #ending = null;
  #wantsStep = false;
  #goal = null; // how far the run is to go while the playhead stands: {time, resolve}

  /** The listener has onScene(scene), onPrint(text, since, lines), onEnd(problem) and onChange(). */
  constructor(listener) {
    this.#listener = listener;
    on("rows", (message, values) => message.run === this.#number && this.#take(message, values));
    on("ended", (message) => message.run === this.#number && (this.#ending = message));
    on("remarks", ({ run, remarks }) => run === this.#number && emit("run remarks", remarks));
    on("lost", () => {
      if (this.phase !== "live") return;
      this.seek(Infinity);
      this.#enter("over", false);
    });
  }

  get hasRows() {
    return this.#columns.length > 0;
  }

  get number() {
    return this.#number;
  }

  get isAtEnd() {
    return this.time >= this.track.end;
  }

  /** The columns that put the ball where the user has it, until the run has caught up. */
  get heldBall() {
    const { at, since } = this.#hand ?? {};
    return this.time >= since ? { ball_x_m: at[0], ball_y_m: at[1] } : {};
  }

  start(options, isPlaying) {
    this.#forget();
    this.#isWaiting = true;
    this.#enter("live", isPlaying);
    tell("start", { number: this.#number, options });
  }

  /** Show a track that no run is adding to: the start pose, or a saved recording. */
  show(track, phase) {
    this.#forget();
    this.track = track;
    this.seek(0);
    this.#enter(phase, phase === "over");
  }

  play(isPlaying) {
    if (isPlaying && this.phase === "over" && this.isAtEnd) this.seek(0);
    this.#enter(this.phase, isPlaying);
  }

  seek(time) {
    this.time = this.#clock = clamp(time, this.track.start, this.track.end);
  }

  step(rows) {
    this.play(false);
    const row = this.track.rowAt(this.time) + rows;
    this.#wantsStep = row >= this.track.length;
    this.seek(this.track.column("time_s")[clamp(row, 0, this.track.length - 1)]);
  }

  /** The end of the step that is under way at a time. */
  rowTimeAfter(time) {
    const { track } = this;
    return track.column("time_s")[Math.min(track.rowAt(justAfter(time)) + 1, track.length - 1)];
  }

  /** Simulates up to a time, or until the run ends or gives way to another. */
  reach(time) {
    this.#goal?.resolve();
    return new Promise((resolve) => (this.#goal = { time, resolve }));
  }

  holdBall(at) {
    if (this.#hand?.holds) return Object.assign(this.#hand, { at });
    this.seek(this.track.end);
    this.#hand = { at, holds: true, since: this.time, until: Infinity };
  }

  releaseBall() {
    if (this.#hand) this.#hand.holds = false;
  }

  /** The line arrives at the newest moment of the run. */
  type(board, text) {
    this.#typed.push([board, text]);
    this.seek(Infinity);
  }

  /** This is called once for each frame of the screen. */
  tick(seconds, steering) {
    this.#steering = steering;
    if (this.isPlaying && (this.phase !== "live" || this.hasRows)) {
      const reach = this.track.end + MOST_BEHIND_S * Math.min(this.speed, 1e3);
      this.#clock =
        this.speed === Infinity
          ? this.track.end
          : Math.min(this.#clock + seconds * this.speed, reach);
      this.time = clamp(this.#clock, this.track.start, this.track.end);
    }
    if (this.#simulated >= this.#goal?.time || this.phase !== "live") this.#dropGoal();
    if (this.#hand && this.time > this.#hand.until) this.#hand = null;
    if (this.#ending && (this.isAtEnd || !this.isPlaying || !this.hasRows)) this.#finish();
    else if (this.phase === "over" && this.isPlaying && this.isAtEnd) this.play(false);
    else this.#askForMore();
  }

  #askForMore() {
    if (this.phase !== "live" || this.#isWaiting) return;
    const isFlatOut = this.isPlaying && this.speed === Infinity;
    const until = isFlatOut
      ? this.#simulated + this.#flatOutSpan
      : Math.max(this.#clock + (this.isPlaying ? LEAD_S * this.speed : -1), this.#goal?.time ?? -1);
    if (until <= this.#simulated && !this.#wantsStep && !isFlatOut) return;
    const hand = this.#hand?.until === Infinity ? this.#hand : null;
    if (hand && !hand.holds) hand.until = this.#simulated + 0.03;
    this.#isWaiting = true;
    tell("advance", {
      number: this.#number,
      until,
      ball_at: hand?.at ?? null,
      holds_ball: hand?.holds ?? false,
      steering: this.#steering,
      typed: this.#typed.splice(0),
    });
  }

  #take(report, values) {
    const { columns, scene, events, end, took, printed, pictures, is_last: isLast } = report;
    this.#listener.onPrint(printed, this.#simulated, report.prints);
    if (pictures.length) emit("pictures", pictures);
    if (report.traffic.length) emit("traffic", report.traffic, end);
    if (columns) {
      if (!this.hasRows) [this.track, this.time, this.#clock] = [new Track(), 0, 0];
      this.#columns = columns;
      this.#listener.onScene(scene);
    }
    if (!this.hasRows) return;
    this.track.append(this.#columns, values, events);
    if (this.track.length > MAX_ROWS) this.track.dropOldest(MAX_ROWS / 4);
    this.#flatOutSpan = (FLAT_OUT_S * (end - this.#simulated)) / took;
    this.#simulated = end;
    if (this.#wantsStep) this.seek(Infinity);
    this.#wantsStep = false;
    if (isLast) return;
    this.#isWaiting = false;
    if (this.speed === Infinity && !document.hidden) this.#askForMore();
  }

  #finish() {
    const { problem } = this.#ending;
    this.#ending = this.#hand = null;
    tell("finish", { number: this.#number });
    this.#enter(this.hasRows ? "over" : "idle", false);
    this.#listener.onEnd(problem);
  }

  #dropGoal() {
    this.#goal?.resolve();
    this.#goal = null;
  }

  #forget() {
    this.#dropGoal();
    this.#number++;
    [this.#columns, this.#typed] = [[], []];
    this.#simulated = 0;
    this.#ending = this.#hand = null;
    this.#wantsStep = this.#isWaiting = false;
  }

  #enter(phase, isPlaying) {
    this.phase = phase;
    this.isPlaying = isPlaying;
    this.#clock = this.time;
    this.#listener.onChange();
  }
}
