// All of a program's values at one moment, as a tree.

import { el } from "../../../player/dom.js";
import { t } from "../common/language.js";
import { button, checkBox, hint, named, refill, textBox } from "../common/widgets.js";

const MOST_FOUND = 200;
const REMOVED = "removed by the compiler";

const isGroup = ({ children, left_out: leftOut }) => children.length > 0 || leftOut > 0;
const keyOf = (node, parent) => node.name.slice(parent?.name?.length).replace(/^\./, "");

/** The node that these names and indices lead to from the top, if any. */
export function nodeAt(values, keys) {
  const hasKey = (key, parent) => (node) =>
    [key, `[${key}]`, `["${key}"]`].includes(keyOf(node, parent));
  return keys.reduce((node, key) => node?.children.find(hasKey(key, node)), { children: values });
}

/** A group is shown by its first few values. */
export function summaryOf(node, depth = 0) {
  if (node.text === REMOVED) return t("removed by the compiler");
  if (!isGroup(node)) return node.text || node.type;
  if (depth > 1) return "…";
  const isList = /\[\d+\]$/.test(node.children[0]?.name);
  const entry = (child) => (isList ? "" : `${keyOf(child, node)}: `) + summaryOf(child, depth + 1);
  const more = node.children.length > 8 || node.left_out ? ["…"] : [];
  const entries = [...node.children.slice(0, 8).map(entry), ...more].join(", ");
  return isList ? `[${entries}]` : `{${entries}}`;
}

/** `watched` has `has(name)` and `toggle(name)`. `deep` gets the branches to be given in full. */
export function valueTree(watched) {
  const [opened, deep] = [new Set(), new Set()];
  const filter = textBox({ placeholder: t("Filter"), ...named(t("Filter")) });
  const list = el("ul.value-list");
  let values = null;
  filter.oninput = () => draw();

  function toggle(node) {
    if (!opened.delete(node.name)) opened.add(node.name);
    if (!node.children.length) deep.add(node.name);
    draw();
  }

  function leaf(node, label) {
    const tick = checkBox({ checked: watched.has(node.name), disabled: !node.can_watch });
    Object.assign(tick, { ariaLabel: t("Chart {0}", node.name) });
    tick.onchange = () => watched.toggle(node.name);
    return el("label.variable", { title: node.type }, tick, label, el("samp", summaryOf(node)));
  }

  function branch(node, label) {
    const isOpen = opened.has(node.name);
    const properties = { title: node.type, "aria-expanded": isOpen, onclick: () => toggle(node) };
    const head = el("button.variable", properties, label, el("samp", summaryOf(node)));
    if (!isOpen) return head;
    const words = t("{0} more", node.left_out);
    const more = deep.has(node.name) ? hint(words) : button(words, () => deep.add(node.name));
    const rows = node.children.map((child) => row(child, node));
    return [head, el("ul", rows, node.left_out > 0 && el("li.more", more))];
  }

  const row = (node, parent) =>
    el("li", (isGroup(node) ? branch : leaf)(node, el("code", keyOf(node, parent))));

  function draw() {
    const wanted = filter.value.trim().toLowerCase();
    const fits = ({ name }) => name.toLowerCase().includes(wanted);
    // What is in a branch that fits is listed under that.
    const fitting = (nodes) => nodes.flatMap((x) => (fits(x) ? [x] : fitting(x.children)));
    const shown = wanted ? fitting(values ?? []).slice(0, MOST_FOUND) : (values ?? []);
    const none = wanted ? t("No name has these letters.") : t("The program keeps no values yet.");
    const rows = shown.map((node) => row(node));
    refill(list, rows, values && !rows.length && el("li", hint(none)));
  }

  /** With `keepsNames` and no values, the names stay as they are, and so does the scrolling. */
  function show(next, keepsNames) {
    list.classList.toggle("blank", !next);
    values = next ?? (keepsNames ? values : null);
    draw();
  }

  return { filter, list, show, draw, deep };
}
