// Dragging the ball and the robot on the field, and turning the robot by its handle.

import { clamp } from "../../../player/dom.js";
import * as project from "../files/project.js";
import { playback, preview } from "../run/run-controller.js";

const REACH_PX = 18; // a finger may miss a small thing by this much
const HANDLE_AT = 1.75; // of the robot's radius
const DEGREE = Math.PI / 180;

const radiusOf = (thing) => project.setting(`${thing}.diameter`) / 2;
const hasHandle = () => playback.phase === "idle";

/** The scene, with the handle that turns the robot while it stands. */
export function withHandle(scene) {
  if (!hasHandle()) return scene;
  const radius = radiusOf("robot");
  const rim = [radius, 0];
  const knob = [HANDLE_AT * radius, 0];
  const style = { size: radius * 0.17, stroke: "#ffffff", width: radius * 0.035 };
  const shapes = [
    { ...style, kind: "line", points: [rim, knob] },
    { ...style, kind: "circle", points: [knob], fill: "#1466d8" },
  ];
  const [x, y, angle] = ["x_m", "y_m", "heading_deg"].map((column) => ({ column, gain: 1 }));
  const handle = { shapes, children: [], x, y, angle, stretch: 1 };
  return { ...scene, actors: { ...scene.actors, children: [handle, ...scene.actors.children] } };
}

export function findDrag(from, valueOf, metresPerPixel) {
  const ball = { x: valueOf("ball_x_m"), y: valueOf("ball_y_m") };
  const robot = { x: valueOf("x_m"), y: valueOf("y_m") };
  const [arm, heading] = [HANDLE_AT * radiusOf("robot"), valueOf("heading_deg") * DEGREE];
  const handle = { x: robot.x + arm * Math.cos(heading), y: robot.y + arm * Math.sin(heading) };
  const isWithin = (size, { x, y }) => Math.hypot(from.x - x, from.y - y) < size;
  const reach = REACH_PX * metresPerPixel;

  if (isWithin(radiusOf("ball") + reach, ball))
    return playback.phase === "live" ? holdBall() : slide("ball", ball, from);
  if (hasHandle() && isWithin(reach, handle)) return turn(robot);
  return isWithin(radiusOf("robot"), robot) && slide("robot", robot, from);
}

const holdBall = () => ({
  isInPlay: true,
  move: (at) => playback.holdBall(withinWalls("ball", at.x, at.y)),
  drop: () => playback.releaseBall(),
});

function slide(thing, start, from) {
  let x, y;
  const move = (at) => {
    [x, y] = withinWalls(thing, start.x + at.x - from.x, start.y + at.y - from.y);
    preview(thing === "ball" ? { ball_x_m: x, ball_y_m: y } : { x_m: x, y_m: y });
  };
  return { move, drop: () => project.ask("place", { thing, x, y }) };
}

function turn({ x, y }) {
  let heading;
  const move = (at) => {
    heading = 5 * Math.round(Math.atan2(at.y - y, at.x - x) / DEGREE / 5);
    preview({ heading_deg: heading });
  };
  return { move, drop: () => project.ask("place", { thing: "robot", x, y, heading }) };
}

/** This is rough. The server takes care of the corners. */
function withinWalls(thing, x, y) {
  const field = (name) => project.setting(`field.${name}`);
  const radius = radiusOf(thing);
  const isAtGoal = Math.abs(y) < field("goal_width") / 2 - radius;
  const along = field("length") / 2 + field(isAtGoal ? "goal_depth" : "outer_area") - radius;
  const across = field("width") / 2 + field("outer_area") - radius;
  return [clamp(x, -along, along), clamp(y, -across, across)];
}
