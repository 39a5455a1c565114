// What each camera that runs a script sees at the playhead, with the script's own drawings.

import { el } from "../../../player/dom.js";
import { justAfter } from "../../../player/track.js";
import { emit, on } from "../common/events.js";
import { t } from "../common/language.js";

const MAX_KEPT = 40e6; // letters of packed pictures, for each camera
const LETTER = { width: 8, height: 10 }; // of an OpenMV's font, in pixels

export function cameraViews() {
  const element = el(".cameras", { hidden: true });
  let views = new Map();
  let shownFor = "";
  on("change", ({ cameras = [] }) => {
    if (shownFor === JSON.stringify(cameras)) return;
    shownFor = JSON.stringify(cameras);
    views = new Map(cameras.map((camera) => [camera.name, new CameraView(camera)]));
    element.replaceChildren(...[...views.values()].map((view) => view.element));
    element.hidden = !views.size;
  });
  on("run start", () => views.forEach((view) => view.clear()));
  on("recording", () => views.forEach((view) => view.clear()));
  on("pictures", (pictures) => pictures.forEach((each) => views.get(each.camera)?.add(each)));
  on("playhead", (time) => views.forEach((view) => view.draw(time)));
  return element;
}

class CameraView {
  #pictures = [];
  #letters = 0;
  #wanted;
  #canvas;
  #blank = el("p.blank", t("No frame yet"));

  constructor({ name, file }) {
    const label = t("What the camera {0} sees", name);
    this.#canvas = el("canvas", { role: "img", "aria-label": label, hidden: true });
    const onclick = () => emit("go to", { file });
    const script = el("button", { title: t("Open its script"), onclick }, name);
    this.element = el("figure", el("figcaption", t("Camera"), script), this.#canvas, this.#blank);
  }

  clear() {
    [this.#pictures, this.#letters] = [[], 0];
    this.draw(0);
  }

  add(picture) {
    this.#pictures.push(picture);
    this.#letters += picture.pixels.length;
    while (this.#letters > MAX_KEPT) this.#letters -= this.#pictures.shift().pixels.length;
  }

  async draw(time) {
    // The playhead stops on rows, whose times are rounded to 32 bits.
    const picture = this.#pictures.findLast((each) => each.time <= justAfter(time));
    if (picture === this.#wanted) return;
    this.#wanted = picture;
    const pixels = picture && (await unpack(picture));
    if (!this.#wanted !== !picture) return;
    [this.#canvas.hidden, this.#blank.hidden] = [!picture, Boolean(picture)];
    if (picture) paint(this.#canvas, pixels, picture.labels);
  }
}

/** The pixels come as RGB565. */
async function unpack({ pixels, width, height }) {
  const bytes = Uint8Array.from(atob(pixels), (letter) => letter.charCodeAt(0));
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const values = new Uint16Array(await new Response(inflated).arrayBuffer());
  const image = new ImageData(width, height);
  const { data } = image;
  for (let i = 0; i < values.length; i++) {
    data[4 * i] = ((values[i] >> 11) * 255) / 31;
    data[4 * i + 1] = (((values[i] >> 5) & 63) * 255) / 63;
    data[4 * i + 2] = ((values[i] & 31) * 255) / 31;
    data[4 * i + 3] = 255;
  }
  return image;
}

function paint(canvas, image, labels) {
  Object.assign(canvas, { width: image.width, height: image.height });
  const context = canvas.getContext("2d");
  context.putImageData(image, 0, 0);
  context.textBaseline = "top";
  for (const { x, y, text, colour, scale } of labels) {
    context.font = `${1.2 * LETTER.height * scale}px monospace`;
    context.fillStyle = `rgb(${colour})`;
    text.split("\n").forEach((line, i) => {
      context.fillText(line, x, y + i * LETTER.height * scale, line.length * LETTER.width * scale);
    });
  }
}
