// Dragging a mass to set a mechanism's start. The server works out the pose that reaches the hand.

import { onDrag } from "../run/drag.js";

const REACH_PX = 24;
const CLICK_PX = 4; // a hand that moves less than this only clicks
const UNMOVED = 1e-9;

export class Pulling {
  /** The columns that a hand overrides for now. */
  moved = {};
  #stage;
  #controller;
  #drag = null;

  constructor(stage, controller) {
    this.#stage = stage;
    this.#controller = controller;
    onDrag(stage, {
      find: (at) => this.#bobAt(at),
      grab: (found, at) => this.#grab(found, at),
      move: (at) => this.#move(at),
      drop: () => this.#drop(),
    });
  }

  withHandle(scene) {
    return scene;
  }

  #bobAt({ x, y }) {
    const valueOf = this.#controller.sampler();
    if (!valueOf) return undefined;
    const distance = (bob) => Math.hypot(valueOf(`${bob}:x`) - x, valueOf(`${bob}:y`) - y);
    const [nearest] = this.#controller.project.state.bobs.toSorted(
      (a, b) => distance(a) - distance(b),
    );
    return distance(nearest) * this.#stage.pixelsPerMetre < REACH_PX ? nearest : undefined;
  }

  #grab(bob, at) {
    const valueOf = this.#controller.sampler();
    const places = this.#controller.project.state.coordinates.map((name) => valueOf(name));
    this.#drag = { bob, places, grabbed: places, from: at, answered: Promise.resolve() };
  }

  /** One request at a time, always for the latest place. */
  #move(at) {
    const drag = this.#drag;
    if (drag.from) {
      const metres = Math.hypot(at.x - drag.from.x, at.y - drag.from.y);
      if (metres * this.#stage.pixelsPerMetre < CLICK_PX) return;
      drag.from = null;
      this.#controller.onLift();
    }
    const isQueued = Boolean(drag.hand);
    drag.hand = at;
    if (!isQueued) drag.answered = drag.answered.then(() => this.#pull(drag));
  }

  async #pull(drag) {
    const { project } = this.#controller;
    const { x, y } = drag.hand;
    drag.hand = null;
    this.moved = await project.ask("pull", { bob: drag.bob, places: drag.places, x, y });
    drag.places = project.state.coordinates.map((name) => this.moved[name]);
  }

  async #drop() {
    const drag = this.#drag;
    try {
      await drag.answered;
      const moved = this.#controller.project.state.coordinates
        .map((name, i) => [name, drag.places[i]])
        .filter(([, place], i) => Math.abs(place - drag.grabbed[i]) > UNMOVED);
      if (!drag.from)
        await this.#controller.onPlace("release", { places: Object.fromEntries(moved) });
    } finally {
      [this.#drag, this.moved] = [null, {}];
    }
  }
}
