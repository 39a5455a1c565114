// The edge between the editor and the field, which can be dragged or moved by the arrow keys.

import { clamp, el } from "../../../player/dom.js";
import { t } from "../common/language.js";

export function divider() {
  const element = el(".divider", {
    role: "separator",
    tabIndex: 0,
    "aria-orientation": "vertical",
    "aria-label": t("Width of the editor"),
  });
  const setWidth = (percent) => {
    localStorage.editorWidth = clamp(percent, 22, 56);
    document.body.style.setProperty("--editor-width", `${localStorage.editorWidth}%`);
    element.setAttribute("aria-valuenow", Math.round(localStorage.editorWidth));
  };
  element.onpointerdown = (event) => {
    event.preventDefault();
    element.setPointerCapture(event.pointerId);
  };
  element.onpointermove = ({ pointerId, clientX }) => {
    if (element.hasPointerCapture(pointerId)) setWidth((100 * clientX) / innerWidth);
  };
  element.onkeydown = (event) => {
    const step = { ArrowLeft: -2, ArrowRight: 2 }[event.key];
    if (!step) return;
    event.stopPropagation();
    setWidth(Number(localStorage.editorWidth) + step);
  };
  setWidth(Number(localStorage.editorWidth) || 33.5);
  return element;
}
