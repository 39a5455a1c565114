// Building elements. Strings become text nodes, so nothing a user wrote is ever read as markup.

/**
 * `el("button.primary", {onclick}, "Run")`, or with no properties `el("p", "Text")`. A name with
 * a dash, `role` and `list` are set as attributes.
 */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(properties)) {
    if (/-|^role$|^list$/.test(name)) element.setAttribute(name, value);
    else element[name] = value;
  }
  return fill(element, children);
}

/** Replaces an element's children. Lists are flattened, and false or empty ones are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** An element for each of `contents`. */
export const wrap = (selector, contents) => contents.map((content) => el(selector, content));

const ICONS = {
  play: "M7 4v16l13-8z",
  pause: "M6 4h4v16H6zM14 4h4v16h-4z",
  step: "M5 5v14l10-7zM16 5h3v14h-3z",
  restart: "M12 5V2L7 6l5 4V7a6 6 0 1 1-6 6H4a8 8 0 1 0 8-8z",
  theme: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zm0 2v14a7 7 0 0 1 0-14z",
  reset: "M5 5h3v14H5zM19 5v14L9 12z",
};

export function elementsOf(namespace) {
  return (tag, attributes, ...children) => {
    const element = document.createElementNS(namespace, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return fill(element, children);
  };
}

export const svg = elementsOf("http://www.w3.org/2000/svg");

export function icon(name) {
  const path = svg("path", { d: ICONS[name], "fill-rule": "evenodd" });
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, path);
}

export function swatch(colour) {
  const element = el("span.swatch");
  element.style.backgroundColor = colour;
  return element;
}

/** The text is set after the frame is drawn, or each canvas would wait for a new layout. */
export function setText(element, text) {
  if (element.textContent !== text) queueMicrotask(() => (element.textContent = text));
}

/** Matches a canvas to its box on the screen, and gives a clean context in CSS pixels. */
export function freshContext(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const ratio = window.devicePixelRatio;
  const [pixelWidth, pixelHeight] = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== pixelWidth) canvas.width = pixelWidth;
  if (canvas.height !== pixelHeight) canvas.height = pixelHeight;
  const context = canvas.getContext("2d");
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, width, height);
  return { context, width, height };
}

/** A click's handler, after which Space plays the run again instead of pressing the button. */
export const thenLetGo = (action) => (event) => {
  if (event.pointerType) event.currentTarget.blur();
  action();
};

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
