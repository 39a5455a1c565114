// Dragging the ball and the robot on the field, by mouse or by touch.

import { clamp } from "../../../player/dom.js";
import { onDrag } from "../run/drag.js";

const REACH_PX = 18; // a finger may miss a small thing by this much
const HANDLE_AT = 1.75; // of the robot's radius

export class Hands {
  #stage;
  #controller;
  #drag = null;

  constructor(stage, controller) {
    this.#stage = stage;
    this.#controller = controller;
    onDrag(stage, {
      find: (at) => this.#thingAt(at),
      grab: (found, at) => this.#grab(found, at),
      move: (at) => this.#move(at),
      drop: () => this.#drop(),
    });
  }

  /** The columns that a hand overrides for now. */
  get moved() {
    const { hand, time } = this.#controller.playback;
    if (this.#drag?.moved) return this.#drag.moved;
    return hand && time >= hand.since ? { ball_x_m: hand.at[0], ball_y_m: hand.at[1] } : {};
  }

  /** The scene, with the handle that turns the robot while it stands. */
  withHandle(scene) {
    if (!this.#showsHandle) return scene;
    const radius = this.#radius("robot");
    const shape = { size: radius * 0.17, stroke: "#ffffff", width: radius * 0.035 };
    const shapes = [
      {
        ...shape,
        kind: "line",
        points: [
          [radius, 0],
          [HANDLE_AT * radius, 0],
        ],
      },
      { ...shape, kind: "circle", points: [[HANDLE_AT * radius, 0]], fill: "#1466d8" },
    ];
    const [x, y, angle] = ["x_m", "y_m", "heading_deg"].map((column) => ({ column, gain: 1 }));
    const handle = { shapes, children: [], x, y, angle, stretch: 1 };
    return { ...scene, actors: { ...scene.actors, children: [handle, ...scene.actors.children] } };
  }

  get #showsHandle() {
    return this.#controller.playback.phase === "idle";
  }

  #radius(thing) {
    return this.#controller.project.setting(`${thing}.diameter`) / 2;
  }

  #thingAt(at) {
    const valueOf = this.#controller.sampler();
    if (!valueOf) return null;
    const pose = {
      x: valueOf("x_m"),
      y: valueOf("y_m"),
      heading: valueOf("heading_deg"),
      ball: [valueOf("ball_x_m"), valueOf("ball_y_m")],
    };
    const [radius, heading] = [this.#radius("robot"), (pose.heading * Math.PI) / 180];
    const handle = [
      pose.x + HANDLE_AT * radius * Math.cos(heading),
      pose.y + HANDLE_AT * radius * Math.sin(heading),
    ];
    const things = [
      ["ball", pose.ball, this.#radius("ball")],
      ...(this.#showsHandle ? [["handle", handle, 0]] : []),
      ["robot", [pose.x, pose.y], radius],
    ];
    const reach = REACH_PX / this.#stage.pixelsPerMetre;
    const found = things.find(
      ([name, [x, y], size]) =>
        Math.hypot(at.x - x, at.y - y) < size + (name === "robot" ? 0 : reach),
    );
    return found && { thing: found[0], pose, from: at };
  }

  #grab(found, at) {
    const isInPlay = found.thing === "ball" && this.#controller.playback.phase === "live";
    this.#drag = { ...found, isInPlay };
    if (isInPlay) this.#move(at);
  }

  #move(at) {
    const drag = this.#drag;
    if (drag.isInPlay)
      return this.#controller.playback.holdBall(this.#withinWalls(at.x, at.y, "ball"));
    if (!drag.moved) {
      if (Math.hypot(at.x - drag.from.x, at.y - drag.from.y) * this.#stage.pixelsPerMetre < 3)
        return;
      this.#controller.onLift();
    }
    const { pose, from, thing } = drag;
    if (thing === "handle") {
      const heading = (Math.atan2(at.y - pose.y, at.x - pose.x) * 180) / Math.PI;
      drag.place = { thing: "robot", x: pose.x, y: pose.y, heading: 5 * Math.round(heading / 5) };
      drag.moved = { heading_deg: drag.place.heading };
      return;
    }
    const start = thing === "ball" ? pose.ball : [pose.x, pose.y];
    const [x, y] = this.#withinWalls(start[0] + at.x - from.x, start[1] + at.y - from.y, thing);
    drag.place = { thing, x, y };
    drag.moved = thing === "ball" ? { ball_x_m: x, ball_y_m: y } : { x_m: x, y_m: y };
  }

  async #drop() {
    const drag = this.#drag;
    this.#controller.playback.releaseBall();
    try {
      if (drag.place) await this.#controller.onPlace("place", drag.place);
    } finally {
      this.#drag = null;
    }
  }

  /** Roughly: the server takes care of the corners. */
  #withinWalls(x, y, thing) {
    const field = (name) => this.#controller.project.setting(`field.${name}`);
    const radius = this.#radius(thing);
    const outside = field("outer_area");
    const isAtGoal = Math.abs(y) < field("goal_width") / 2 - radius;
    const depth = isAtGoal ? field("goal_depth") : outside;
    const within = (value, reach) => clamp(value, -reach, reach);
    return [
      within(x, field("length") / 2 + depth - radius),
      within(y, field("width") / 2 + outside - radius),
    ];
  }
}
