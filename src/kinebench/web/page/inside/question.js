// A question about the run, which the server answers by playing it again.

import { ask, ifRefused, stop } from "../common/link.js";

const PATIENCE_MS = 400; // a younger replay may finish, so that answers come during a scrub

export class Question {
  /** How far the replay is, or null if none is under way. */
  share = null;
  #name;
  #onAnswer;
  #onRefusal;
  #key = "null";
  #askedAt = 0;
  #count = 0;

  constructor(name, onAnswer, onRefusal) {
    [this.#name, this.#onAnswer, this.#onRefusal] = [name, onAnswer, onRefusal];
  }

  /** It may be told at each frame, and asks only for what is new. Null withdraws it. */
  want(values) {
    const key = JSON.stringify(values);
    const isUnderWay = this.share !== null;
    if (key === this.#key) return;
    if (values && isUnderWay && performance.now() - this.#askedAt < PATIENCE_MS) return;
    const count = ++this.#count;
    [this.#key, this.#askedAt, this.share] = [key, performance.now(), values && 0];
    if (!values) return isUnderWay && stop(this.#name);
    const ifLatest = (handler) => (value) => count === this.#count && handler(value);
    const finish = (handler) =>
      ifLatest((value) => {
        this.share = null;
        return handler(value);
      });
    const onProgress = ifLatest(({ share }) => (this.share = share));
    ask(this.#name, values, onProgress).then(
      finish(this.#onAnswer),
      ifRefused(finish(this.#onRefusal)),
    );
  }
}
