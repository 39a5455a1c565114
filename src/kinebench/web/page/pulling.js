// Dragging a mass to set a mechanism's start. The server works out the pose that reaches the hand.

import { onDrag } from "./dragging.js";

const REACH_PX = 24;

export class Pulling {
  /** The columns that a hand overrides for now. */
  moved = {};
  #stage;
  #theatre;
  #drag = null;

  constructor(stage, theatre) {
    this.#stage = stage;
    this.#theatre = theatre;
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
    const valueOf = this.#theatre.sampler();
    if (!valueOf) return undefined;
    const distance = (bob) => Math.hypot(valueOf(`${bob}:x`) - x, valueOf(`${bob}:y`) - y);
    const [nearest] = this.#theatre.project.state.bobs.toSorted(
      (a, b) => distance(a) - distance(b),
    );
    return distance(nearest) * this.#stage.pixelsPerMetre < REACH_PX ? nearest : undefined;
  }

  #grab(bob, at) {
    const valueOf = this.#theatre.sampler();
    const places = this.#theatre.project.state.coordinates.map((name) => valueOf(name));
    this.#drag = { bob, places, answered: Promise.resolve() };
    this.#move(at);
    this.#theatre.onLift();
  }

  /** One request at a time, always for the latest place. */
  #move(at) {
    const drag = this.#drag;
    const isQueued = Boolean(drag.hand);
    drag.hand = at;
    if (!isQueued) drag.answered = drag.answered.then(() => this.#pull(drag));
  }

  async #pull(drag) {
    const { project } = this.#theatre;
    const { x, y } = drag.hand;
    drag.hand = null;
    this.moved = await project.ask("pull", { bob: drag.bob, places: drag.places, x, y });
    drag.places = project.state.coordinates.map((name) => this.moved[name]);
  }

  async #drop() {
    const drag = this.#drag;
    try {
      await drag.answered;
      const names = this.#theatre.project.state.coordinates;
      await this.#theatre.onPlace("start_from_rest", {
        places: Object.fromEntries(names.map((name, i) => [name, drag.places[i]])),
      });
    } finally {
      [this.#drag, this.moved] = [null, {}];
    }
  }
}
