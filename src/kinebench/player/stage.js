// Draws a scene to scale on a canvas. It knows shapes and signals, and nothing of any rig.

import { freshContext } from "./dom.js";

const TRAIL_S = 6;
const FADE_STEPS = 12;

export class Stage {
  #view = new DOMMatrix();
  #context;

  constructor(canvas) {
    this.canvas = canvas;
  }

  /** `overlays` are further paths, as {colour, points}. `moved` overrides columns by name. */
  draw(scene, track, time, { overlays = [], moved = {}, trailSpan = TRAIL_S } = {}) {
    const { context, width, height } = freshContext(this.canvas);
    const [left, bottom, right, top] = scene.bounds;
    const scale = Math.min(width / (right - left), height / (top - bottom));
    const x = width / 2 - (scale * (left + right)) / 2;
    const y = height / 2 + (scale * (bottom + top)) / 2;
    this.#view = new DOMMatrix([scale, 0, 0, -scale, x, y]);
    this.#context = context;
    context.lineJoin = context.lineCap = "round";

    const sample = track.sampler(time, track.jumpRows(scene.trails.flatMap((t) => t.jumps_at)));
    const valueOf = (name, isAngle) => moved[name] ?? sample(name, isAngle);
    this.#drawNode(scene.backdrop, this.#view, valueOf);
    for (const { colour, points } of overlays)
      this.#stroke(this.#path(points, this.#view), colour, 2);
    for (const trail of trailSpan ? scene.trails : []) {
      this.#drawTrail(trail, track, trailSpan === Infinity ? track.start : time - trailSpan, time);
    }
    this.#drawNode(scene.actors, this.#view, valueOf);
  }

  /** The place in the scene under a pointer event, in metres. */
  placeOf({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect();
    return this.#view.inverse().transformPoint({ x: clientX - box.left, y: clientY - box.top });
  }

  get pixelsPerMetre() {
    return this.#view.a;
  }

  #drawNode(node, parent, valueOf) {
    const [x, y, angle, stretch] = [node.x, node.y, node.angle, node.stretch].map((value, i) =>
      typeof value === "number" ? value : value.gain * valueOf(value.column, i === 2),
    );
    if (!Number.isFinite(x + y + angle + stretch) || Math.abs(stretch) * this.pixelsPerMetre < 0.05)
      return;
    const axes = parent.translate(x, y).rotate(angle).scale(stretch, 1);
    for (const shape of node.shapes) this.#drawShape(shape, axes);
    for (const child of node.children) this.#drawNode(child, axes, valueOf);
  }

  #drawShape({ kind, points, size, fill, stroke, width, text }, axes) {
    const context = this.#context;
    const { x, y } = axes.transformPoint({ x: points[0][0], y: points[0][1] });
    context.fillStyle = fill;
    if (kind === "text") {
      context.font = `600 ${size * this.pixelsPerMetre}px system-ui, sans-serif`;
      [context.textAlign, context.textBaseline] = ["center", "middle"];
      context.fillText(text, x, y);
      return;
    }
    const path = kind === "circle" ? new Path2D() : this.#path(points, axes);
    if (kind === "circle") path.arc(x, y, Math.abs(size) * this.pixelsPerMetre, 0, 2 * Math.PI);
    if (kind !== "line") path.closePath();
    if (fill) context.fill(path);
    if (stroke) this.#stroke(path, stroke, Math.max(1, width * this.pixelsPerMetre));
  }

  /** A trail is drawn in stretches that fade with age. */
  #drawTrail(trail, track, from, to) {
    const [xs, ys] = [track.column(trail.x), track.column(trail.y)];
    const jumps = track.jumpRows(trail.jumps_at);
    const { a: scale, e: originX, f: originY } = this.#view;
    this.#context.lineCap = "butt";
    for (let step = 0; step < FADE_STEPS; step++) {
      const [first, last] = [step, step + 1].map((n) =>
        track.rowAt(from + ((to - from) * n) / FADE_STEPS),
      );
      const path = new Path2D();
      for (let row = first; row <= last; row++) {
        path[jumps.has(row) ? "moveTo" : "lineTo"](
          originX + scale * xs[row],
          originY - scale * ys[row],
        );
      }
      this.#context.globalAlpha = (0.75 * (step + 1)) / FADE_STEPS;
      this.#stroke(path, trail.colour, to - from > 4 * TRAIL_S ? 1 : 2);
    }
    this.#context.globalAlpha = 1;
    this.#context.lineCap = "round";
  }

  #path(points, { a, b, c, d, e, f }) {
    const path = new Path2D();
    for (const [x, y] of points) path.lineTo(a * x + c * y + e, b * x + d * y + f);
    return path;
  }

  #stroke(path, colour, width) {
    this.#context.strokeStyle = colour;
    this.#context.lineWidth = width;
    this.#context.stroke(path);
  }
}
